//! Plays the candidates' games, in this process or through a runner.

use super::Runner;
use crate::cancel::Cancel;
use crate::game::{End, GameResult};
use crate::lab::Observer;
use crate::lab::contestant::Brain;
use crate::lab::games::{GameId, GamePool};
use crate::lab::parallel::in_parallel;
use crate::play::{Engine, GameSettings, SearchOptions};
use crate::simd::Simd;
use crate::source::Sources;
use crate::strategy::{Strategy, check_sources};
use crate::tables::{Progress, SolveOptions, Tables};
use anyhow::{Context, Result};
use std::sync::Mutex;

pub enum Executor {
    Local(Local),
    Remote(Runner),
}

pub struct Local {
    search: SearchOptions,
    simd: Simd,
    threads: usize,
    pool: GamePool,
}

/// A candidate, by its place in the generation, and the seeds that it is still to play.
pub(super) struct Job<'a> {
    pub slot: usize,
    pub sources: &'a Sources,
    pub seeds: Vec<u64>,
}

impl Executor {
    pub fn local(
        search: SearchOptions,
        game: GameSettings,
        simd: Simd,
        threads: usize,
        cancel: &Cancel,
    ) -> Self {
        Self::Local(Local {
            search,
            simd,
            threads,
            pool: GamePool::new(game, threads, cancel),
        })
    }

    /// Hands over the games that are finished. A candidate that does not pass `check` plays none.
    pub(super) fn play(
        &mut self,
        jobs: &[Job],
        cancel: &Cancel,
        observer: &mut dyn Observer,
        mut finished: impl FnMut(GameId, GameResult) -> Result<()> + Send,
    ) -> Result<()> {
        let mut hand_over = |observer: &mut dyn Observer, id, result| {
            observer.game_ended();
            finished(id, result)
        };
        match self {
            Self::Local(local) => {
                let compiled = local.compile_all(jobs, cancel, observer)?;
                local.play(&compiled, |id, result| hand_over(observer, id, result))
            }
            Self::Remote(runner) => play_remotely(runner, jobs, cancel, |id, result| {
                hand_over(observer, id, result)
            }),
        }
    }
}

impl Job<'_> {
    fn strategy(&self) -> Option<Strategy> {
        check_sources(self.sources, &[]).strategy
    }
}

impl Local {
    fn compile_all<'a>(
        &self,
        jobs: &'a [Job<'a>],
        cancel: &Cancel,
        observer: &mut dyn Observer,
    ) -> Result<Vec<(&'a Job<'a>, Brain)>> {
        let observer = Mutex::new(observer);
        let options = SolveOptions {
            cancel: cancel.clone(),
            ..SolveOptions::default()
        };
        let (search, simd) = (self.search, self.simd);
        let compile = |strategy: Strategy| {
            let mut tell = |progress: Progress| {
                if let (Progress::Started { label, .. }, Ok(mut observer)) =
                    (progress, observer.lock())
                {
                    observer.note(&format!("solving a candidate's table `{label}`"));
                }
            };
            let four_chance = search.four_chance;
            let four_chance = four_chance.unwrap_or(strategy.search.rules.four_chance);
            let tables = Tables::open(&strategy.tables, four_chance, &options, &mut tell)?;
            let engine = Engine::new(strategy, search, simd).with_tables(tables);
            anyhow::Ok(Brain::Strategy(engine))
        };
        let mut compiled = Vec::new();
        let outcome = in_parallel(
            &mut vec![(); jobs.len().clamp(1, self.threads)],
            jobs.iter(),
            cancel,
            |(), job, _| Ok((job, job.strategy().map(&compile).transpose()?)),
            |(job, brain)| {
                compiled.extend(brain.map(|brain| (job, brain)));
                Ok(())
            },
        );
        // A cancel ends the solving of a table with an error, which is no failure of the tuning.
        if !cancel.is_cancelled() {
            outcome?;
        }
        Ok(compiled)
    }

    fn play(
        &mut self,
        compiled: &[(&Job, Brain)],
        mut finished: impl FnMut(GameId, GameResult) -> Result<()> + Send,
    ) -> Result<()> {
        // The pool's slots are places in `compiled`.
        let ids = compiled
            .iter()
            .enumerate()
            .flat_map(|(slot, (job, _))| job.seeds.iter().map(move |&seed| GameId { slot, seed }));
        let brains: Vec<&Brain> = compiled.iter().map(|(_, brain)| brain).collect();
        self.pool.play(&brains, ids, |id, record| {
            if record.result.end == End::Interrupted {
                return Ok(());
            }
            let slot = compiled[id.slot].0.slot;
            finished(GameId { slot, ..id }, record.result)
        })
    }
}

fn play_remotely(
    runner: &Runner,
    jobs: &[Job],
    cancel: &Cancel,
    mut finished: impl FnMut(GameId, GameResult) -> Result<()> + Send,
) -> Result<()> {
    let mut batches = Vec::new();
    for job in jobs.iter().filter(|job| job.strategy().is_some()) {
        let runs = job
            .seeds
            .chunk_by(|seed, next| seed.wrapping_add(1) == *next);
        batches.extend(runs.map(|seeds| (job, seeds)));
    }
    in_parallel(
        &mut vec![(); runner.jobs.unwrap_or(jobs.len()).max(1)],
        batches.into_iter(),
        cancel,
        |(), (job, seeds), _| {
            let batch = runner.launch(&job.sources.flat_text(), seeds, cancel)?;
            Ok((job.slot, batch))
        },
        |(slot, batch)| {
            for (seed, result) in batch.games {
                finished(GameId { slot, seed }, result)?;
            }
            let advice = "finished games are in the checkpoint, and --resume goes on from them";
            batch.outcome.context(advice)
        },
    )
}
