use super::flags::{GameFlags, SearchFlags, chance};
use super::input::Source;
use super::{output, standings};
use crate::diagnostic::{Edit, apply_edits};
use crate::lab::settings::{Settings, hash};
use crate::lab::statistics::{Verdict, median};
use crate::lab::summary::{Summary, Tally};
use crate::lab::tune::{Checkpoint, Knobs, Referee, Runner, Setup, Tuner, default_population};
use crate::strategy::check;
use crate::text::{compact, thousands};
use crate::{files, interrupt};
use anyhow::{Context, Result, ensure};
use clap::value_parser;
use serde_json::{Map, Value, json};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    /// A strategy file, `-` for stdin, or a name from `augur list`
    file: PathBuf,
    /// Where to write the tuned strategy [default: NAME.tuned.strat]
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    /// Write over FILE
    #[arg(long, conflicts_with = "out")]
    in_place: bool,
    /// Tune a multiplier for each component, in place of PARAMS
    #[arg(long)]
    auto: bool,
    /// Games for each candidate
    #[arg(long, value_name = "N", default_value_t = 50, value_parser = value_parser!(u64).range(1..=1_000_000))]
    games: u64,
    /// Rounds of candidates
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = value_parser!(u32).range(1..=100_000))]
    generations: u32,
    /// Candidates in a generation [default: 8 and up, by how many numbers are tuned]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(4..=1000))]
    population: Option<u16>,
    /// How widely the first generation is spread, as a share of each range
    #[arg(long, value_name = "SHARE", default_value_t = 0.15, value_parser = chance)]
    step: f64,
    /// Games for the test of before and after [default: 4 × --games]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=4_000_000))]
    test_games: Option<u64>,
    /// The test's first seed; it also decides the seeds that are tuned on
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// Go on from the checkpoint beside the output
    #[arg(long)]
    resume: bool,
    /// Start each batch of games through this launcher, such as "srun -c 4"
    #[arg(long, value_name = "CMD")]
    runner: Option<String>,
    /// Batches in flight at once [default: the population]
    #[arg(long, value_name = "N", requires = "runner", value_parser = value_parser!(u16).range(1..=1000))]
    jobs: Option<u16>,
    /// augur's path where the runner starts it [default: this program's]
    #[arg(long, value_name = "PATH", requires = "runner")]
    remote_augur: Option<String>,
    /// Show no progress
    #[arg(short, long)]
    quiet: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    game: GameFlags,
    #[command(flatten)]
    search: SearchFlags,
}

pub fn run(args: &Args) -> Result<()> {
    let source = Source::open(&args.file)?;
    let (text, knobs) = knobs(args, &source)?;
    let out = output_path(args, &source)?;
    let checkpoint_path = out.with_added_extension("checkpoint");
    // The text holds the values of --set.
    let settings = Settings::new(
        args.search.options(),
        args.game.settings(&args.search)?.game,
        &[],
    );
    let population = args
        .population
        .map_or_else(|| default_population(knobs.names().len()), usize::from);
    ensure!(args.step > 0.0, "--step must be above 0");
    let setup = Setup {
        hash: hash(&text),
        settings: settings.clone(),
        knobs: knobs.names(),
        seed: args.seed,
        games: args.games,
        population,
        step: args.step,
    };
    let checkpoint = open_checkpoint(&checkpoint_path, setup, args.resume)?;
    let runner = runner(args, population)?;
    let referee = Referee {
        options: args.search.options(),
        settings,
        simd: super::simd()?,
        threads: args.search.threads(),
        runner,
    };
    let mut tuner = Tuner {
        knobs: &knobs,
        referee: &referee,
        checkpoint,
        checkpoint_path: &checkpoint_path,
    };

    interrupt::listen()?;
    let Some(Outcome {
        point,
        tuned,
        mut tallies,
    }) = tune(args, &mut tuner, text)?
    else {
        note!(
            "stopped; the same command with --resume goes on from {}",
            checkpoint_path.display()
        );
        return Ok(());
    };
    files::replace(&out, &source.flavour.encode(&tuned))?;
    tuner.checkpoint.finished = true;
    tuner.checkpoint.save(&checkpoint_path)?;
    (tallies[0].name, tallies[1].name) = ("before".into(), "after".into());
    print_outcome(args, &knobs.values_at(&point), &tallies, &out)
}

/// The text with the values of `--set` written in, and what is to be tuned in it.
fn knobs(args: &Args, source: &Source) -> Result<(String, Knobs)> {
    let fixed = &args.search.parameters.set;
    let parameters = source
        .strategy(fixed)?
        .parameters
        .into_iter()
        .filter(|parameter| fixed.iter().any(|(name, _)| *name == parameter.name));
    let edits: Vec<Edit> = parameters
        .map(|parameter| Edit {
            span: parameter.span,
            text: compact(parameter.value, 17),
        })
        .collect();
    let text = apply_edits(&source.text, &edits);
    let strategy = check(&text, &[])
        .strategy
        .context("the file does not pass `augur check` with the values of --set")?;
    let knobs = if args.auto {
        Knobs::multipliers(&text, &strategy)
    } else {
        Knobs::parameters(&text, &strategy, fixed)
    };
    ensure!(
        !knobs.names().is_empty(),
        "{} has no parameter with a range, such as `space: 270 in 0..1000`; add one to a PARAMS block, or use --auto",
        source.name
    );
    Ok((text, knobs))
}

