//! One thread's round: play some moves, then learn from them backwards, by TD(λ).

use super::games::{GAMES, Games};
use super::model::{FINE_ONE, Model};
use super::random::Random;
use super::replies::Replies;
use super::schedule::Phase;
use super::self_play::{SelfPlay, Turn};
use crate::game::bitboard::Bits;
use crate::learned::logit::Logit;
use crate::learned::lookup::{Lookup, MAX_TERMS};
use crate::learned::network::{NO_ROW, Row};
use crate::learned::shape::MAX_WIDTH;
use crate::learned::vector::{Kernel, LANES, Lanes, Step};
use crate::simd::Pages;
use crate::simd::{Simd, prefetch, prefetch_for_writing};
use std::io;
use std::sync::atomic::Ordering::Relaxed;

/// The moves that each game makes in a round.
const TURNS: usize = 32;
pub const ROUND_MOVES: u64 = (TURNS * GAMES) as u64;

/// Added to a row's squared errors, to bound its first steps.
const FIRST_ERRORS: f32 = 1.0;
/// The share of a row's squared errors that an update forgets.
const FORGETTING: f32 = 2e-6;

pub struct Worker {
    pub games: Games,
    pub first_cell_row: Row,
    /// For each row, this thread's estimate of the sum of its squared errors on all threads.
    /// The larger it is, the smaller are the row's steps.
    pub squared_errors: Pages<f32>,
    replies: Box<Replies>,
}

impl Worker {
    pub fn new(model: &Model, thread: usize, random: &mut Random) -> io::Result<Self> {
        let first_cell_row = Model::first_cell_row(thread);
        Ok(Self {
            games: Games::new(random),
            first_cell_row,
            squared_errors: Pages::zeroed(model.capacity())?,
            replies: Replies::new(first_cell_row),
        })
    }
}

/// What stays the same for an epoch.
#[derive(Clone, Copy)]
pub struct Settings<'a> {
    pub phase: Phase,
    pub discount: f32,
    pub four_chance: f32,
    pub threads: f32,
    pub starts: &'a [Bits],
    pub simd: Simd,
}

/// What learning from a turn fills in. It is kept between turns, to save clearing it.
struct Scratch<L: Lanes> {
    lookup: Lookup<GAMES>,
    /// By game, then by plane.
    sums: [[L::Sum; MAX_WIDTH / LANES]; GAMES],
    /// The rows of each board that is learned from.
    rows: [[Row; MAX_TERMS]; GAMES],
}

pub struct Round<'a> {
    pub worker: &'a mut Worker,
    pub model: &'a Model,
    pub random: &'a mut Random,
    pub settings: Settings<'a>,
}

impl Kernel for Round<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(mut self, lanes: L) {
        let mut self_play = SelfPlay {
            network: &self.model.network,
            simd: self.settings.simd,
            four_chance: self.settings.four_chance,
            phase: self.settings.phase,
            starts: self.settings.starts,
            games: &mut self.worker.games,
            replies: &mut self.worker.replies,
            random: self.random,
        };
        let mut turns = [Turn::default(); TURNS];
        for turn in &mut turns {
            *turn = self_play.turn(lanes);
        }
        turns[TURNS - 1].next = [None; GAMES];

        let lambdas = [
            self.settings.phase.lambda,
            self.settings.phase.detour_lambda,
        ];
        let mut targets = [0.0; GAMES];
        let mut scratch = Scratch {
            lookup: Lookup::new(self.worker.first_cell_row),
            sums: [[lanes.zero(); _]; _],
            rows: [[NO_ROW; _]; _],
        };
        for turn in turns.iter().rev() {
            for (game, target) in targets.iter_mut().enumerate() {
                // The later moves show how wrong the next board's value was.
                let surprise = turn.next[game].map_or(0.0, |next| *target - next);
                let later = lambdas[usize::from(turn.is_detour[game])] * surprise;
                *target = self.settings.discount * (turn.expected[game] + later);
            }
            self.learn(lanes, turn, &targets, &mut scratch);
        }
    }
}

