//! CMA-ES over a strategy's numbers. A candidate is the strategy's text with those numbers changed.

mod checkpoint;
mod knobs;
mod optimiser;
mod referee;

pub use checkpoint::{Checkpoint, Setup};
pub use knobs::Knobs;
pub use optimiser::default_population;
pub use referee::{Referee, Runner};

use super::{statistics, summary::Tally};
use crate::interrupt;
use anyhow::Result;
use std::path::Path;

/// Tuning seeds start this far above the seeds of the final test, so that the two never meet.
const TUNING_SEEDS: u64 = 1 << 40;

pub struct Tuner<'a> {
    pub knobs: &'a Knobs,
    pub referee: &'a Referee,
    pub checkpoint: Checkpoint,
    pub checkpoint_path: &'a Path,
}

impl Tuner<'_> {
    /// Plays the next generation, and gives its candidates' mean scores unless Ctrl-C stopped it.
    pub fn next_generation(&mut self, on_game: &mut dyn FnMut()) -> Result<Option<Vec<f64>>> {
        let Setup { seed, games, .. } = self.checkpoint.setup;
        let points = optimiser::replay(&self.knobs.start(), &self.checkpoint)?.candidates;
        let texts: Vec<String> = points
            .iter()
            .map(|point| self.knobs.text_at(point))
            .collect();
        let first_seed =
            seed.wrapping_add(TUNING_SEEDS + self.checkpoint.generations.len() as u64 * games);
        let Some(tallies) = self.play(&texts, first_seed, games, on_game)? else {
            return Ok(None);
        };
        // A candidate that does not pass `check` plays no games, and ranks last.
        let scores: Vec<f64> = tallies
            .iter()
            .map(|tally| {
                if tally.len() == 0 {
                    0.0
                } else {
                    statistics::estimate(&tally.scores()).mean
                }
            })
            .collect();
        self.checkpoint.generations.push(checkpoint::Generation {
            first_candidate: points[0].clone(),
            scores: scores.clone(),
        });
        self.checkpoint.unfinished.clear();
        self.checkpoint.save(self.checkpoint_path)?;
        Ok(Some(scores))
    }

    /// The centre of the search so far. It averages the noise that the best single candidate rides on.
    pub fn best_point(&self) -> Result<Vec<f64>> {
        Ok(optimiser::replay(&self.knobs.start(), &self.checkpoint)?.centre)
    }

    /// Plays each text on seeds that tuning never uses.
    pub fn test(
        &mut self,
        texts: &[String],
        games: u64,
        on_game: &mut dyn FnMut(),
    ) -> Result<Option<Vec<Tally>>> {
        self.play(texts, self.checkpoint.setup.seed, games, on_game)
    }

    /// However it ends, the finished games are in the checkpoint, and are not played again.
    fn play(
        &mut self,
        texts: &[String],
        first_seed: u64,
        games: u64,
        on_game: &mut dyn FnMut(),
    ) -> Result<Option<Vec<Tally>>> {
        let hashes: Vec<String> = texts
            .iter()
            .map(|text| super::settings::hash(text))
            .collect();
        let mut tallies = vec![Tally::default(); texts.len()];
        for (tally, hash) in tallies.iter_mut().zip(&hashes) {
            for result in self.checkpoint.unfinished.get(hash).into_iter().flatten() {
                if let Some(seed) = result
                    .seed
                    .filter(|seed| seed.wrapping_sub(first_seed) < games)
                {
                    tally.add(seed, result);
                    on_game();
                }
            }
        }
        let seeds = |tally: &Tally| {
            (0..games)
                .map(|game| first_seed.wrapping_add(game))
                .filter(|&seed| !tally.has(seed))
                .collect()
        };
        let wanted: Vec<Vec<u64>> = tallies.iter().map(seeds).collect();
        let mut saved = std::time::Instant::now();
        let played = self
            .referee
            .play(texts, &wanted, |candidate, seed, result| {
                tallies[candidate].add(seed, &result);
                self.checkpoint
                    .unfinished
                    .entry(hashes[candidate].clone())
                    .or_default()
                    .push(result);
                on_game();
                if saved.elapsed() > checkpoint::SAVE_INTERVAL {
                    self.checkpoint.save(self.checkpoint_path)?;
                    saved = std::time::Instant::now();
                }
                Ok(())
            });
        played.and(self.checkpoint.save(self.checkpoint_path))?;
        Ok((!interrupt::requested()).then_some(tallies))
    }
}
