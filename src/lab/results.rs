//! Results files: one line for each game, each naming its run. `docs/formats.md` describes them.

use super::{settings::Settings, summary::Tally};
use crate::game::GameResult;
use crate::versioned;
use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use std::fs::{File, OpenOptions, TryLockError};
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

const FORMAT: &str = "augur-results";
const VERSION: u32 = 1;
const LONGEST_LINE: u64 = 1 << 20;
pub const MAX_STRATEGIES: usize = 256;

/// One strategy's part in a `bench` or a `compare`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Run {
    pub strategy: String,
    pub hash: String,
    pub settings: Settings,
    pub first_seed: u64,
    pub games: u64,
    /// Its place among the strategies compared, from 0, and their number.
    pub slot: usize,
    pub slots: usize,
}

impl Run {
    /// Refuses a run whose games must not be counted with this one's. A file's name may change, and
    /// a run may be extended with more games.
    pub fn check_matches(&self, other: &Self) -> Result<()> {
        ensure!(
            self.slots == other.slots,
            "it compares {} strategies, not {}",
            other.slots,
            self.slots
        );
        ensure!(
            self.first_seed == other.first_seed,
            "it starts at seed {}, not {}",
            other.first_seed,
            self.first_seed
        );
        ensure!(
            self.settings == other.settings,
            "it was played with {}, not {}",
            other.settings.describe(),
            self.settings.describe()
        );
        ensure!(
            self.slot != other.slot || self.hash == other.hash,
            "it is of another strategy: {} ({}), not {} ({})",
            other.strategy,
            other.hash,
            self.strategy,
            self.hash
        );
        Ok(())
    }
}

#[derive(Serialize, Deserialize)]
struct Line<R> {
    #[serde(flatten)]
    run: R,
    #[serde(flatten)]
    result: GameResult,
}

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
    path: &Path,
    mut visit: impl FnMut(Run, u64, &GameResult) -> Result<()>,
) -> Result<Ending> {
    let cannot_read = || format!("cannot read {}", path.display());
    let mut reader = BufReader::new(File::open(path).with_context(cannot_read)?);
    let (mut bytes, mut offset, mut ending) = (Vec::new(), 0, Ending::Whole);
    for number in 1.. {
        bytes.clear();
        if reader
            .by_ref()
            .take(LONGEST_LINE)
            .read_until(b'\n', &mut bytes)
            .with_context(cannot_read)?
            == 0
        {
            break;
        }
        let text = String::from_utf8_lossy(&bytes);
        let (text, is_last) = (
            text.trim_start_matches('\u{feff}').trim(),
            !bytes.ends_with(b"\n"),
        );
        let opening = format!("{{\"format\":\"{FORMAT}\"");
        let is_cut_off = || {
            (text.starts_with(&opening) || opening.starts_with(text))
                && serde_json::from_str::<serde::de::IgnoredAny>(text).is_err()
        };
        if is_last && !text.is_empty() && is_cut_off() {
            return Ok(Ending::CutOff {
                line: number,
                offset,
            });
        }
        if !text.is_empty() {
            read_line(text, &mut visit)
                .with_context(|| format!("{}, line {number}", path.display()))?;
        }
        offset += bytes.len() as u64;
        ending = if is_last {
            Ending::Unterminated
        } else {
            Ending::Whole
        };
    }
    Ok(ending)
}

fn read_line(
    text: &str,
    visit: &mut impl FnMut(Run, u64, &GameResult) -> Result<()>,
) -> Result<()> {
    let Line::<Run> { run, result } = versioned::from_line(FORMAT, VERSION, text)?;
    let seed = result
        .seed
        .filter(|seed| seed.wrapping_sub(run.first_seed) < run.games)
        .context("its seed is not one of its run's")?;
    ensure!(
        run.slot < run.slots && run.slots <= MAX_STRATEGIES,
        "its slot is not one of its run's"
    );
    visit(run, seed, &result)
}

/// Appends games to a results file.
pub struct ResultsFile {
    path: PathBuf,
    file: File,
    /// A cut-off last line was removed on opening.
    pub repaired_line: Option<usize>,
}

