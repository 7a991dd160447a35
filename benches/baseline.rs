//! `cargo bench --bench baseline -- PATH/TO/augur` times deep search beside another build of augur,
//! such as the last release, and checks that both find the same values with the same nodes.

mod common;

use anyhow::{Context, Result, bail, ensure};
use common::Targets;
use serde_json::Value;
use std::path::Path;
use std::process::{Command, ExitCode};

/// The builds take turns after so many positions, so that a machine whose speed drifts treats them
/// alike.
const POSITIONS_PER_TURN: usize = 10;
/// Each position counts with its quickest time.
const ROUNDS: usize = 2;

fn main() -> Result<ExitCode> {
    let [baseline] = &common::arguments()[..] else {
        println!("skipped: give the path of another build of augur");
        return Ok(ExitCode::SUCCESS);
    };
    let programs = [baseline, env!("CARGO_BIN_EXE_augur")];
    let lines = include_str!("../data/positions.txt").lines();
    let boards: Vec<&str> = lines.filter(|line| !line.starts_with('#')).collect();
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("boards.txt");

    let mut targets = Targets::default();
    for threads in ["1", "2"] {
        let mut totals = [0.0; 2];
        for boards in boards.chunks(POSITIONS_PER_TURN) {
            std::fs::write(&file, boards.join("\n"))?;
            let [theirs, ours] = take_turns(programs, &file, threads)?;
            totals[0] += theirs;
            totals[1] += ours;
        }
        let [theirs, ours] = totals.map(|micros| micros / 1e3 / boards.len() as f64);
        let what = format!(
            "--threads {threads}: {ours:.1} ms a decision, % of the baseline's {theirs:.1}"
        );
        targets.at_most(&what, 100.0 * ours / theirs, 103.0);
    }
    Ok(targets.exit_code())
}

/// The microseconds that each program needs for all boards in `file`.
fn take_turns(programs: [&str; 2], file: &Path, threads: &str) -> Result<[f64; 2]> {
    let mut quickest: [Vec<f64>; 2] = Default::default();
    for _ in 0..ROUNDS {
        let answers = [
            hint(programs[0], file, threads)?,
            hint(programs[1], file, threads)?,
        ];
        ensure!(
            answers[0].len() == answers[1].len(),
            "one build left out a board"
        );
        for (theirs, ours) in answers[0].iter().zip(&answers[1]) {
            if !have_same_values(theirs, ours) || theirs["nodes"] != ours["nodes"] {
                bail!("the builds disagree:\n{theirs}\n{ours}");
            }
        }
        for (quickest, answers) in quickest.iter_mut().zip(answers) {
            quickest.resize(answers.len(), f64::INFINITY);
            for (time, answer) in quickest.iter_mut().zip(answers) {
                *time = time.min(answer["micros"].as_f64().context("an answer has no time")?);
            }
        }
    }
    Ok(quickest.map(|times| times.iter().sum()))
}

/// Builds that compute powers with different libraries differ in the last digits.
fn have_same_values(theirs: &Value, ours: &Value) -> bool {
    ["up", "right", "down", "left"].into_iter().all(|name| {
        match [theirs, ours].map(|answer| answer["values"][name].as_f64()) {
            [Some(theirs), Some(ours)] => (theirs - ours).abs() <= 1e-12 * theirs.abs(),
            [theirs, ours] => theirs == ours,
        }
    })
}

fn hint(program: &str, file: &Path, threads: &str) -> Result<Vec<Value>> {
    let output = Command::new(program)
        .args([
            "hint",
            "nneonneo",
            "--json",
            "--threads",
            threads,
            "--boards",
        ])
        .arg(file)
        .output()
        .with_context(|| format!("cannot run {program}"))?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{program} failed: {complaint}");
    let answers = serde_json::Deserializer::from_slice(&output.stdout).into_iter();
    Ok(answers.collect::<Result<_, _>>()?)
}
