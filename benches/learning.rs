//! How fast a learned component plays and trains: `cargo bench --bench learning`.
//!
//! With `-- PATH/TO/augur PATH/TO/WEIGHTS`, it also runs beside another build, such as the last
//! release, with weights of width 128 that both can read, such as that release's `learner`.
//! Each figure is a ratio of two commands that take turns, and is the median over the rounds.

mod common;

use anyhow::{Context, Result, ensure};
use augur::play::{GameSettings, SearchOptions, play_game};
use common::{Targets, builder, median, text_of, timed};
use serde_json::Value;
use std::fs;
use std::path::Path;
use std::process::{Command, ExitCode};

const ROUNDS: usize = 9;
const OURS: &str = env!("CARGO_BIN_EXE_augur");
/// Where the games start.
const LATE: &str = "--board dcb0000000001000";

/// What the command prints.
fn augur(program: &Path, folder: &Path, arguments: &str) -> Result<String> {
    let mut command = Command::new(program);
    let output = command
        .current_dir(folder)
        .args(arguments.split(' '))
        .output()?;
    ensure!(output.status.success(), "`augur {arguments}` failed");
    Ok(String::from_utf8(output.stdout)?)
}

/// A number in the one line of JSON that the command prints.
fn field(program: &Path, folder: &Path, arguments: &str, name: &str) -> Result<f64> {
    let line: Value = serde_json::from_str(&augur(
        program,
        folder,
        &format!("{arguments} --json --quiet"),
    )?)?;
    line[name]
        .as_f64()
        .with_context(|| format!("no `{name}` in {line}"))
}

fn over_rounds(ratio: impl Fn() -> Result<f64>) -> Result<f64> {
    let ratios: Result<Vec<f64>> = (0..ROUNDS).map(|_| ratio()).collect();
    Ok(median(ratios?))
}

fn main() -> Result<ExitCode> {
    let mut targets = Targets::default();
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    let ours = Path::new(OURS);

    let speed = |player: &str| {
        let arguments = format!("bench {player} --games 1 --max-moves 10000 --threads 1");
        field(ours, folder, &arguments, "moves_per_second")
    };
    let ratio = over_rounds(|| Ok(speed("champion --depth 7")? / speed("learner --depth 3")?))?;
    targets.at_most(
        "time of learner's move at depth 3, over champion's at 7",
        ratio,
        0.5,
    );

    let seconds = |threads: usize| {
        let arguments =
            format!("run learner --depth 9 --seed 1 --max-moves 150 {LATE} --threads {threads}");
        field(ours, folder, &arguments, "seconds")
    };
    let ratio = over_rounds(|| Ok(seconds(1)? / seconds(2)?))?;
    targets.at_least("speed at depth 9 on two threads, over one", ratio, 1.7);

    augur(ours, folder, "new --learned net")?;
    let seconds = |threads: usize| {
        let arguments =
            format!("train net.strat --force --moves 3e6 --test-games 1 --threads {threads}");
        field(ours, folder, &arguments, "seconds")
    };
    let ratio = over_rounds(|| Ok(seconds(1)? / seconds(2)?))?;
    targets.at_least("speed of training on two threads, over one", ratio, 1.7);

    if let [baseline, weights] = &common::arguments()[..] {
        fs::copy(weights, folder.join("same.weights"))?;
        beside(&fs::canonicalize(baseline)?, folder, &mut targets)?;
    }
    Ok(targets.exit_code())
}

/// Both builds play the same games, with one weights file. Each loads its own `learner`.
fn beside(baseline: &Path, folder: &Path, targets: &mut Targets) -> Result<()> {
    let ours = Path::new(OURS);
    fs::write(
        folder.join("same.strat"),
        "SEARCH { pruning: tile_sum\n loss: 0 }\nCOMPONENT learned { weights: \"same.weights\"\n width: 128 }",
    )?;
    for (depth, games, moves, target) in [
        (1, 600, 1000, 2.0),
        (3, 30, 1000, 1.5),
        (5, 3, 1000, 2.5),
        (7, 1, 500, 2.5),
    ] {
        let arguments = format!(
            "bench same.strat --depth {depth} --games {games} --max-moves {moves} {LATE} --threads 1"
        );
        let both = |name: &str| -> Result<[f64; 2]> {
            Ok([
                field(baseline, folder, &arguments, name)?,
                field(ours, folder, &arguments, name)?,
            ])
        };
        // Games that are lost can end a move apart, where the builds break ties differently.
        let [theirs, own] = both("median")?;
        ensure!(
            (own / theirs - 1.0).abs() < 0.01,
            "the builds play different games"
        );
        let ratio = over_rounds(|| both("moves_per_second").map(|[theirs, own]| own / theirs))?;
        targets.at_least(
            &format!("speed of games at depth {depth}, over the baseline's"),
            ratio,
            target,
        );
    }

    decide_beside(baseline, folder, targets)?;

    train_beside(baseline, folder, targets)?;

    let loading = |program: &Path| {
        let (result, seconds) = timed(|| augur(program, folder, "eval learner 1100000000000000"));
        result.map(|_| seconds)
    };
    let ratio = over_rounds(|| Ok(loading(ours)? / loading(baseline)?))?;
    targets.at_most("time to load learner, over the baseline's", ratio, 2.0);
    Ok(())
}