fn output_path(args: &Args, source: &Source) -> Result<PathBuf> {
    let path = match &args.out {
        Some(out) => out.clone(),
        None if args.in_place => source
            .path
            .clone()
            .context("--in-place needs a file, not stdin or a shipped strategy")?,
        None => {
            let path = if source.name == "-" {
                "tuned.strat".into()
            } else {
                args.file.with_extension("tuned.strat")
            };
            ensure!(
                args.resume || !path.exists(),
                "{} exists already; name it with --out to write over it",
                path.display()
            );
            path
        }
    };
    files::Outputs::new([&args.file], true).claim_own(&path)?;
    Ok(path)
}

fn open_checkpoint(path: &Path, setup: Setup, resume: bool) -> Result<Checkpoint> {
    if resume {
        let checkpoint = Checkpoint::load(path)?;
        checkpoint.check_matches(&setup).context("cannot resume")?;
        return Ok(Checkpoint {
            finished: false,
            ..checkpoint
        });
    }
    let holds_work =
        |old: Checkpoint| !old.finished && old.generations.len() + old.unfinished.len() > 0;
    ensure!(
        !path.exists() || !holds_work(Checkpoint::load(path)?),
        "{} holds unfinished tuning; add --resume, or delete it",
        path.display()
    );
    Ok(Checkpoint::new(setup))
}

fn runner(args: &Args, population: usize) -> Result<Option<Runner>> {
    let Some(launcher) = &args.runner else {
        return Ok(None);
    };
    let mut command = shell_words::split(launcher).context("cannot read --runner")?;
    command.push(args.remote_augur.clone().map_or_else(
        || std::env::current_exe().map(|path| path.display().to_string()),
        Ok,
    )?);
    Ok(Some(Runner {
        command,
        jobs: args.jobs.map_or(population, usize::from),
        threads: args.search.threads.map(usize::from),
    }))
}

struct Outcome {
    point: Vec<f64>,
    tuned: String,
    /// Before and after.
    tallies: Vec<Tally>,
}

/// `None` if Ctrl-C stopped it.
fn tune(args: &Args, tuner: &mut Tuner, original: String) -> Result<Option<Outcome>> {
    let first = tuner.checkpoint.generations.len() + 1;
    let test_games = args.test_games.unwrap_or(4 * args.games);
    let generations = (args.generations as usize + 1).saturating_sub(first);
    let mut progress = output::Progress::new(
        (generations * tuner.checkpoint.setup.population) as u64 * args.games + 2 * test_games,
        args.quiet,
    );
    for generation in first..=args.generations as usize {
        let Some(scores) = tuner.next_generation(&mut || progress.advance())? else {
            return Ok(None);
        };
        let (middle, best) = (
            thousands(median(&scores)),
            thousands(scores.iter().copied().fold(0.0, f64::max)),
        );
        progress.note(&format!(
            "generation {generation} of {}: median {middle}, best {best}",
            args.generations
        ));
    }
    let point = tuner.best_point()?;
    let tuned = tuner.knobs.text_at(&point);
    if let Some(mistake) = check(&tuned, &[]).diagnostics.first() {
        anyhow::bail!(
            "the tuned numbers do not make a valid strategy ({}); narrow the ranges",
            mistake.message
        );
    }
    let tallies = tuner.test(&[original, tuned.clone()], test_games, &mut || {
        progress.advance()
    })?;
    Ok(tallies.map(|tallies| Outcome {
        point,
        tuned,
        tallies,
    }))
}

fn print_outcome(
    args: &Args,
    values: &[(&str, f64, f64)],
    tallies: &[Tally],
    out: &Path,
) -> Result<()> {
    let summaries: Vec<Summary> = tallies.iter().filter_map(Tally::summary).collect();
    let comparison = tallies[0]
        .compare(&tallies[1])
        .context("the test played no games")?;
    if comparison.difference.verdict != Verdict::Better {
        note!(
            "warning: no gain was shown on unseen seeds; keep the original, or tune with more --games and --generations"
        );
    }
    if args.json {
        let params: Map<String, Value> = values
            .iter()
            .map(|&(name, _, value)| (name.into(), value.into()))
            .collect();
        return output::json(
            &json!({"params": params, "before": summaries[0], "after": summaries[1], "difference": comparison, "out": out.display().to_string()}),
        );
    }
    let mut rows = vec![row![
        if args.auto { "multiplier" } else { "parameter" },
        "before",
        "after"
    ]];
    rows.extend(
        values
            .iter()
            .map(|&(name, before, after)| row![name, compact(before, 17), compact(after, 17)]),
    );
    output::table(&rows)?;
    say!("\nOn seeds that were never tuned on:")?;
    standings::print(tallies, &summaries)?;
    say!("Wrote {}.", out.display())
}
