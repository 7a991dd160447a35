//! The results of shards, as one run.

use super::Standings;
use super::counter::Counter;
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
/// twice counts once, with a warning. A sequential comparison counts its games up to its decision.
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
    let runs = gathered.runs();
    let mut counter = Counter::new(&runs, csv);
    for (&id, game) in gathered.games() {
        counter.add(id, game.clone(), observer)?;
    }
    if let Some(test) = counter.test() {
        if !test.is_over() {
            let games = counted(test.games() as usize, "game");
            gaps.push(format!(
                "the comparison is not decided after {games} each. Resume it to finish it"
            ));
        }
    } else if let (missing @ 1.., seeds) = gathered.missing() {
        let games = counted(missing as usize, "missing game");
        gaps.push(format!(
            "{games}: {}. Resume the shards to finish them",
            some_seeds(seeds)
        ));
    }
    let standings = Standings::of_runs(runs, counter.into_tallies());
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

fn some_seeds(seeds: impl Iterator<Item = u64>) -> String {
    let seeds = seeds.take(SEEDS_NAMED + 1);
    let mut named: Vec<String> = seeds.map(|seed| seed.to_string()).collect();
    if let Some(one_too_many) = named.get_mut(SEEDS_NAMED) {
        *one_too_many = "…".into();
    }
    let noun = if named.len() == 1 { "seed" } else { "seeds" };
    format!("{noun} {}", named.join(", "))
}
