//! Reads boards as people paste them and as programs print them.

// `literal` finds JSON and the like in the text, and `json` reads a board from that. Any other text
// goes through three steps:
// 1. `lines` cuts it into lines of cells, and tells rows from rules and captions.
// 2. `grid` finds the four rows and four columns. If they can be chosen in two ways that give
//    different boards, it refuses.
// 3. `cells` reads each cell, or each digit of a board that is written as 16 ranks.

mod cells;
mod fixed_width;
mod grid;
mod header;
mod json;
mod lines;
mod list;
mod literal;
#[cfg(test)]
mod tests;

pub use list::{BoardList, parse_board_list};

use crate::error::{Error, ErrorKind, Result};
use crate::game::Board;
use lines::{Line, LineKind};
use regex_lite::Regex;
use std::str::FromStr;
use std::sync::LazyLock;

/// The longest text that is read as a board. The original game's saved state is 1 to 4 KB.
pub const MAX_BOARD_BYTES: usize = 64 * 1024;

/// More than any drawing or saved game has. Each new line has all before it read again.
const MAX_TYPED_LINES: usize = 200;

/// What a board's numbers stand for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Numbers {
    /// 2, 4, 8 and so on.
    #[default]
    FaceValues,
    /// 1 for a 2, and 11 for 2048.
    Ranks,
    /// A bitboard, which is one number with a hexadecimal digit for each cell, may be given.
    Bitboard(FirstCell),
}

/// Which digit of a bitboard is the top left cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FirstCell {
    /// The first.
    High,
    /// The last.
    Low,
}

/// A line that calls itself a column, such as `col 2: 8 0 0 0`.
static COLUMN_LINE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?im)^\W*col(?:umn)?\W*\d"));
/// A grid that is called columns, such as `columns = [[8, 0, …`.
static COLUMN_GRID: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)\bcol(?:umn)?s\s*[:=]\s*[\[(]\s*[\[(]"));

/// Reads a board in any of the forms that `augur hint` does. `str::parse` does so with face values.
///
/// # Errors
/// [`ErrorKind::InvalidBoard`] if the text is no board, or could be either of two.
pub fn parse_board(text: &str, numbers: Numbers) -> Result<Board> {
    read_board(text, numbers).map_err(invalid)
}

/// As [`parse_board`], for JSON that is parsed already.
pub fn board_from_json(json: &serde_json::Value, numbers: Numbers) -> Result<Board> {
    json::read_json(json, numbers).map_err(invalid)
}

impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        parse_board(text, Numbers::FaceValues)
    }
}

fn invalid(why: String) -> Error {
    Error::new(ErrorKind::InvalidBoard, why)
}

fn read_board(text: &str, numbers: Numbers) -> Result<Board, String> {
    // Lists hold boards in augur's own form, by the million.
    if let Some(board) = Board::from_digits(text) {
        return Ok(board);
    }
    if text.len() > MAX_BOARD_BYTES {
        return Err(too_long());
    }
    let text = lines::board_text(text);
    if let Some(board) = cells::from_bitboard(&text, numbers) {
        return board;
    }
    if let Some(board) = literal::read(&text, numbers) {
        return board;
    }
    let board = grid::read(&lines::split(&text), numbers)?;
    if COLUMN_LINE.find_iter(&text).count() == 4 || COLUMN_GRID.is_match(&text) {
        return Ok(transposed(board));
    }
    Ok(board)
}

fn transposed(board: Board) -> Board {
    Board(std::array::from_fn(|cell| board.0[cell % 4 * 4 + cell / 4]))
}

fn pattern(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

fn too_long() -> String {
    format!("a board is at most {} KB of text", MAX_BOARD_BYTES / 1024)
}

/// What the lines typed so far amount to.
#[derive(Debug, PartialEq)]
pub enum Typed {
    /// A whole board.
    Board(Board),
    /// A board, unless its drawing goes on: a blank line in it may turn out to be no row.
    BoardSoFar(Board),
    /// The start of one.
    Unfinished,
    /// No more lines can make it a board, for this reason.
    Mistake(String),
}

/// Reads a board that is being typed or pasted a line at a time.
pub fn read_typed(text: &str, numbers: Numbers) -> Typed {
    if text.len() > MAX_BOARD_BYTES {
        return Typed::Mistake(too_long());
    }
    let plain = lines::without_comments(text);
    let lines = lines::split(&plain);
    let is_unsure =
        |line: &Line| line.has_bars && matches!(line.kind, LineKind::Blank | LineKind::Dashes);
    let why = match read_board(text, numbers) {
        Ok(board) if lines.iter().any(is_unsure) => return Typed::BoardSoFar(board),
        Ok(board) => return Typed::Board(board),
        Err(why) => why,
    };
    // A list that is wrapped, or JSON on many lines, goes on to its last bracket.
    let is_open = plain.matches(['[', '{']).count() > plain.matches([']', '}']).count();
    if is_open && text.lines().count() <= MAX_TYPED_LINES {
        return Typed::Unfinished;
    }
    let rows: Vec<&Line> = lines
        .iter()
        .filter(|line| line.kind == LineKind::Filled && !line.is_labels())
        .collect();
    let is_only_captions =
        !lines.is_empty() && lines.iter().all(|line| line.kind == LineKind::Caption);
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
