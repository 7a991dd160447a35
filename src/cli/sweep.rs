use super::bench::SeedFlags;
use super::flags::{GameFlags, SearchFlags, milliseconds, number};
use super::input::{self, Source};
use super::output;
use super::standings::ReportFlags;
use crate::game::{Board, End, parse_board_list, positions};
use crate::lab::games::play_all;
use crate::lab::report::{self, Reach};
use crate::lab::summary::{Summary, Tally};
use crate::play::{Engine, GameSettings, SearchOptions};
use crate::text::{compact, thousands};
use crate::{files, interrupt};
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
    let source = Source::open(&args.file)?;
    let mut outputs = args
        .output
        .force
        .outputs(args.boards.iter().chain([&args.file]));
    let report = outputs.claim_if(args.output.report.as_deref(), files::Kind::Report)?;
    let settings = args.game.settings(&args.search)?;
    let write_report = |page: &dyn Fn(&str) -> Result<String>| match report {
        Some(mut target) => target.write(page(&settings.describe())?.as_bytes()),
        None => Ok(()),
    };
    match &args.param {
        Some((name, values)) => {
            let (values, summaries) = sweep_parameter(args, &source, settings.game, name, values)?;
            let title = format!("{}: score against {name}", source.name);
            write_report(&|settings| report::parameter_page(&title, settings, &values, &summaries))
        }
        None => {
            let reaches = sweep_budgets(args, &source)?;
            write_report(&|settings| report::budget_page(&source.name, settings, &reaches))
        }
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

fn sweep_budgets(args: &Args, source: &Source) -> Result<Vec<Reach>> {
    if args.search.options().time.is_some() {
        return Err(super::usage_error(
            "a sweep takes its times from --budgets, not --budget-ms",
        ));
    }
    let (strategy, boards) = (source.strategy(&args.search.parameters.set)?, boards(args)?);
    interrupt::listen()?;
    if !args.output.json {
        say!(
            "{:>11}  {:>10}  {:>14}",
            "budget (ms)",
            "mean depth",
            "mean nodes"
        )?;
    }
    let engine = Engine::new(strategy, args.search.options(), super::simd()?);
    let mut reaches = Vec::new();
    for &time in &args.budgets {
        let options = SearchOptions {
            time: Some(time),
            ..args.search.options()
        };
        let mut player = engine
            .clone()
            .with(options)
            .player(args.search.threads(), interrupt::token())?;
        let mut reach = Reach {
            budget_ms: time.as_nanos() as f64 / 1e6,
            mean_depth: 0.0,
            mean_nodes: 0.0,
        };
        for &board in &boards {
            let analysis = player.analyse(board)?.analysis;
            reach.mean_depth += f64::from(analysis.depth);
            reach.mean_nodes += analysis.nodes as f64;
        }
        if interrupt::requested() {
            break;
        }
        reach.mean_depth /= boards.len() as f64;
        reach.mean_nodes /= boards.len() as f64;
        match args.output.json {
            true => output::json(&reach)?,
            false => say!(
                "{:>11}  {:>10.1}  {:>14}",
                compact(reach.budget_ms, 6),
                reach.mean_depth,
                thousands(reach.mean_nodes)
            )?,
        }
        reaches.push(reach);
    }
    Ok(reaches)
}

/// Gives the values that have games, with their results.
fn sweep_parameter(
    args: &Args,
    source: &Source,
    game: GameSettings,
    name: &str,
    values: &[f64],
) -> Result<(Vec<f64>, Vec<Summary>)> {
    let engine = |&value: &f64| {
        let overrides = [&args.search.parameters.set[..], &[(name.into(), value)]].concat();
        Ok(Engine::new(
            source.strategy(&overrides)?,
            args.search.options(),
            super::simd()?,
        ))
    };
    let engines: Vec<Engine> = values.iter().map(engine).collect::<Result<_>>()?;
    let mut tallies: Vec<Tally> = values
        .iter()
        .map(|&value| Tally::new(&format!("{name}={}", compact(value, 9))))
        .collect();
    let SeedFlags { games, seed } = args.seeds;
    let fixtures = (0..games)
        .flat_map(|game| (0..values.len()).map(move |value| (value, seed.wrapping_add(game))));
    let mut progress =
        output::Progress::new(games.saturating_mul(values.len() as u64), args.output.quiet);
    interrupt::listen()?;
    play_all(
        &engines,
        game,
        fixtures,
        args.search.threads(),
        |(value, seed), record| {
            if record.result.end != End::Interrupted {
                tallies[value].add(seed, &record.result);
                progress.advance();
            }
            Ok(())
        },
    )?;
    drop(progress);
    let (values, summaries): (Vec<f64>, Vec<Summary>) = values
        .iter()
        .zip(&tallies)
        .filter_map(|(&value, tally)| Some((value, tally.summary()?)))
        .unzip();
    let mut rows = vec![row![
        name,
        "games",
        "mean",
        "95% interval",
        "moves a second"
    ]];
    for (&value, summary) in values.iter().zip(&summaries) {
        rows.push(row![
            compact(value, 9),
            summary.games,
            thousands(summary.mean),
            summary.interval(),
            thousands(summary.moves_per_second)
        ]);
        if args.output.json {
            let mut line = serde_json::to_value(summary)?;
            line["value"] = value.into();
            output::json(&line)?;
        }
    }
    if !args.output.json {
        output::table(&rows)?;
    }
    Ok((values, summaries))
}
