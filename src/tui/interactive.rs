//! What a person does key by key: a game, or a drill.

use super::scene::Scene;
use anyhow::Result;
use augur::Direction;
use crossterm::event::KeyCode;

pub trait Interactive {
    fn scene(&self) -> Scene<'_>;

    /// `Some` if the key ends it.
    fn press(&mut self, key: KeyCode) -> Result<Option<Leaving>>;

    /// Slow work that can wait until a key's effect has been drawn.
    fn catch_up(&mut self) -> Result<()> {
        Ok(())
    }
}

/// Why it is over.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Leaving {
    Quit,
    ToReview,
}

/// The arrows, and W, A, S and D.
pub(super) fn direction_of(key: KeyCode) -> Option<Direction> {
    match key {
        KeyCode::Up | KeyCode::Char('w') => Some(Direction::Up),
        KeyCode::Right | KeyCode::Char('d') => Some(Direction::Right),
        KeyCode::Down | KeyCode::Char('s') => Some(Direction::Down),
        KeyCode::Left | KeyCode::Char('a') => Some(Direction::Left),
        _ => None,
    }
}
