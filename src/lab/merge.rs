//! The results of shards, as one run.

use super::Standings;
use super::export::CsvFile;
use super::results::Gathered;
use crate::error::Result;
use crate::files::OutputFile;
use crate::text::counted;
use crate::work::Observer;
use std::path::Path;

const SEEDS_NAMED: usize = 10;

/// What [`merge`] gives.
#[derive(Clone, Debug)]
pub struct Merged {
    /// Of the games that are there. It has no tally if there are none.
    pub standings: Standings,
    /// A sentence for each line that is cut off, and one for the games that are missing. The run is
    /// whole only if there is none.
    pub gaps: Vec<String>,
}

/// Joins results files, in any order, and writes a row for each game to `csv`. A game that is there
/// twice counts once, with a warning.
///
/// # Errors
/// [`Io`](crate::ErrorKind::Io), or [`InvalidFile`](crate::ErrorKind::InvalidFile) if a file is damaged
/// or of another run.
pub fn merge(
    results: &[impl AsRef<Path>],
    csv: Option<OutputFile>,
    observer: &mut dyn Observer,
) -> Result<Merged> {
    let mut gathered = Gathered::default();
    for path in results {
        gathered.add_file(path.as_ref())?;
    }
    gathered.check_repeats()?;
    warn_of_repeats(&gathered, observer);
    let cut_off = gathered.cut_off.iter();
    let mut gaps: Vec<String> = cut_off
        .map(|place| format!("{place} is cut off, and is left out"))
        .collect();
    if let (missing @ 1.., seeds) = gathered.missing() {
        let games = counted(missing as usize, "missing game");
        gaps.push(format!(
            "{games}: {}. Resume the shards to finish them",
            some_seeds(seeds)
        ));
    }
    if let Some(target) = csv {
        write_csv(&gathered, target)?;
    }
    let standings = Standings::of_runs(gathered.runs(), gathered.tallies());
    Ok(Merged { standings, gaps })
}

fn warn_of_repeats(gathered: &Gathered, observer: &mut dyn Observer) {
    if !gathered.repeated.is_empty() {
        observer.warn(&format!(
            "{}, counted once: {}",
            counted(gathered.repeated.len(), "repeated game"),
            some_seeds(gathered.repeated.iter().copied())
        ));
    }
    if !gathered.differing.is_empty() {
        observer.warn(&format!(
            "{} went differently each time, as a time limit or a bot allows; one game of each counts, whatever the files' order",
            some_seeds(gathered.differing.keys().map(|id| id.seed))
        ));
    }
}

fn write_csv(gathered: &Gathered, target: OutputFile) -> Result<()> {
    let mut csv = CsvFile::new(target);
    for run in gathered.runs() {
        for (_, game) in gathered.games_of(run.slot) {
            csv.append(&run.identity.strategy, &game.result)?;
        }
    }
    Ok(())
}

fn some_seeds(seeds: impl Iterator<Item = u64>) -> String {
    let seeds = seeds.take(SEEDS_NAMED + 1);
    let mut named: Vec<String> = seeds.map(|seed| seed.to_string()).collect();
    if let Some(one_too_many) = named.get_mut(SEEDS_NAMED) {
        *one_too_many = "…".into();
    }
    let noun = if named.len() == 1 { "seed" } else { "seeds" };
    format!("{noun} {}", named.join(", "))
}
