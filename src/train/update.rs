//! Moves the values of a few boards towards their targets.

use super::model::{FINE_ONE, Model};
use super::random::Random;
use super::schedule::Phase;
use crate::game::bitboard::{Bits, rank_at};
use crate::learned::lookup::{BLOCK, Lookup};
use crate::learned::network::{NO_ROW, Row, cell_row};
use crate::learned::shape::{MAX_PATTERNS, MAX_WIDTH};
use crate::learned::vector::{LANES, Lanes, Step};
use crate::simd::{prefetch, prefetch_for_writing};
use std::sync::atomic::Ordering::Relaxed;

/// Examples whose rows are found together, so that they can be fetched ahead.
pub const BATCH: usize = 3 * BLOCK;
/// The most rows that a board adds up: its cells', then its patterns'.
const MAX_TERMS: usize = 16 + MAX_PATTERNS;

/// Added to a row's squared errors, to bound its first steps.
const FIRST_ERRORS: f32 = 1.0;
/// The share of a row's squared errors that an update forgets.
const FORGETTING: f32 = 2e-6;
/// The most by which the change in a board's value since play is multiplied.
const MOST_GROWTH: f32 = 4.0;

/// A board to learn from. Its values are chances of death.
#[derive(Clone, Copy, Default)]
pub struct Example {
    pub board: Bits,
    pub target: f32,
    pub death_in_play: f32,
    /// How much its error counts.
    pub weight: f32,
    /// The chance that it had to teach the rows, which its error in play decided.
    pub chance: f32,
    pub teaches_rows: bool,
    pub teaches_correction: bool,
}

impl Example {
    /// What the rows learn from, if the board's value is now `death`. Dividing by the chance keeps the
    /// mean of the errors. Without the change since play, like boards would each take the same step,
    /// and go too far together.
    #[inline(always)]
    pub fn error(&self, death: f32) -> f32 {
        let in_play = (self.target - self.death_in_play) / self.chance;
        let since = (self.death_in_play - death) / self.chance.max(1.0 / MOST_GROWTH);
        // The steps have room for no more.
        (self.weight * (in_play + since)).clamp(-1.0, 1.0)
    }
}

pub struct Updater<'a, L: Lanes> {
    lanes: L,
    model: &'a Model,
    first_cell_row: Row,
    squared_errors: &'a mut [f32],
    phase: Phase,
    threads: f32,
    lookup: Lookup<BATCH>,
    /// By pattern, then by example.
    keys: [[u32; BATCH]; MAX_PATTERNS],
}

impl<'a, L: Lanes> Updater<'a, L> {
    /// `first_cell_row` and `squared_errors` are those of one of the `threads`.
    #[inline(always)]
    pub fn new(
        lanes: L,
        model: &'a Model,
        first_cell_row: Row,
        squared_errors: &'a mut [f32],
        phase: Phase,
        threads: f32,
    ) -> Self {
        Self {
            lanes,
            model,
            first_cell_row,
            squared_errors,
            phase,
            threads,
            lookup: Lookup::new(),
            keys: [[0; _]; _],
        }
    }

    /// Learns from 1 to `BATCH` examples.
    #[inline(always)]
    pub fn learn(&mut self, examples: &[Example], random: &mut Random) {
        let network = &self.model.network;
        self.find(examples);
        let mut rows = [NO_ROW; MAX_TERMS];
        let rows = &mut rows[..16 + network.patterns()];
        let mut sums = [self.lanes.zero(); MAX_WIDTH / LANES];
        self.prefetch(&examples[0], 0);
        for (nth, example) in examples.iter().enumerate() {
            if let Some(next) = examples.get(nth + 1) {
                self.prefetch(next, nth + 1);
            }
            // The board is valued again, since earlier examples have changed many of its rows.
            self.find_new_rows(nth);
            let keep = |plane: usize, sum| sums[plane] = sum;
            let logit = (self.lookup).logit(self.lanes, network, self.first_cell_row, nth, keep);
            let death = logit.death() as f32;
            if example.teaches_correction {
                let (address, rate) = (self.lookup.addresses[nth], self.phase.correction_rate);
                let correcting = &self.model.correcting;
                correcting.learn(&network.corrections, address, death, example.target, rate);
            }
            if example.teaches_rows {
                self.list_rows(nth, rows);
                self.move_rows(rows, &sums, example.error(death), random);
            }
        }
    }

