//! `sweep`: depth against time, or score against a parameter.

use super::bench::SeedFlags;
use super::entrant::Entrant;
use super::flags::{GameFlags, SearchFlags, milliseconds, number};
use super::input::{self, Source};
use super::output;
use super::standings::{ReportFlags, Reporter};
use crate::files::OutputFile;
use crate::game::{Board, positions};
use crate::interrupt;
use crate::lab::bench::{self, Shard};
use crate::lab::summary::Summary;
use crate::lab::sweep::{self, Reach};
use crate::lab::{contestant::Identity, report};
use crate::paste::parse_board_list;
use crate::text::{compact, thousands};
use anyhow::{Result, anyhow, ensure};
use std::{path::PathBuf, time::Duration};

#[derive(clap::Args)]
pub struct Args {
    /// A strategy file, `-` for stdin, or a name from `augur list`
    file: PathBuf,
    /// Time budgets to try
    #[arg(long, value_name = "MS,…", value_delimiter = ',', value_parser = milliseconds, conflicts_with = "param")]
    #[arg(default_value = "1,2,5,10,20,50,100,200,400,800,1600")]
    budgets: Vec<Duration>,
    /// Search these boards, one a line, in place of the 25 built in
    #[arg(long, value_name = "PATH", conflicts_with = "param")]
    boards: Option<PathBuf>,
    /// Play games with each value of a parameter
    #[arg(long, value_name = "NAME=1,2,3", value_parser = parameter_values)]
    param: Option<(String, Vec<f64>)>,
    #[command(flatten)]
    seeds: SeedFlags,
    #[command(flatten)]
    game: GameFlags,
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    output: ReportFlags,
}

fn parameter_values(text: &str) -> Result<(String, Vec<f64>), String> {
    let (name, values) = text.split_once('=').ok_or("expected NAME=1,2,3")?;
    Ok((
        name.trim().into(),
        values.split(',').map(number).collect::<Result<_, _>>()?,
    ))
}

pub fn run(args: &Args) -> Result<()> {
    if args.param.is_none() && args.search.options().time.is_some() {
        return Err(super::usage_error(
            "a sweep takes its times from --budgets, not --budget-ms",
        ));
    }
    let source = Source::open(&args.file)?;
    let entrant = Entrant::of_source(
        source.name.clone(),
        &source,
        args.search.clone(),
        &args.game,
    )?;
    let mut outputs = args
        .output
        .force
        .outputs(entrant.inputs().iter().chain(&args.boards));
    let report = args.output.claim_report(&mut outputs)?;
    match &args.param {
        Some((name, values)) => {
            sweep_parameter(args, &source, &entrant.identity, name, values, report)
        }
        None => sweep_budgets(args, &source, &entrant.identity, report),
    }
}

fn boards(args: &Args) -> Result<Vec<Board>> {
    let Some(path) = &args.boards else {
        return Ok(positions::for_sweeps());
    };
    let text = input::read_text(path)?;
    let boards = parse_board_list(&text, args.game.notation.numbers());
    let boards: Vec<Board> = boards
        .map(|(line, board)| board.map_err(|why| anyhow!("{}, line {line}: {why}", path.display())))
        .collect::<Result<_>>()?;
    ensure!(!boards.is_empty(), "{} has no boards", path.display());
    Ok(boards)
}

fn sweep_budgets(
    args: &Args,
    source: &Source,
    identity: &Identity,
    report: Option<OutputFile>,
) -> Result<()> {
    let boards = boards(args)?;
    interrupt::listen()?;
    let config = sweep::Config {
        boards: &boards,
        engine: &args.search.engine(source)?,
        options: args.search.options(),
        budgets: &args.budgets,
        threads: args.search.threads(),
        cancel: interrupt::token(),
    };
    // Each row is printed as it is measured, so the columns have fixed widths.
    let print_row =
        |budget: &str, depth: &str, nodes: &str| say!("{budget:>11}  {depth:>10}  {nodes:>14}");
    let print = |reach: &Reach| {
        if args.output.json {
            return output::json(reach);
        }
        print_row(
            &compact(reach.budget_ms, 6),
            &format!("{:.1}", reach.mean_depth),
            &thousands(reach.mean_nodes),
        )
    };
    let mut printed = Ok(());
    if !args.output.json {
        printed = print_row("budget (ms)", "mean depth", "mean nodes");
    }
    let reaches = sweep::run(&config, |reach| {
        if printed.is_ok() {
            printed = print(reach);
        }
        // The page is still wanted when nothing can be printed.
        printed.is_ok() || report.is_some()
    })?;
    if let Some(mut target) = report {
        target.write(report::budget_page(identity, &reaches)?.as_bytes())?;
    }
    printed
}

fn sweep_parameter(
    args: &Args,
    source: &Source,
    identity: &Identity,
    name: &str,
    values: &[f64],
    report: Option<OutputFile>,
) -> Result<()> {
    let entrant = |&value: &f64| {
        let mut search = args.search.clone();
        search.parameters.set.push((name.into(), value));
        Entrant::of_source(
            format!("{name}={}", compact(value, 9)),
            source,
            search,
            &args.game,
        )
    };
    let entrants: Vec<Entrant> = values.iter().map(entrant).collect::<Result<_>>()?;
    interrupt::listen()?;
    let contestants: Vec<_> = entrants
        .iter()
        .map(Entrant::contestant)
        .collect::<Result<_>>()?;
    let config = bench::Config {
        contestants: &contestants,
        seeds: args.seeds.of(Shard::WHOLE)?,
        threads: args.search.threads(),
        cancel: interrupt::token(),
        files: bench::Files::default(),
    };
    let outcome = bench::run(config, &mut Reporter::new(args.output.quiet))?;
    if let Some(error) = outcome.error {
        return Err(error);
    }

    // After Ctrl-C, a value may have no games.
    let played = values.iter().zip(&outcome.tallies);
    let played = played.filter_map(|(&value, tally)| Some((value, tally.summary()?)));
    let (values, summaries): (Vec<f64>, Vec<Summary>) = played.unzip();
    let printed = print_values(name, &values, &summaries, args.output.json);
    if let Some(mut target) = report {
        target.write(report::parameter_page(identity, name, &values, &summaries)?.as_bytes())?;
    }
    printed
}

fn print_values(name: &str, values: &[f64], summaries: &[Summary], json: bool) -> Result<()> {
    if json {
        for (&value, summary) in values.iter().zip(summaries) {
            let mut line = serde_json::to_value(summary)?;
            line["value"] = value.into();
            output::json(&line)?;
        }
        return Ok(());
    }
    let mut rows = vec![row![
        name,
        "games",
        "mean",
        "95% interval",
        "moves a second"
    ]];
    for (&value, summary) in values.iter().zip(summaries) {
        rows.push(row![
            compact(value, 9),
            summary.games,
            thousands(summary.mean),
            summary.interval(),
            thousands(summary.moves_per_second)
        ]);
    }
    output::table(&rows)
}
