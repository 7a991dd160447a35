//! Shows the progress and the statistics of the lab's commands.

use super::flags::ForceFlag;
use super::output::{self, Progress};
use crate::files::{Kind, OutputFile, Outputs};
use crate::lab::results::Run;
use crate::lab::summary::{Summary, Tally, comparisons, table_labels, telling_tiles};
use crate::lab::{Observer, report};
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

impl ReportFlags {
    pub fn claim_report(&self, outputs: &mut Outputs) -> Result<Option<OutputFile>> {
        outputs.claim_if(self.report.as_deref(), Kind::Report)
    }
}

/// Shows a run's progress on stderr, until it is dropped.
pub struct Reporter {
    quiet: bool,
    progress: Option<Progress>,
}

impl Reporter {
    pub fn new(quiet: bool) -> Self {
        Self {
            quiet,
            progress: None,
        }
    }
}

impl Observer for Reporter {
    fn started(&mut self, games: u64) {
        self.progress = Some(Progress::new(games, self.quiet));
    }

    fn game_ended(&mut self) {
        if let Some(progress) = &mut self.progress {
            progress.advance();
        }
    }

    fn note(&mut self, line: &str) {
        match &mut self.progress {
            Some(progress) => progress.note(line),
            None if self.quiet => {}
            None => note!("{line}"),
        }
    }

    fn warn(&mut self, line: &str) {
        note!("warning: {line}");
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

/// Prints the results, and writes the report if one is wanted. Each run has its tally.
pub fn publish(
    runs: &[Run],
    tallies: &[Tally],
    json: bool,
    report: Option<OutputFile>,
) -> Result<()> {
    let summaries: Vec<Summary> = tallies.iter().filter_map(Tally::summary).collect();
    ensure!(!summaries.is_empty(), "no game was finished");
    let printed = if !json {
        print(tallies, &summaries)
    } else if runs[0].slots > 1 {
        output::json(&json!({"results": summaries, "differences": comparisons(tallies)}))
    } else {
        output::json(&summaries[0])
    };
    if let Some(mut target) = report {
        target.write(report::games_page(runs, tallies)?.as_bytes())?;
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
    for comparison in comparisons(tallies) {
        say!("\n{}.", printable(&comparison.sentence()))?;
    }
    Ok(())
}
