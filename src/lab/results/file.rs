//! Reading a results file, and adding to one.

use super::check::check_line;
use super::{EntrantRun, Gathered, Line};
use crate::error::{Context, Result, ensure, error};
use crate::files::versioned;
use crate::files::{OutputFile, cannot_read, cannot_write};
use crate::lab::summary::FinishedGame;
use crate::text::{self, Lines};
use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::Path;

const FORMAT: &str = "augur-results";
const VERSION: u32 = 1;

/// What a file's lines come to.
#[derive(Default)]
pub struct Extent {
    /// Of its whole lines, as UTF-8.
    bytes: u64,
    /// Its last game is whole, but has no line break.
    is_unterminated: bool,
    /// Its last line, if that is only the start of a game.
    pub cut_off: Option<text::Line>,
}

impl Extent {
    /// Makes the file end after a whole line, so that games can be added.
    fn repair(&self, file: &mut File) -> Result<()> {
        let cut_off = self.cut_off.as_ref().map_or(0, |line| line.bytes.len());
        ensure!(
            file.metadata()?.len() == self.bytes + cut_off as u64,
            InvalidFile,
            "it was saved as UTF-16; save it as UTF-8 to add games to it"
        );
        if self.is_unterminated {
            file.write_all(b"\n")?;
        } else if cut_off > 0 {
            file.set_len(self.bytes)?;
        }
        Ok(())
    }
}

/// Hands each game of a file to `visit`, with its run and its seed.
pub fn read(
    file: &File,
    path: &Path,
    mut visit: impl FnMut(EntrantRun, u64, FinishedGame) -> Result<()>,
) -> Result<Extent> {
    let mut extent = Extent::default();
    for line in Lines::new(file).with_context(|| cannot_read(path))? {
        let line = line.with_context(|| cannot_read(path))?;
        if !line.has_line_break() && is_start_of_a_game(&line.text()) {
            extent.cut_off = Some(line);
            break;
        }
        if !line.is_blank() {
            read_line(&line.text(), &mut visit)
                .with_context(|| format!("{}, line {}", path.display(), line.number))?;
        }
        extent.bytes += line.bytes.len() as u64;
        extent.is_unterminated = !line.has_line_break();
    }
    Ok(extent)
}

fn is_start_of_a_game(text: &str) -> bool {
    let opening = format!("{{\"format\":\"{FORMAT}\"");
    !text.is_empty()
        && (text.starts_with(&opening) || opening.starts_with(text))
        && serde_json::from_str::<serde::de::IgnoredAny>(text).is_err()
}

fn read_line(
    text: &str,
    visit: &mut impl FnMut(EntrantRun, u64, FinishedGame) -> Result<()>,
) -> Result<()> {
    let Line { run, game }: Line = versioned::from_line(FORMAT, VERSION, text)?;
    let seed = check_line(&run, &game)?;
    visit(run, seed, game)
}

/// Appends games to a results file, which no other augur can write meanwhile.
pub struct ResultsFile {
    output: OutputFile,
    file: File,
    /// A cut-off last line was removed on opening.
    pub repaired_line: Option<usize>,
}

impl ResultsFile {
    /// Opens or makes the file, and adds to `earlier` the games of these runs that it has already.
    pub fn resume(output: OutputFile, runs: &[EntrantRun], earlier: &mut Gathered) -> Result<Self> {
        let path = output.path();
        let mut file = output.open_alone()?.ok_or_else(|| {
            error!(WouldOverwrite, "another augur is writing {}; give each its own file, and join them with `augur merge`", path.display())
        })?;
        let mut repaired_line = None;
        if output.is_stream() {
            // There is nothing to read.
        } else if output.is_forced() && !output.holds_own_kind() {
            file.set_len(0).with_context(|| cannot_write(path))?;
        } else {
            let extent = read(&file, path, |run, seed, game| {
                runs.get(run.slot)
                    .unwrap_or(&runs[0])
                    .check_matches(&run)
                    .context("this game is from another run, so choose another --out")?;
                earlier.add(run, seed, game)
            })?;
            extent
                .repair(&mut file)
                .with_context(|| cannot_write(path))?;
            repaired_line = extent.cut_off.map(|line| line.number);
        }
        Ok(Self {
            output,
            file,
            repaired_line,
        })
    }

    pub fn output(&self) -> &OutputFile {
        &self.output
    }

    /// Drops every game.
    pub fn clear(&mut self) -> Result<()> {
        let cleared = self.file.set_len(0);
        cleared.with_context(|| cannot_write(self.output.path()))
    }

    pub fn append(&mut self, run: &EntrantRun, game: &FinishedGame) -> Result<()> {
        let line = versioned::to_line(FORMAT, VERSION, &Line { run, game }) + "\n";
        self.write_whole(line.as_bytes()).with_context(|| {
            format!(
                "{}; the games in it are safe, and the run can be resumed",
                cannot_write(self.output.path())
            )
        })
    }

    fn write_whole(&mut self, line: &[u8]) -> io::Result<()> {
        if self.output.is_stream() {
            return self.file.write_all(line);
        }
        let length = self.file.seek(SeekFrom::End(0))?;
        let written = self.file.write_all(line);
        written.inspect_err(|_| _ = self.file.set_len(length))
    }
}
