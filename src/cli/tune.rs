//! `tune`: better numbers for a strategy.

use super::flags::{GameFlags, SearchFlags, chance};
use super::runner::Runner;
use super::standings::{self, ReportFlags};
use super::{interrupt, output, progress, words};
use anyhow::{Context, Result, ensure};
use augur::lab::Verdict;
use augur::source::Sources;
use augur::text::{compact, printable};
use augur::tune::{Destination, Launcher, Options, Tuned, tune};
use clap::value_parser;
use std::path::PathBuf;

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

pub fn run(args: &Args) -> Result<()> {
    let player = args.search.player(&args.file)?;
    let runner = args
        .runner
        .as_ref()
        .map(|launcher| runner(args, launcher))
        .transpose()?;
    let options = Options {
        auto: args.auto,
        games: args.games,
        generations: args.generations as usize,
        population: args.population.map(usize::from),
        step: args.step,
        test_games: args.test_games,
        seed: args.seed,
        game: args.game.settings(&args.search)?,
        resume: args.resume,
        launcher: runner.as_ref().map(|runner| runner as &dyn Launcher),
    };
    let mut outputs = args.output.force.outputs(player.strategy().inputs());
    let destination = destination(args, player.strategy().sources(), outputs.is_forced())?;
    let report = args.output.claim_report(&mut outputs)?;

    interrupt::listen()?;
    let mut host = args.search.host(args.output.quiet);
    let tuned = tune(&player, &options, &destination, &mut outputs, &mut host)?;
    drop(host);
    let Some(tuned) = tuned else {
        progress::stopped_at(&destination.checkpoint_path());
        return Ok(());
    };
    let printed = print(&tuned, args.output.json);
    let reported = standings::write_report(report, || tuned.page());
    tuned.written?;
    reported.and(printed)
}

fn destination(args: &Args, sources: &Sources, force: bool) -> Result<Destination> {
    if let Some(out) = &args.out {
        return Ok(Destination::Other(out.clone()));
    }
    if args.in_place {
        ensure!(
            sources.is_file(),
            "--in-place needs a file, not stdin or a shipped strategy"
        );
        return Ok(Destination::InPlace(args.file.clone()));
    }
    let path = if sources.name() == "-" {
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

fn runner(args: &Args, launcher: &str) -> Result<Runner> {
    let mut command = words::split(launcher).context("cannot read --runner")?;
    command.push(match &args.remote_augur {
        Some(path) => path.clone(),
        None => super::runner::own_program()?.display().to_string(),
    });
    Ok(Runner {
        command,
        threads: args.search.threads,
        jobs: args.jobs.map(usize::from),
    })
}

fn print(tuned: &Tuned, json: bool) -> Result<()> {
    let comparisons = tuned.test.comparisons();
    let comparison = comparisons.first().context("the test played no games")?;
    if comparison.difference.verdict != Verdict::Better {
        note!(
            "warning: no gain was shown on unseen seeds; keep the original, or tune with more --games and --generations"
        );
    }
    if json {
        return output::json(tuned);
    }
    let mut rows = vec![row![tuned.noun, "before", "after"]];
    for change in &tuned.changes {
        rows.push(row![
            change.name,
            compact(change.before, 17),
            compact(change.after, 17)
        ]);
    }
    output::table(&rows)?;
    say!("\nOn seeds that were never tuned on:")?;
    standings::print(&tuned.test.summaries(), &comparisons)?;
    if let Ok(out) = &tuned.written {
        say!("Wrote {}.", printable(&out.to_string_lossy()))?;
    }
    Ok(())
}
