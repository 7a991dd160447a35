//! The root of the search: one value for each move, deepened step by step within a budget.

use super::bounded::{Bounded, Exact};
use super::layered::Layered;
use super::small::{ONE_TURN, Small};
use super::{Evaluate, Evaluators, Iteration, Scoring, Work};
use crate::error::Result;
use crate::game::bitboard::{self, Bits};
use crate::game::{FirstMoves, wide::SplitBoard};
use crate::search::Rules;
use crate::simd::Simd;
use crate::work::Cancel;
use std::hint::select_unpredictable;
use std::time::Duration;
use web_time::Instant;

/// Each first move counts as a node, legal or not.
const FIRST_NODES: u64 = 4;

/// How far to deepen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct IterationLimits {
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
    pub limits: &'a dyn Fn(Outlook) -> IterationLimits,
    /// The depth or the drop depends on the outlook, so no step can be skipped.
    pub is_adaptive: bool,
    pub exact: Exact,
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
    /// Depth 1: each move is worth the score of the board that it leaves, which must fit a bitboard.
    #[inline]
    pub fn of_scores(moves: &FirstMoves, evaluate: impl Fn(&[Bits], &mut [f64])) -> Self {
        Self::of_afterstates(moves, &moves.afterstates, evaluate)
    }

    /// Depth 1, from the moves' scores, with minus infinity for an illegal one.
    #[inline]
    pub fn of_first_moves(scores: [f64; 4]) -> Self {
        let value = |score| select_unpredictable(score > f64::NEG_INFINITY, Some(score), None);
        Self {
            values: scores.map(value),
            depth: 1,
            nodes: FIRST_NODES,
        }
    }

    #[inline(always)]
    fn of_afterstates<B>(
        moves: &FirstMoves,
        afterstates: &[B; 4],
        evaluate: impl Fn(&[B], &mut [f64]),
    ) -> Self {
        let mut scores = [0.0; 4];
        if moves.count() > 0 {
            evaluate(afterstates, &mut scores);
        }
        Self {
            values: legal_only(moves, scores),
            depth: 1,
            nodes: FIRST_NODES,
        }
    }

    /// The best value and the second best, which is the same if there is one move.
    fn top_two(&self) -> [f64; 2] {
        let mut best = f64::NEG_INFINITY;
        let mut second = f64::NEG_INFINITY;
        for value in self.values {
            let value = value.unwrap_or(f64::NEG_INFINITY);
            second = second.max(value.min(best));
            best = best.max(value);
        }
        [best, if second.is_finite() { second } else { best }]
    }
}

#[inline]
fn legal_only(moves: &FirstMoves, values: [f64; 4]) -> [Option<f64>; 4] {
    std::array::from_fn(|way| select_unpredictable(moves.is_legal[way], Some(values[way]), None))
}

/// Searches one position after another, with the same threads and memory.
pub struct Searcher {
    small: Small,
    layered: Layered,
    bounded: Bounded,
}

impl Searcher {
    /// `memory_cap` is in bytes.
    pub fn new(rules: Rules, simd: Simd, threads: usize, memory_cap: usize) -> Result<Self> {
        Ok(Self {
            small: Small::new(rules, simd),
            layered: Layered::new(rules, simd, threads, memory_cap)?,
            bounded: Bounded::new(rules, simd),
        })
    }

    pub fn set_rules(&mut self, rules: Rules) {
        self.small.set_rules(rules);
        self.layered.set_rules(rules);
        self.bounded.set_rules(rules);
    }

    /// Goes straight to depth 2 or 3, which is over too soon to need a budget or to be cancelled.
    /// The moves must fit bitboards at that depth.
    #[inline]
    pub fn analyse_small(
        &mut self,
        moves: &FirstMoves,
        evaluate: &Evaluate,
        depth: u32,
    ) -> Analysis {
        if moves.count() == 0 {
            return Analysis::of_scores(moves, evaluate);
        }
        let mut values = [0.0; 4];
        let work = self.small.search(moves, evaluate, depth, &mut values);
        Analysis {
            values: legal_only(moves, values),
            depth,
            nodes: FIRST_NODES + work.nodes,
        }
    }

