//! Shows the statistics of the lab's commands.

use super::flags::ForceFlag;
use super::output;
use anyhow::{Result, ensure};
use augur::files::{Kind, OutputFile, Outputs};
use augur::lab::{
    Comparison, Stage, Standings, Summary, costliest_stages, table_labels, telling_tiles,
};
use augur::text::{counted, printable, thousands};
use std::path::PathBuf;

/// How many stages the text shows: for one entrant, and for each of several.
const STAGES_SHOWN: usize = 8;
const STAGES_COMPARED: usize = 4;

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
    ensure!(
        has_games || !standings.is_sequential(),
        "no game counts, since not every strategy finished the first seed"
    );
    ensure!(has_games, "no game was finished");
    let printed = if json {
        output::json(standings)
    } else {
        let summaries = standings.summaries();
        print_figures(&summaries)
            .and_then(|()| print_stages(&summaries))
            .and_then(|()| print_verdicts(&standings.comparisons()))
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
    print_figures(summaries)?;
    print_verdicts(comparisons)
}

fn print_figures(summaries: &[Summary]) -> Result<()> {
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
    output::table(&rows)
}

/// The stages at which the most games were lost.
fn print_stages(summaries: &[Summary]) -> Result<()> {
    let rows = match summaries {
        _ if summaries.iter().all(|summary| summary.stages.is_empty()) => return Ok(()),
        [summary] => stages_of_one(summary),
        _ => stages_of_several(summaries),
    };
    say!("")?;
    output::table(&rows)
}

fn stages_of_one(summary: &Summary) -> Vec<Vec<String>> {
    let shown = costliest_stages(std::slice::from_ref(summary), STAGES_SHOWN);
    let mut rows = vec![row!["lost while", "got there", "lost", "share lost"]];
    let mut lost_elsewhere = 0;
    for losses in &summary.stages {
        if shown.contains(&losses.stage) {
            let [games, lost] = [losses.games, losses.lost].map(|count| thousands(count as f64));
            rows.push(row![losses.stage, games, lost, losses.share_text()]);
        } else {
            lost_elsewhere += losses.lost;
        }
    }
    if lost_elsewhere > 0 {
        let others = counted(summary.stages.len() - shown.len(), "other stage");
        let label = format!("at {others} (see --report)");
        rows.push(row![label, "", thousands(lost_elsewhere as f64), ""]);
    }
    rows
}

fn stages_of_several(summaries: &[Summary]) -> Vec<Vec<String>> {
    let cell = |summary: &Summary, stage: Stage| match summary.losses(stage) {
        Some(losses) => format!("{} ({:.0}%)", losses.count_text(), 100.0 * losses.share),
        None => String::new(),
    };
    let mut heading = row!["most often lost while"];
    heading.extend(summaries.iter().map(|summary| summary.strategy.clone()));
    let mut rows = vec![heading];
    for stage in costliest_stages(summaries, STAGES_COMPARED) {
        let mut cells = row![stage];
        cells.extend(summaries.iter().map(|summary| cell(summary, stage)));
        rows.push(cells);
    }
    rows
}

fn print_verdicts(comparisons: &[Comparison]) -> Result<()> {
    for comparison in comparisons {
        say!("\n{}.", printable(&comparison.sentence()))?;
    }
    Ok(())
}
