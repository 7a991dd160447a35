//! Whoever picks the moves of a game: a strategy's player, or another program.

use crate::game::{Board, Direction};
use crate::search::Analysis;
use anyhow::Result;

pub trait Chooser {
    /// Called before each game's first move. A game on a web page has no seed.
    fn start_game(&mut self, _seed: Option<u64>) {}

    /// The move to play on a board that has a legal one.
    fn choose(&mut self, board: Board) -> Result<Decision>;

    /// Whether the game is to end as interrupted. The last decision is then not played.
    fn is_cancelled(&self) -> bool;

    /// Whether every decision is so quick that reading the clock around it would slow the game.
    fn is_instant(&self) -> bool {
        false
    }
}

/// A move, and what is known of the alternatives.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Decision {
    /// `None` if there is no legal move.
    pub best: Option<Direction>,
    pub analysis: Analysis,
    pub decided_by: DecidedBy,
}

impl Decision {
    /// A move that comes with no values.
    pub fn of(best: Option<Direction>) -> Self {
        Self {
            best,
            ..Self::default()
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DecidedBy {
    #[default]
    Search,
    /// The strategy's table with this index. The values are then chances.
    Table(usize),
}
