//! The search's slow twin, and what the search's tests share.

use crate::game::bitboard::{self, Bits};
use crate::game::{Board, Direction, Spawn};
use crate::rules::{DEFAULT_LOSS, Pruning, Rules};
use std::collections::HashMap;

/// Any fixed function of the board will do; this one has no pattern for a fault to hide in.
pub fn score(board: Board) -> f64 {
    (bitboard::pack(board).wrapping_mul(0x2545_f491_4f6c_dd1d) >> 44) as f64 - 400_000.0
}

/// `score`, as the search asks for it.
pub fn evaluate(boards: &[Bits], scores: &mut [f64]) {
    for (slot, &bits) in scores.iter_mut().zip(boards) {
        *slot = score(bitboard::unpack(bits));
    }
}

/// Expectimax as `docs/search.md` states it, by plain recursion on exact boards.
pub struct Plain {
    rules: Rules,
    least_score: f64,
    /// The highest chance of each board that follows a move, by the depth left.
    chances: HashMap<(Board, u32), f64>,
    root_plies: u32,
}

impl Plain {
    pub fn values(board: Board, depth: u32, rules: Rules, drop: Option<f64>) -> [Option<f64>; 4] {
        let best = board
            .moves()
            .map(|(_, after)| score(after))
            .fold(f64::MIN, f64::max);
        let least_score = drop.map_or(f64::NEG_INFINITY, |drop| best - drop);
        let mut plain = Self {
            rules,
            least_score,
            chances: HashMap::new(),
            root_plies: depth - 1,
        };
        board
            .moves()
            .for_each(|(_, after)| plain.reach(after, depth - 1, 1.0));
        Direction::ALL.map(|direction| Some(plain.after_move(board.slide(direction)?.0, depth - 1)))
    }

    /// Each spawn that is tried: the board, its chance, and the depth left after the reply.
    fn spawns(&self, board: Board, plies: u32) -> Vec<(Board, f64, u32)> {
        let cells: Vec<usize> = board
            .empty_cells()
            .take(if self.rules.pruning.top_3_cells {
                3
            } else {
                16
            })
            .collect();
        let tiles = [
            (1, 1.0 - self.rules.four_chance, 2),
            (
                2,
                self.rules.four_chance,
                if self.rules.pruning.tile_sum { 4 } else { 2 },
            ),
        ];
        let spawn = |cell| {
            tiles.map(|(rank, chance, cost)| {
                (
                    board.with(Spawn { cell, rank }),
                    chance / cells.len() as f64,
                    plies.saturating_sub(cost),
                )
            })
        };
        cells.iter().copied().flat_map(spawn).collect()
    }

    fn is_scored(&self, board: Board, plies: u32) -> bool {
        plies == 0 || (plies < self.root_plies && score(board) < self.least_score)
    }

    fn reach(&mut self, board: Board, plies: u32, chance: f64) {
        if self.is_scored(board, plies)
            || chance < self.rules.pruning.probability
            || self
                .chances
                .get(&(board, plies))
                .is_some_and(|&known| known >= chance)
        {
            return;
        }
        self.chances.insert((board, plies), chance);
        for (spawned, share, left) in self.spawns(board, plies) {
            spawned
                .moves()
                .for_each(|(_, after)| self.reach(after, left, chance * share));
        }
    }

    fn after_move(&self, board: Board, plies: u32) -> f64 {
        if self.is_scored(board, plies) {
            return score(board);
        }
        let chance = self.chances[&(board, plies)];
        let turn = |(spawned, share, left): (Board, f64, u32)| {
            if plies == 1 {
                return share * score(spawned);
            }
            let is_cut = chance * share < self.rules.pruning.probability;
            let replies = spawned
                .moves()
                .map(|(_, after)| self.after_move(after, if is_cut { 0 } else { left }));
            share
                * replies
                    .chain(self.rules.loss)
                    .reduce(f64::max)
                    .unwrap_or(DEFAULT_LOSS)
        };
        self.spawns(board, plies).into_iter().map(turn).sum()
    }
}

pub const UNPRUNED: Rules = Rules {
    pruning: Pruning {
        top_3_cells: false,
        probability: 0.0,
        tile_sum: false,
    },
    loss: None,
    four_chance: 0.1,
};
