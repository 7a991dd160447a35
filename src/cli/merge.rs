use super::output::Reported;
use super::standings::{self, ReportFlags};
use crate::files::Kind;
use crate::lab::{export::CsvFile, results::Merged};
use crate::text::counted;
use anyhow::{Context, Result};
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

fn some_seeds(seeds: impl Iterator<Item = u64>) -> String {
    let mut named: Vec<String> = seeds
        .take(SEEDS_NAMED + 1)
        .map(|seed| seed.to_string())
        .collect();
    named
        .iter_mut()
        .skip(SEEDS_NAMED)
        .for_each(|more| *more = "…".into());
    format!(
        "{} {}",
        if named.len() == 1 { "seed" } else { "seeds" },
        named.join(", ")
    )
}

pub fn run(args: &Args) -> Result<()> {
    let mut outputs = args.output.force.outputs(&args.results);
    let mut csv = outputs
        .claim_if(args.csv.as_deref(), Kind::Csv)?
        .map(CsvFile::new);
    let report = outputs.claim_if(args.output.report.as_deref(), Kind::Report)?;
    let mut merged = Merged::default();
    for path in &args.results {
        merged.add_file(path, |strategy, game| {
            csv.iter_mut()
                .try_for_each(|csv| csv.append(strategy, game))
        })?;
    }
    for place in &merged.cut_off {
        note!("error: {place} is cut off, and is left out");
    }
    let run = merged.first_run().context("there are no games to merge")?;
    if !merged.repeated.is_empty() {
        let (games, seeds) = (
            counted(merged.repeated.len(), "repeated game"),
            some_seeds(merged.repeated.iter().copied()),
        );
        note!("warning: {games}, counted once: {seeds}");
    }
    let (missing, seeds) = merged.missing();
    if missing > 0 {
        note!(
            "error: {}: {}. Run the shards again to finish them",
            counted(missing as usize, "missing game"),
            some_seeds(seeds)
        );
    }
    standings::publish(
        &merged.tallies(),
        run.slots > 1,
        &run.settings.describe(),
        &args.output,
        report,
    )?;
    if missing > 0 || !merged.cut_off.is_empty() {
        Err(Reported.into())
    } else {
        Ok(())
    }
}
