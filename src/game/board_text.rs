//! Reads boards in the forms that people and programs write them.

use super::{Board, MAX_RANK, face_value, rank_of};
use serde_json::Value;

/// The original game's saved state is about 1 KB, or 4 KB pretty-printed.
const MAX_BOARD_BYTES: usize = 64 * 1024;

/// What separated numbers stand for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Numbers {
    FaceValues,
    Ranks,
}

pub fn parse_board(text: &str, numbers: Numbers) -> Result<Board, String> {
    if text.len() > MAX_BOARD_BYTES {
        return Err(format!(
            "a board is at most {} KB of text",
            MAX_BOARD_BYTES / 1024
        ));
    }
    let text = without_decoration(text);
    if text.trim_start().starts_with(['[', '{']) {
        match serde_json::from_str(&text) {
            Ok(json) => return board_from_json(&json, numbers),
            Err(error) if text.trim_start().starts_with('{') => {
                return Err(format!("bad JSON board: {error}"));
            }
            // A grid from Python or NumPy is not quite JSON, and reads as plain numbers.
            Err(_) => {}
        }
    }
    let mut rows: Vec<Vec<&str>> = text
        .split(['\n', '/'])
        .map(words)
        .filter(|row| !row.is_empty())
        .collect();
    // A spreadsheet may add rows of blank fields below the board.
    while rows.len() > 4
        && rows
            .pop_if(|row| row.iter().all(|field| field.is_empty()))
            .is_some()
    {}
    let cells = rows.concat();
    let lengths: Vec<usize> = cells.iter().map(|word| word.chars().count()).collect();
    if lengths.len() == 1 || lengths == [4; 4] {
        let mut digits: Vec<char> = cells.concat().chars().collect();
        // `-` or `_` may separate rows, as well as mark an empty cell.
        if digits.len() == 19
            && [4, 9, 14]
                .iter()
                .all(|&between| !digits[between].is_alphanumeric())
        {
            digits = digits
                .chunks(5)
                .flat_map(|row| &row[..4])
                .copied()
                .collect();
        }
        return from_cells(&digits, |&digit| rank_from_digit(digit));
    }
    if rows.len() > 1 && rows.len() < 16 {
        check_shape(&rows.iter().map(Vec::len).collect::<Vec<_>>())?;
    }
    from_cells(&cells, |word| rank_from_word(word, numbers))
}

/// Whether a line is as long as a row, whatever its cells hold.
pub fn has_four_cells(line: &str) -> bool {
    match words(&without_decoration(line).replace('\n', ""))[..] {
        [digits] => digits.chars().count() == 4,
        ref cells => cells.len() == 4,
    }
}

/// One board a line with its line number, skipping blank lines and `#` comments.
pub fn parse_board_list(
    text: &str,
    numbers: Numbers,
) -> impl Iterator<Item = (usize, Result<Board, String>)> {
    let filled = |line: &&str| {
        !without_decoration(line)
            .trim_matches(|c: char| c.is_whitespace() || ",;".contains(c))
            .is_empty()
    };
    (1..).zip(text.lines()).filter_map(move |(number, line)| {
        Some((number, parse_board(Some(line).filter(filled)?, numbers)))
    })
}

/// Reads a list of 16, a grid of rows, or an object that holds one.
pub fn board_from_json(json: &Value, numbers: Numbers) -> Result<Board, String> {
    let cell = |cell: &&Value| match cell.get("value").unwrap_or(cell) {
        Value::Null => Ok(0),
        Value::String(word) if word.is_empty() => Ok(0),
        Value::String(word) => rank_from_word(word, numbers),
        other => rank_from_word(&other.to_string(), numbers),
    };
    match json {
        Value::Array(items) if items.iter().any(Value::is_array) => {
            let rows: Vec<&[Value]> = items
                .iter()
                .map(|row| row.as_array().map_or(&[][..], Vec::as_slice))
                .collect();
            check_shape(&rows.iter().map(|row| row.len()).collect::<Vec<_>>())?;
            from_cells(&rows.into_iter().flatten().collect::<Vec<_>>(), cell)
        }
        Value::Array(items) => from_cells(&items.iter().collect::<Vec<_>>(), cell),
        Value::String(text) => parse_board(text, numbers),
        _ => match (json.get("cells"), json.get("grid").or(json.get("board"))) {
            // The original game saves its cells column by column.
            (Some(columns), _) => Ok(board_from_json(columns, Numbers::FaceValues)?.images()[4]),
            (_, Some(grid)) => board_from_json(grid, numbers),
            _ => Err("expected a list of 16 cells, a 4×4 grid, or an object with a `grid`".into()),
        },
    }
}

