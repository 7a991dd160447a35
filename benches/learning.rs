//! How fast a learned component plays and trains: `cargo bench --bench learning`.
//!
//! Each figure is a ratio of two commands that take turns, and is the median over the rounds.

mod common;

use anyhow::{Context, Result, ensure};
use common::{Targets, median};
use serde_json::Value;
use std::path::Path;
use std::process::{Command, ExitCode};

const ROUNDS: usize = 5;

/// What the command prints.
fn augur(folder: &Path, arguments: &str) -> Result<String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_augur"));
    let output = command
        .current_dir(folder)
        .args(arguments.split(' '))
        .output()?;
    ensure!(output.status.success(), "`augur {arguments}` failed");
    Ok(String::from_utf8(output.stdout)?)
}

/// A number in the one line of JSON that the command prints.
fn field(folder: &Path, arguments: &str, name: &str) -> Result<f64> {
    let line: Value =
        serde_json::from_str(&augur(folder, &format!("{arguments} --json --quiet"))?)?;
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

    let speed = |player: &str| {
        let arguments = format!("bench {player} --games 1 --max-moves 10000 --threads 1");
        field(folder, &arguments, "moves_per_second")
    };
    let ratio = over_rounds(|| Ok(speed("champion --depth 7")? / speed("learner --depth 3")?))?;
    targets.at_most(
        "time of learner's move at depth 3, over champion's at 7",
        ratio,
        0.5,
    );

    augur(folder, "new --learned net")?;
    let seconds = |threads: usize| {
        let arguments =
            format!("train net.strat --force --moves 5e6 --test-games 1 --threads {threads}");
        field(folder, &arguments, "seconds")
    };
    let ratio = over_rounds(|| Ok(seconds(1)? / seconds(2)?))?;
    targets.at_least("speed of training on two threads, over one", ratio, 1.7);
    Ok(targets.exit_code())
}
