//! Games as CSV, for spreadsheets.

use crate::game::GameResult;
use anyhow::{Context, Result};
use std::fs::File;
use std::path::{Path, PathBuf};

const HEADINGS: [&str; 9] = [
    "strategy",
    "seed",
    "score",
    "max_tile",
    "moves",
    "end",
    "seconds",
    "slowest_move_ms",
    "board",
];

/// An older file is replaced only once there is a game to put in its place.
pub struct CsvFile {
    path: PathBuf,
    writer: Option<csv::Writer<File>>,
}

impl CsvFile {
    pub fn new(path: &Path) -> Self {
        Self {
            path: path.into(),
            writer: None,
        }
    }

    pub fn append(&mut self, strategy: &str, game: &GameResult) -> Result<()> {
        // A spreadsheet would run a name such as `=cmd()`, and read a board such as 12e3… as a number.
        let quote = if strategy.starts_with(['=', '+', '-', '@', '\t', '\r']) {
            "'"
        } else {
            ""
        };
        let board = game.board.to_string();
        let board = [0, 4, 8, 12].map(|row| &board[row..row + 4]).join("/");
        let row = (
            format!("{quote}{strategy}"),
            game.seed,
            game.score,
            game.max_tile,
            game.moves,
            game.end,
            game.seconds,
            game.slowest_move_ms,
            board,
        );
        self.write(row)
            .with_context(|| format!("cannot write {}", self.path.display()))
    }

    fn write(&mut self, row: impl serde::Serialize) -> Result<()> {
        let writer = match &mut self.writer {
            Some(writer) => writer,
            unopened => {
                let writer = unopened.insert(
                    csv::WriterBuilder::new()
                        .has_headers(false)
                        .from_path(&self.path)?,
                );
                writer.write_record(HEADINGS)?;
                writer
            }
        };
        writer.serialize(row)?;
        Ok(writer.flush()?)
    }
}