/// Both builds value all four moves of boards that lie far apart in a game, so that one decision has
/// no use for another's leaves.
fn decide_beside(baseline: &Path, folder: &Path, targets: &mut Targets) -> Result<()> {
    let mut player = builder(text_of("learner"), SearchOptions::default()).build()?;
    let record = play_game(&mut player, 1, GameSettings::default(), |_| true)?;
    for (depth, every, target) in [(3, 3, 1.5), (5, 11, 2.5), (7, 53, 2.5)] {
        let positions = record.positions().take(15_000).step_by(every);
        let boards: String = positions.map(|at| format!("{}\n", at.board)).collect();
        fs::write(folder.join("boards.txt"), boards)?;
        let arguments =
            format!("hint same.strat --depth {depth} --boards boards.txt --threads 1 --json");
        let decide = |program: &Path| -> Result<(Vec<Value>, f64)> {
            let mut all_values = Vec::new();
            let mut micros = 0.0;
            for line in augur(program, folder, &arguments)?.lines() {
                let mut hint: Value = serde_json::from_str(line)?;
                // Each time is rounded down to a whole number.
                micros += 0.5 + hint["micros"].as_f64().context("no time")?;
                all_values.push(hint["values"].take());
            }
            Ok((all_values, micros))
        };
        let ratio = over_rounds(|| {
            let (theirs, own) = (decide(baseline)?, decide(Path::new(OURS))?);
            ensure!(theirs.0 == own.0, "the builds' values differ");
            Ok(theirs.1 / own.1)
        })?;
        let what = format!("speed of a hint at depth {depth}, over the baseline's");
        targets.at_least(&what, ratio, target);
    }
    Ok(())
}

/// The builds' moves of training differ in what they teach. So besides their speed, this asks whether
/// ours is as strong in two thirds of the baseline's time.
fn train_beside(baseline: &Path, folder: &Path, targets: &mut Targets) -> Result<()> {
    let (mut speeds, mut scores) = (Vec::new(), Vec::new());
    for seed in 1..=3 {
        let theirs = Trained::by(baseline, folder, seed, "--moves 6e7")?;
        let minutes = format!("--minutes {}", theirs.seconds / 1.5 / 60.0);
        let own = Trained::by(Path::new(OURS), folder, seed, &minutes)?;
        speeds.push((own.moves / own.seconds) / (theirs.moves / theirs.seconds));
        scores.push(own.score / theirs.score);
    }
    let what = "moves of training a second, over the baseline's";
    targets.at_least(what, median(speeds), 1.5);
    let what = "score after 2/3 of the baseline's time of training, over its score";
    targets.at_least(what, median(scores), 1.0);
    Ok(())
}

/// A run of training on one thread, and its mean score with no search.
struct Trained {
    moves: f64,
    seconds: f64,
    score: f64,
}

impl Trained {
    fn by(program: &Path, folder: &Path, seed: u64, length: &str) -> Result<Self> {
        let arguments = format!(
            "train net.strat --force {length} --seed {seed} --test-games 500 --threads 1 --json --quiet"
        );
        let line: Value = serde_json::from_str(&augur(program, folder, &arguments)?)?;
        let number = |path: &str| {
            let found = line.pointer(path).and_then(Value::as_f64);
            found.with_context(|| format!("no `{path}` in {line}"))
        };
        Ok(Self {
            moves: number("/moves")?,
            seconds: number("/seconds")?,
            score: number("/test/mean")?,
        })
    }
}
