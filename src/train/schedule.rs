//! How training changes as a run goes on.
//!
//! A young network learns most from many cheap moves. Later, the luck of the new tiles is most of
//! each error, and it pays to average over them.

use crate::learned::logit::exp;

/// Averaging begins after this many moves, or with this share of the run, whichever is sooner.
const AVERAGING_MOVES: u64 = 500_000_000;
const AVERAGING_SHARE: f64 = 0.75;
/// A trained network has no record of its rows' errors, which bound their steps. Its learning rate
/// rises over this many moves, while they gather.
const WARM_UP_MOVES: f64 = 4e6;

#[derive(Clone, Copy)]
pub struct Phase {
    /// The most that an update can change a weight by. It must be at most 0.06.
    pub learning_rate: f32,
    /// Whether a target is the mean over several new tiles, and not that of the one that came.
    pub averages: bool,
    /// How much of a target comes from the next board's target, and not from its value.
    pub lambda: f32,
    /// How much an error on a detour counts. In a trained network those errors are several times as
    /// large as the others, and in full they would blur the small differences that decide its moves.
    pub detour_weight: f32,
    /// Errors below this are learned from only by chance.
    pub small_error: f32,
}

impl Phase {
    /// `progress` is the share of the run that is done, in `moves` moves.
    pub fn at(progress: f64, moves: u64, began_trained: bool) -> Self {
        let learning_rate = if began_trained {
            let warmth = (moves as f64 / WARM_UP_MOVES).min(1.0);
            0.02 * warmth * warmth * (1.02 - progress)
        } else {
            // It ends at 7% of where it starts.
            0.06 * exp(-2.66 * progress)
        };
        let averages = began_trained || moves >= AVERAGING_MOVES || progress >= AVERAGING_SHARE;
        Self {
            learning_rate: learning_rate as f32,
            averages,
            lambda: if averages { 0.0 } else { 0.5 },
            detour_weight: if averages { 0.25 } else { 1.0 },
            small_error: if averages { 0.005 } else { 0.02 },
        }
    }
}
