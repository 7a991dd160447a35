//! Boards from arguments, files and stdin.

use super::input;
use super::output::{self, Reported, usage_error};
use anyhow::{Context, Error, Result, ensure};
use augur::Board;
use augur::paste::{BoardList, FirstCell, MAX_BOARD_BYTES, Numbers, parse_board};
use augur::text::{Lines, decode, printable};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// How a board's numbers are to be read.
#[derive(Clone, clap::Args)]
#[group(multiple = false)]
pub struct NumberFlags {
    /// A board's separated numbers are ranks (1 is a 2, 11 is 2048), not face values
    #[arg(long)]
    ranks: bool,
    /// A bitboard's (0x…) first digit is the top left cell
    #[arg(long)]
    first_cell_high: bool,
    /// A bitboard's last digit is the top left cell
    #[arg(long)]
    first_cell_low: bool,
}

impl NumberFlags {
    pub fn numbers(&self) -> Numbers {
        if self.ranks {
            Numbers::Ranks
        } else if self.first_cell_high {
            Numbers::Bitboard(FirstCell::High)
        } else if self.first_cell_low {
            Numbers::Bitboard(FirstCell::Low)
        } else {
            Numbers::FaceValues
        }
    }
}

#[derive(Clone, clap::Args)]
pub struct BoardArgs {
    /// The 16 tiles, row by row, as in "8 4 2 . / 4 . . . / 2 . . . / . . . ."; or 16 ranks such as
    /// 3210200010000000, or JSON; `-` reads it from stdin
    #[arg(conflicts_with = "boards", allow_hyphen_values = true, value_parser = not_a_flag)]
    board: Option<String>,
    /// The rest of a board that is typed without quotes
    #[arg(hide = true, allow_negative_numbers = true)]
    more_cells: Vec<String>,
    /// Read boards from a file (or `-`), one a line, and answer each as it arrives
    #[arg(long, value_name = "PATH")]
    boards: Option<PathBuf>,
    #[command(flatten)]
    notation: NumberFlags,
}

/// A board may start with `-` for an empty cell, but a misspelt flag is no board.
pub fn not_a_flag(text: &str) -> Result<String, &'static str> {
    let is_flag = text.starts_with('-')
        && text.len() > 1
        && text.len() != 16
        && !text.contains(|c: char| c.is_ascii_digit());
    if is_flag {
        Err("there is no such flag")
    } else {
        Ok(text.into())
    }
}

impl BoardArgs {
    pub fn is_given(&self) -> bool {
        self.board.is_some() || self.is_list()
    }

    pub fn is_list(&self) -> bool {
        self.boards.is_some()
    }

    /// The arguments that make up one board.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.board
            .iter()
            .chain(&self.more_cells)
            .map(String::as_str)
    }

    pub fn typed(&self) -> String {
        self.words().collect::<Vec<_>>().join(" ")
    }

    pub fn preceded_by(&self, word: &str) -> Self {
        Self {
            board: Some(word.into()),
            more_cells: self.words().map(String::from).collect(),
            ..self.clone()
        }
    }

    pub fn numbers(&self) -> Numbers {
        self.notation.numbers()
    }

    /// Calls `visit` for each board. In a list, a bad line is reported in its place and the rest go on.
    pub fn for_each(
        &self,
        strategy_file: Option<&Path>,
        json: bool,
        mut visit: impl FnMut(Board) -> Result<()>,
    ) -> Result<()> {
        self.visit_all(strategy_file, json, &mut visit)
    }

    /// The same, for a visitor that may want to see several boards ahead.
    pub fn visit_all(
        &self,
        strategy_file: Option<&Path>,
        json: bool,
        visitor: &mut impl Visitor,
    ) -> Result<()> {
        let typed = self.typed();
        let reads_stdin = typed == "-" || self.boards.as_deref() == Some(Path::new("-"));
        if reads_stdin && strategy_file == Some(Path::new("-")) {
            return Err(usage_error(
                "the strategy and the boards cannot both come from stdin",
            ));
        }
        if let Some(path) = &self.boards {
            return self.visit_list(path, json, visitor);
        }
        let text = if reads_stdin {
            read_one_board()?
        } else {
            typed
        };
        visitor.visit(parse_board(&text, self.numbers()).context("bad board")?)
    }

    fn visit_list(&self, path: &Path, json: bool, visitor: &mut impl Visitor) -> Result<()> {
        let unreadable = || input::cannot_read(path);
        let mut lines =
            Lines::typed(input::open(path)?, MAX_BOARD_BYTES).with_context(unreadable)?;
        let mut list = BoardList::new(self.numbers());
        let mut has_boards = false;
        let mut has_errors = false;
        // Line numbers, each with its board or with what is wrong with it.
        let mut batch = Vec::new();
        while let Some(line) = lines.next() {
            let line = line.with_context(unreadable)?;
            batch.extend(list.read(&line.decoded()).map(|board| (line.number, board)));
            // A program may wait for an answer before it sends more.
            if batch.len() < visitor.boards_at_once() && lines.has_line() {
                continue;
            }
            has_boards |= !batch.is_empty();
            let boards: Vec<Board> = batch.iter().flat_map(|(_, board)| board).copied().collect();
            visitor.foresee(&boards);
            for (line, board) in batch.drain(..) {
                match board
                    .map_err(Error::from)
                    .and_then(|board| visitor.visit(board))
                {
                    Ok(()) => {}
                    Err(error) if error.is::<io::Error>() => return Err(error),
                    Err(error) => {
                        has_errors = true;
                        report(&error, path, line, json)?;
                    }
                }
            }
        }
        ensure!(has_boards, "{} has no boards", path.display());
        ensure!(!has_errors, Reported);
        Ok(())
    }
}

/// Answers boards one by one.
pub trait Visitor {
    fn visit(&mut self, board: Board) -> Result<()>;

    /// The most that it likes to foresee.
    fn boards_at_once(&self) -> usize {
        1
    }

    /// The boards of a list that it is to visit next.
    fn foresee(&mut self, _boards: &[Board]) {}
}

impl<F: FnMut(Board) -> Result<()>> Visitor for F {
    fn visit(&mut self, board: Board) -> Result<()> {
        self(board)
    }
}

fn report(error: &Error, path: &Path, line: usize, json: bool) -> Result<()> {
    if json {
        return output::json(&serde_json::json!({"line": line, "error": error.to_string()}));
    }
    let message = format!("error: {}, line {line}: {error}", path.display());
    note!("{}", printable(&message));
    Ok(())
}

/// Enough of stdin to hold any board, or to pass the limit for one.
fn read_one_board() -> Result<String> {
    // UTF-16 with CRLF takes up to four bytes for one.
    let limit = 4 * MAX_BOARD_BYTES as u64 + 8;
    let mut bytes = Vec::new();
    let read = io::stdin().take(limit).read_to_end(&mut bytes);
    read.context("cannot read the board")?;
    Ok(decode(&bytes).0)
}
