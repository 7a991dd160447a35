//! Whoever picks the moves of a game: a strategy's player, or the caller's own.

use crate::error::Result;
use crate::game::{Board, Direction};
use crate::search::Analysis;
use std::sync::Arc;

/// Picks the moves of a game. [`Player`](crate::Player) does so by a strategy.
pub trait Chooser {
    /// Called before each game's first move. A game on a web page has no seed.
    fn start_game(&mut self, _seed: Option<u64>) {}

    /// The move to play on a board that has a legal one. No move ends the game as interrupted.
    fn next_move(&mut self, board: Board) -> Result<Decision>;

    /// How many games it likes to play at once. Above 1, the [lab](crate::lab) steps up to that many
    /// together, and calls [`next_moves`](Self::next_moves) in place of the two methods above.
    fn games_at_once(&self) -> usize {
        1
    }

    /// Appends a decision for each board, as [`next_move`](Self::next_move) gives it. Each board is
    /// from another game, whose seed is in the same place of `seeds`.
    fn next_moves(
        &mut self,
        boards: &[Board],
        seeds: &[u64],
        decisions: &mut Vec<Decision>,
    ) -> Result<()> {
        let _ = seeds;
        for &board in boards {
            decisions.push(self.next_move(board)?);
        }
        Ok(())
    }

    /// Whether the game is to end as interrupted. The last decision is then not played.
    fn is_cancelled(&self) -> bool {
        false
    }

    /// Whether every decision is so quick that reading the clock around it would slow the game.
    fn is_instant(&self) -> bool {
        false
    }
}

/// A [`Player`](crate::Player)'s answer for one board: a move, and what is known of the others.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Decision {
    pub(crate) best: Option<Direction>,
    pub(crate) analysis: Analysis,
    /// Its place among the strategy's tables, and its label.
    pub(crate) table: Option<(usize, Arc<str>)>,
}

impl Decision {
    /// A move that comes with no values.
    #[inline]
    pub fn of(best: Option<Direction>) -> Self {
        Self {
            best,
            ..Self::default()
        }
    }

    /// The move to play, or `None` if the board is lost. It has the highest value, unless the
    /// strategy avoids that move.
    pub fn best(&self) -> Option<Direction> {
        self.best
    }

    /// What a move is worth, or `None` if it is illegal. From the search, that is the score to be
    /// expected at the end of its lines of play. From a [table](Self::table), it is the chance of
    /// reaching the table's goal.
    pub fn value(&self, direction: Direction) -> Option<f64> {
        self.analysis.values[direction as usize]
    }

    /// Each [`value`](Self::value), in the order of [`Direction::ALL`].
    pub fn values(&self) -> [Option<f64>; 4] {
        self.analysis.values
    }

    /// The label of the endgame table that decided, or `None` if the search did.
    pub fn table(&self) -> Option<&str> {
        self.table.as_ref().map(|(_, label)| &**label)
    }

    /// How many plies deep the search got; 0 if a table decided.
    #[inline]
    pub fn depth(&self) -> u32 {
        self.analysis.depth
    }

    /// How many moves the search simulated.
    #[inline]
    pub fn nodes(&self) -> u64 {
        self.analysis.nodes
    }
}
