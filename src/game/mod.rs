//! The game itself: boards, moves and spawns.

pub mod bitboard;
mod board;
mod direction;
mod first_moves;
mod outcome;
pub mod positions;
mod risk;
mod spawn;
mod squeeze;
mod symmetry;
#[cfg(test)]
mod tests;
pub mod wide;

pub use board::{Board, MAX_RANK, face_value, rank_digit, rank_of, slide_line};
pub use direction::Direction;
pub use first_moves::FirstMoves;
pub use outcome::{End, GameResult, Limits, Position, Step};
pub use risk::{MAX_RISK_TILES, lifetimes, risks};
pub use spawn::{Dice, FOUR_CHANCE, Spawn};
pub use squeeze::squeeze;
pub use symmetry::Symmetry;