impl Round<'_> {
    /// Moves the value of each board towards its target.
    #[inline(always)]
    fn learn<L: Lanes>(
        &mut self,
        lanes: L,
        turn: &Turn,
        targets: &[f32; GAMES],
        Scratch { lookup, sums, rows }: &mut Scratch<L>,
    ) {
        let network = &self.model.network;
        lookup.find(network, &turn.boards);
        // A detour's boards are seldom met again, and one new tile is too noisy a target.
        let is_corrected = |&game: &usize| {
            !network.corrections.is_empty() && turn.is_averaged[game] && !turn.is_detour[game]
        };
        for game in (0..GAMES).filter(is_corrected) {
            self.model.correcting.prefetch(lookup.addresses[game]);
        }

        // The boards are valued again, since the later turns have changed many of their rows.
        let mut logits = [Logit::BIAS; GAMES];
        for (game, (logit, sums)) in logits.iter_mut().zip(&mut *sums).enumerate() {
            *logit = lookup.logit(lanes, network, game, |plane, sum| sums[plane] = sum);
        }
        let deaths = logits.map(|logit| logit.death() as f32);
        for game in (0..GAMES).filter(is_corrected) {
            let (address, rate) = (lookup.addresses[game], self.settings.phase.correction_rate);
            let correcting = &self.model.correcting;
            correcting.learn(
                &network.corrections,
                address,
                deaths[game],
                targets[game],
                rate,
            );
        }
        if self.settings.phase.is_frozen {
            return;
        }

        let weights = [1.0, self.settings.phase.detour_weight];
        let mut errors = [0.0; GAMES];
        for (game, error) in errors.iter_mut().enumerate() {
            let missed_by = targets[game] - deaths[game];
            // The later moves can take a target a little past what a chance can be.
            *error = weights[usize::from(turn.is_detour[game])] * missed_by.clamp(-1.0, 1.0);
        }

        // Most errors are tiny. Such a one is dropped, or else raised to `small_error`, at odds that
        // keep the mean. That saves most of the updates.
        let small_error = self.settings.phase.small_error;
        let mut kept = [(0, 0.0); GAMES];
        let mut count = 0;
        for (game, error) in errors.into_iter().enumerate() {
            kept[count] = (game, error.abs().max(small_error).copysign(error));
            count += usize::from(error.abs() > small_error * self.random.fraction());
        }
        let kept = &kept[..count];

        // Each step is made for all boards before the next, so that their cache misses overlap.
        let patterns = network.gatherers().len();
        for &(game, _) in kept {
            for keys in &lookup.keys[..patterns] {
                prefetch(network.directory(), keys[game] as usize);
            }
        }
        let terms = 16 + patterns;
        for (&(game, _), rows) in kept.iter().zip(&mut *rows) {
            self.find_rows(lookup, game, &mut rows[..terms]);
        }
        for (&(game, error), rows) in kept.iter().zip(&*rows) {
            self.update(lanes, &rows[..terms], &sums[game], error);
        }
    }

    /// Writes the rows that a board adds up, with new ones for fillings that had none.
    #[inline(always)]
    fn find_rows(&self, lookup: &Lookup<GAMES>, game: usize, rows: &mut [Row]) {
        let model = self.model;
        let (cell_rows, pattern_rows) = rows.split_at_mut(16);
        for (row, found) in cell_rows.iter_mut().zip(&lookup.rows) {
            *row = found[game];
        }
        for (row, keys) in pattern_rows.iter_mut().zip(&lookup.keys) {
            *row = model.network.directory()[keys[game] as usize].load(Relaxed);
            if *row == NO_ROW && !self.settings.phase.is_cut {
                *row = model.row_for(keys[game]);
            }
            // All threads read the row of zeros, which never changes.
            if *row != NO_ROW {
                for (plane, vector) in model.network.row(*row).iter().enumerate() {
                    vector.prefetch_for_writing();
                    prefetch_for_writing(model.fractions(*row), plane);
                }
                prefetch(&self.worker.squared_errors, *row as usize);
            }
        }
    }

    /// Moves a board's rows down the gradient of the cross-entropy, each by its own step.
    #[inline(always)]
    fn update<L: Lanes>(&mut self, lanes: L, rows: &[Row], sums: &[L::Sum], error: f32) {
        let model = self.model;
        let squared_errors = &mut *self.worker.squared_errors;
        let squared = self.settings.threads * error * error;
        let kept = 1.0 - self.settings.threads * FORGETTING;
        let mut totals = [0.0; MAX_TERMS];
        for (&row, total) in rows.iter().zip(&mut totals) {
            *total = squared_errors[row as usize] * kept + squared;
            squared_errors[row as usize] = *total;
        }

        // Rounding at random keeps changes of less than a fraction right on average. It is done
        // twice: for a row's step, and for the product of that with each lane's slope.
        let for_step = self.random.fraction() - 0.5;
        let for_product = 32_768.0 * (self.random.fraction() - 0.5);
        let scale = self.settings.phase.learning_rate * FINE_ONE * error;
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
