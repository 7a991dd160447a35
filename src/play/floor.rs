//! Tells apart the moves that the `loss` floor makes equal, by how long they live.

use crate::game::{Board, Direction, lifetimes};
use crate::search::Analysis;

/// A mean of turns that are all worth `loss` is this close to it, as a share of its size.
const ROUNDING: f64 = 1e-12;
/// Lifetimes look at least this many new tiles ahead, however shallow the search.
const LEAST_TILES: u32 = 8;

#[inline]
pub fn is_on_floor(value: f64, loss: f64) -> bool {
    (value - loss).abs() <= ROUNDING * loss.abs()
}

/// Makes each value that is on the floor exactly `loss`, and gives the lifetimes of those moves.
#[cold]
pub fn lifetimes_on_floor(
    position: Board,
    analysis: &mut Analysis,
    loss: f64,
    four_chance: f64,
) -> [Option<f64>; 4] {
    let mut afterstates = [None; 4];
    for (direction, value) in Direction::ALL.into_iter().zip(&mut analysis.values) {
        if value.is_some_and(|value| is_on_floor(value, loss)) {
            *value = Some(loss);
            afterstates[direction as usize] = position.slide(direction).map(|(after, _)| after);
        }
    }
    if afterstates.iter().flatten().count() == 1 {
        return afterstates.map(|after| after.map(|_| 0.0));
    }
    let tiles = LEAST_TILES.max(analysis.depth / 2);
    // Lifetimes that differ only by rounding are a tie, which is for MOVES to break.
    let rounded = |lifetime: f64| (lifetime * 1e9).round();
    lifetimes(afterstates, tiles, four_chance).map(|lifetime| lifetime.map(rounded))
}
