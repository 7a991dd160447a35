//! Searches of one or two turns, for which setting up layers would cost too much. A turn is a new
//! tile and the reply to it. The arithmetic is the layered search's, in the same order, so the
//! values and the node counts are the same to the bit.

mod by_cell;
mod by_gap;
mod distinct;
mod gaps;
mod replies;
#[cfg(test)]
mod tests;
mod turn;
mod wide;

use super::{Evaluate, Work};
use crate::game::{Board, FirstMoves};
use crate::search::Rules;
use crate::simd::Simd;
use distinct::Distinct;
use turn::{Leaves, Method, TurnSearch};
use wide::WideList;

/// The depth of a first move and one turn.
pub const ONE_TURN: u32 = 3;
const TWO_TURNS: u32 = 5;

pub struct Small {
    first: TurnSearch,
    second: TurnSearch,
    distinct: Box<Distinct>,
    wide: Box<WideList>,
}

impl Small {
    pub fn new(rules: Rules, simd: Simd) -> Self {
        Self::with_method(rules, simd, || Method::quickest_with(simd))
    }

    fn with_method(rules: Rules, simd: Simd, method: impl Fn() -> Method) -> Self {
        Self {
            first: TurnSearch::new(rules, simd, method()),
            second: TurnSearch::new(rules, simd, method()),
            distinct: Distinct::new(),
            wide: WideList::new(),
        }
    }

    pub fn set_rules(&mut self, rules: Rules) {
        self.first.set_rules(rules);
        self.second.set_rules(rules);
    }

    /// Whether this depth can be searched here. Two turns can if every reply of the first is
    /// searched on, and there is no clock to watch meanwhile.
    pub fn can_search(&self, depth: u32, has_drop: bool, has_clock: bool) -> bool {
        let pruning = self.first.rules().pruning;
        let cuts_replies = has_drop || pruning.tile_sum || pruning.probability > 0.0;
        depth <= ONE_TURN || (depth <= TWO_TURNS && !cuts_replies && !has_clock)
    }

    /// Writes the legal moves' `values`, by `Direction`, for a depth from 2 that it `can_search`.
    #[inline]
    pub fn search(
        &mut self,
        moves: &FirstMoves,
        mut evaluate: &Evaluate,
        depth: u32,
        values: &mut [f64; 4],
    ) -> Work {
        let leaves = Leaves::at(depth);
        if depth <= ONE_TURN {
            let FirstMoves {
                afterstates,
                is_legal,
                ..
            } = moves;
            return self
                .first
                .search(afterstates, *is_legal, leaves, &mut evaluate, values);
        }
        self.search_two_turns(moves, evaluate, leaves, values)
    }

    /// The same on wide boards, for a depth of 2 or 3.
    pub fn search_wide(
        &mut self,
        moves: &FirstMoves,
        evaluate: &Evaluate<Board>,
        depth: u32,
        values: &mut [f64; 4],
    ) -> Work {
        let turn = &self.first;
        let leaves = Leaves::at(depth);
        let afterstates = moves.wide_afterstates();
        let (new_tiles, counts) = turn.new_tiles(&moves.afterstates, moves.is_legal);
        let sums = match leaves {
            Leaves::NewTiles => self.wide.sum_new_tiles(&afterstates, &new_tiles, evaluate),
            Leaves::Replies => {
                (self.wide).sum_best_replies(&afterstates, &new_tiles, turn.rules(), evaluate)
            }
        };
        turn.weigh(sums, counts, moves.is_legal, leaves, values)
    }

    /// The first turn's replies get their values from a second turn, in place of a score.
    fn search_two_turns(
        &mut self,
        moves: &FirstMoves,
        mut evaluate: &Evaluate,
        leaves: Leaves,
        values: &mut [f64; 4],
    ) -> Work {
        let mut work = Work::default();
        let mut second_turn = |replies: &[_], values: &mut [f64]| {
            self.distinct
                .value_each(replies, values, |boards, is_used, values| {
                    work += self
                        .second
                        .search(boards, is_used, leaves, &mut evaluate, values);
                });
        };
        let first = self.first.search(
            &moves.afterstates,
            moves.is_legal,
            Leaves::Replies,
            &mut second_turn,
            values,
        );
        work.nodes += first.nodes;
        work
    }
}
