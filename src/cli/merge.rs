//! `merge`: the results of shards, as one run.

use super::output::Reported;
use super::progress;
use super::standings::{self, ReportFlags};
use anyhow::{Result, ensure};
use augur::files::Kind;
use augur::lab::{Merged, merge};
use augur::text::printable;
use std::path::PathBuf;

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

    let mut host = progress::host(1, "games", args.output.quiet);
    let Merged { standings, gaps } = merge(&args.results, csv, &mut *host.observer)?;
    for gap in &gaps {
        note!("error: {}", printable(gap));
    }
    ensure!(!standings.tallies.is_empty(), "there are no games to merge");
    standings::publish(&standings, args.output.json, report)?;
    ensure!(gaps.is_empty(), Reported);
    Ok(())
}
