//! Values the kept boards of a layer from those of the next two.

use super::boards::Rules;
use super::guide::{Guide, TRUST_IN_GUESS, scaled};
use super::layer::{BATCH, Known, Layer, Position, Value, Values, positions};
use rayon::prelude::*;

/// `next` are the layers that a new 2 and a new 4 lead to.
pub fn values(
    rules: &Rules,
    guide: &Guide,
    four_chance: f32,
    layer: &Layer,
    next: &[Known; 2],
) -> Values {
    let mut by_board = vec![Value::default(); layer.unfinished];
    let batches =
        (by_board.par_chunks_mut(BATCH)).zip(layer.boards[..layer.unfinished].par_chunks(BATCH));
    batches.for_each(|(sums, boards)| {
        for (rank, known) in (1..).zip(next) {
            let positions = positions(boards, rank, four_chance, known);
            for (position, best) in positions
                .iter()
                .zip(best_moves(rules, guide, &positions, known))
            {
                let sum = &mut sums[position.parent];
                sum.estimate += position.chance * best.estimate;
                sum.bound += position.chance * best.bound;
            }
        }
    });
    let value = |at: usize| by_board.get(at).copied().unwrap_or(Value::CERTAIN);

    let weighted = |number: &dyn Fn(usize) -> f32| -> f64 {
        let weights = layer.weights.iter().enumerate();
        weights
            .map(|(at, &weight)| f64::from(weight) * f64::from(number(at)))
            .sum()
    };
    let total = weighted(&|_| 1.0).max(f64::MIN_POSITIVE);
    let estimates = weighted(&|at| value(at).estimate);
    let guesses = weighted(&|at| layer.guesses[at]);
    Values {
        mean: Value {
            estimate: (estimates / total) as f32,
            bound: (weighted(&|at| value(at).bound) / total) as f32,
        },
        scale: if guesses > 1e-30 {
            (estimates / guesses) as f32
        } else {
            next[0].scale
        },
        by_board,
    }
}

/// What each position is worth. If all its moves were dropped, the guide guesses at them.
fn best_moves(rules: &Rules, guide: &Guide, positions: &[Position], known: &Known) -> Vec<Value> {
    let mut bests = vec![Value::default(); positions.len()];
    let (mut places, mut dropped) = (Vec::new(), Vec::new());
    for (place, (position, best)) in positions.iter().zip(&mut bests).enumerate() {
        let mut is_known = false;
        for board in position.moves {
            let value = known.values.get(board);
            is_known |= value.is_some();
            let value = value.unwrap_or_default();
            best.estimate = best.estimate.max(value.estimate);
            best.bound = best.bound.max(value.bound);
        }
        if !is_known {
            dropped.extend(position.moves.iter().filter(|&&board| rules.holds(board)));
            places.resize(dropped.len(), place);
        }
    }
    for (place, guess) in places.into_iter().zip(guide.guesses(&dropped)) {
        let best = &mut bests[place].estimate;
        *best = best.max(TRUST_IN_GUESS * scaled(guess, known.scale));
    }
    bests
}
