//! Expectimax. It knows nothing of the language: boards are scored by a closure.
//!
//! `docs/search.md` states what is computed, and defines the words used here.

mod bounded;
mod chance;
mod layered;
mod moves;
#[cfg(test)]
mod plain;
mod root;
mod rules;
mod small;

pub use bounded::Exact;
pub use moves::{MoveScores, POSITIONS};
pub use root::{Analysis, Budget, IterationLimits, Outlook, Searcher};
pub use rules::{DEFAULT_LOSS, MAX_DEPTH, Pruning, Rules};
pub use small::ONE_TURN;

use crate::game::{Board, FirstMoves, bitboard::Bits};

/// Writes the score of each board. Scores must be finite.
pub type Evaluate<'a, B = Bits> = dyn Fn(&[B], &mut [f64]) + Send + Sync + 'a;

/// One score, for both kinds of board.
#[derive(Clone, Copy)]
pub struct Evaluators<'a> {
    pub packed: &'a Evaluate<'a>,
    pub wide: &'a Evaluate<'a, Board>,
    /// No score is higher, if that is known.
    pub ceiling: Option<f64>,
    /// A score takes many times as long as a move, so even small layers are worth sharing.
    pub is_slow: bool,
}

impl<'a> Evaluators<'a> {
    /// Bitboards are quicker, so they serve whenever they can hold every board.
    fn for_depth(self, moves: &FirstMoves, depth: u32) -> Scoring<'a> {
        if moves.fit_bitboards(depth) {
            Scoring::Packed(self.packed)
        } else {
            Scoring::Wide(self.wide)
        }
    }
}

/// The kind of board that an iteration works on, and what scores it.
#[derive(Clone, Copy)]
enum Scoring<'a> {
    Packed(&'a Evaluate<'a>),
    Wide(&'a Evaluate<'a, Board>),
}

/// One search to a fixed depth: a step of iterative deepening.
#[derive(Clone, Copy)]
struct Iteration<'a> {
    scoring: Scoring<'a>,
    /// As in `Evaluators`.
    is_slow: bool,
    /// Whether to give up.
    is_late: &'a (dyn Fn() -> bool + Sync),
    /// The depth that is left after the first move; at least 1.
    plies: u32,
    /// A board after a later move that scores less than this is not searched.
    least_score: f64,
}

/// What a search did.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Work {
    /// Moves tried, and boards scored right after a spawn.
    nodes: u64,
    /// Some line of play ended only for lack of depth.
    met_horizon: bool,
}

impl std::ops::AddAssign for Work {
    fn add_assign(&mut self, more: Self) {
        self.nodes += more.nodes;
        self.met_horizon |= more.met_horizon;
    }
}
