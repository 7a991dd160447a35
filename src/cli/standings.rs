//! Prints the statistics of `bench`, `compare` and `merge`.

use super::flags::ForceFlag;
use super::output;
use crate::files::{self, Target};
use crate::lab::report;
use crate::lab::summary::{Summary, Tally, comparisons, telling_tiles};
use crate::text::{counted, printable, thousands};
use anyhow::{Result, ensure};
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct ReportFlags {
    /// Write a self-contained HTML page with charts
    #[arg(long, value_name = "PATH")]
    pub report: Option<PathBuf>,
    #[command(flatten)]
    pub force: ForceFlag,
    /// Show no progress
    #[arg(short, long)]
    pub quiet: bool,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

/// Fails before any game is played if an output cannot be written, or would overwrite an input or
/// another output.
pub fn check_outputs(outputs: &[&Option<PathBuf>], inputs: &[PathBuf]) -> Result<()> {
    let mut claims = files::Outputs::new(inputs, false);
    for output in outputs.iter().copied().flatten() {
        claims.claim(output, files::Kind::Record)?;
    }
    Ok(())
}

pub fn headline(summary: &Summary) -> String {
    let (mean, median, best) = (
        thousands(summary.mean),
        thousands(summary.median),
        thousands(summary.best as f64),
    );
    format!(
        "{}: mean {mean} (95%: {}), median {median}, best {best}",
        counted(summary.games, "game"),
        summary.interval()
    )
}

/// Prints the results, and writes the report if one is wanted.
pub fn publish(
    tallies: &[Tally],
    is_comparison: bool,
    settings: &str,
    flags: &ReportFlags,
    report: Option<Target>,
) -> Result<()> {
    let summaries: Vec<Summary> = tallies.iter().filter_map(Tally::summary).collect();
    ensure!(!summaries.is_empty(), "no game was finished");
    let printed = match (flags.json, is_comparison) {
        (true, true) => {
            output::json(&json!({"results": summaries, "differences": comparisons(tallies)}))
        }
        (true, false) => output::json(&summaries[0]),
        (false, _) => print(tallies, &summaries),
    };
    if let Some(mut target) = report {
        target.write(report::games_page(tallies, settings)?.as_bytes())?;
    }
    printed
}

pub fn print(tallies: &[Tally], summaries: &[Summary]) -> Result<()> {
    let line = |label: &str, cell: &dyn Fn(&Summary) -> String| {
        [label.to_string()]
            .into_iter()
            .chain(summaries.iter().map(cell))
            .collect::<Vec<_>>()
    };
    let mut rows = vec![
        line("", &|summary| summary.strategy.clone()),
        line("games", &|summary| thousands(summary.games as f64)),
        line("mean", &|summary| thousands(summary.mean)),
        line("95% interval", &Summary::interval),
        line("median", &|summary| thousands(summary.median)),
        line("best", &|summary| thousands(summary.best as f64)),
        line("worst", &|summary| {
            format!(
                "{} (seed {})",
                thousands(summary.worst as f64),
                summary.worst_seed
            )
        }),
    ];
    for tile in telling_tiles(summaries) {
        rows.push(line(&format!("reached {tile}"), &|summary| {
            let ends = summary
                .reached_ci95
                .get(&tile)
                .map(|[low, high]| format!(" ({:.0} to {:.0})", 100.0 * low, 100.0 * high));
            format!(
                "{:.1}%{}",
                100.0 * summary.share(tile),
                ends.unwrap_or_default()
            )
        }));
    }
    rows.push(line("moves a second", &|summary| {
        thousands(summary.moves_per_second)
    }));
    if summaries.iter().any(|summary| summary.cut_short > 0) {
        rows.push(line("cut short by a limit", &|summary| {
            counted(summary.cut_short, "game")
        }));
    }
    output::table(&rows)?;
    comparisons(tallies)
        .iter()
        .try_for_each(|comparison| say!("\n{}.", printable(&comparison.sentence())))
}
