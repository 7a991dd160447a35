//! Single cells, and boards that are written with one digit for each cell.

use super::{FirstCell, Numbers, pattern};
use crate::game::{Board, MAX_RANK, face_value, rank_of};
use regex_lite::Regex;
use std::sync::LazyLock;

/// `0x…`, or 16 digits in square brackets, as TDL2048 prints a board.
static BITBOARD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)^\W*(?:\w+\s*[:=]\s*)?(?:0x([0-9a-f][0-9a-f_']*)(?:u?l*|u64)|\[\s*([0-9a-f]{16})\s*\])\W*$",
    )
});

pub fn is_empty_mark(mark: char) -> bool {
    ".-_·−–—•".contains(mark)
}

fn is_empty_cell(word: &str) -> bool {
    word.chars().all(is_empty_mark)
        || word.eq_ignore_ascii_case("null")
        || word.eq_ignore_ascii_case("none")
}

fn rank_from_digit(digit: char) -> Result<u8, String> {
    match digit.to_digit(u32::from(MAX_RANK) + 1) {
        Some(rank) => Ok(rank as u8),
        None if is_empty_mark(digit) => Ok(0),
        None => Err(format!(
            "`{}` is not a rank (0 to 9, then a to h)",
            digit.escape_debug()
        )),
    }
}

/// Whether a word is meant as one cell or more, rightly or wrongly, and is not prose.
pub fn is_cell_like(word: &str) -> bool {
    let length = word.chars().count();
    let non_ranks = word.chars().filter(|&c| rank_from_digit(c).is_err());
    let has_numeral = word.contains(|c: char| c.is_ascii_digit());
    let is_digits = match non_ranks.count() {
        0 => matches!(length, 1 | 4) || length > 4 && (has_numeral || length == 16),
        typos => has_numeral && matches!(length, 4 | 16 | 19) && 4 * typos <= length,
    };
    // A `#` that is left is a spreadsheet's error, such as `#N/A`.
    is_digits || word.starts_with('#') || is_empty_cell(word) || number(word).is_some()
}

/// Cells may be padded as `___8`, and a spreadsheet may write 2048 as 2048.0 or 2.048E+03.
fn number(word: &str) -> Option<f64> {
    word.trim_matches('_').parse().ok()
}

pub fn rank_from_word(word: &str, numbers: Numbers) -> Result<u8, String> {
    if is_empty_cell(word) {
        return Ok(0);
    }
    let whole = number(word).filter(|&number| number >= 0.0 && number.fract() == 0.0);
    let as_tile = whole.and_then(|number| rank_of(number as u64));
    let as_rank = match (whole, word.parse::<char>()) {
        (Some(number), _) if number <= MAX_RANK.into() => Some(number as u8),
        (_, Ok(digit)) => rank_from_digit(digit).ok(),
        _ => None,
    };
    let shown = || word.chars().take(20).collect::<String>();
    if numbers == Numbers::Ranks {
        return as_rank.ok_or_else(|| {
            format!(
                "`{}` is not a rank (0 to {MAX_RANK})",
                shown().escape_debug()
            )
        });
    }
    as_tile.ok_or_else(|| {
        let hint = match as_rank {
            Some(_) => "; if these are ranks, add --ranks",
            None => "",
        };
        format!(
            "`{}` is not a tile (a power of two from 2 to {}){hint}",
            shown().escape_debug(),
            face_value(MAX_RANK)
        )
    })
}

fn at_cell(cell: usize, why: &str) -> String {
    format!("cell [{},{}]: {why}", cell / 4, cell % 4)
}

pub fn wrong_count(found: usize) -> String {
    format!("only 4×4 boards are supported: expected 16 cells, found {found}")
}

/// A board with these cells in reading order from `first_cell`, and the others empty.
pub fn from_words(words: &[String], first_cell: usize, numbers: Numbers) -> Result<Board, String> {
    let mut board = Board::default();
    for (cell, word) in (first_cell..16).zip(words) {
        board.0[cell] = rank_from_word(word, numbers).map_err(|why| at_cell(cell, &why))?;
    }
    Ok(board)
}

pub fn from_digits(text: &str) -> Result<Board, String> {
    let mut digits: Vec<char> = text.chars().collect();
    // `-` or `_` may separate rows, as well as mark an empty cell.
    let between_rows = [14, 9, 4];
    if digits.len() == 19 && between_rows.iter().all(|&at| !digits[at].is_alphanumeric()) {
        for at in between_rows {
            digits.remove(at);
        }
    }
    if digits.len() != 16 {
        return Err(wrong_count(digits.len()));
    }
    let mut board = Board::default();
    for (cell, &digit) in digits.iter().enumerate() {
        board.0[cell] = rank_from_digit(digit).map_err(|why| at_cell(cell, &why))?;
    }
    Ok(board)
}

/// `None` if no line of the text is a bitboard.
pub fn from_bitboard(text: &str, numbers: Numbers) -> Option<Result<Board, String>> {
    let mut bitboards = text
        .lines()
        .filter(|line| line.contains(['x', 'X', '[']))
        .filter_map(|line| BITBOARD.captures(line));
    let found = bitboards.next()?;
    if bitboards.next().is_some() {
        return Some(Err("there is more than one board here".into()));
    }
    let Numbers::Bitboard(first_cell) = numbers else {
        return Some(Err(
            "this is a bitboard, which is ambiguous: bots differ on which end is the top left \
             cell; add --first-cell-high if it is the first digit, or --first-cell-low if it is \
             the last"
                .into(),
        ));
    };
    let digits = found.get(1).or(found.get(2))?.as_str();
    let digits = format!("{:0>16}", digits.replace(['_', '\''], ""));
    Some(match first_cell {
        FirstCell::High => from_digits(&digits),
        FirstCell::Low => from_digits(&digits.chars().rev().collect::<String>()),
    })
}
