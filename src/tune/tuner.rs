//! Plays generations and the final test, and keeps the checkpoint up to date.

use super::Generation;
use super::checkpoint::Checkpoint;
use super::executor::{Executor, Job};
use super::output::TuningFiles;
use super::subject::Subject;
use crate::error::Result;
use crate::lab::Tally;
use crate::lab::pool::GameId;
use crate::source::Sources;
use crate::statistics;
use crate::text::hash;
use crate::work::{Cancel, Observer};
use std::time::Duration;
use web_time::Instant;

/// Tuning seeds start this far above the seeds of the final test, so that the two never meet.
const TUNING_SEEDS: u64 = 1 << 40;
/// How often the games of a generation in progress are saved.
const SAVE_INTERVAL: Duration = Duration::from_secs(2);
/// Play goes on for at least this many times as long as the last save took. So saving stays a small
/// share of the time, however quick the generations are and however long their history is.
const PLAY_PER_SAVE: u32 = 50;

pub struct Tuner<'a> {
    pub subject: &'a Subject,
    pub executor: Executor<'a>,
    pub cancel: Cancel,
    pub saver: Saver,
}

/// The checkpoint, and when to write it.
pub struct Saver {
    pub checkpoint: Checkpoint,
    pub files: TuningFiles,
    saved: Instant,
    time_to_save: Duration,
}

impl Saver {
    pub fn new(checkpoint: Checkpoint, files: TuningFiles) -> Self {
        Self {
            checkpoint,
            files,
            saved: Instant::now(),
            time_to_save: Duration::ZERO,
        }
    }

    pub fn save(&mut self) -> Result<()> {
        let start = Instant::now();
        self.files.save(&self.checkpoint)?;
        self.saved = Instant::now();
        self.time_to_save = self.saved - start;
        Ok(())
    }

    fn save_if_older_than(&mut self, age: Duration) -> Result<()> {
        if self.saved.elapsed() < age.max(PLAY_PER_SAVE * self.time_to_save) {
            return Ok(());
        }
        self.save()
    }
}

impl Tuner<'_> {
    /// Plays the next generation. `None` if it was cancelled.
    pub fn next_generation(&mut self, observer: &mut dyn Observer) -> Result<Option<Generation>> {
        let Checkpoint { setup, search, .. } = &self.saver.checkpoint;
        let points = search.optimiser.candidates();
        let candidates: Vec<Sources> = points.iter().map(|point| self.subject.at(point)).collect();
        let offset = TUNING_SEEDS + search.generations.len() as u64 * setup.games;
        let first_seed = setup.seed.wrapping_add(offset);
        let Some(tallies) = self.play(&candidates, first_seed, setup.games, observer)? else {
            return Ok(None);
        };

        let scores: Vec<f64> = tallies.iter().map(mean_score).collect();
        let progress = Generation::of(&scores);
        let checkpoint = &mut self.saver.checkpoint;
        checkpoint.search.optimiser.update(&scores);
        checkpoint.search.generations.push(progress);
        checkpoint.unfinished.clear();
        self.saver.save_if_older_than(Duration::ZERO)?;
        Ok(Some(progress))
    }

    /// If it is cancelled or fails, the finished games are saved, and are not played again.
    pub fn play(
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
        let mut jobs = Vec::new();
        for (slot, sources) in candidates.iter().enumerate() {
            let tally = self
                .saver
                .checkpoint
                .games_of(&hashes[slot], first_seed, games);
            observer.advanced(tally.len() as u64);
            let seeds = (0..games).map(|game| first_seed.wrapping_add(game));
            let seeds: Vec<u64> = seeds.filter(|&seed| !tally.has(seed)).collect();
            if !seeds.is_empty() {
                jobs.push(Job {
                    slot,
                    sources,
                    seeds,
                });
            }
            tallies.push(tally);
        }

        let finished = |GameId { slot, seed }, result| {
            tallies[slot].add(seed, &result);
            let saved_games = self.saver.checkpoint.unfinished.entry(hashes[slot].clone());
            saved_games.or_default().push(result);
            self.saver.save_if_older_than(SAVE_INTERVAL)
        };
        let played = self.executor.play(&jobs, &self.cancel, observer, finished);
        if played.is_err() || self.cancel.is_cancelled() {
            return played.and(self.saver.save()).map(|()| None);
        }
        Ok(Some(tallies))
    }
}

/// A candidate that does not pass `check` plays no games, and ranks last.
fn mean_score(tally: &Tally) -> f64 {
    if tally.is_empty() {
        0.0
    } else {
        statistics::mean(&tally.scores())
    }
}
