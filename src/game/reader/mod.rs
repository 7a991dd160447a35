//! Reads boards in the forms that people and programs write them.
//!
//! Text that is not JSON goes through three steps:
//! 1. `lines` cuts it into lines of cells, and tells rows from rules and captions.
//! 2. `grid` finds the four rows and four columns. If they can be chosen in two ways that give
//!    different boards, it refuses.
//! 3. `cells` reads each cell, or each digit of a board that is written as 16 ranks.

mod cells;
mod grid;
mod header;
mod json;
mod lines;
mod list;
#[cfg(test)]
mod tests;

#[cfg(feature = "browser")]
pub use json::board_from_json;
pub use list::{BoardList, parse_board_list};

use super::Board;
use lines::{Kind, Line};

/// The original game's saved state is about 1 KB, or 4 KB pretty-printed.
pub const MAX_BOARD_BYTES: usize = 64 * 1024;

/// More than any drawing has. Each new line has all before it read again.
const MAX_TYPED_LINES: usize = 40;

/// What a board's numbers stand for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Numbers {
    FaceValues,
    Ranks,
    /// A bitboard, which is one number with a hexadecimal digit for each cell, may be given.
    Bitboard(FirstCell),
}

/// Which digit of a bitboard is the top left cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FirstCell {
    High,
    Low,
}

pub fn parse_board(text: &str, numbers: Numbers) -> Result<Board, String> {
    // Lists and stored files hold boards in this form, by the million.
    if text.len() == 16 && text.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return cells::from_digits(text);
    }
    if text.len() > MAX_BOARD_BYTES {
        return Err(too_long());
    }
    let text = lines::without_comments(text);
    if let Some(board) = cells::from_bitboard(&text, numbers) {
        return board;
    }
    if let Some(board) = json::from_text(&text, numbers) {
        return board;
    }
    grid::read(&lines::split(&text), numbers)
}

fn too_long() -> String {
    format!("a board is at most {} KB of text", MAX_BOARD_BYTES / 1024)
}

/// What the lines typed so far amount to.
#[derive(Debug, PartialEq)]
pub enum Typed {
    Board(Board),
    /// A board, unless its drawing goes on: a blank line in it may turn out to be no row.
    BoardSoFar(Board),
    Unfinished,
    Mistake(String),
}

/// Reads a board that is being typed or pasted a line at a time.
pub fn read_typed(text: &str, numbers: Numbers) -> Typed {
    if text.len() > MAX_BOARD_BYTES {
        return Typed::Mistake(too_long());
    }
    let lines = lines::split(&lines::without_comments(text));
    let is_unsure = |line: &Line| line.has_bars && matches!(line.kind, Kind::Blank | Kind::Dashes);
    let why = match parse_board(text, numbers) {
        Ok(board) if lines.iter().any(is_unsure) => return Typed::BoardSoFar(board),
        Ok(board) => return Typed::Board(board),
        Err(why) => why,
    };
    let rows: Vec<&Line> = lines
        .iter()
        .filter(|line| line.kind == Kind::Filled && !line.is_labels())
        .collect();
    let is_only_captions = !lines.is_empty() && lines.iter().all(|line| line.kind == Kind::Caption);
    if rows.len() >= 4 || is_only_captions || lines.len() > MAX_TYPED_LINES {
        return Typed::Mistake(why);
    }
    for (index, row) in rows.iter().enumerate() {
        let mistake = match &row.cells[..] {
            [digits] if digits.chars().count() == 4 => None,
            four @ [_, _, _, _] => cells::from_words(four, 4 * index, numbers).err(),
            // The fifth may be the row's label.
            [_, _, _, _, _] => None,
            _ => Some(why.clone()),
        };
        if let Some(why) = mistake {
            return Typed::Mistake(why);
        }
    }
    Typed::Unfinished
}
