//! Expectimax for scores that have a ceiling, as a network's chances do. It gives the same values as
//! the other searches, to the bit, from fewer nodes.
//!
//! A turn needs the value of its best reply alone. The spawns that a reply has not yet been given can
//! be worth the ceiling at most, so each one that is tried lowers a bound on its value. Once that is
//! below another reply's value, the rest are left out. This is Ballard's Star1, done for many turns at
//! once so that boards are scored in batches.
//!
//! | File | Its job |
//! |---|---|
//! | `layer` | **The algorithm's steps. Start here** |
//! | `afterstate` | One afterstate's bound, and which spawns it gets next |
//! | `leaves` | The last turn, in vectors |

mod afterstate;
mod layer;
mod leaves;
#[cfg(test)]
mod tests;

use super::chance::Spawns;
use super::{Evaluate, Iteration, Rules, Work};
use crate::game::bitboard::Bits;
use crate::simd::Simd;
use layer::Layer;
use leaves::Leaves;

/// A bound must be this far below a value, as a share of their size, since both are rounded.
const ROUNDING: f64 = 1e-13;
/// One turn has next to nothing to leave out. From four on, the layered search is better, as it shares
/// its work between threads and keeps within a memory cap.
const TURNS: [u32; 2] = [2, 3];

/// Which of the first moves need their exact values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Exact {
    All,
    /// Each other move gets a number between its value and the best one.
    Best,
}

pub struct Bounded {
    rules: Rules,
    simd: Simd,
    spawns: Spawns,
    /// By the number of turns left, from 1.
    layers: [Layer; 3],
    leaves: Box<Leaves>,
}

/// What all layers of one iteration share.
struct Context<'a> {
    rules: Rules,
    simd: Simd,
    spawns: &'a Spawns,
    evaluate: &'a Evaluate<'a>,
    is_late: &'a (dyn Fn() -> bool + Sync),
    ceiling: f64,
    /// What a turn with a legal move is worth at least.
    floor: f64,
    least_score: f64,
    leaves: &'a mut Leaves,
    work: Work,
}

/// The search ran out of time.
struct Late;

impl Context<'_> {
    /// From its moves' values, with minus infinity for an illegal one.
    #[inline(always)]
    fn turn_value(&self, [a, b, c, d]: [f64; 4]) -> f64 {
        let max = |x: f64, y: f64| if x > y { x } else { y };
        let best = max(max(max(a, b), max(c, d)), self.floor);
        if best > f64::NEG_INFINITY {
            best
        } else {
            self.rules.loss_value()
        }
    }

    #[inline]
    fn plainly_below(&self, value: f64) -> f64 {
        value - ROUNDING * (value.abs() + self.ceiling.abs())
    }
}

impl Bounded {
    pub fn new(rules: Rules, simd: Simd) -> Self {
        Self {
            rules,
            simd,
            spawns: Spawns::new(rules),
            layers: Default::default(),
            leaves: Leaves::new(),
        }
    }

    pub fn set_rules(&mut self, rules: Rules) {
        self.rules = rules;
        self.spawns = Spawns::new(rules);
    }

    /// Whether it is the search for this iteration. Under `probability`, a board's value depends on all
    /// the lines of play that reach it, so none can be left out.
    pub fn can_search(&self, iteration: &Iteration, ceiling: f64) -> bool {
        TURNS.map(|turns| 2 * turns).contains(&iteration.plies)
            && self.rules.pruning.probability == 0.0
            && self.rules.loss_value() <= ceiling
    }

    /// Writes the legal moves' `values`, by `Direction`. If it runs late, it gives `None`.
    pub fn search(
        &mut self,
        iteration: &Iteration,
        position: Bits,
        (evaluate, ceiling): (&Evaluate, f64),
        exact: Exact,
        values: &mut [f64; 4],
    ) -> Option<Work> {
        let context = &mut Context {
            rules: self.rules,
            simd: self.simd,
            spawns: &self.spawns,
            evaluate,
            is_late: iteration.is_late,
            ceiling,
            floor: self.rules.loss.unwrap_or(f64::NEG_INFINITY),
            least_score: iteration.least_score,
            leaves: &mut self.leaves,
            work: Work::default(),
        };
        let layers = &mut self.layers[..iteration.plies as usize / 2];
        layers.iter_mut().for_each(Layer::clear);

        // The first moves are spared `max_drop` and the floor.
        let (first, deeper) = layers.split_last_mut().expect("there is a turn");
        first.list(&[position], f64::NEG_INFINITY, context);
        let searched = match exact {
            Exact::All => first.finish_all_moves(deeper, context),
            Exact::Best => first.find_best_moves(deeper, f64::NEG_INFINITY, context),
        };
        searched.ok()?;
        *values = first.bounds(0);
        Some(context.work)
    }
}
