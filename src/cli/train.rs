//! `train`: teaches a strategy's `learned` component by self-play, and tests the result.

use super::boards::NumberFlags;
use super::entrant::inputs_of;
use super::flags::{SearchFlags, number, whole_number};
use super::input::{self, Source};
use super::output::{self, Reported};
use super::standings::{self, ReportFlags, Reporter};
use crate::files::{self, OutputFile};
use crate::game::End;
use crate::interrupt;
use crate::lab::games::{GameId, GamePool};
use crate::lab::{Observer, contestant::Brain, summary::Tally, words};
use crate::learned::shape::Shape;
use crate::play::{GameSettings, SearchOptions};
use crate::strategy::{Purpose, Strategy, check_as, components::Learned};
use crate::text::{printable, thousands};
use crate::train::{Config, Files, Goal, Point, Run, Starts, Trainer, open_weights, training_page};
use anyhow::{Context, Result, bail, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde_json::json;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

const STARTER: &str = include_str!("starter-learned.strat");
/// The steps of the progress bar.
const BAR_STEPS: f64 = 1000.0;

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

impl Args {
    /// `standing`, with what the flags change.
    fn goal(&self, mut standing: Goal) -> Goal {
        if self.moves.is_some() || self.minutes.is_some() {
            standing.moves = self.moves;
            standing.seconds = self.minutes.map(|minutes| 60.0 * minutes);
        }
        if let Some(rows) = self.rows {
            standing.rows = usize::try_from(rows).unwrap_or(usize::MAX);
        }
        standing
    }

    fn limits_the_search(&self) -> bool {
        let options = self.search.options();
        options.depth.is_some() || options.time.is_some() || options.nodes.is_some()
    }
}

pub fn run(args: &Args) -> Result<()> {
    let source = Source::open(&args.file)?;
    let checked = check_as(
        Purpose::Training,
        &source.sources,
        &args.search.parameters.set,
    );
    input::show(&source.sources, &checked.diagnostics);
    let strategy = checked.strategy.ok_or(Reported)?;
    let learned = learned_component(&strategy, args.component.as_deref())
        .with_context(|| format!("cannot train {}", source.name))?;
    let Some(path) = &learned.path else {
        bail!(
            "cannot train {}: its weights are built in; `augur new --learned NAME` writes a strategy with weights of its own",
            source.name
        );
    };
    let inputs = inputs_of(&source, &strategy)
        .into_iter()
        .chain(args.starts.clone());
    let mut outputs = args.output.force.outputs(inputs);
    let mut files = Files::claim(path, &mut outputs)?;
    let report = args.output.claim_report(&mut outputs)?;

    let four_chance = args.search.four_chance_of(&strategy);
    let config = |standing: Option<&Shape>| Config {
        shape: learned
            .stated_shape
            .or(standing.unwrap_or(&Shape::default())),
        four_chance,
        seed: args.seed,
    };
    let threads = args.search.threads();
    let simd = super::simd()?;
    let starts = Starts::read(&args.starts, args.notation.numbers())?;
    let mut run = if args.resume {
        let checkpoint = files.open_checkpoint()?;
        let config = config(Some(checkpoint.shape()));
        files.resume(checkpoint, config, threads, simd)?
    } else {
        let trained = args.from.as_deref().map(open_weights).transpose()?;
        let config = config(trained.as_ref().map(|trained| &trained.head.shape));
        files.begin(Trainer::new(config, threads, simd)?, trained.as_ref())?
    };
    if !args.starts.is_empty() {
        if !args.output.quiet {
            note!("{starts}");
        }
        run.trainer.set_starts(starts.positions);
    }
    run.history.goal = args.goal(run.history.goal);

    interrupt::listen()?;
    train(&mut run, &mut files, &args.output)?;
    if run.progress() < 1.0 {
        files.save_checkpoint(&run)?;
        let checkpoint = printable(&files.checkpoint().display().to_string());
        note!("stopped; the same command with --resume goes on from {checkpoint}");
        return Ok(());
    }
    files.finish(&mut run)?;
    let weights = path.display().to_string();
    if !args.output.json {
        say!("Wrote {}, after {}.", printable(&weights), run.effort())?;
    }
    let tally = test(args, &source, four_chance)?;
    publish(args, &run, &weights, tally, report)
}

/// Prints the final test, and writes the report if one is wanted.
fn publish(
    args: &Args,
    run: &Run,
    weights: &str,
    tally: Tally,
    report: Option<OutputFile>,
) -> Result<()> {
    let summary = tally.summary().context("no test game was finished")?;
    let title = if args.limits_the_search() {
        "The final test"
    } else {
        "The final test, with no search"
    };
    if let Some(mut report) = report {
        report.write(training_page(run, title, &summary)?.as_bytes())?;
    }
    if args.output.json {
        return output::json(&json!({
            "moves": run.trainer.moves(),
            "seconds": run.history.seconds,
            "weights": weights,
            "test": summary,
        }));
    }
    say!("\n{title}:")?;
    standings::print(&[tally], &[summary])
}

/// For `new --learned`: a strategy whose weights are named after it.
pub fn write_starter(path: &Path) -> Result<()> {
    let weights = path.with_extension("weights");
    let name = weights.file_name().and_then(OsStr::to_str);
    let Some(name) = name.filter(|name| !name.contains(['"', '“', '”', '„', '\n', '\r']))
    else {
        bail!(
            "the weights are named after the strategy, so its name must be plain text without quotes"
        );
    };
    files::create_new(path, STARTER.replace("WEIGHTS", name).as_bytes())?;
    let name = printable(&path.display().to_string());
    say!(
        "Wrote {name}. Teach it to play with `augur train {}`.",
        words::quote(&name)
    )
}

fn learned_component<'a>(strategy: &'a Strategy, label: Option<&str>) -> Result<&'a Learned> {
    let mut names = Vec::new();
    let mut chosen = Vec::new();
    for component in &strategy.components {
        if let Some(learned) = component.terms_as::<Learned>() {
            names.push(component.name());
            if label.is_none_or(|label| label.eq_ignore_ascii_case(component.name())) {
                chosen.push(learned);
            }
        }
    }
    ensure!(
        !names.is_empty(),
        "it has no `COMPONENT learned`; `augur new --learned NAME` writes a strategy that has one"
    );
    match chosen[..] {
        [only] => Ok(only),
        _ => bail!(
            "--component must be the label of one of its learned components: {}",
            names.join(", ")
        ),
    }
}

