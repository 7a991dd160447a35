//! Writing the files of `--record`: one game a line, each with who played it.

use super::contestant::Identity;
use crate::files::{Log, Target};
use crate::game::GameResult;
use crate::play::Record;
use anyhow::{Context, Result};
use serde::Deserialize;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;

pub struct RecordFile {
    log: Log,
    games: usize,
}

/// All of a stored record that resuming needs.
#[derive(Deserialize)]
struct Ending {
    result: GameResult,
}

impl RecordFile {
    /// An older file is replaced once there is a game to put in its place.
    pub fn new(target: Target) -> Self {
        Self {
            log: Log::new(target),
            games: 0,
        }
    }

    /// Goes on with the file of a run that is resumed. Each whole record in it is offered to
    /// `belongs`, with the number that it would have, and stays if it is a game of that run.
    pub fn resume(
        mut target: Target,
        belongs: impl FnMut(usize, &GameResult) -> bool,
    ) -> Result<Self> {
        let path = target.path().to_owned();
        if target.is_stream() || !path.exists() {
            return Ok(Self::new(target));
        }
        let cannot_read = || format!("cannot read {}", path.display());
        let kept = lines_to_keep(&path, belongs).with_context(cannot_read)?;
        let length: u64 = kept.iter().map(|line| line.end - line.start).sum();
        let has_gaps = kept.last().is_some_and(|last| last.end != length);
        if has_gaps {
            target.write(&read_ranges(&path, &kept).with_context(cannot_read)?)?;
        }
        Ok(Self {
            log: Log::after(target, length),
            games: kept.len(),
        })
    }

    /// Gives the game's number in the file, from 1.
    pub fn append(&mut self, record: &Record, played_by: &Identity) -> Result<usize> {
        let line = record.to_line_with(played_by) + "\n";
        self.log.append(line.as_bytes())?;
        self.games += 1;
        Ok(self.games)
    }
}

fn lines_to_keep(
    path: &Path,
    mut belongs: impl FnMut(usize, &GameResult) -> bool,
) -> io::Result<Vec<Range<u64>>> {
    let mut reader = BufReader::new(File::open(path)?);
    let mut kept = Vec::new();
    let mut line = Vec::new();
    let mut start = 0;
    while reader.read_until(b'\n', &mut line)? > 0 {
        let end = start + line.len() as u64;
        let json = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line);
        if line.ends_with(b"\n")
            && let Ok(Ending { result }) = serde_json::from_slice(json)
            && belongs(kept.len() + 1, &result)
        {
            kept.push(start..end);
        }
        start = end;
        line.clear();
    }
    Ok(kept)
}

fn read_ranges(path: &Path, ranges: &[Range<u64>]) -> io::Result<Vec<u8>> {
    let mut file = File::open(path)?;
    let mut bytes = Vec::new();
    for range in ranges {
        file.seek(SeekFrom::Start(range.start))?;
        (&file)
            .take(range.end - range.start)
            .read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}
