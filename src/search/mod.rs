//! Expectimax, layer by layer. It knows nothing of the language: boards are scored by a closure.
//!
//! A layer holds the distinct boards that follow a move. Going forwards, each layer's boards get
//! their spawns and replies; replies at the horizon are scored at once and never stored, and the
//! others form later layers. Going backwards, values are filled in. No value depends on the order
//! of visits, so threads and instruction sets cannot change a result.

mod crew;
mod deepen;
mod distinct;
mod groups;
mod memory;
mod odds;
mod outbox;
mod plan;
mod rules;
mod step;
mod store;
mod sweep;
#[cfg(test)]
mod tests;
mod worker;

pub use deepen::{Analysis, Budget, Outlook, Searcher, Target};
pub use rules::{DEFAULT_LOSS, Pruning, Rules};

use crate::game::bitboard::Bits;

pub const MAX_DEPTH: u32 = 99;

/// Writes the score of each board. Scores must be finite.
pub type Evaluate<'a> = dyn Fn(&[Bits], &mut [f64]) + Send + Sync + 'a;

/// Why a step of the search has no result.
#[derive(Debug, PartialEq)]
enum Stop {
    Time,
    /// It needs too much memory. Its layers before this one fit in half of it.
    Memory {
        frontier: usize,
    },
}

impl Stop {
    /// Out of memory, from code that does not know the layers.
    const FULL: Self = Self::Memory { frontier: 0 };

    fn with_frontier(self, frontier: usize) -> Self {
        if self == Self::Time {
            self
        } else {
            Self::Memory { frontier }
        }
    }
}
