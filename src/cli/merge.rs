//! `merge`: the results of shards, as one run.

use super::output::Reported;
use super::standings::{self, ReportFlags};
use crate::files::{Kind, OutputFile};
use crate::lab::{export::CsvFile, results::Gathered};
use crate::text::{counted, printable};
use anyhow::{Result, ensure};
use std::path::PathBuf;

const SEEDS_NAMED: usize = 10;

#[derive(clap::Args)]
pub struct Args {
    /// Files from `--out`
    #[arg(required = true)]
    results: Vec<PathBuf>,
    /// Write a row for each game
    #[arg(long, value_name = "PATH")]
    csv: Option<PathBuf>,
    #[command(flatten)]
    output: ReportFlags,
}

pub fn run(args: &Args) -> Result<()> {
    let mut outputs = args.output.force.outputs(&args.results);
    let csv = outputs.claim_if(args.csv.as_deref(), Kind::Csv)?;
    let report = args.output.claim_report(&mut outputs)?;

    let mut gathered = Gathered::default();
    for path in &args.results {
        gathered.add_file(path)?;
    }
    gathered.check_repeats()?;
    for place in &gathered.cut_off {
        note!("error: {} is cut off, and is left out", printable(place));
    }
    ensure!(!gathered.games().is_empty(), "there are no games to merge");
    warn_of_repeats(&gathered);
    let (missing, seeds) = gathered.missing();
    if missing > 0 {
        note!(
            "error: {}: {}. Resume the shards to finish them",
            counted(missing as usize, "missing game"),
            some_seeds(seeds)
        );
    }

    if let Some(target) = csv {
        write_csv(&gathered, target)?;
    }
    standings::publish(
        &gathered.runs(),
        &gathered.tallies(),
        args.output.json,
        report,
    )?;
    if missing > 0 || !gathered.cut_off.is_empty() {
        return Err(Reported.into());
    }
    Ok(())
}

fn warn_of_repeats(gathered: &Gathered) {
    if !gathered.repeated.is_empty() {
        note!(
            "warning: {}, counted once: {}",
            counted(gathered.repeated.len(), "repeated game"),
            some_seeds(gathered.repeated.iter().copied())
        );
    }
    if !gathered.differing.is_empty() {
        note!(
            "warning: {} went differently each time, as a time limit or a bot allows; one game of each counts, whatever the files' order",
            some_seeds(gathered.differing.keys().map(|id| id.seed))
        );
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
