//! The games in a file: augur's records, or a 2048verse replay.

use super::{Record, verse};
use crate::error::{Context, Result, ensure, error};
use crate::text::{self, Line};
use std::collections::VecDeque;
use std::io;

/// A replay is one game, so it is read whole.
const MAX_REPLAY_BYTES: usize = 64 << 20;

/// The games of a file of records or of a 2048verse replay, each with its number from 1. A game is
/// read and checked move by move when it is reached.
///
/// ```
/// use augur::{play::Records, text::Lines};
///
/// let replay = "replay_$,ƒhA".as_bytes();
/// let (_, record) = Records::new("pasted", Lines::new(replay)?, None)?.next().unwrap()?;
/// assert_eq!(record.result.score, 12);
/// # Ok::<(), augur::Error>(())
/// ```
pub struct Records<L> {
    name: String,
    lines: L,
    has_choice: bool,
    /// Games that are read, and not yet given.
    ahead: VecDeque<Line>,
    is_replay: bool,
    /// Of the last game that was given or passed over.
    number: u64,
}

impl<L: Iterator<Item = io::Result<Line>>> Records<L> {
    /// All games, or `only` the one with that number. It reads as far as the first of them. Errors
    /// call the file by `name`.
    pub fn new(name: &str, lines: L, only: Option<u64>) -> Result<Self> {
        let mut games = Self {
            name: name.into(),
            lines,
            has_choice: only.is_some(),
            ahead: VecDeque::new(),
            is_replay: false,
            number: 0,
        };
        let first = games.next_filled_line()?;
        let mut line = first.ok_or_else(|| error!(InvalidFile, "{name} has no games"))?;
        games.is_replay = verse::is_replay(&text::decode(&line.bytes).0);
        while games.is_replay
            && let Some(more) = games.next_line()?
        {
            line.bytes.extend(more.bytes);
            ensure!(
                line.bytes.len() <= MAX_REPLAY_BYTES,
                InvalidFile,
                "{name} is larger than the limit of {} MB for a replay",
                MAX_REPLAY_BYTES >> 20
            );
        }
        for passed in 1..only.unwrap_or(1) {
            line = games.next_filled_line()?.ok_or_else(|| {
                error!(
                    InvalidSetting,
                    "there is no such game: the last in {name} is {passed}"
                )
            })?;
            games.number = passed;
        }
        games.ahead.push_back(line);
        Ok(games)
    }

    /// Whether just one game is left.
    pub fn is_one(&mut self) -> Result<bool> {
        if !self.has_choice {
            let next = self.next_filled_line()?;
            self.ahead.extend(next);
        }
        Ok(self.ahead.len() == 1)
    }

    fn next_game(&mut self) -> Result<Option<(u64, Record)>> {
        let line = match self.ahead.pop_front() {
            None if !self.has_choice => self.next_filled_line()?,
            line => line,
        };
        let Some(line) = line else {
            return Ok(None);
        };
        let name = &self.name;
        let record = if self.is_replay {
            verse::read(&text::decode(&line.bytes).0).context(name)
        } else {
            Record::from_line(&line.text()).with_context(|| format!("{name}, line {}", line.number))
        };
        self.number += 1;
        Ok(Some((self.number, record?)))
    }

    fn next_filled_line(&mut self) -> Result<Option<Line>> {
        loop {
            match self.next_line()? {
                Some(line) if line.is_blank() => {}
                line => return Ok(line),
            }
        }
    }

    fn next_line(&mut self) -> Result<Option<Line>> {
        let line = self.lines.next().transpose();
        line.with_context(|| format!("cannot read {}", self.name))
    }
}

impl<L: Iterator<Item = io::Result<Line>>> Iterator for Records<L> {
    type Item = Result<(u64, Record)>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_game().transpose()
    }
}
