//! The board words: what a formula can read of a whole board.
//!
//! A formula that sees them numbers its own variables first (SCORE's labels, or SEARCH's `margin`
//! and `outlook`), and then the words in the order of `Word::variable`.

use super::catalog::BOARD_WORDS;
use super::formula::{Formula, Registers};
use crate::game::{Board, Dice, MAX_RANK, points_of};
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Word {
    /// The rank in a cell, numbered in reading order.
    Cell(usize),
    Count,
    Distinct,
    MaxRank,
    MaxValue,
    LegalMoves,
    TileSum,
    Points,
}

/// The words that follow the cells, in the order of `catalog::BOARD_WORDS`.
const WHOLE_BOARD: [Word; BOARD_WORDS.len()] = [
    Word::Count,
    Word::Distinct,
    Word::MaxRank,
    Word::MaxValue,
    Word::LegalMoves,
    Word::TileSum,
    Word::Points,
];

static CELL_NAMES: LazyLock<[String; 16]> =
    LazyLock::new(|| std::array::from_fn(|cell| format!("cell({}, {})", cell / 4, cell % 4)));

impl Word {
    pub const NUMBER: usize = 16 + WHOLE_BOARD.len();

    pub fn all() -> impl Iterator<Item = Self> {
        (0..16).map(Self::Cell).chain(WHOLE_BOARD)
    }

    pub fn from_variable(variable: usize) -> Self {
        if variable < 16 {
            Self::Cell(variable)
        } else {
            WHOLE_BOARD[variable - 16]
        }
    }

    pub fn variable(self) -> usize {
        match self {
            Self::Cell(cell) => cell,
            _ => 16 + WHOLE_BOARD.iter().take_while(|&&word| word != self).count(),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Cell(cell) => &CELL_NAMES[cell],
            _ => BOARD_WORDS[self.variable() - 16].name,
        }
    }

    pub fn of(self, board: Board) -> f64 {
        match self {
            Self::Cell(cell) => board.0[cell].into(),
            Self::Count => board.empty_cells().count() as f64,
            Self::Distinct => board.distinct().into(),
            Self::MaxRank => board.max_rank().into(),
            Self::MaxValue => board.max_tile().into(),
            Self::LegalMoves => board.moves().count() as f64,
            Self::TileSum => board.tile_sum().into(),
            Self::Points => board.0.into_iter().map(points_of).sum::<u32>().into(),
        }
    }
}

/// The names of a formula's own variables, and then of the board words.
pub fn with_word_names<'a>(own: &[&'a str]) -> Vec<&'a str> {
    let mut names = own.to_vec();
    names.extend(Word::all().map(|word| -> &'a str { word.name() }));
    names
}

/// The values of a formula's own variables, and then of the board words.
pub fn with_word_values(own: &[f64], board: Board) -> Vec<f64> {
    let mut values = own.to_vec();
    values.extend(Word::all().map(|word| word.of(board)));
    values
}

impl Formula {
    /// The value of a formula that sees the board words after its `own` variables.
    pub fn on_board(&self, own: &[f64], board: Board) -> f64 {
        self.compute(|variable| match own.get(variable) {
            Some(&value) => value,
            None => Word::from_variable(variable - own.len()).of(board),
        })
    }
}

/// A formula whose only variables are the board words.
#[derive(Clone, Debug)]
pub struct BoardFormula(Formula);

impl BoardFormula {
    pub fn new(formula: Formula) -> Self {
        Self(formula)
    }

    pub fn formula(&self) -> &Formula {
        &self.0
    }

    pub fn value(&self, board: Board) -> f64 {
        self.0.on_board(&[], board)
    }

    /// Whether it gives a number other than 0.
    pub fn holds(&self, board: Board) -> bool {
        self.value(board).abs() > 0.0
    }

    /// As `value`, and quicker for many boards.
    pub fn values(&self, boards: &[Board]) -> Vec<f64> {
        let mut registers = Registers::default();
        let mut values = Vec::with_capacity(boards.len());
        for batch in boards.chunks(256) {
            let fill = |variable, column: &mut [f64]| {
                let word = Word::from_variable(variable);
                for (input, &board) in column.iter_mut().zip(batch) {
                    *input = word.of(board);
                }
            };
            values.extend_from_slice(self.0.values(batch.len(), &mut registers, fill));
        }
        values
    }

    /// The words that it reads, in order.
    pub fn words(&self) -> Vec<Word> {
        let mut words: Vec<Word> = self.0.variables().map(Word::from_variable).collect();
        words.sort_unstable();
        words
    }

    /// One bit for each cell that it names.
    pub fn cells(&self) -> u16 {
        let cells = self.0.variables().filter(|&variable| variable < 16);
        cells.fold(0, |mask, cell| mask | 1 << cell)
    }

    pub fn reads_only_cells(&self) -> bool {
        self.0.variables().all(|variable| variable < 16)
    }
}

/// Boards from nearly empty to full and from small tiles to the largest, on which formulas are
/// tried when their inputs are too many to list.
pub fn varied_boards() -> &'static [Board] {
    static BOARDS: LazyLock<Vec<Board>> = LazyLock::new(|| {
        let mut dice = Dice::new(0, 0.0);
        let mut boards = Vec::new();
        for _ in 0..6 {
            for top_rank in 1..=MAX_RANK {
                for tiles in 1..=16 {
                    boards.push(varied_board(&mut dice, tiles, top_rank));
                }
            }
        }
        boards
    });
    &BOARDS
}

fn varied_board(dice: &mut Dice, tiles: usize, top_rank: u8) -> Board {
    let mut board = Board::default();
    let mut free: Vec<usize> = (0..16).collect();
    board.0[free.swap_remove(dice.below(16))] = top_rank;
    for _ in 1..tiles {
        let cell = free.swap_remove(dice.below(free.len()));
        board.0[cell] = 1 + dice.below(top_rank.into()) as u8;
    }
    board
}
