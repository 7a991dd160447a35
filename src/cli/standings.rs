//! Shows the statistics of the lab's commands.

use super::flags::ForceFlag;
use super::output;
use anyhow::{Result, ensure};
use augur::files::{Kind, OutputFile, Outputs};
use augur::lab::{Comparison, Standings, Summary, table_labels, telling_tiles};
use augur::text::{counted, printable, thousands};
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

impl ReportFlags {
    pub fn claim_report(&self, outputs: &mut Outputs) -> Result<Option<OutputFile>> {
        Ok(outputs.claim_if(self.report.as_deref(), Kind::Report)?)
    }
}

pub fn headline(summary: &Summary) -> String {
    format!(
        "{}: mean {} (95%: {}), median {}, best {}",
        counted(summary.games, "game"),
        thousands(summary.mean),
        summary.interval(),
        thousands(summary.median),
        thousands(summary.best as f64)
    )
}

/// Prints the results, and writes the report if one is wanted.
pub fn publish(standings: &Standings, json: bool, report: Option<OutputFile>) -> Result<()> {
    let has_games = standings.tallies.iter().any(|tally| !tally.is_empty());
    ensure!(has_games, "no game was finished");
    let printed = if json {
        output::json(standings)
    } else {
        print(&standings.summaries(), &standings.comparisons())
    };
    write_report(report, || standings.page())?;
    printed
}

pub fn write_report(report: Option<OutputFile>, page: impl FnOnce() -> String) -> Result<()> {
    if let Some(mut target) = report {
        target.write(page().as_bytes())?;
    }
    Ok(())
}

pub fn print(summaries: &[Summary], comparisons: &[Comparison]) -> Result<()> {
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
            summary.share_text(tile)
        }));
    }
    for label in table_labels(summaries) {
        rows.push(line(&format!("moves by table {label}"), &|summary| {
            summary.table_share(label)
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
    for comparison in comparisons {
        say!("\n{}.", printable(&comparison.sentence()))?;
    }
    Ok(())
}
