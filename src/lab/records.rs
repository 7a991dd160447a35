//! Writing the files of `--record`: one game a line, each with who played it.

use super::entrant::Identity;
use super::settings::Settings;
use crate::error::{Context, Result, ensure};
use crate::files::{Log, OutputFile, WAY_OUT, cannot_read};
use crate::game::GameResult;
use crate::play::Record;
use crate::text::{Line, Lines};
use serde::{Deserialize, Serialize};
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

/// A file of records that grows as games end.
pub struct RecordFile {
    log: Log,
    games: usize,
}

#[derive(Serialize)]
struct PlayedBy<'a> {
    #[serde(flatten)]
    identity: &'a Identity,
    repeats: bool,
}

/// A stored record without its steps.
#[derive(Deserialize)]
struct Stored {
    strategy: Option<String>,
    settings: Option<Settings>,
    repeats: Option<bool>,
    result: GameResult,
}

impl Stored {
    fn of(line: &Line) -> Option<Self> {
        serde_json::from_str(&line.text()).ok()
    }

    /// Whether its seed would give this game again. A person's game names no strategy, and a web
    /// page's has no seed.
    fn can_be_played_again(&self) -> bool {
        let (Some(strategy), Some(settings)) = (&self.strategy, &self.settings) else {
            return false;
        };
        let is_untimed_strategy =
            settings.search.is_timed() == Some(false) && !strategy.starts_with("cmd:");
        self.result.seed.is_some() && self.repeats.unwrap_or(is_untimed_strategy)
    }
}

impl RecordFile {
    /// An older file is replaced once there is a game to put in its place. Unless forced, it must
    /// hold only games that can be played again.
    pub fn new(output: OutputFile) -> Result<Self> {
        if output.holds_own_kind() && !output.is_forced() {
            let path = output.path();
            for line in lines_of(path).with_context(|| cannot_read(path))? {
                let line = line.with_context(|| cannot_read(path))?;
                ensure!(
                    line.is_blank()
                        || Stored::of(&line).is_some_and(|game| game.can_be_played_again()),
                    WouldOverwrite,
                    "{} holds a game that cannot be played again (line {}), and would be overwritten; {WAY_OUT}",
                    path.display(),
                    line.number
                );
            }
        }
        Ok(Self {
            log: Log::new(output),
            games: 0,
        })
    }

    /// Goes on with the file of a run that is resumed. Each game in it is offered to `belongs`, with
    /// the number that it would have. It stays if it is of that run, or cannot be played again.
    pub(super) fn resume(
        mut output: OutputFile,
        mut belongs: impl FnMut(usize, &GameResult) -> bool,
    ) -> Result<Self> {
        if !output.holds_own_kind() {
            return Self::new(output);
        }
        let path = output.path().to_owned();
        let mut kept = Vec::new();
        let mut length = 0;
        let mut is_unchanged = true;
        for line in lines_of(&path).with_context(|| cannot_read(&path))? {
            let line = line.with_context(|| cannot_read(&path))?;
            let stays = match Stored::of(&line) {
                Some(game) => belongs(kept.len() + 1, &game.result) || !game.can_be_played_again(),
                // A kill may have cut the last line off.
                None => line.has_line_break() && !line.is_blank(),
            };
            if stays {
                kept.push(line.number);
                length += line.bytes.len() as u64;
            }
            is_unchanged &= stays && line.has_line_break();
        }
        let size = || Ok::<_, io::Error>(path.metadata()?.len());
        if !is_unchanged || size()? != length {
            output.write_with(|file| copy_lines(&path, &kept, file))?;
        }
        Ok(Self {
            log: Log::after(output, size()?),
            games: kept.len(),
        })
    }

    /// Adds a game with who played it, and gives its number in the file, from 1. `repeats` is as
    /// [`Entrant::repeats`](super::Entrant::repeats) says.
    pub fn append_by(
        &mut self,
        record: &Record,
        identity: &Identity,
        repeats: bool,
    ) -> Result<usize> {
        let repeats = repeats && record.result.seed.is_some();
        self.append_line(record.to_line_with(&PlayedBy { identity, repeats }))
    }

    /// Adds a game that no strategy played, such as a person's, and gives its number in the file.
    pub fn append(&mut self, record: &Record) -> Result<usize> {
        self.append_line(record.to_line())
    }

    fn append_line(&mut self, line: String) -> Result<usize> {
        self.log.append((line + "\n").as_bytes())?;
        self.games += 1;
        Ok(self.games)
    }
}

fn lines_of(path: &Path) -> io::Result<Lines<'static>> {
    Lines::new(File::open(path)?)
}

/// `numbers` are in order.
fn copy_lines(path: &Path, numbers: &[usize], output: &mut File) -> io::Result<()> {
    let mut output = BufWriter::new(output);
    for line in lines_of(path)? {
        let line = line?;
        if numbers.binary_search(&line.number).is_ok() {
            writeln!(output, "{}", line.text())?;
        }
    }
    output.flush()
}
