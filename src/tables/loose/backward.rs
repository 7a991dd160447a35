//! Values the kept boards of a layer from those of the next two.

use super::boards::Rules;
use super::layer::{BATCH, Known, Layer, Value, Values, positions};
use rayon::prelude::*;

/// A position whose moves were all dropped is estimated at this share of its parent's guess, so
/// that play prefers the boards that it knows.
const DROPPED: f32 = 0.97;

/// `next` are the layers that a new 2 and a new 4 lead to.
pub fn values(rules: &Rules, four_chance: f32, layer: &Layer, next: &[Known; 2]) -> Values {
    let mut by_board = vec![Value::default(); layer.unfinished];
    let batches = (by_board.par_chunks_mut(BATCH))
        .zip(layer.boards[..layer.unfinished].par_chunks(BATCH))
        .zip(layer.guesses[..layer.unfinished].par_chunks(BATCH));
    batches.for_each(|((sums, boards), guesses)| {
        for (rank, known) in (1..).zip(next) {
            for position in positions(boards, rank, four_chance, known) {
                let mut best = Value::default();
                let mut is_known = false;
                for board in position.moves {
                    let value = known.values.get(board);
                    is_known |= value.is_some();
                    let value = value.unwrap_or_default();
                    best.estimate = best.estimate.max(value.estimate);
                    best.bound = best.bound.max(value.bound);
                }
                if !is_known && position.moves.iter().any(|&board| rules.holds(board)) {
                    best.estimate = DROPPED * (known.scale * guesses[position.parent]).min(1.0);
                }
                let sum = &mut sums[position.parent];
                sum.estimate += position.chance * best.estimate;
                sum.bound += position.chance * best.bound;
            }
        }
    });
    by_board.resize(layer.boards.len(), Value::CERTAIN);

    let weighted = |number: &dyn Fn(usize) -> f32| -> f64 {
        let weights = layer.weights.iter().enumerate();
        weights
            .map(|(at, &weight)| f64::from(weight) * f64::from(number(at)))
            .sum()
    };
    let total = weighted(&|_| 1.0).max(f64::MIN_POSITIVE);
    let estimates = weighted(&|at| by_board[at].estimate);
    let guesses = weighted(&|at| layer.guesses[at]);
    Values {
        mean: Value {
            estimate: (estimates / total) as f32,
            bound: (weighted(&|at| by_board[at].bound) / total) as f32,
        },
        scale: if guesses > 1e-30 {
            (estimates / guesses) as f32
        } else {
            next[0].scale
        },
        by_board,
    }
}
