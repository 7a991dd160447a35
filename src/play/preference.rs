//! Which move is played, once each has a value: a strategy's MOVES block.

use crate::game::{Board, Dice, Direction, FOUR_CHANCE};
use crate::strategy::{StrategyModel, Ties};
use std::hint::select_unpredictable;
use xxhash_rust::xxh3::xxh3_64;

#[derive(Clone, Copy)]
pub struct Preference {
    order: [Direction; 4],
    /// By `Direction`.
    is_avoided: [bool; 4],
    ties: Ties,
    /// For each set of moves, with a bit for each `Direction`, the one that comes first in `order`.
    first_of_set: [Direction; 16],
}

impl Preference {
    pub fn of(strategy: &StrategyModel) -> Self {
        let order = strategy.fallback_order;
        let first_of = |set: usize| order.into_iter().find(|&one| set >> one as usize & 1 == 1);
        Self {
            order,
            first_of_set: std::array::from_fn(|set| first_of(set).unwrap_or(order[0])),
            is_avoided: Direction::ALL.map(|direction| strategy.avoid.contains(&direction)),
            ties: strategy.ties,
        }
    }

    /// The move to play, given the legal moves' values by `Direction`. The position and the game's
    /// seed serve to break a tie at random.
    #[inline(always)]
    pub fn pick(&self, values: &[Option<f64>; 4], position: Board, seed: u64) -> Option<Direction> {
        if self.is_by_order_alone() {
            self.first_best(values)
        } else {
            self.pick_by_all_rules(values, position, seed)
        }
    }

    /// Whether the best move is always played, and `order` breaks all ties.
    #[inline(always)]
    pub fn is_by_order_alone(&self) -> bool {
        !self.avoids_any() && self.ties == Ties::Order
    }

    #[inline(always)]
    pub fn avoids_any(&self) -> bool {
        self.is_avoided != [false; 4]
    }

    /// The first in `order` of the moves with the highest score. An illegal one has minus infinity.
    #[inline(always)]
    pub fn first_highest(&self, scores: [f64; 4]) -> Direction {
        // No branch, because a processor cannot foresee which move wins.
        let max = |x: f64, y: f64| if x > y { x } else { y };
        let [up, right, down, left] = scores;
        let highest = max(max(up, right), max(down, left));
        let mut set = 0;
        for (direction, score) in scores.into_iter().enumerate() {
            set |= usize::from(score >= highest) << direction;
        }
        self.first_of_set[set]
    }

    fn pick_by_all_rules(
        &self,
        values: &[Option<f64>; 4],
        position: Board,
        seed: u64,
    ) -> Option<Direction> {
        let allowed = self.without_avoided(values);
        let first = self.first_best(&allowed)?;
        match self.ties {
            Ties::Order => Some(first),
            Ties::Random => Some(any_equal(first, &allowed, position, seed)),
        }
    }

    #[inline(always)]
    fn first_best(&self, values: &[Option<f64>; 4]) -> Option<Direction> {
        let mut best = None;
        let mut best_value = f64::NEG_INFINITY;
        for direction in self.order {
            let value = values[direction as usize];
            let number = value.unwrap_or(f64::NEG_INFINITY);
            // No branch, because a processor cannot foresee which move wins.
            let is_better = value.is_some() & (best.is_none() | (number > best_value));
            best = select_unpredictable(is_better, Some(direction), best);
            best_value = if number > best_value {
                number
            } else {
                best_value
            };
        }
        best
    }

    /// Drops the avoided moves, unless no other is legal.
    fn without_avoided(&self, values: &[Option<f64>; 4]) -> [Option<f64>; 4] {
        let mut allowed = *values;
        for (value, is_avoided) in allowed.iter_mut().zip(self.is_avoided) {
            if is_avoided {
                *value = None;
            }
        }
        if allowed == [None; 4] {
            *values
        } else {
            allowed
        }
    }
}

/// One of the moves that are worth as much as `best`. A game never meets a position twice, so dice
/// that are seeded from it are as good as fresh ones, and there is no state for an undo to upset.
fn any_equal(best: Direction, values: &[Option<f64>; 4], position: Board, seed: u64) -> Direction {
    let mut equals = [best; 4];
    let mut count = 0;
    for direction in Direction::ALL {
        if values[direction as usize] == values[best as usize] {
            equals[count] = direction;
            count += 1;
        }
    }
    let mut dice = Dice::new(seed ^ xxh3_64(&position.0), FOUR_CHANCE);
    equals[dice.below(count)]
}
