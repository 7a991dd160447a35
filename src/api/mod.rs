//! The library's public face. Its types wrap the crate's own, which stay free to change.
#![deny(missing_docs, missing_debug_implementations)]

mod board;
mod diagnostic;
mod error;
mod game;
mod player;
mod strategy;
#[cfg(test)]
mod tests;

pub use crate::cancel::Cancel;
pub use crate::game::Direction;
pub use board::Board;
pub use diagnostic::{Diagnostic, Severity};
pub use error::{Error, ErrorKind};
pub use game::Game;
pub use player::{Decision, Player, PlayerBuilder};
pub use strategy::Strategy;
