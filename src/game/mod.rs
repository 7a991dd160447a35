//! The game itself: boards, moves, spawns and boards as text.

pub mod bitboard;
mod board;
mod board_text;
mod direction;
mod outcome;
pub mod positions;
mod spawn;
mod squeeze;
mod symmetry;
#[cfg(test)]
mod tests;

pub use board::{Board, MAX_RANK, face_value, rank_of, slide_line};
#[cfg(feature = "browser")]
pub use board_text::board_from_json;
pub use board_text::{Numbers, has_four_cells, parse_board, parse_board_list};
pub use direction::Direction;
pub use outcome::{End, GameResult, Limits, Position, Step};
pub use spawn::{Dice, FOUR_CHANCE, Spawn};
pub use squeeze::squeeze;
pub use symmetry::Symmetry;
