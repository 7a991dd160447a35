//! A run of training from start to end, with its tests and checkpoints.

use super::trainer::Trainer;
use crate::error::Result;
use crate::statistics::estimate;
use crate::text::thousands;
use crate::work::Cancel;
use serde::{Deserialize, Serialize};
use web_time::Instant;

/// The games of a test during training.
pub const TEST_GAMES: usize = 64;
/// A test comes each time that this share of the run is done, or this much time has passed.
const TEST_SHARE: f64 = 0.05;
const TEST_SECONDS: f64 = 120.0;
/// But training first gets this many times as long as the last test took.
const TRAINING_PER_TEST: f64 = 9.0;
/// Checkpoints come at doubling intervals, between these.
const CHECKPOINT_SECONDS: [f64; 2] = [1.0, 60.0];

/// How long to train, counted from the very start. The first limit that is reached ends the run.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Goal {
    pub moves: Option<u64>,
    pub seconds: Option<f64>,
    /// The most patterns' rows to keep.
    pub rows: usize,
}

impl Goal {
    pub const DEFAULT: Self = Self {
        moves: None,
        seconds: Some(300.0),
        rows: 350_000,
    };
}

/// A point of the learning curve: a test with no search, during training.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Point {
    /// Of training so far.
    pub moves: u64,
    /// Of training so far.
    pub seconds: f64,
    /// The mean score.
    pub mean: f64,
    /// Its 95% interval.
    pub ci95: Option<[f64; 2]>,
}

/// What a checkpoint holds besides the trainer.
#[derive(Clone, Serialize, Deserialize)]
pub struct History {
    pub goal: Goal,
    pub seconds: f64,
    pub curve: Vec<Point>,
    /// The checksum of the weights that this run last wrote, or was told to replace.
    pub replaceable: Option<u64>,
    /// That of the weights which it was about to write.
    #[serde(default)]
    pub pending: Option<u64>,
}

impl History {
    pub fn new(goal: Goal, replaceable: Option<u64>) -> Self {
        Self {
            goal,
            seconds: 0.0,
            curve: Vec::new(),
            replaceable,
            pending: None,
        }
    }
}

pub struct Run {
    pub trainer: Trainer,
    pub history: History,
}

impl Run {
    /// The share of the goal that is reached. It can pass 1.
    pub fn progress(&self) -> f64 {
        let Goal { moves, seconds, .. } = self.history.goal;
        let by_moves = moves.map_or(0.0, |goal| self.trainer.moves() as f64 / goal as f64);
        let by_time = seconds.map_or(0.0, |goal| self.history.seconds / goal);
        by_moves.max(by_time)
    }

    /// "1,048,576 moves in 0:02".
    pub fn effort(&self) -> String {
        let moves = thousands(self.trainer.moves() as f64);
        let seconds = self.history.seconds.round() as u64;
        format!("{moves} moves in {}:{:02}", seconds / 60, seconds % 60)
    }

    /// Trains until the goal is reached or `cancel` says so, and calls `save` now and then.
    /// `observe` is called many times a second, and gets each new point of the curve once.
    pub fn run(
        &mut self,
        cancel: &Cancel,
        mut save: impl FnMut(&Self) -> Result<()>,
        mut observe: impl FnMut(&Self, Option<Point>),
    ) -> Result<()> {
        let start = Instant::now();
        let earlier_seconds = self.history.seconds;
        let now = || earlier_seconds + start.elapsed().as_secs_f64();
        let [first_interval, longest_interval] = CHECKPOINT_SECONDS;
        let mut interval = first_interval;
        let mut saved_at = earlier_seconds;
        let mut tested_at = earlier_seconds;
        let mut test_seconds = 0.0;
        let goal = self.history.goal;
        if self.history.curve.is_empty() {
            let untrained = self.test();
            observe(self, Some(untrained));
        }

        while self.progress() < 1.0 && !cancel.is_cancelled() {
            let before = self.progress();
            let moves_left = goal.moves.unwrap_or(u64::MAX) - self.trainer.moves();
            self.trainer.epoch(before, moves_left, goal.rows);
            self.history.seconds = now();

            let shares = |progress: f64| (progress / TEST_SHARE).floor();
            let since_test = now() - tested_at;
            let is_due = shares(self.progress()) > shares(before) || since_test > TEST_SECONDS;
            let is_affordable = since_test > TRAINING_PER_TEST * test_seconds;
            let mut point = None;
            if is_due && is_affordable || self.progress() >= 1.0 {
                point = Some(self.test());
                tested_at = now();
                test_seconds = tested_at - self.history.seconds;
            }
            observe(self, point);
            if now() - saved_at > interval {
                save(self)?;
                saved_at = now();
                interval = longest_interval.min(2.0 * interval);
            }
        }
        Ok(())
    }

    fn test(&mut self) -> Point {
        let score = estimate(&self.trainer.evaluate(TEST_GAMES).scores);
        let point = Point {
            moves: self.trainer.moves(),
            seconds: self.history.seconds,
            mean: score.mean,
            ci95: score.ci95,
        };
        self.history.curve.push(point);
        point
    }
}
