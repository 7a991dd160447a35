//! The games in a file: augur's records, or a 2048verse replay.

use super::{input, interrupt};
use anyhow::{Context, Result};
use augur::play::Records;
use augur::text::{Line, Lines};
use clap::value_parser;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc;

const LINES_READ_AHEAD: usize = 8;

#[derive(clap::Args)]
pub struct GameFile {
    /// A file from `--record`, a 2048verse replay, or `-`
    pub record: PathBuf,
    /// Only this game of the file, from 1
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    game: Option<u64>,
}

impl GameFile {
    pub fn new(record: &Path, game: Option<u64>) -> Self {
        Self {
            record: record.into(),
            game,
        }
    }

    pub fn title(&self, game: u64) -> String {
        format!("{}, game {game}", self.record.display())
    }

    /// Reads as far as the first game that is chosen.
    pub fn open(&self) -> Result<Records<impl Iterator<Item = io::Result<Line>> + use<>>> {
        let path = &self.record;
        let lines = Lines::new(input::open(path)?).and_then(until_a_signal);
        let lines = lines.with_context(|| input::cannot_read(path))?;
        Ok(Records::new(&path.to_string_lossy(), lines, self.game)?)
    }
}

fn until_a_signal(lines: Lines<'static>) -> io::Result<impl Iterator<Item = io::Result<Line>>> {
    let (sender, receiver) = mpsc::sync_channel(LINES_READ_AHEAD);
    std::thread::Builder::new().spawn(move || {
        for line in lines {
            let has_failed = line.is_err();
            if sender.send(line).is_err() || has_failed {
                return;
            }
        }
    })?;
    Ok(std::iter::from_fn(move || interrupt::receive(&receiver)))
}
