//! Reading a results file, and adding to one.

use super::{Gathered, Line, MAX_STRATEGIES, Run};
use crate::files::{Target, cannot_write};
use crate::lab::summary::Game;
use crate::versioned;
use anyhow::{Context, Result, ensure};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;

const FORMAT: &str = "augur-results";
const VERSION: u32 = 1;
const LONGEST_LINE: u64 = 1 << 20;

/// How a file ends.
pub enum Ending {
    Whole,
    /// Its last game is whole, but has no line break.
    Unterminated,
    /// Its last line, which starts at this offset, is only the start of a game.
    CutOff {
        line: usize,
        offset: u64,
    },
}

/// Hands each game of a file to `visit`, with its run and its seed.
pub fn read(
    file: &File,
    path: &Path,
    mut visit: impl FnMut(Run, u64, Game) -> Result<()>,
) -> Result<Ending> {
    let mut reader = BufReader::new(file);
    let mut bytes = Vec::new();
    let mut offset = 0;
    let mut ending = Ending::Whole;
    for number in 1.. {
        bytes.clear();
        let read = reader
            .by_ref()
            .take(LONGEST_LINE)
            .read_until(b'\n', &mut bytes);
        if read.with_context(|| format!("cannot read {}", path.display()))? == 0 {
            break;
        }
        let text = String::from_utf8_lossy(&bytes);
        let text = text.trim_start_matches('\u{feff}').trim();
        if !bytes.ends_with(b"\n") {
            if is_start_of_a_game(text) {
                return Ok(Ending::CutOff {
                    line: number,
                    offset,
                });
            }
            ending = Ending::Unterminated;
        }
        if !text.is_empty() {
            read_line(text, &mut visit)
                .with_context(|| format!("{}, line {number}", path.display()))?;
        }
        offset += bytes.len() as u64;
    }
    Ok(ending)
}

fn is_start_of_a_game(text: &str) -> bool {
    let opening = format!("{{\"format\":\"{FORMAT}\"");
    !text.is_empty()
        && (text.starts_with(&opening) || opening.starts_with(text))
        && serde_json::from_str::<serde::de::IgnoredAny>(text).is_err()
}

fn read_line(text: &str, visit: &mut impl FnMut(Run, u64, Game) -> Result<()>) -> Result<()> {
    let Line { run, game }: Line = versioned::from_line(FORMAT, VERSION, text)?;
    let seed = game
        .result
        .seed
        .filter(|seed| seed.wrapping_sub(run.first_seed) < run.games)
        .context("its seed is not one of its run's")?;
    ensure!(
        run.slot < run.slots && run.slots <= MAX_STRATEGIES,
        "its slot is not one of its run's"
    );
    visit(run, seed, game)
}

/// Appends games to a results file, which no other augur can write meanwhile.
pub struct ResultsFile {
    target: Target,
    file: File,
    /// A cut-off last line was removed on opening.
    pub repaired_line: Option<usize>,
}

impl ResultsFile {
    /// Opens or makes the file, and adds to `earlier` the games of these runs that it has already.
    pub fn resume(target: Target, runs: &[Run], earlier: &mut Gathered) -> Result<Self> {
        let path = target.path();
        let mut file = target.open_alone()?.with_context(|| {
            format!(
                "another augur is writing {}; give each its own file, and join them with `augur merge`",
                path.display()
            )
        })?;
        let mut repaired_line = None;
        if target.is_forced_over_another_kind() {
            file.set_len(0).with_context(|| cannot_write(path))?;
        } else if !target.is_stream() {
            let ending = read(&file, path, |run, seed, game| {
                runs.get(run.slot)
                    .unwrap_or(&runs[0])
                    .check_matches(&run)
                    .context("this game is from another run, so choose another --out")?;
                earlier.add(run, seed, game)
            })?;
            let repaired = match ending {
                Ending::Whole => Ok(()),
                Ending::Unterminated => file.write_all(b"\n"),
                Ending::CutOff { line, offset } => {
                    repaired_line = Some(line);
                    file.set_len(offset)
                }
            };
            repaired.with_context(|| cannot_write(path))?;
        }
        Ok(Self {
            target,
            file,
            repaired_line,
        })
    }

    pub fn append(&mut self, run: &Run, game: &Game) -> Result<()> {
        let line = versioned::to_line(FORMAT, VERSION, &Line { run, game }) + "\n";
        self.write_whole(line.as_bytes()).with_context(|| {
            format!(
                "{}; the games in it are safe, and the same command goes on from them",
                cannot_write(self.target.path())
            )
        })
    }

    fn write_whole(&mut self, line: &[u8]) -> io::Result<()> {
        if self.target.is_stream() {
            return self.file.write_all(line);
        }
        let length = self.file.seek(SeekFrom::End(0))?;
        let written = self.file.write_all(line);
        written.inspect_err(|_| _ = self.file.set_len(length))
    }
}
