//! The search's slow twin, and what the search's tests share.

use super::Evaluators;
use crate::game::bitboard::{self, Bits};
use crate::game::wide::SplitBoard;
use crate::game::{Board, Direction, Spawn};
use crate::search::{DEFAULT_LOSS, Pruning, Rules};
use std::collections::HashMap;

/// Any fixed function of the board will do; this one has no pattern for a fault to hide in.
pub fn score(board: Board) -> f64 {
    let SplitBoard { bits, excess } = SplitBoard::of(board);
    (bits
        .wrapping_add(Bits::from(excess) * 77)
        .wrapping_mul(0x2545_f491_4f6c_dd1d)
        >> 44) as f64
        - 400_000.0
}

/// `score`, as the search asks for it.
pub fn evaluate(boards: &[Bits], scores: &mut [f64]) {
    for (slot, &bits) in scores.iter_mut().zip(boards) {
        *slot = score(bitboard::unpack(bits));
    }
}

pub fn evaluate_wide(boards: &[Board], scores: &mut [f64]) {
    for (slot, &board) in scores.iter_mut().zip(boards) {
        *slot = score(board);
    }
}

pub const EVALUATORS: Evaluators = Evaluators {
    packed: &evaluate,
    wide: &evaluate_wide,
    ceiling: None,
    is_slow: false,
};

/// Expectimax as `docs/search.md` states it, by plain recursion on exact boards.
pub struct Plain {
    rules: Rules,
    least_score: f64,
    /// The highest chance of each board that follows a move, by the depth left.
    chances: HashMap<(Board, u32), f64>,
    root_plies: u32,
}

/// A board with a new tile.
struct Spawned {
    board: Board,
    /// The chance of this tile in this cell.
    chance: f64,
    /// The depth that is left after the reply.
    plies: u32,
}

impl Plain {
    pub fn values(board: Board, depth: u32, rules: Rules, drop: Option<f64>) -> [Option<f64>; 4] {
        let scores = board.moves().map(|(_, after)| score(after));
        let best = scores.fold(f64::MIN, f64::max);
        let mut plain = Self {
            rules,
            least_score: drop.map_or(f64::NEG_INFINITY, |drop| best - drop),
            chances: HashMap::new(),
            root_plies: depth - 1,
        };
        for (_, after) in board.moves() {
            plain.find_chances(after, depth - 1, 1.0);
        }
        Direction::ALL.map(|direction| Some(plain.value(board.slide(direction)?.0, depth - 1)))
    }

    /// Each spawn that is tried.
    fn turns(&self, board: Board, plies: u32) -> Vec<Spawned> {
        let Rules {
            pruning,
            four_chance,
            ..
        } = self.rules;
        let mut cells: Vec<usize> = board.empty_cells().collect();
        if pruning.top_3_cells {
            cells.truncate(3);
        }
        let four_plies = if pruning.tile_sum { 4 } else { 2 };
        let mut turns = Vec::new();
        for &cell in &cells {
            for (rank, chance, used) in [(1, 1.0 - four_chance, 2), (2, four_chance, four_plies)] {
                turns.push(Spawned {
                    board: board.with(Spawn { cell, rank }),
                    chance: chance / cells.len() as f64,
                    plies: plies.saturating_sub(used),
                });
            }
        }
        turns
    }

    fn is_leaf(&self, board: Board, plies: u32) -> bool {
        plies == 0 || (plies < self.root_plies && score(board) < self.least_score)
    }

    fn find_chances(&mut self, board: Board, plies: u32, chance: f64) {
        if self.is_leaf(board, plies) || chance < self.rules.pruning.probability {
            return;
        }
        let known = self.chances.get(&(board, plies));
        if known.is_some_and(|&known| known >= chance) {
            return;
        }
        self.chances.insert((board, plies), chance);
        for turn in self.turns(board, plies) {
            for (_, reply) in turn.board.moves() {
                self.find_chances(reply, turn.plies, chance * turn.chance);
            }
        }
    }

    fn value(&self, board: Board, plies: u32) -> f64 {
        if self.is_leaf(board, plies) {
            return score(board);
        }
        let chance = self.chances[&(board, plies)];
        let mut value = 0.0;
        for turn in self.turns(board, plies) {
            let worth = if plies == 1 {
                score(turn.board)
            } else if chance * turn.chance < self.rules.pruning.probability {
                self.best_reply(turn.board, 0)
            } else {
                self.best_reply(turn.board, turn.plies)
            };
            value += turn.chance * worth;
        }
        value
    }

    fn best_reply(&self, board: Board, plies: u32) -> f64 {
        let values = board.moves().map(|(_, reply)| self.value(reply, plies));
        let best = values.chain(self.rules.loss).reduce(f64::max);
        best.unwrap_or(DEFAULT_LOSS)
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
