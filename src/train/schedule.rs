//! How training changes as a run goes on.
//!
//! A young network learns most from many cheap moves. Later, the luck of the new tiles is most of
//! each error, and it pays to average over them. Corrections fit only rows that stand still, so a run
//! that has them teaches the rows in its first part, and then the corrections alone.

use crate::learned::logit::exp;

/// Averaging begins after this many moves, or with this share of the run, whichever is sooner.
const AVERAGING_MOVES: u64 = 500_000_000;
const AVERAGING_SHARE: f64 = 0.75;
/// Before this many, its time is better spent on more moves, unless corrections need it.
const YOUNG_MOVES: u64 = 100_000_000;
/// A trained network has no record of its rows' errors, which bound their steps. Its learning rate
/// rises over this many moves, while they gather.
const WARM_UP_MOVES: f64 = 4e6;
/// The share of all moves that detours make.
const DETOUR_SHARE: f32 = 1.0 / 3.0;
/// The share of a run with corrections in which the rows learn.
const ROWS_SHARE: f64 = 0.5;
/// The share of the rows' learning after which only the most useful stay. The rest of it teaches those
/// to do without the others.
const CUT_AT: f64 = 0.8;

/// What a run's course depends on.
#[derive(Clone, Copy)]
pub struct Schedule {
    pub began_trained: bool,
    pub has_corrections: bool,
}

#[derive(Clone, Copy)]
pub struct Phase {
    /// Whether the least useful rows are gone, and no new ones come.
    pub is_cut: bool,
    /// Whether the rows stay as they will be stored.
    pub is_frozen: bool,
    pub detour_share: f32,
    /// The most that an update can change a weight by. It must be at most 0.06.
    pub learning_rate: f32,
    /// From this chance of death up, a board's target is the mean over several new tiles, and not that
    /// of the one that came.
    pub averages_from: f32,
    /// The share of its error that an update of a correction takes away.
    pub correction_rate: f32,
    /// The chance that self-play makes the second-best move, if that is nearly as good. A move that the
    /// network underrates would otherwise never be corrected.
    pub exploration: f32,
    /// How much of a target comes from the next board's target, and not from its value.
    pub lambda: f32,
    /// The same on a detour. On strange boards many small errors add up along a game, and a target
    /// must look far ahead to see them.
    pub detour_lambda: f32,
    /// How much an error on a detour counts. In a trained network those errors are several times as
    /// large as the others, and in full they would blur the small differences that decide its moves.
    pub detour_weight: f32,
    /// Errors below this are learned from only by chance.
    pub small_error: f32,
}

impl Schedule {
    /// `progress` is the share of the run that is done, in `moves` moves.
    pub fn at(self, progress: f64, moves: u64) -> Phase {
        let began_trained = self.began_trained;
        let correction_rate = 0.7 - 0.45 * progress as f32;
        let progress = if self.has_corrections {
            progress / ROWS_SHARE
        } else {
            progress
        };
        let is_frozen = progress >= 1.0;
        let learning_rate = if began_trained {
            let warmth = (moves as f64 / WARM_UP_MOVES).min(1.0);
            0.014 * warmth * warmth * (1.02 - progress)
        } else {
            // It ends at 7% of where it starts.
            0.06 * exp(-2.66 * progress)
        };
        let may_average = moves >= YOUNG_MOVES || self.has_corrections;
        let is_late = moves >= AVERAGING_MOVES || progress >= AVERAGING_SHARE;
        let averages = began_trained || (may_average && is_late);
        let lambda = if averages { 0.0 } else { 0.5 };
        Phase {
            is_cut: progress >= CUT_AT,
            is_frozen,
            detour_share: if is_frozen { 0.0 } else { DETOUR_SHARE },
            learning_rate: learning_rate as f32,
            averages_from: match (began_trained, averages) {
                (true, _) => 0.004,
                (false, true) => 0.02,
                (false, false) => f32::INFINITY,
            },
            correction_rate,
            exploration: if began_trained { 0.25 } else { 0.0 },
            lambda,
            detour_lambda: if began_trained { 0.8 } else { lambda },
            detour_weight: if averages { 0.25 } else { 1.0 },
            small_error: if averages { 0.005 } else { 0.02 },
        }
    }
}
