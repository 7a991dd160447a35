//! `train`: teaches a strategy's `learned` component by self-play, and tests the result.

use super::boards::NumberFlags;
use super::flags::{SearchFlags, number, whole_number};
use super::progress::Forecast;
use super::standings::{self, ReportFlags};
use super::{input, interrupt, output, progress};
use anyhow::Result;
use augur::text::{printable, thousands};
use augur::train::{Event, Options, train};
use indicatif::ProgressBar;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(mut_arg("depth", |depth| depth.help("The depth of the final test [default: 1]")))]
pub struct Args {
    /// A strategy with a `COMPONENT learned`; `augur new --learned` writes one
    file: PathBuf,
    /// Train for this many moves in all; 1e8 will do
    #[arg(long, value_name = "N", value_parser = whole_number)]
    moves: Option<u64>,
    /// Train for this long in all [default: 5, if --moves is not given]
    #[arg(long, value_name = "M", value_parser = minutes)]
    minutes: Option<f64>,
    /// With --threads 1 and --moves, a seed always gives the same weights
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// Go on from the checkpoint beside the weights
    #[arg(long)]
    resume: bool,
    /// Begin with these weights, and not with random ones: a file, or `learner` or `sage`
    #[arg(long, value_name = "WEIGHTS", conflicts_with = "resume")]
    from: Option<PathBuf>,
    /// Start a share of the games from the positions in this record or list of boards; may be repeated
    #[arg(long, value_name = "PATH")]
    starts: Vec<PathBuf>,
    #[command(flatten)]
    notation: NumberFlags,
    /// Keep only this many of the patterns' rows, for a smaller file [default: 350000]
    #[arg(long, value_name = "N", value_parser = whole_number)]
    rows: Option<u64>,
    /// Also learn corrections for this many single boards, at 2 bytes each [default: as many as the first weights have]
    #[arg(long, value_name = "N", value_parser = whole_number_or_zero)]
    corrections: Option<u64>,
    /// Which learned component to train, if there are several
    #[arg(long, value_name = "LABEL")]
    component: Option<String>,
    /// Games for the final test
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = whole_number)]
    test_games: u64,
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    output: ReportFlags,
}

fn minutes(text: &str) -> Result<f64, String> {
    let minutes = number(text)?;
    if minutes <= 0.0 || minutes > 1e6 {
        return Err("expected minutes, above 0 and at most a million".into());
    }
    Ok(minutes)
}

fn whole_number_or_zero(text: &str) -> Result<u64, String> {
    match text {
        "0" => Ok(0),
        _ => whole_number(text),
    }
}

pub fn run(args: &Args) -> Result<()> {
    let sources = input::sources(&args.file)?;
    let flags = &args.output;
    let mut outputs = flags
        .force
        .outputs([sources.inputs(), args.starts.clone()].concat());
    let report = flags.claim_report(&mut outputs)?;
    let as_count = |number: u64| number.try_into().unwrap_or(usize::MAX);
    let options = Options {
        component: args.component.clone(),
        overrides: args.search.parameters.set.clone(),
        moves: args.moves,
        seconds: args.minutes.map(|minutes| 60.0 * minutes),
        rows: args.rows.map(as_count),
        corrections: args.corrections.map(as_count),
        seed: args.seed,
        resume: args.resume,
        from: args.from.clone(),
        starts: args.starts.clone(),
        numbers: args.notation.numbers(),
        test_games: args.test_games,
        search: args.search.options(),
    };
    let bar = progress::bar(
        progress::STEPS as u64,
        "{bar:24} {percent}%, {msg}{left}",
        flags.quiet,
    );
    let mut forecast = None;
    let mut listening = Ok(());
    let trained = train(
        &sources,
        &options,
        &mut outputs,
        &mut args.search.host(flags.quiet),
        |event| match event {
            Event::Began => listening = interrupt::listen(),
            event => show(event, &bar, &mut forecast, flags),
        },
    )?;
    if let Some(trained) = trained {
        standings::write_report(report, || trained.page())?;
        if flags.json {
            output::json(&trained)?;
        } else {
            say!("\n{}:", trained.test_title)?;
            standings::print(&[trained.test], &[])?;
        }
    }
    Ok(listening?)
}

/// A closed pipe is no reason to give up the run.
fn show(event: Event, bar: &ProgressBar, forecast: &mut Option<Forecast>, flags: &ReportFlags) {
    match event {
        Event::Began => {}
        Event::Advanced {
            share,
            effort,
            point,
        } => {
            match point.filter(|_| !flags.quiet) {
                Some(point) if flags.json => _ = bar.suspend(|| output::json(&point)),
                Some(point) => bar.suspend(|| {
                    note!(
                        "{effort}: mean score {} with no search",
                        thousands(point.mean)
                    );
                }),
                None => {}
            }
            bar.set_position((progress::STEPS * share) as u64);
            // The first test, and a resumed run's earlier work, say nothing about the pace.
            let forecast = forecast.get_or_insert_with(|| {
                bar.reset_eta();
                Forecast::new()
            });
            if let Some(left) = forecast.if_due(bar).filter(|_| !flags.quiet) {
                note!("{effort}, {left}");
            }
            bar.set_message(effort);
        }
        Event::Stopped { checkpoint } => {
            bar.finish_and_clear();
            progress::stopped_at(checkpoint);
        }
        Event::Written { weights, effort } => {
            bar.finish_and_clear();
            if !flags.json {
                _ = say!(
                    "Wrote {}, after {effort}.",
                    printable(&weights.to_string_lossy())
                );
            }
        }
    }
}
