//! The rules of 2048, besides [`Board`] and [`Direction`]: new tiles, steps, endings and exact risks.

pub(crate) mod bitboard;
mod board;
mod direction;
mod first_moves;
mod outcome;
pub(crate) mod positions;
mod risk;
mod spawn;
mod squeeze;
mod symmetry;
#[cfg(test)]
mod tests;
mod tiles;
pub(crate) mod wide;

pub use board::{Board, MAX_RANK, face_value, rank_digit, rank_of};
pub use direction::Direction;
pub use outcome::{End, GameResult, Limits, Position, Step, points_of};
pub use risk::{MAX_RISK_TILES, risks};
pub use spawn::{FOUR_CHANCE, Spawn};

pub(crate) use board::slide_line;
pub(crate) use first_moves::FirstMoves;
pub(crate) use outcome::illegal_move;
pub(crate) use risk::{furthest_risk, lifetimes};
pub(crate) use spawn::Dice;
pub(crate) use squeeze::squeeze;
pub(crate) use symmetry::Symmetry;
pub(crate) use tiles::Tiles;
