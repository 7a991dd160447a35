//! The root of the search: one value for each move, deepened step by step within a budget.

use super::layered::Layered;
use super::{Evaluate, Iteration, Rules};
use crate::game::{Board, bitboard, squeeze};
use crate::{cancel::Cancel, simd::Simd};
use anyhow::Result;
use std::time::{Duration, Instant};

/// How far to deepen.
#[derive(Clone, Copy)]
pub struct Target {
    pub depth: u32,
    /// Stop after the first step that passes this.
    pub nodes: Option<u64>,
    /// How far below the best first move's score a later board may be and still be searched.
    pub drop: Option<f64>,
}

/// What the last finished step says of the position.
#[derive(Clone, Copy, Default)]
pub struct Outlook {
    /// The best move's value minus the second best's.
    pub margin: f64,
    /// The best move's value minus what it was at depth 1.
    pub change: f64,
}

pub struct Budget<'a> {
    pub time: Option<Duration>,
    /// Asked again after each step.
    pub target: &'a dyn Fn(Outlook) -> Target,
    /// The depth or the drop depends on the outlook, so no step can be skipped.
    pub is_adaptive: bool,
    pub cancel: &'a Cancel,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Analysis {
    /// By `Direction`; `None` for an illegal move.
    pub values: [Option<f64>; 4],
    pub depth: u32,
    pub nodes: u64,
}

impl Analysis {
    /// The best value and the second best, which is the same if there is one move.
    fn top_two(&self) -> (f64, f64) {
        let mut values = self.values.map(|value| value.unwrap_or(f64::NEG_INFINITY));
        values.sort_by(f64::total_cmp);
        (
            values[3],
            if values[2].is_finite() {
                values[2]
            } else {
                values[3]
            },
        )
    }
}

pub struct Searcher {
    layered: Layered,
}

impl Searcher {
    pub fn new(rules: Rules, simd: Simd, threads: usize, memory_cap: usize) -> Result<Self> {
        let layered = Layered::new(rules, simd, threads, memory_cap)?;
        Ok(Self { layered })
    }

    pub fn set_rules(&mut self, rules: Rules) {
        self.layered.set_rules(rules);
    }

    /// Cancelling ends the search as the deadline does: with the last step that finished.
    pub fn analyse(&mut self, board: Board, evaluate: &Evaluate, budget: &Budget) -> Analysis {
        let start = Instant::now();
        let squeezed = squeeze(board);
        let (mut directions, mut boards) = (Vec::with_capacity(4), Vec::with_capacity(4));
        for (direction, after) in squeezed.moves() {
            directions.push(direction as usize);
            boards.push(bitboard::pack(after));
        }
        let mut scores = [0.0; 4];
        evaluate(&boards, &mut scores[..boards.len()]);
        let mut analysis = Analysis {
            values: [None; 4],
            depth: 1,
            nodes: 4,
        };
        directions
            .iter()
            .zip(scores)
            .for_each(|(&direction, score)| analysis.values[direction] = Some(score));

        let deadline = budget.time.map(|time| start + time);
        let is_late = || {
            budget.cancel.is_cancelled()
                || deadline.is_some_and(|deadline| Instant::now() >= deadline)
        };
        let first_best = analysis.top_two().0;
        let mut pace = Pace::default();
        while !boards.is_empty() {
            let (best, second) = analysis.top_two();
            let target = (budget.target)(Outlook {
                margin: best - second,
                change: best - first_best,
            });
            let out_of_time = budget
                .time
                .is_some_and(|time| start.elapsed() + pace.least_next_step() > time);
            if analysis.depth >= target.depth
                || target.nodes.is_some_and(|nodes| analysis.nodes > nodes)
                || out_of_time
            {
                break;
            }
            // Shallower steps matter only if one of them may turn out to be the last.
            let may_stop_early =
                budget.time.is_some() || target.nodes.is_some() || budget.is_adaptive;
            let depth = if may_stop_early {
                target.depth.min((analysis.depth + 1) | 1)
            } else {
                target.depth
            };
            let iteration = Iteration {
                evaluate,
                is_late: &is_late,
                plies: depth - 1,
                least_score: first_best - target.drop.unwrap_or(f64::INFINITY),
            };
            let step_start = Instant::now();
            let Some(work) = self.layered.search(&iteration, &boards, &mut scores) else {
                break;
            };
            pace.record(step_start.elapsed(), work.nodes);
            directions
                .iter()
                .zip(scores)
                .for_each(|(&direction, value)| analysis.values[direction] = Some(value));
            (analysis.depth, analysis.nodes) = (depth, analysis.nodes + work.nodes);
            if !work.met_horizon && !budget.is_adaptive {
                break;
            }
        }
        self.layered.rest();
        analysis
    }
}

/// Foresees the next step's time, so that one which cannot finish is not started.
#[derive(Default)]
struct Pace {
    time: Duration,
    nodes: u64,
    growth: f64,
}

impl Pace {
    fn record(&mut self, time: Duration, nodes: u64) {
        let growth = if self.nodes == 0 {
            1.0
        } else {
            nodes as f64 / self.nodes as f64
        };
        *self = Self {
            time,
            nodes,
            growth,
        };
    }

    /// Growth slows with depth, but seldom to less than its square root in one step.
    fn least_next_step(&self) -> Duration {
        self.time.mul_f64(self.growth.sqrt())
    }
}