impl ResultsFile {
    /// Opens or makes the file, and hands `earlier` the games of these runs that it has already.
    pub fn resume(
        path: &Path,
        runs: &[Run],
        mut earlier: impl FnMut(usize, u64, &GameResult) -> Result<()>,
    ) -> Result<Self> {
        let cannot_write = || format!("cannot write {}", path.display());
        let mut file = OpenOptions::new()
            .create(true)
            .append(true)
            .open(path)
            .with_context(cannot_write)?;
        let mut repaired_line = None;
        if file.metadata()?.is_file() {
            // Some network file systems have no locks; only a lock that is held is a reason to stop.
            if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
                bail!(
                    "another augur is writing {}; give each its own file, and join them with `augur merge`",
                    path.display()
                );
            }
            let ending = read(path, |run, seed, result| {
                runs.get(run.slot)
                    .unwrap_or(&runs[0])
                    .check_matches(&run)
                    .context("this game is from another run, so choose another --out")?;
                earlier(run.slot, seed, result)
            });
            match ending? {
                Ending::Whole => {}
                Ending::Unterminated => file.write_all(b"\n").with_context(cannot_write)?,
                Ending::CutOff { line, offset } => {
                    file.set_len(offset).with_context(cannot_write)?;
                    repaired_line = Some(line);
                }
            }
        }
        Ok(Self {
            path: path.into(),
            file,
            repaired_line,
        })
    }

    pub fn append(&mut self, run: &Run, result: GameResult) -> Result<()> {
        let line = versioned::to_line(FORMAT, VERSION, &Line { run, result }) + "\n";
        let length = self.file.metadata()?.len();
        self.file.write_all(line.as_bytes()).inspect_err(|_| _ = self.file.set_len(length)).with_context(|| {
            format!("cannot write {}; the games in it are safe, and the same command goes on from them", self.path.display())
        })
    }
}

/// The games of several files, which must be of one run.
#[derive(Default)]
pub struct Merged {
    /// By slot.
    runs: std::collections::BTreeMap<usize, (Run, Tally)>,
    pub repeated: Vec<u64>,
    pub cut_off: Vec<String>,
}

impl Merged {
    /// Hands `fresh` each game that is not a repeat, with its strategy's name.
    pub fn add_file(
        &mut self,
        path: &Path,
        mut fresh: impl FnMut(&str, &GameResult) -> Result<()>,
    ) -> Result<()> {
        let ending = read(path, |run, seed, result| {
            if let Some((known, _)) = self.runs.get(&run.slot).or(self.runs.values().next()) {
                known
                    .check_matches(&run)
                    .context("this game does not match those before it")?;
            }
            let games = run.games;
            let (known, tally) = self
                .runs
                .entry(run.slot)
                .or_insert_with(|| (run.clone(), Tally::new(&run.strategy)));
            known.games = known.games.max(games);
            if tally.add(seed, result) {
                return fresh(&known.strategy, result);
            }
            self.repeated.push(seed);
            Ok(())
        })?;
        if let Ending::CutOff { line, .. } = ending {
            self.cut_off
                .push(format!("{}, line {line}", path.display()));
        }
        Ok(())
    }

    pub fn first_run(&self) -> Option<&Run> {
        self.runs.values().next().map(|(run, _)| run)
    }

    /// How many games are missing, and their seeds.
    pub fn missing(&self) -> (u64, impl Iterator<Item = u64>) {
        let (first, slots) = self
            .first_run()
            .map_or((0, 0), |run| (run.first_seed, run.slots));
        let games = self
            .runs
            .values()
            .map(|(run, _)| run.games)
            .max()
            .unwrap_or(0);
        let found: u64 = self
            .runs
            .values()
            .map(|(_, tally)| tally.len() as u64)
            .sum();
        let lacks = move |seed: &u64| {
            self.runs.len() < slots || self.runs.values().any(|(_, tally)| !tally.has(*seed))
        };
        (
            games.saturating_mul(slots as u64) - found,
            (0..games)
                .map(move |index| first.wrapping_add(index))
                .filter(lacks),
        )
    }

    pub fn tallies(&self) -> Vec<Tally> {
        self.runs.values().map(|(_, tally)| tally.clone()).collect()
    }
}
