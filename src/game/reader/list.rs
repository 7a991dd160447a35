//! Lists of boards, one a line.

use super::cells::is_cell_like;
use super::lines::{self, Kind};
use super::{MAX_BOARD_BYTES, Numbers, parse_board};
use crate::game::Board;

/// What a spreadsheet calls a column of whole boards.
const COLUMN_NAMES: [&str; 6] = ["board", "boards", "position", "positions", "grid", "state"];

/// Reads a list a line at a time, so that each board can be answered as it arrives.
pub struct BoardList {
    numbers: Numbers,
    has_begun: bool,
    /// The header has a column before the board's, for the rows' numbers.
    has_index: bool,
}

impl BoardList {
    pub fn new(numbers: Numbers) -> Self {
        Self {
            numbers,
            has_begun: false,
            has_index: false,
        }
    }

    /// `None` for a blank line, a comment or the header.
    pub fn read(&mut self, line: &str) -> Option<Result<Board, String>> {
        let cells = match line.split_once([',', ';', '\t']) {
            Some((_, cells)) if self.has_index => cells,
            _ => line,
        };
        let board = parse_board(cells, self.numbers);
        if line.len() <= MAX_BOARD_BYTES && !board.as_ref().is_ok_and(|board| board.max_rank() > 0)
        {
            let plain = lines::without_comments(line);
            let is_spacing = |c: char| c.is_whitespace() || ",;\"".contains(c);
            if plain.chars().all(is_spacing) || !self.has_begun && self.read_header(&plain) {
                return None;
            }
        }
        self.has_begun |= board.is_ok();
        Some(board)
    }

    /// Other words are no header: whoever sent them may be waiting for an answer.
    fn read_header(&mut self, text: &str) -> bool {
        let [line] = &lines::split(text)[..] else {
            return false;
        };
        let names: Vec<&str> = line.written().collect();
        let last_sixteen = &names[names.len().saturating_sub(16)..];
        let counts_from = |first: usize| {
            let numbers = (first..first + 16).map(|number| number.to_string());
            numbers.eq(last_sixteen.iter().copied())
        };
        let is_name = |name: &&str| {
            name.starts_with(char::is_alphabetic) && (name.len() == 1 || !is_cell_like(name))
        };
        let board_columns = if last_sixteen.len() == 16
            && (last_sixteen.iter().all(is_name) || counts_from(0) || counts_from(1))
        {
            16
        } else if line.kind == Kind::Caption
            && names
                .last()
                .is_some_and(|name| COLUMN_NAMES.contains(&&*name.to_lowercase()))
        {
            1
        } else {
            return false;
        };
        let blanks_after = line.cells.iter().rev().take_while(|cell| cell.is_empty());
        let columns = line.cells.len() - blanks_after.count();
        self.has_index = columns > board_columns || text.starts_with([',', ';']);
        true
    }
}

/// Each board of a list, with its line's number.
pub fn parse_board_list(
    text: &str,
    numbers: Numbers,
) -> impl Iterator<Item = (usize, Result<Board, String>)> {
    let mut list = BoardList::new(numbers);
    (1..)
        .zip(text.lines())
        .filter_map(move |(number, line)| Some((number, list.read(line)?)))
}
