//! Games as CSV, for spreadsheets.

use crate::error::Result;
use crate::files::{Log, OutputFile};
use crate::game::GameResult;
use std::io;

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

pub struct CsvFile {
    log: Log,
}

impl CsvFile {
    pub fn new(output: OutputFile) -> Self {
        Self {
            log: Log::new(output),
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
        let mut writer = csv::WriterBuilder::new()
            .has_headers(false)
            .from_writer(Vec::new());
        if self.log.is_empty() {
            writer.write_record(HEADINGS).map_err(io::Error::from)?;
        }
        writer.serialize(row).map_err(io::Error::from)?;
        writer.flush()?;
        self.log.append(writer.get_ref())
    }
}
