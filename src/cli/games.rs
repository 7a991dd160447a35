//! The games in a file: augur's records, or a 2048verse replay.

use crate::files::{self, Line, cannot_read};
use crate::play::{Record, verse};
use crate::{interrupt, text};
use anyhow::{Context, Result, ensure};
use clap::value_parser;
use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

/// A replay is one game, so it is read whole.
const MAX_REPLAY_BYTES: usize = 64 << 20;
const LINES_READ_AHEAD: usize = 8;
/// How often a wait for input looks for a signal.
const TICK: Duration = Duration::from_millis(50);

#[derive(clap::Args)]
pub struct GameFile {
    /// A file from `augur run --record`, a 2048verse replay, or `-`
    pub record: PathBuf,
    /// Only this game of the file, from 1
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    game: Option<u64>,
}

impl GameFile {
    pub fn title(&self, game: u64) -> String {
        format!("{}, game {game}", self.record.display())
    }

    /// Reads as far as the first game that is chosen.
    pub fn open(&self) -> Result<Games<'_>> {
        let path = &self.record;
        let mut games = Games {
            file: self,
            lines: read_on_a_thread(path).with_context(|| cannot_read(path))?,
            ahead: VecDeque::new(),
            is_replay: false,
            number: 0,
        };
        let first = games.next_filled_line()?;
        let mut line = first.with_context(|| format!("{} has no games", path.display()))?;
        games.is_replay = verse::is_replay(&text::decode(&line.bytes).0);
        while games.is_replay
            && let Some(more) = games.next_line()?
        {
            line.bytes.extend(more.bytes);
            ensure!(
                line.bytes.len() <= MAX_REPLAY_BYTES,
                "{} is larger than the limit of {} MB for a replay",
                path.display(),
                MAX_REPLAY_BYTES >> 20
            );
        }
        for passed in 1..self.game.unwrap_or(1) {
            line = games.next_filled_line()?.with_context(|| {
                let name = path.display();
                format!("there is no such --game: the last in {name} is {passed}")
            })?;
            games.number = passed;
        }
        games.ahead.push_back(line);
        Ok(games)
    }
}

/// The chosen games with their numbers. Each is read and checked move by move when it is reached.
pub struct Games<'a> {
    file: &'a GameFile,
    lines: Receiver<io::Result<Line>>,
    /// Games that are read, and not yet given.
    ahead: VecDeque<Line>,
    is_replay: bool,
    /// Of the last game that was given or passed over.
    number: u64,
}

impl Games<'_> {
    /// Whether just one game is left.
    pub fn is_one(&mut self) -> Result<bool> {
        if self.file.game.is_none() {
            let next = self.next_filled_line()?;
            self.ahead.extend(next);
        }
        Ok(self.ahead.len() == 1)
    }

    fn next_game(&mut self) -> Result<Option<(u64, Record)>> {
        let line = match self.ahead.pop_front() {
            None if self.file.game.is_none() => self.next_filled_line()?,
            line => line,
        };
        let Some(line) = line else {
            return Ok(None);
        };
        let name = self.file.record.display();
        let record = if self.is_replay {
            verse::read(&text::decode(&line.bytes).0).with_context(|| name.to_string())
        } else {
            Record::from_line(&line.text()).with_context(|| format!("{name}, line {}", line.number))
        };
        self.number += 1;
        Ok(Some((self.number, record?)))
    }

    fn next_filled_line(&self) -> Result<Option<Line>> {
        loop {
            match self.next_line()? {
                Some(line) if line.is_blank() => {}
                line => return Ok(line),
            }
        }
    }

    /// `None` at the end, or after a signal.
    fn next_line(&self) -> Result<Option<Line>> {
        while !interrupt::requested() {
            match self.lines.recv_timeout(TICK) {
                Ok(line) => {
                    return line
                        .map(Some)
                        .with_context(|| cannot_read(&self.file.record));
                }
                Err(RecvTimeoutError::Disconnected) => break,
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        Ok(None)
    }
}

impl Iterator for Games<'_> {
    type Item = Result<(u64, Record)>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_game().transpose()
    }
}

/// `-` is stdin. A signal does not end a read from a pipe, so the read is not on the main thread.
fn read_on_a_thread(path: &Path) -> io::Result<Receiver<io::Result<Line>>> {
    let source: Box<dyn Read + Send> = if path == "-" {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path)?)
    };
    let lines = files::lines(source)?;
    let (sender, receiver) = mpsc::sync_channel(LINES_READ_AHEAD);
    std::thread::Builder::new().spawn(move || {
        for line in lines {
            let has_failed = line.is_err();
            if sender.send(line).is_err() || has_failed {
                return;
            }
        }
    })?;
    Ok(receiver)
}
