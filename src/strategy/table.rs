//! A checked TABLE block. `src/tables` solves it.

use super::formula::Registers;
use super::{BoardFormula, Formation, WALL, Word};
use crate::diagnostic::Span;
use crate::game::Board;

#[derive(Clone, Debug)]
pub struct Table {
    pub label: String,
    pub header: Span,
    pub formation: Formation,
    pub goal: Goal,
    /// Of the real position, once it is turned to fit.
    pub when: Option<BoardFormula>,
    /// The table moves only if its best chance is above this.
    pub trust: f64,
    /// How many boards of each tile sum are stored, if not all.
    pub keep: Option<usize>,
    /// How many walls may be out of their cells at once. Above 0, all free cells have one limit.
    pub loose: usize,
    /// What a search adds to a board's score, times the board's chance here.
    pub bonus: f64,
}

impl Table {
    /// The ways to fill its free cells or, if its walls are loose, the most boards that it holds.
    pub fn boards(&self) -> u128 {
        let all = u128::from(self.layouts()) * self.formation.boards();
        match self.keep {
            Some(keep) if self.loose > 0 => all.min(keep as u128 * self.layers() as u128),
            _ => all,
        }
    }

    /// The ways in which its walls may stand, with the board as it is written.
    pub fn layouts(&self) -> u64 {
        let choose = |from: usize, taken: usize| {
            (0..taken).fold(1, |ways, at| ways * from.saturating_sub(at) / (at + 1)) as u64
        };
        let walls = self.formation.walls();
        let with_away = |away| choose(walls, away) * choose(16 - walls, away);
        (0..=self.loose).map(with_away).sum()
    }

    /// How many sums of the free tiles a table with loose walls covers: 0, 2, 4 and so on.
    pub fn layers(&self) -> usize {
        /// Room for small tiles beside those that the goal wants.
        const SPARE: usize = 256;
        let limit = self.formation.highest_limit();
        let full = (16 - self.formation.walls()) << limit;
        let wanted = match self.keep {
            None => full,
            Some(_) if self.highest_rank_before_goal() < limit => SPARE + (1 << limit),
            Some(_) => SPARE + (4 << limit),
        };
        wanted.min(full) / 2 + 1
    }

    /// The highest limit, or one less if the goal is no more than to build that tile.
    pub fn highest_rank_before_goal(&self) -> u8 {
        let limit = self.formation.highest_limit();
        let is_largest_tile = |word: &Word| matches!(word, Word::MaxRank | Word::MaxValue);
        let reads_only_that = self.goal.0.words().iter().all(is_largest_tile);
        limit - u8::from(reads_only_that && self.goal.holds(Board([limit; 16])))
    }
}

/// A condition on the free cells. Its boards have [`WALL`] for their walls.
#[derive(Clone, Debug)]
pub struct Goal(pub BoardFormula);

impl Goal {
    /// A word's value in a goal. A wall takes up a cell and blocks moves, but is no tile to the
    /// other words.
    pub(super) fn read(word: Word, board: Board) -> f64 {
        match word {
            Word::Cell(_) | Word::Count | Word::LegalMoves => word.of(board),
            _ => word.of(Board(
                board.0.map(|rank| if rank == WALL { 0 } else { rank }),
            )),
        }
    }

    pub fn holds(&self, board: Board) -> bool {
        let formula = self.0.formula();
        let value = formula.compute(|variable| Self::read(Word::from_variable(variable), board));
        value.abs() > 0.0
    }

    /// Calls `found` with the number of each board on which it holds.
    pub fn find(&self, boards: &[Board], mut found: impl FnMut(usize)) {
        const BATCH: usize = 64;
        let mut registers = Registers::default();
        for (first, batch) in (0..).step_by(BATCH).zip(boards.chunks(BATCH)) {
            let fill = |variable, inputs: &mut [f64]| {
                let inputs = inputs.iter_mut().zip(batch);
                match Word::from_variable(variable) {
                    // A loop of its own spares the commonest word a choice for every board.
                    Word::Cell(cell) => {
                        inputs.for_each(|(input, board)| *input = board.0[cell].into())
                    }
                    word => inputs.for_each(|(input, &board)| *input = Self::read(word, board)),
                }
            };
            let values = self.0.formula().values(batch.len(), &mut registers, fill);
            for (number, value) in (first..).zip(values) {
                if value.abs() > 0.0 {
                    found(number);
                }
            }
        }
    }

    /// False only if it holds on no board that has these ranks. `None` is any rank.
    pub fn may_hold(&self, ranks: [Option<u8>; 16]) -> bool {
        self.0
            .formula()
            .may_hold(|variable| match Word::from_variable(variable) {
                Word::Cell(cell) => ranks[cell].map(f64::from),
                _ => None,
            })
    }
}
