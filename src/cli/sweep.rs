//! `sweep`: depth against time, or score against a parameter.

use super::bench::SeedFlags;
use super::flags::{GameFlags, SearchFlags, milliseconds, number};
use super::output::{self, usage_error};
use super::standings::{ReportFlags, write_report};
use super::{input, interrupt};
use anyhow::{Context, Result, ensure};
use augur::files::OutputFile;
use augur::lab::{self, ParameterSweep, Reach};
use augur::paste::parse_board_list;
use augur::text::{compact, thousands};
use augur::{Board, PlayerBuilder};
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
        return Err(usage_error(
            "a sweep takes its times from --budgets, not --budget-ms",
        ));
    }
    let player = args.search.player(&args.file)?;
    let games = args.seeds.games(args.game.settings(&args.search)?);
    let inputs = player
        .strategy()
        .inputs()
        .into_iter()
        .chain(args.boards.clone());
    let report = args
        .output
        .claim_report(&mut args.output.force.outputs(inputs))?;
    let Some((name, values)) = &args.param else {
        return sweep_budgets(args, &player, report);
    };
    interrupt::listen()?;
    let quiet = args.output.quiet;
    let sweep = lab::sweep_parameter(&player, name, values, games, &mut args.search.host(quiet))?;
    let printed = print_values(&sweep, args.output.json);
    write_report(report, || sweep.page())?;
    printed
}

fn boards(args: &Args) -> Result<Vec<Board>> {
    let Some(path) = &args.boards else {
        return Ok(lab::sweep_boards());
    };
    let text = input::read_text(path)?;
    let boards = parse_board_list(&text, args.game.start.notation.numbers());
    let boards: Vec<Board> = boards
        .map(|(line, board)| board.with_context(|| format!("{}, line {line}", path.display())))
        .collect::<Result<_>>()?;
    ensure!(!boards.is_empty(), "{} has no boards", path.display());
    Ok(boards)
}

fn sweep_budgets(args: &Args, player: &PlayerBuilder, report: Option<OutputFile>) -> Result<()> {
    let boards = boards(args)?;
    interrupt::listen()?;
    let mut host = args.search.host(args.output.quiet);
    // Before the heading, since solving a table prints too.
    let player = player
        .clone()
        .cancel(&host.cancel)
        .prepare(&mut *host.observer)?;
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
    let sweep = lab::sweep_budgets(&player, &args.budgets, &boards, &mut host, |reach| {
        if printed.is_ok() {
            printed = print(reach);
        }
        // The page is still wanted when nothing can be printed.
        printed.is_ok() || report.is_some()
    })?;
    write_report(report, || sweep.page())?;
    printed
}

fn print_values(sweep: &ParameterSweep, json: bool) -> Result<()> {
    if json {
        for &(value, ref summary) in &sweep.values {
            let mut line = serde_json::to_value(summary)?;
            line["value"] = value.into();
            output::json(&line)?;
        }
        return Ok(());
    }
    let mut rows = vec![row![
        sweep.parameter,
        "games",
        "mean",
        "95% interval",
        "moves a second"
    ]];
    for &(value, ref summary) in &sweep.values {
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
