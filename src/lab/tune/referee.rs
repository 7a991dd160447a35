//! Plays the candidates' games, here or through a launcher such as `srun`.

use crate::game::{End, GameResult};
use crate::lab::games::{in_parallel, play_all};
use crate::lab::settings::Settings;
use crate::play::{Engine, SearchOptions};
use crate::simd::Simd;
use crate::strategy::{Strategy, check};
use crate::{interrupt, text::printable};
use anyhow::{Context, Result, anyhow};
use std::io::{Read, Seek, Write};
use std::process::{Command, Stdio};
use std::time::Duration;

pub struct Runner {
    /// The launcher's words, then the path of augur where it runs.
    pub command: Vec<String>,
    /// Batches in flight at once.
    pub jobs: usize,
    /// For each batch; by default, all the cores that it is given.
    pub threads: Option<usize>,
}

pub struct Referee {
    pub options: SearchOptions,
    pub settings: Settings,
    pub simd: Simd,
    pub threads: usize,
    pub runner: Option<Runner>,
}

/// Games of one candidate with consecutive seeds.
struct Batch<'a> {
    candidate: usize,
    text: &'a str,
    seeds: &'a [u64],
}

impl Referee {
    /// Plays `texts[i]` on `seeds[i]`, and hands `finished` the candidate, the seed and the result.
    pub fn play(
        &self,
        texts: &[String],
        seeds: &[Vec<u64>],
        mut finished: impl FnMut(usize, u64, GameResult) -> Result<()>,
    ) -> Result<()> {
        let valid = texts
            .iter()
            .enumerate()
            .filter_map(|(candidate, text)| Some((candidate, check(text, &[]).strategy?)));
        let (candidates, strategies): (Vec<usize>, Vec<Strategy>) = valid.unzip();
        let mut keep = |candidate, seed, result: GameResult| {
            if result.end == End::Interrupted {
                Ok(())
            } else {
                finished(candidate, seed, result)
            }
        };
        let Some(runner) = &self.runner else {
            let engines: Vec<Engine> = strategies
                .into_iter()
                .map(|strategy| Engine::new(strategy, self.options, self.simd))
                .collect();
            let fixtures = candidates
                .iter()
                .enumerate()
                .flat_map(|(engine, &candidate)| {
                    seeds[candidate].iter().map(move |&seed| (engine, seed))
                });
            return play_all(
                &engines,
                self.settings.game,
                fixtures,
                self.threads,
                |(engine, seed), record| keep(candidates[engine], seed, record.result),
            );
        };
        let batches = candidates.iter().flat_map(|&candidate| {
            let runs = seeds[candidate].chunk_by(|seed, next| seed.wrapping_add(1) == *next);
            runs.map(move |seeds| Batch {
                candidate,
                text: &texts[candidate],
                seeds,
            })
        });
        let launch = |batch: Batch, _: &_| {
            let mut games = Vec::new();
            let outcome = self.launch(runner, &batch, &mut games);
            Ok((batch.candidate, games, outcome))
        };
        in_parallel(
            batches,
            runner.jobs,
            launch,
            |(candidate, games, outcome)| {
                games
                    .into_iter()
                    .try_for_each(|(seed, result)| keep(candidate, seed, result))?;
                outcome
                    .context("finished games are in the checkpoint, and --resume goes on from them")
            },
        )
    }

    /// The strategy goes in on stdin and results come back on stdout, so no disk need be shared.
    fn launch(
        &self,
        runner: &Runner,
        batch: &Batch,
        games: &mut Vec<(u64, GameResult)>,
    ) -> Result<()> {
        let name = &runner.command[0];
        let (mut input, mut output, mut errors) = (
            tempfile::tempfile()?,
            tempfile::tempfile()?,
            tempfile::tempfile()?,
        );
        input.write_all(batch.text.as_bytes())?;
        input.rewind()?;
        let mut command = Command::new(name);
        command
            .args(&runner.command[1..])
            .args(["run", "-", "--json", "--quiet"])
            .args(self.settings.flags());
        command.args([
            format!("--seed={}", batch.seeds[0]),
            format!("--games={}", batch.seeds.len()),
        ]);
        command.args(runner.threads.map(|threads| format!("--threads={threads}")));
        command
            .stdin(input)
            .stdout(Stdio::from(output.try_clone()?))
            .stderr(Stdio::from(errors.try_clone()?));
        let mut child = command
            .spawn()
            .with_context(|| format!("cannot start the runner `{name}`"))?;
        let status = loop {
            match child.try_wait()? {
                Some(status) => break status,
                None if interrupt::requested() => break stop(&mut child)?,
                None => std::thread::sleep(Duration::from_millis(5)),
            }
        };
        // A launcher may print lines of its own.
        let results = read_back(&mut output)?;
        let results = results
            .lines()
            .filter_map(|line| serde_json::from_str::<GameResult>(line).ok());
        games.extend(results.filter_map(|result| {
            Some((
                result
                    .seed
                    .filter(|seed| seed.wrapping_sub(batch.seeds[0]) < batch.seeds.len() as u64)?,
                result,
            ))
        }));
        games.sort_by_key(|&(seed, _)| seed);
        games.dedup_by_key(|&mut (seed, _)| seed);
        let finished = games
            .iter()
            .filter(|(_, result)| result.end != End::Interrupted)
            .count();
        if interrupt::requested() || (status.success() && finished == batch.seeds.len()) {
            return Ok(());
        }
        let errors = read_back(&mut errors)?;
        let last_lines: Vec<&str> = errors.lines().rev().take(5).collect();
        let said: String = last_lines
            .iter()
            .rev()
            .map(|line| format!("\n  {}", printable(line)))
            .collect();
        Err(anyhow!(
            "the runner `{name}` returned {finished} of {} games and ended with {status}{said}",
            batch.seeds.len()
        ))
    }
}

/// Asks first, so that a launcher can cancel its remote work.
fn stop(child: &mut std::process::Child) -> std::io::Result<std::process::ExitStatus> {
    #[cfg(unix)]
    {
        use rustix::process::{Pid, Signal, kill_process};
        _ = kill_process(Pid::from_child(child), Signal::TERM);
        for _ in 0..200 {
            if let Some(status) = child.try_wait()? {
                return Ok(status);
            }
            std::thread::sleep(Duration::from_millis(10));
        }
    }
    child.kill()?;
    child.wait()
}

fn read_back(file: &mut std::fs::File) -> std::io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