/// Drops comments, Markdown fences and rules, and terminal colours.
fn without_decoration(text: &str) -> String {
    let mut plain = String::new();
    for line in text.split(['\n', '\r']) {
        let line = line.split('#').next().unwrap_or_default();
        // A table's rule, unlike a row of four empty cells, has long dashes and something more.
        let is_rule = line.contains("---")
            && line.trim().len() > 4
            && line.chars().all(|c| "-+|:,; ".contains(c));
        if line.trim_start().starts_with("```") || is_rule {
            continue;
        }
        for (index, piece) in line.split('\x1b').enumerate() {
            plain += if index == 0 {
                piece
            } else {
                piece.split_once('m').map_or(piece, |(_, rest)| rest)
            };
        }
        plain.push('\n');
    }
    plain.replace(['\u{feff}', '\u{200b}'], "")
}

fn words(row: &str) -> Vec<&str> {
    let is_separator = |c: char| {
        c.is_whitespace() || ",;|[]()\"'`“”‘’".contains(c) || ('\u{2500}'..='\u{257f}').contains(&c)
    };
    // A spreadsheet leaves empty cells blank between its separators.
    for separator in ['\t', ',', ';', '|'] {
        let inner = if separator == '|' {
            row.trim().trim_matches('|')
        } else {
            row
        };
        let fields: Vec<&str> = inner.split(separator).map(str::trim).collect();
        let plain = fields.iter().all(|field| !field.contains(is_separator));
        let is_padded_board = fields.iter().any(|field| field.len() == 16);
        if plain && matches!(fields.len(), 4 | 16) && !is_padded_board {
            return fields;
        }
    }
    row.split(is_separator)
        .filter(|word| !word.is_empty())
        .collect()
}

fn check_shape(row_lengths: &[usize]) -> Result<(), String> {
    if row_lengths == [4; 4] {
        return Ok(());
    }
    let found = match row_lengths.iter().position(|&length| length != 4) {
        Some(row) if row_lengths.len() == 4 => format!("row {row} has {} cells", row_lengths[row]),
        _ => format!("this one has {} rows", row_lengths.len()),
    };
    Err(format!("only 4×4 boards are supported, but {found}"))
}

fn from_cells<T>(cells: &[T], rank: impl Fn(&T) -> Result<u8, String>) -> Result<Board, String> {
    if cells.len() != 16 {
        return Err(format!(
            "only 4×4 boards are supported: expected 16 cells, found {}",
            cells.len()
        ));
    }
    let mut board = Board::default();
    for (index, cell) in cells.iter().enumerate() {
        board.0[index] =
            rank(cell).map_err(|why| format!("cell [{},{}]: {why}", index / 4, index % 4))?;
    }
    Ok(board)
}

fn is_empty_mark(mark: char) -> bool {
    ".-_·−–—".contains(mark)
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

fn rank_from_word(word: &str, numbers: Numbers) -> Result<u8, String> {
    if word.chars().all(is_empty_mark) || ["null", "none"].contains(&word.to_lowercase().as_str()) {
        return Ok(0);
    }
    // A spreadsheet may write 2048 as 2048.0 or 2.048E+03.
    let number = word
        .parse::<f64>()
        .ok()
        .filter(|&number| number >= 0.0 && number.fract() == 0.0)
        .map(|number| number as u64);
    let digit = word
        .parse::<char>()
        .ok()
        .and_then(|digit| rank_from_digit(digit).ok());
    let as_rank = number
        .filter(|&rank| rank <= MAX_RANK.into())
        .map(|rank| rank as u8)
        .or(digit);
    let shown = word
        .chars()
        .take(20)
        .collect::<String>()
        .escape_debug()
        .to_string();
    match numbers {
        Numbers::Ranks => {
            as_rank.ok_or_else(|| format!("`{shown}` is not a rank (0 to {MAX_RANK})"))
        }
        Numbers::FaceValues => number.and_then(rank_of).ok_or_else(|| {
            let hint = if as_rank.is_some() {
                "; if these are ranks, add --ranks"
            } else {
                ""
            };
            format!(
                "`{shown}` is not a tile (a power of two from 2 to {}){hint}",
                face_value(MAX_RANK)
            )
        }),
    }
}