    /// Cancelling ends the search as the deadline does: with the last step that finished.
    pub fn analyse(
        &mut self,
        moves: &FirstMoves,
        evaluators: Evaluators,
        budget: &Budget,
    ) -> Analysis {
        let mut clock = budget.time.map(Clock::start);
        let mut analysis = match evaluators.for_depth(moves, 1) {
            Scoring::Packed(evaluate) => Analysis::of_scores(moves, evaluate),
            Scoring::Wide(evaluate) => {
                Analysis::of_afterstates(moves, &moves.wide_afterstates(), evaluate)
            }
        };
        if moves.count() == 0 {
            return analysis;
        }
        let deadline = clock.as_ref().map(|clock| clock.deadline);
        let is_late = || {
            budget.cancel.is_cancelled()
                || deadline.is_some_and(|deadline| Instant::now() >= deadline)
        };
        let [first_best, _] = analysis.top_two();
        let mut may_have_woken_threads = false;
        loop {
            // 1. Decide whether to go deeper, and how deep.
            let [best, second] = analysis.top_two();
            let limits = (budget.limits)(Outlook {
                margin: best - second,
                change: best - first_best,
            });
            if analysis.depth >= limits.depth
                || limits.nodes.is_some_and(|nodes| analysis.nodes > nodes)
                || clock.as_mut().is_some_and(|clock| !clock.begin_step())
            {
                break;
            }
            // Shallower steps matter only if one of them may turn out to be the last.
            let may_stop_early = clock.is_some() || limits.nodes.is_some() || budget.is_adaptive;
            let depth = if may_stop_early {
                limits.depth.min((analysis.depth + 1) | 1)
            } else {
                limits.depth
            };

            // 2. Search to that depth.
            let iteration = Iteration {
                scoring: evaluators.for_depth(moves, depth),
                is_slow: evaluators.is_slow,
                is_late: &is_late,
                plies: depth - 1,
                least_score: first_best - limits.drop.unwrap_or(f64::INFINITY),
            };
            let mut values = [0.0; 4];
            let work = self.search(&iteration, moves, evaluators.ceiling, budget, &mut values);
            may_have_woken_threads |= depth > ONE_TURN;
            let Some(work) = work else { break };

            // 3. Keep the result.
            analysis.values = legal_only(moves, values);
            analysis.depth = depth;
            analysis.nodes += work.nodes;
            if let Some(clock) = &mut clock {
                clock.end_step(work.nodes);
            }
            if !work.met_horizon && !budget.is_adaptive {
                break;
            }
        }
        if may_have_woken_threads {
            self.layered.rest();
        }
        analysis
    }

    /// Writes the legal moves' `values`, by `Direction`, in the quickest way that applies. All ways
    /// give the same values. It gives `None` if it runs late.
    fn search(
        &mut self,
        iteration: &Iteration,
        moves: &FirstMoves,
        ceiling: Option<f64>,
        budget: &Budget,
        values: &mut [f64; 4],
    ) -> Option<Work> {
        let depth = iteration.plies + 1;
        if let (Scoring::Packed(evaluate), Some(ceiling)) = (iteration.scoring, ceiling)
            && self.bounded.can_search(iteration, ceiling)
        {
            let (position, scores) = (bitboard::pack(moves.position), (evaluate, ceiling));
            return (self.bounded).search(iteration, position, scores, budget.exact, values);
        }
        let has_drop = iteration.least_score.is_finite();
        let is_small = match iteration.scoring {
            Scoring::Packed(_) => (self.small).can_search(depth, has_drop, budget.time.is_some()),
            Scoring::Wide(_) => depth <= ONE_TURN,
        };
        if !is_small {
            return self.search_layers(iteration, moves, values);
        }
        if (iteration.is_late)() {
            return None;
        }
        Some(match iteration.scoring {
            Scoring::Packed(evaluate) => self.small.search(moves, evaluate, depth, values),
            Scoring::Wide(evaluate) => self.small.search_wide(moves, evaluate, depth, values),
        })
    }

    fn search_layers(
        &mut self,
        iteration: &Iteration,
        moves: &FirstMoves,
        values: &mut [f64; 4],
    ) -> Option<Work> {
        let all = match iteration.scoring {
            Scoring::Packed(_) => moves.afterstates.map(SplitBoard::from),
            Scoring::Wide(_) => moves.wide_afterstates().map(SplitBoard::of),
        };
        let mut afterstates = all;
        for (afterstate, direction) in afterstates.iter_mut().zip(moves.legal()) {
            *afterstate = all[direction as usize];
        }
        let count = moves.count();
        let mut found = [0.0; 4];
        let work = self
            .layered
            .search(iteration, &afterstates[..count], &mut found[..count])?;
        for (direction, value) in moves.legal().zip(found) {
            values[direction as usize] = value;
        }
        Some(work)
    }
}

/// A move's time limit. It foresees the next step's time, so that one which cannot finish is not
/// started.
struct Clock {
    deadline: Instant,
    step_start: Instant,
    /// The least that the next step is expected to take.
    next_step: Duration,
    last_nodes: u64,
}

impl Clock {
    fn start(time: Duration) -> Self {
        let now = Instant::now();
        Self {
            deadline: now + time,
            step_start: now,
            next_step: Duration::ZERO,
            last_nodes: 0,
        }
    }

    /// Gives whether there is time for another step.
    fn begin_step(&mut self) -> bool {
        self.step_start = Instant::now();
        self.step_start + self.next_step <= self.deadline
    }

    fn end_step(&mut self, nodes: u64) {
        let growth = match self.last_nodes {
            0 => 1.0,
            last => nodes as f64 / last as f64,
        };
        // Growth slows with depth, but seldom to less than its square root in one step.
        self.next_step = self.step_start.elapsed().mul_f64(growth.sqrt());
        self.last_nodes = nodes;
    }
}

#[cfg(test)]
mod tests;