    #[inline(always)]
    fn find(&mut self, examples: &[Example]) {
        let network = &self.model.network;
        let mut boards = [0; BATCH];
        for (board, example) in boards.iter_mut().zip(examples) {
            *board = example.board;
        }
        self.lookup.find_keys(network, &boards[..examples.len()]);
        let patterns = ..network.patterns();
        self.keys[patterns].copy_from_slice(&self.lookup.rows[patterns]);
        self.lookup.find_rows(network);
    }

    /// Looks again for the rows that the `nth` example lacked, which an earlier one may have added.
    #[inline(always)]
    fn find_new_rows(&mut self, nth: usize) {
        let network = &self.model.network;
        let patterns = &mut self.lookup.rows[..network.patterns()];
        for (rows, keys) in patterns.iter_mut().zip(&self.keys) {
            if rows[nth] == NO_ROW {
                rows[nth] = network.directory()[keys[nth] as usize].load(Relaxed);
            }
        }
    }

    /// Starts fetching what learning from the `nth` example will change.
    #[inline(always)]
    fn prefetch(&self, example: &Example, nth: usize) {
        let model = self.model;
        if example.teaches_correction {
            model.correcting.prefetch(self.lookup.addresses[nth]);
        }
        if !example.teaches_rows {
            return;
        }
        for rows in &self.lookup.rows[..model.network.patterns()] {
            let row = rows[nth];
            prefetch(self.squared_errors, row as usize);
            // All threads read the row of zeros, which never changes.
            if row != NO_ROW {
                for (plane, vector) in model.network.row(row).iter().enumerate() {
                    vector.prefetch_for_writing();
                    prefetch_for_writing(model.fractions(row), plane);
                }
            }
        }
    }

    /// Writes the rows that the `nth` example adds up, with new ones for fillings that had none.
    #[inline(always)]
    fn list_rows(&self, nth: usize, rows: &mut [Row]) {
        let (cell_rows, pattern_rows) = rows.split_at_mut(16);
        for (cell, row) in cell_rows.iter_mut().enumerate() {
            let rank = rank_at(self.lookup.images[nth], cell);
            *row = cell_row(self.first_cell_row, cell, rank);
        }
        for (pattern, row) in pattern_rows.iter_mut().enumerate() {
            *row = self.lookup.rows[pattern][nth];
            // A place that has had errors holds a row, which spares a look at the directory.
            if *row == NO_ROW || self.squared_errors[*row as usize] == 0.0 {
                let key = self.keys[pattern][nth];
                *row = if self.phase.is_cut {
                    self.model.network.directory()[key as usize].load(Relaxed)
                } else {
                    self.model.row_for(key)
                };
            }
        }
    }

    /// Moves a board's rows down the gradient of the cross-entropy, each by its own step.
    #[inline(always)]
    fn move_rows(&mut self, rows: &[Row], sums: &[L::Sum], error: f32, random: &mut Random) {
        let (lanes, model) = (self.lanes, self.model);
        let squared_errors = &mut *self.squared_errors;
        let squared = self.threads * error * error;
        let kept = 1.0 - self.threads * FORGETTING;
        let mut totals = [0.0; MAX_TERMS];
        for (&row, total) in rows.iter().zip(&mut totals) {
            *total = squared_errors[row as usize] * kept + squared;
            squared_errors[row as usize] = *total;
        }

        // Rounding at random keeps changes of less than a fraction right on average. It is done
        // twice: for a row's step, and for the product of that with each lane's slope.
        let for_step = random.fraction() - 0.5;
        let for_product = 32_768.0 * (random.fraction() - 0.5);
        let scale = self.phase.learning_rate * FINE_ONE * error;
        let mut steps = [Step::default(); MAX_TERMS];
        for (step, total) in steps.iter_mut().zip(&totals[..rows.len()]) {
            step.size = nearest(scale / (total + FIRST_ERRORS).sqrt() + for_step);
            step.dither = nearest(for_product / f32::from(step.size).abs().max(1.0));
        }

        for (plane, &sum) in sums[..model.network.planes()].iter().enumerate() {
            let slopes = lanes.slopes(sum);
            for (&row, &step) in rows.iter().zip(&steps) {
                if row != NO_ROW {
                    let vector = &model.network.row(row)[plane];
                    lanes.nudge(slopes, step, vector, &model.fractions(row)[plane]);
                }
            }
        }
    }
}

/// Rounds a number within ±32,767. Unlike `as`, it needs no check of the range: adding 1.5 × 2^23
/// leaves the integer in the low bits of the float.
#[inline(always)]
fn nearest(number: f32) -> i16 {
    (number + 12_582_912.0).to_bits() as i16
}