/// Trains, and shows its progress.
fn train(run: &mut Run, files: &mut Files, flags: &ReportFlags) -> Result<()> {
    let mut bar = ProgressBar::hidden();
    if !flags.quiet && output::can_redraw(&std::io::stderr()) {
        let style = ProgressStyle::with_template("{bar:32} {percent}%, {msg}")?;
        bar = ProgressBar::new(BAR_STEPS as u64)
            .with_style(style)
            .with_finish(ProgressFinish::AndClear);
    }
    if run.trainer.moves() > 0 && !flags.quiet {
        note!("resuming after {}", run.effort());
    }
    let observe = |run: &Run, point: Option<Point>| {
        bar.set_position((BAR_STEPS * run.progress()) as u64);
        bar.set_message(run.effort());
        match point {
            // A closed pipe is no reason to give up the run.
            Some(point) if flags.json && !flags.quiet => _ = bar.suspend(|| output::json(&point)),
            Some(point) if !flags.quiet => bar.suspend(|| {
                let score = thousands(point.mean);
                note!("{}: mean score {score} with no search", run.effort());
            }),
            _ => {}
        }
    };
    let save = |run: &Run| files.save_checkpoint(run);
    run.run(&interrupt::token(), save, observe)
}

/// Plays the whole strategy with the weights as they were stored, on the seeds that `bench` uses.
fn test(args: &Args, source: &Source, four_chance: f64) -> Result<Tally> {
    let strategy = source.strategy(&args.search.parameters.set)?;
    let mut engine = args.search.compile(strategy)?;
    if !args.limits_the_search() {
        engine = engine.with(SearchOptions {
            depth: Some(1),
            ..args.search.options()
        });
    }
    let brain = Brain::Strategy(engine);
    let settings = GameSettings {
        four_chance,
        ..GameSettings::default()
    };
    let ids = (1..=args.test_games).map(|seed| GameId { slot: 0, seed });
    let mut reporter = Reporter::new(args.output.quiet);
    reporter.started(args.test_games);
    let mut tally = Tally::new(&source.name);
    let mut pool = GamePool::new(settings, args.search.threads(), &interrupt::token());
    pool.play(&[&brain], ids, |id, record| {
        if record.result.end != End::Interrupted {
            tally.add(id.seed, &record.result);
            reporter.game_ended();
        }
        Ok(())
    })?;
    Ok(tally)
}
