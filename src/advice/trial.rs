//! The play-outs of one board's moves, and the estimates that they give.

use super::Chance;
use super::outlook::Outlook;
use super::playout::{BATCH, Policy, Turns};
use crate::error::Result;
use crate::game::Direction;
use crate::statistics::{Z_95, mean};
use crate::work::{Cancel, map_in_parallel};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// Who plays the play-outs, and how they run.
#[derive(Clone, Copy)]
pub struct Means<'a> {
    pub policy: &'a Policy,
    /// Scales every limit on work.
    pub effort: f64,
    pub threads: usize,
    pub cancel: &'a Cancel,
}

impl Means<'_> {
    /// Answers each item on these threads, and calls `done` after each.
    pub fn map<Item: Sync, Answer: Send>(
        &self,
        items: &[Item],
        answer: impl Fn(&Item) -> Result<Answer> + Sync,
        mut done: impl FnMut() + Send,
    ) -> Result<Vec<Answer>> {
        let workers = &mut vec![(); self.threads.min(items.len()).max(1)];
        let work = |_: &mut (), item| answer(item);
        map_in_parallel(workers, items.iter(), self.cancel, work, |_| done())
    }
}

/// A mean of play-outs.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub mean: f64,
    /// Half of its 95% interval.
    pub margin: f64,
}

impl Estimate {
    /// Rare events carry much of the variance, and a small sample may have met none. So it counts as
    /// having one more squared deviation, of the size `unseen`.
    fn of(samples: &[f64], unseen: f64) -> Self {
        let count = samples.len() as f64;
        let mean = mean(samples);
        let square = |sample: &f64| (sample - mean) * (sample - mean);
        let squares: f64 = samples.iter().map(square).sum();
        Self {
            mean,
            margin: Z_95 * ((squares + unseen) / (count - 1.0) / count).sqrt(),
        }
    }

    pub fn low(self) -> f64 {
        self.mean - self.margin
    }

    pub fn high(self) -> f64 {
        self.mean + self.margin
    }

    /// As a chance that is known to be at most `bound`. The estimate is the middle of what is left
    /// of the interval, so it does not pile up at the bound.
    pub fn chance(self, bound: f64) -> Chance {
        let mean = self.mean.clamp(0.0, bound);
        let low = (mean - self.margin).max(0.0);
        let high = (mean + self.margin).min(bound);
        Chance {
            estimate: low.midpoint(high),
            ci95: [low, high],
        }
    }

    /// As the interval of a `cost`, which it is widened to hold.
    pub fn cost_interval(self, cost: f64) -> [f64; 2] {
        [self.low().clamp(0.0, cost), self.high().clamp(cost, 1.0)]
    }
}

/// Each move's first play-out gets the same random numbers for its new tiles, and so on.
pub struct Trial<'a> {
    outlook: &'a Outlook,
    means: Means<'a>,
    seed: u64,
    /// By `Direction`.
    results: [Vec<f64>; 4],
    /// It grows only between calls of `play`, so that the work does not depend on the threads.
    known: Turns,
    /// How many nodes were searched.
    pub work: u64,
}

impl<'a> Trial<'a> {
    /// Trials of one board with different `numbers` get independent new tiles.
    pub fn new(outlook: &'a Outlook, means: Means<'a>, number: u64) -> Self {
        Self {
            outlook,
            means,
            seed: xxh3_64_with_seed(&outlook.board.ranks(), number),
            results: Default::default(),
            known: Turns::default(),
            work: 0,
        }
    }

    /// Adds this many batches of play-outs to each of these legal moves.
    pub fn play(&mut self, moves: &[Direction], batches: usize) -> Result<()> {
        let mut jobs = Vec::new();
        for direction in self.outlook.legal() {
            if moves.contains(&direction) {
                let played = self.results[direction as usize].len();
                let firsts = (0..batches).map(|batch| (played + batch * BATCH) as u64);
                jobs.extend(firsts.map(|first| (direction, self.seed.wrapping_add(first))));
            }
        }
        let (means, board) = (self.means, self.outlook.board);
        let outcomes = means.map(
            &jobs,
            |&(direction, seed)| means.policy.play(board, direction, seed, &self.known),
            || (),
        )?;
        for ((direction, _), outcomes) in jobs.into_iter().zip(outcomes) {
            self.results[direction as usize].extend(outcomes.results);
            self.work += outcomes.work;
            self.known.extend(outcomes.turns);
        }
        Ok(())
    }

    /// Whether it has searched this many nodes, at an effort of 1.
    pub fn has_spent(&self, work: u64) -> bool {
        self.work as f64 >= work as f64 * self.means.effort
    }

    pub fn has_played(&self, direction: Direction) -> bool {
        !self.results[direction as usize].is_empty()
    }

    /// Of a move that has been played.
    pub fn chance(&self, direction: Direction) -> Estimate {
        Estimate::of(&self.results[direction as usize], self.unseen(direction))
    }

    /// One move's chance minus another's. Both have been played, but maybe not equally often.
    pub fn lead(&self, one: Direction, other: Direction) -> Estimate {
        let [ones, others] = [one, other].map(|direction| &self.results[direction as usize]);
        let [one, other] = [one, other].map(|direction| self.chance(direction));
        let pairs = ones.iter().zip(others);
        let products = pairs.map(|(first, second)| (first - one.mean) * (second - other.mean));
        let covariance = products.sum::<f64>() / (ones.len() * others.len()) as f64;
        let apart = one.margin * one.margin + other.margin * other.margin;
        Estimate {
            mean: one.mean - other.mean,
            margin: (apart - 2.0 * Z_95 * Z_95 * covariance).max(0.0).sqrt(),
        }
    }

    /// The variance of a game's plain result, if the search is right.
    fn unseen(&self, direction: Direction) -> f64 {
        let value = self.outlook.value(direction);
        value * (1.0 - value)
    }
}
