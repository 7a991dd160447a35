//! `tune`: better numbers for a strategy.

use super::entrant::inputs_of;
use super::flags::{GameFlags, SearchFlags, chance};
use super::input::Source;
use super::output;
use super::standings::{self, ReportFlags, Reporter};
use crate::interrupt;
use crate::lab::settings::Settings;
use crate::lab::statistics::Verdict;
use crate::lab::summary::{Summary, Tally};
use crate::lab::tune::{self, Config, Destination, Executor, Files, Outcome, Runner};
use crate::lab::{report, words};
use crate::text::{compact, printable};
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
    /// Start each batch of games through this launcher, such as "srun --ntasks=1 -c 4"
    #[arg(long, value_name = "CMD")]
    runner: Option<String>,
    /// Batches in flight at once [default: the population]
    #[arg(long, value_name = "N", requires = "runner", value_parser = value_parser!(u16).range(1..=1000))]
    jobs: Option<u16>,
    /// augur's path where the runner starts it [default: this program's]
    #[arg(long, value_name = "PATH", requires = "runner")]
    remote_augur: Option<String>,
    #[command(flatten)]
    game: GameFlags,
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    output: ReportFlags,
}

impl Args {
    fn what_is_tuned(&self) -> &'static str {
        if self.auto { "multiplier" } else { "parameter" }
    }
}

pub fn run(args: &Args) -> Result<()> {
    ensure!(args.step > 0.0, "--step must be above 0");
    let source = Source::open(&args.file)?;
    let fixed = &args.search.parameters.set;
    let strategy = source.strategy(fixed)?;
    // The candidates' texts hold the values of --set.
    let game = args.game.settings(&args.search)?.game;
    let settings = Settings::new(args.search.options(), game, &[]);

    let mut outputs = args.output.force.outputs(inputs_of(&source, &strategy));
    let destination = destination(args, &source, outputs.is_forced())?;
    let files = Files::claim(
        &mut outputs,
        &destination,
        &source.sources,
        source.flavour,
        args.resume,
    )?;
    let report = args.output.claim_report(&mut outputs)?;

    interrupt::listen()?;
    let cancel = interrupt::token();
    let executor = match &args.runner {
        Some(launcher) => Executor::Remote(runner(args, launcher, &settings)?),
        None => {
            // Solved now, so that the candidates find them in the cache.
            args.search.tables_of(&strategy)?;
            let (search, threads) = (args.search.options(), args.search.threads());
            Executor::local(search, game, super::simd()?, threads, &cancel)
        }
    };
    let config = Config {
        sources: &source.sources,
        fixed,
        auto: args.auto,
        games: args.games,
        generations: args.generations as usize,
        population: args.population.map(usize::from),
        step: args.step,
        test_games: args.test_games.unwrap_or(4 * args.games),
        seed: args.seed,
        settings,
        executor,
        cancel,
        files,
    };
    let outcome = tune::run(config, &mut Reporter::new(args.output.quiet))?;
    let Some(outcome) = outcome else {
        note!(
            "stopped; the same command with --resume goes on from {}",
            printable(&destination.checkpoint_path().to_string_lossy())
        );
        return Ok(());
    };

    let printed = print_outcome(args, &outcome, destination.path());
    let mut reported = Ok(());
    if let Some(mut target) = report {
        let page = report::tuning_page(&source.name, args.what_is_tuned(), &outcome)?;
        reported = target.write(page.as_bytes());
    }
    outcome.written.and(reported).and(printed)
}

fn destination(args: &Args, source: &Source, force: bool) -> Result<Destination> {
    if let Some(out) = &args.out {
        return Ok(Destination::Other(out.clone()));
    }
    if args.in_place {
        let path = source.path.clone();
        let path = path.context("--in-place needs a file, not stdin or a shipped strategy")?;
        return Ok(Destination::InPlace(path));
    }
    let path = if source.name == "-" {
        "tuned.strat".into()
    } else {
        args.file.with_extension("tuned.strat")
    };
    ensure!(
        args.resume || force || !path.exists(),
        "{} exists already; choose another name with --out, or add --force to write over it",
        path.display()
    );
    Ok(Destination::Other(path))
}

fn runner(args: &Args, launcher: &str, settings: &Settings) -> Result<Runner> {
    let mut command = words::split(launcher).context("cannot read --runner")?;
    command.push(match &args.remote_augur {
        Some(path) => path.clone(),
        None => std::env::current_exe()?.display().to_string(),
    });
    let mut flags = settings.flags();
    // By default, a batch uses all the cores that it is given.
    if let Some(threads) = args.search.threads {
        flags.push(format!("--threads={threads}"));
    }
    Ok(Runner {
        command,
        flags,
        jobs: args.jobs.map(usize::from),
    })
}

fn print_outcome(args: &Args, outcome: &Outcome, out: &Path) -> Result<()> {
    let tallies = &outcome.tallies;
    let summaries: Vec<Summary> = tallies.iter().filter_map(Tally::summary).collect();
    let comparison = tallies[0]
        .compare(&tallies[1])
        .context("the test played no games")?;
    if comparison.difference.verdict != Verdict::Better {
        note!(
            "warning: no gain was shown on unseen seeds; keep the original, or tune with more --games and --generations"
        );
    }
    let out = outcome.written.is_ok().then(|| out.display().to_string());
    if args.output.json {
        let changes = outcome.changes.iter();
        let params: Map<String, Value> = changes
            .map(|change| (change.name.clone(), change.after.into()))
            .collect();
        return output::json(&json!({
            "params": params,
            "before": summaries[0],
            "after": summaries[1],
            "difference": comparison,
            "out": out,
        }));
    }
    let mut rows = vec![row![args.what_is_tuned(), "before", "after"]];
    for change in &outcome.changes {
        rows.push(row![
            change.name,
            compact(change.before, 17),
            compact(change.after, 17)
        ]);
    }
    output::table(&rows)?;
    say!("\nOn seeds that were never tuned on:")?;
    standings::print(tallies, &summaries)?;
    if let Some(out) = out {
        say!("Wrote {}.", printable(&out))?;
    }
    Ok(())
}
