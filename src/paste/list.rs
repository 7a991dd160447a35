//! Lists of boards, one a line.

use super::header::Header;
use super::{MAX_BOARD_BYTES, Numbers, invalid, lines, read_board};
use crate::error::Result;
use crate::game::Board;

/// Reads a list a line at a time, so that each board can be answered as it arrives.
pub struct BoardList {
    numbers: Numbers,
    has_begun: bool,
    header: Option<Header>,
}

impl BoardList {
    /// A list of which no line is read yet.
    pub fn new(numbers: Numbers) -> Self {
        Self {
            numbers,
            has_begun: false,
            header: None,
        }
    }

    /// `None` for a blank line, a comment or the header. Other words get an error, since whoever
    /// sent them may be waiting for an answer.
    pub fn read(&mut self, line: &str) -> Option<Result<Board>> {
        let board = match &self.header {
            Some(header) if line.len() <= MAX_BOARD_BYTES => header
                .board_text(line)
                .and_then(|text| read_board(&text, self.numbers)),
            _ => read_board(line, self.numbers),
        };
        let has_tiles = board.as_ref().is_ok_and(|board| board.max_rank() > 0);
        if line.len() > MAX_BOARD_BYTES || has_tiles && self.header.is_none() {
            self.has_begun |= has_tiles;
            return Some(board.map_err(invalid));
        }
        let plain = lines::without_comments(line);
        if plain
            .chars()
            .all(|c| c.is_whitespace() || ",;\"".contains(c))
        {
            return None;
        }
        if !self.has_begun && !has_tiles {
            // Excel's word on the separator.
            if plain.starts_with("sep=") {
                return None;
            }
            if let Some(header) = Header::read(plain.trim_end_matches('\n')) {
                self.header = Some(header);
                return None;
            }
        }
        self.has_begun |= board.is_ok();
        Some(board.map_err(invalid))
    }
}

/// Each board of a list, with its line's number.
pub fn parse_board_list(
    text: &str,
    numbers: Numbers,
) -> impl Iterator<Item = (usize, Result<Board>)> {
    let mut list = BoardList::new(numbers);
    (1..)
        .zip(text.lines())
        .filter_map(move |(number, line)| Some((number, list.read(line)?)))
}
