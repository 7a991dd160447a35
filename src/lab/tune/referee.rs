//! Plays the candidates' games, here or through a runner.

use super::Runner;
use crate::cancel::Cancel;
use crate::game::{End, GameResult};
use crate::lab::contestant::Brain;
use crate::lab::games::{Arena, Fixture};
use crate::lab::parallel::in_parallel;
use crate::play::{Engine, GameSettings};
use crate::source::Sources;
use crate::strategy::{Strategy, check_sources};
use anyhow::{Context, Result};

/// Makes a candidate ready to play, at the settings of the tuning.
pub type Compile<'a> = &'a (dyn Fn(Strategy) -> Result<Engine> + Sync);

pub struct Referee<'a> {
    venue: Venue<'a>,
    pub(super) cancel: Cancel,
}

enum Venue<'a> {
    Here {
        compile: Compile<'a>,
        threads: usize,
        arena: Arena,
    },
    Elsewhere(Runner),
}

impl<'a> Referee<'a> {
    pub fn here(compile: Compile<'a>, game: GameSettings, threads: usize, cancel: Cancel) -> Self {
        let arena = Arena::new(game, threads, &cancel);
        let venue = Venue::Here {
            compile,
            threads,
            arena,
        };
        Self { venue, cancel }
    }

    pub fn through(runner: Runner, cancel: Cancel) -> Self {
        let venue = Venue::Elsewhere(runner);
        Self { venue, cancel }
    }

    /// Plays each candidate on its `seeds`, and hands over the games that are finished. A
    /// candidate that does not pass `check` plays none.
    pub(super) fn play(
        &mut self,
        candidates: &[Sources],
        seeds: &[Vec<u64>],
        mut finished: impl FnMut(Fixture, GameResult) -> Result<()> + Send,
    ) -> Result<()> {
        let wanted = (0..candidates.len()).filter(|&slot| !seeds[slot].is_empty());
        let checked = |slot: usize| check_sources(&candidates[slot], &[]).strategy;
        match &mut self.venue {
            Venue::Here {
                compile,
                threads,
                arena,
            } => {
                let mut slots = Vec::new();
                let mut brains = Vec::new();
                in_parallel(
                    &mut vec![(); candidates.len().min(*threads)],
                    wanted,
                    &self.cancel,
                    |(), slot, _| Ok((slot, checked(slot).map(*compile).transpose()?)),
                    |(slot, engine)| {
                        if let Some(engine) = engine {
                            slots.push(slot);
                            brains.push(Brain::Strategy(engine));
                        }
                        Ok(())
                    },
                )?;
                // The arena numbers the brains as they were compiled; `slots` leads back.
                let fixtures = slots.iter().enumerate().flat_map(|(brain, &slot)| {
                    seeds[slot]
                        .iter()
                        .map(move |&seed| Fixture { slot: brain, seed })
                });
                let brains: Vec<&Brain> = brains.iter().collect();
                arena.play(&brains, fixtures, |Fixture { slot, seed }, record| {
                    if record.result.end == End::Interrupted {
                        return Ok(());
                    }
                    finished(
                        Fixture {
                            slot: slots[slot],
                            seed,
                        },
                        record.result,
                    )
                })
            }
            Venue::Elsewhere(runner) => {
                let valid = wanted.filter(|&slot| checked(slot).is_some());
                let batches = valid.flat_map(|slot| {
                    let runs = seeds[slot].chunk_by(|seed, next| seed.wrapping_add(1) == *next);
                    runs.map(move |seeds| (slot, seeds))
                });
                in_parallel(
                    &mut vec![(); runner.jobs.unwrap_or(candidates.len())],
                    batches,
                    &self.cancel,
                    |(), (slot, seeds), _| {
                        let text = candidates[slot].flat_text();
                        Ok((slot, runner.launch(&text, seeds, &self.cancel)?))
                    },
                    |(slot, batch)| {
                        for (seed, result) in batch.games {
                            finished(Fixture { slot, seed }, result)?;
                        }
                        batch.outcome.context(
                            "finished games are in the checkpoint, and --resume goes on from them",
                        )
                    },
                )
            }
        }
    }
}
