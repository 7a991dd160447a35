use super::{ComponentSpec, Domain, Entries, Key, Tables, Terms};
use crate::game::{Board, Direction};
use crate::strategy::formula::{Formula, Variation};
use crate::strategy::key::{Choice, Variable};
use std::{ops::Range, sync::Arc};

const VARIABLES: &[Variable] = &[
    Variable::new("a", "the rank in a row's left cell, or a column's top one"),
    Variable::new("b", "the rank in the line's second cell"),
    Variable::new("c", "the rank in the line's third cell"),
    Variable::new("d", "the rank in the line's last cell"),
    Variable::new("index", "the row's or column's number, from 0"),
    Variable::new("count", "the number of empty cells in the line"),
    Variable::new(
        "merges",
        "the line's tiles that have an equal tile next to them once gaps are closed",
    ),
];
const FORMULA: Key<Formula> = Key::formula("formula", "what each line adds", VARIABLES);
const OVER: Key<Lines> = Key::choice("over", "which lines count; the default is `all`");

pub const SPEC: ComponentSpec = ComponentSpec {
    name: "lines",
    help: "scores each row and column",
    example: "formula: 10 * count + 20 * merges",
    keys: &[FORMULA.spec, OVER.spec],
    read,
};

#[derive(Debug)]
struct EachLine {
    over: Lines,
    formula: Formula,
}

fn read(entries: &mut Entries) -> Option<Arc<dyn Terms>> {
    let formula = entries.required(&FORMULA);
    let over = entries.or(&OVER, Lines::All);
    Some(Arc::new(EachLine {
        over: over?,
        formula: formula?,
    }))
}

impl Terms for EachLine {
    fn score(&self, board: Board) -> f64 {
        let score = |line| self.formula.value(&variables_on(board, line));
        self.over.numbers().map(score).sum()
    }

    fn scores(&self, boards: &[Board]) -> Vec<f64> {
        let mut scores = vec![0.0; boards.len()];
        for line in self.over.numbers() {
            self.formula.for_each_value(
                boards.len(),
                |number| variables_on(boards[number], line),
                |number, value| scores[number] += value,
            );
        }
        scores
    }

    fn compile(&self, factor: f64, tables: &mut dyn Tables) {
        tables.add_lines(self.over, &self.formula, factor);
    }

    fn domains(&self) -> Vec<Domain<'_>> {
        vec![Domain::Lines {
            key: FORMULA.spec,
            formula: &self.formula,
        }]
    }

    fn sees_empty_cells(&self) -> bool {
        self.formula.uses(Lines::COUNT)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lines {
    Rows,
    Columns,
    All,
}

impl Choice for Lines {
    const WORDS: &[&str] = &["rows", "columns", "all"];
    const VALUES: &[Self] = &[Self::Rows, Self::Columns, Self::All];
}

impl Lines {
    /// The places of `index` and `count` in `VARIABLES`.
    pub const INDEX: usize = 4;
    const COUNT: usize = 5;

    /// Rows are lines 0 to 3, and columns 4 to 7.
    pub fn numbers(self) -> Range<usize> {
        match self {
            Self::Rows => 0..4,
            Self::Columns => 4..8,
            Self::All => 0..8,
        }
    }

    /// A line's cells, left to right or top to bottom.
    pub fn cells(line: usize) -> [usize; 4] {
        if line < 4 {
            Direction::Left.line_cells(line)
        } else {
            Direction::Up.line_cells(line - 4)
        }
    }
}

fn variables_on(board: Board, line: usize) -> [f64; 7] {
    line_variables(Lines::cells(line).map(|cell| board.0[cell]), line % 4)
}

/// Tiles that have an equal tile next to them once gaps are closed.
fn count_merges(line: [u8; 4]) -> usize {
    let mut merges = 0;
    let mut previous = 0;
    let mut run = 0;
    for rank in line.into_iter().filter(|&rank| rank > 0) {
        run = if rank == previous { run + 1 } else { 1 };
        // The second tile of a run counts for the first too.
        merges += [0, 0, 2, 1, 1][run];
        previous = rank;
    }
    merges
}

#[inline(always)]
fn line_variable(variable: usize, line: [u8; 4], index: usize) -> f64 {
    let number = match variable {
        0..Lines::INDEX => line[variable].into(),
        Lines::INDEX => index,
        Lines::COUNT => line.iter().filter(|&&rank| rank == 0).count(),
        _ => count_merges(line),
    };
    f64::from(number as u8)
}

/// The variables of a `lines` formula, in the order of `VARIABLES`.
pub fn line_variables(line: [u8; 4], index: usize) -> [f64; 7] {
    std::array::from_fn(|variable| line_variable(variable, line, index))
}

/// The line whose ranks are the digits of `number` in base `ranks`, the lowest first.
pub fn numbered_line(number: usize, ranks: usize) -> [u8; 4] {
    [0, 1, 2, 3].map(|place| (number / ranks.pow(place) % ranks) as u8)
}

impl Formula {
    /// The value of every `numbered_line` at one `index`.
    pub fn over_lines(&self, ranks: usize, index: usize) -> Vec<f64> {
        let halves: Vec<[u8; 4]> = (0..ranks * ranks)
            .map(|half| numbered_line(half, ranks))
            .collect();
        // `a` and `b` change within a row of the grid, and `c` and `d` from row to row.
        let variation = |variable| Variation {
            by_row: !matches!(variable, 0 | 1 | Lines::INDEX),
            in_row: !matches!(variable, 2 | 3 | Lines::INDEX),
        };
        self.over_grid([halves.len(); 2], variation, |variable, row, inputs| {
            let [c, d, ..] = halves[row];
            for (input, &[a, b, ..]) in inputs.iter_mut().zip(&halves) {
                *input = line_variable(variable, [a, b, c, d], index);
            }
        })
    }
}
