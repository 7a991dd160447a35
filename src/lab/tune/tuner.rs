//! Plays generations and the final test, and keeps the checkpoint up to date.

use super::checkpoint::{Checkpoint, Generation};
use super::subject::Subject;
use super::{Files, Referee, optimiser};
use crate::lab::games::Fixture;
use crate::lab::settings::hash;
use crate::lab::summary::Tally;
use crate::lab::{Observer, statistics};
use crate::source::Sources;
use anyhow::Result;
use std::time::{Duration, Instant};

/// Tuning seeds start this far above the seeds of the final test, so that the two never meet.
const TUNING_SEEDS: u64 = 1 << 40;
/// A kill that cannot be caught loses at most this much play.
const SAVE_INTERVAL: Duration = Duration::from_secs(2);

pub struct Tuner<'a, 'compile> {
    pub subject: &'a Subject,
    pub referee: Referee<'compile>,
    pub checkpoint: Checkpoint,
    pub files: &'a mut Files,
}

impl Tuner<'_, '_> {
    /// Plays the next generation, and gives its candidates' mean scores unless it was cancelled.
    pub fn next_generation(&mut self, observer: &mut dyn Observer) -> Result<Option<Vec<f64>>> {
        let points = optimiser::replay(&self.subject.knobs.start(), &self.checkpoint)?.candidates;
        let candidates: Vec<Sources> = points.iter().map(|point| self.subject.at(point)).collect();
        let games = self.checkpoint.setup.games;
        let offset = TUNING_SEEDS + self.checkpoint.generations.len() as u64 * games;
        let first_seed = self.checkpoint.setup.seed.wrapping_add(offset);
        let Some(tallies) = self.play(&candidates, first_seed, games, observer)? else {
            return Ok(None);
        };
        let scores: Vec<f64> = tallies.iter().map(mean_score).collect();
        self.checkpoint.generations.push(Generation {
            first_candidate: points[0].clone(),
            scores: scores.clone(),
        });
        self.checkpoint.unfinished.clear();
        self.files.save(&self.checkpoint)?;
        Ok(Some(scores))
    }

    /// The centre of the search so far. It averages the noise that the best single candidate rides on.
    pub fn best_point(&self) -> Result<Vec<f64>> {
        Ok(optimiser::replay(&self.subject.knobs.start(), &self.checkpoint)?.centre)
    }

    /// Plays each strategy on seeds that tuning never uses.
    pub fn test(
        &mut self,
        strategies: &[Sources],
        games: u64,
        observer: &mut dyn Observer,
    ) -> Result<Option<Vec<Tally>>> {
        self.play(strategies, self.checkpoint.setup.seed, games, observer)
    }

    /// If it is cancelled or fails, the finished games are saved, and are not played again.
    fn play(
        &mut self,
        candidates: &[Sources],
        first_seed: u64,
        games: u64,
        observer: &mut dyn Observer,
    ) -> Result<Option<Vec<Tally>>> {
        let hashes: Vec<String> = candidates
            .iter()
            .map(|candidate| hash(candidate.text()))
            .collect();
        let mut tallies = Vec::new();
        let mut to_play = Vec::new();
        for hash in &hashes {
            let tally = self.checkpoint.games_of(hash, first_seed, games);
            for _ in 0..tally.len() {
                observer.game_ended();
            }
            let seeds = (0..games).map(|game| first_seed.wrapping_add(game));
            to_play.push(seeds.filter(|&seed| !tally.has(seed)).collect());
            tallies.push(tally);
        }

        let mut last_saved = Instant::now();
        let played = self
            .referee
            .play(candidates, &to_play, |Fixture { slot, seed }, result| {
                tallies[slot].add(seed, &result);
                let saved_games = self.checkpoint.unfinished.entry(hashes[slot].clone());
                saved_games.or_default().push(result);
                observer.game_ended();
                if last_saved.elapsed() > SAVE_INTERVAL {
                    self.files.save(&self.checkpoint)?;
                    last_saved = Instant::now();
                }
                Ok(())
            });
        if played.is_err() || self.referee.cancel.is_cancelled() {
            let saved = self.files.save(&self.checkpoint);
            return played.and(saved).map(|()| None);
        }
        Ok(Some(tallies))
    }
}

/// A candidate that does not pass `check` plays no games, and ranks last.
fn mean_score(tally: &Tally) -> f64 {
    if tally.len() == 0 {
        0.0
    } else {
        statistics::mean(&tally.scores())
    }
}
