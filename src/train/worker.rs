//! One thread's self-play: play a round of moves, then learn from it backwards, by TD(λ).

use super::greedy::{GAMES, MOVES, choose};
use super::random::Random;
use super::starts::{Episode, Starts};
use super::student::{FINE_ONE, Student};
use crate::game::bitboard::Bits;
use crate::learned::logit::Logit;
use crate::learned::network::{Lookup, NO_ROW, Row, cell_row};
use crate::learned::pages::Pages;
use crate::learned::shape::{MAX_PATTERNS, MAX_WIDTH};
use crate::learned::vector::{Kernel, LANES, Lanes};
use crate::simd::{Simd, prefetch, prefetch_for_writing};
use serde::{Deserialize, Serialize};
use std::array;
use std::sync::atomic::Ordering::Relaxed;

/// The moves that each game makes in a round.
const TURNS: usize = 32;
pub const ROUND_MOVES: u64 = (TURNS * GAMES) as u64;

/// How much of a target comes from the next board's target, and not from its value.
const LAMBDA: f32 = 0.5;
/// Added to a row's squared errors, to bound its first steps.
const FIRST_ERRORS: f32 = 1.0;
/// The share of a row's squared errors that an update forgets.
const FORGETTING: f32 = 2e-6;
/// Errors below this are learned from only by chance.
const SMALL_ERROR: f32 = 0.02;
/// The most rows that a board adds up: its cells', then its patterns'.
const MAX_TERMS: usize = 16 + MAX_PATTERNS;

/// The games of one thread.
#[derive(Clone, Serialize, Deserialize)]
pub struct Games {
    starts: Starts,
    episodes: [Episode; GAMES],
}

impl Games {
    pub fn new(random: &mut Random) -> Self {
        let starts = Starts::new();
        let episodes = array::from_fn(|_| starts.begin(random));
        Self { starts, episodes }
    }

    pub fn can_resume(&self) -> bool {
        self.starts.can_resume(&self.episodes)
    }
}

pub struct Worker {
    pub games: Games,
    pub first_cell_row: Row,
    /// For each row, this thread's estimate of the sum of its squared errors on all threads.
    /// The larger it is, the smaller are the row's steps.
    pub squared_errors: Pages<f32>,
}

/// What stays the same for many rounds.
#[derive(Clone, Copy)]
pub struct Lesson {
    /// The most that an update can change a weight by. It must be at most 0.06.
    pub step: f32,
    pub discount: f32,
    pub threads: f32,
    /// Whether a new filling gets a row.
    pub grows: bool,
}

/// What came after a board.
#[derive(Clone, Copy)]
enum Sequel {
    Death,
    /// The board of the next turn.
    NextTurn,
    /// A board that this round does not learn from, and the network's view of it.
    Beyond(Logit),
}

/// One move of each game.
#[derive(Clone, Copy)]
struct Turn {
    boards: [Bits; GAMES],
    sequels: [Sequel; GAMES],
}

/// What learning from a turn fills in. It is kept between turns, to save clearing it.
struct Room<L: Lanes> {
    /// By game, then by plane.
    sums: [[L::Sum; MAX_WIDTH / LANES]; GAMES],
    /// The rows of each board that is learned from.
    rows: [[Row; MAX_TERMS]; GAMES],
}

pub struct Round<'a> {
    pub worker: &'a mut Worker,
    pub student: &'a Student,
    pub random: &'a mut Random,
    pub lesson: Lesson,
    pub simd: Simd,
}

impl Kernel for Round<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(mut self, lanes: L) {
        let mut turns = [Turn {
            boards: [0; GAMES],
            sequels: [Sequel::Death; GAMES],
        }; TURNS];
        let mut lookup = Lookup::new(self.worker.first_cell_row);
        for (number, turn) in turns.iter_mut().enumerate() {
            self.play(lanes, turn, number + 1 == TURNS, &mut lookup);
        }
        let mut lookup = Lookup::new(self.worker.first_cell_row);
        let mut returns = [0.0; GAMES];
        let mut room = Room {
            sums: [[lanes.zero(); _]; _],
            rows: [[NO_ROW; _]; _],
        };
        for turn in turns.iter().rev() {
            self.learn(lanes, turn, &mut returns, &mut lookup, &mut room);
        }
    }
}

impl Round<'_> {
    #[inline(always)]
    fn play<L: Lanes>(
        &mut self,
        lanes: L,
        turn: &mut Turn,
        is_last: bool,
        lookup: &mut Lookup<MOVES>,
    ) {
        let Games { starts, episodes } = &mut self.worker.games;
        let mut positions = [0; GAMES];
        let mut new_tiles = [0; GAMES];
        for (game, episode) in episodes.iter().enumerate() {
            turn.boards[game] = episode.board;
            (positions[game], new_tiles[game]) = self.random.spawn(episode.board);
        }
        let network = &self.student.network;
        let choices = choose(lanes, self.simd, network, &positions, lookup);
        for (game, episode) in episodes.iter_mut().enumerate() {
            let Some(choice) = choices[game] else {
                turn.sequels[game] = Sequel::Death;
                starts.record_death(episode);
                *episode = starts.begin(self.random);
                continue;
            };
            let goes_on = starts.advance(episode, new_tiles[game], choice.board);
            turn.sequels[game] = if goes_on && !is_last {
                Sequel::NextTurn
            } else {
                Sequel::Beyond(choice.logit)
            };
            if !goes_on {
                *episode = starts.begin(self.random);
            }
        }
    }

    /// `returns` comes in with each game's λ-return from the next turn, and leaves with this one's.
    #[inline(always)]
    fn learn<L: Lanes>(
        &mut self,
        lanes: L,
        turn: &Turn,
        returns: &mut [f32; GAMES],
        lookup: &mut Lookup<GAMES>,
        Room { sums, rows }: &mut Room<L>,
    ) {
        let student = self.student;
        let network = &student.network;
        network.look_up(&turn.boards, GAMES, lookup);

        // The boards are valued again, since the later turns have changed many of their rows.
        let mut logits = [Logit::BIAS; GAMES];
        for game in 0..GAMES {
            for (plane, sum) in sums[game][..network.planes()].iter_mut().enumerate() {
                *sum = network.sum(lanes, plane, lookup, game);
                logits[game].0 += lanes.output(*sum);
            }
        }
        let mut values = [0.0; GAMES];
        for (value, logit) in values.iter_mut().zip(logits) {
            *value = logit.death() as f32;
        }

        let mut errors = [(0, 0.0); GAMES];
        let mut count = 0;
        for game in 0..GAMES {
            let target = match turn.sequels[game] {
                Sequel::Death => 1.0,
                Sequel::NextTurn => self.lesson.discount * returns[game],
                Sequel::Beyond(logit) => self.lesson.discount * logit.death() as f32,
            };
            let error = target - values[game];
            returns[game] = values[game] + LAMBDA * error;

            // Most errors are tiny. Such a one is dropped, or else raised to SMALL_ERROR, at odds
            // that keep the mean. That saves most of the updates.
            errors[count] = (game, error.abs().max(SMALL_ERROR).copysign(error));
            count += usize::from(error.abs() > SMALL_ERROR * self.random.fraction());
        }

        // Each step is made for all boards before the next, so that their cache misses overlap.
        for &(game, _) in &errors[..count] {
            for keys in &lookup.keys[..network.pattern_count()] {
                prefetch(network.directory(), keys[game] as usize);
            }
        }
        let terms = 16 + network.pattern_count();
        for (&(game, _), rows) in errors[..count].iter().zip(&mut *rows) {
            self.find_rows(lookup, game, &mut rows[..terms]);
        }
        for (&(game, error), rows) in errors[..count].iter().zip(&*rows) {
            self.update(lanes, &rows[..terms], &sums[game], error);
        }
    }

    /// Writes the rows that a board adds up, with new ones for fillings that had none.
    #[inline(always)]
    fn find_rows(&self, lookup: &Lookup<GAMES>, game: usize, rows: &mut [Row]) {
        let student = self.student;
        let (cell_rows, pattern_rows) = rows.split_at_mut(16);
        for (cell, row) in cell_rows.iter_mut().enumerate() {
            *row = self.worker.first_cell_row + cell_row(lookup.images[game], cell) as Row;
        }
        for (row, keys) in pattern_rows.iter_mut().zip(&lookup.keys) {
            *row = student.network.directory()[keys[game] as usize].load(Relaxed);
            if *row == NO_ROW && self.lesson.grows {
                *row = student.row_for(keys[game]);
            }
            // All threads read the row of zeros, which never changes.
            if *row != NO_ROW {
                for (plane, vector) in student.network.row(*row).iter().enumerate() {
                    vector.prefetch_for_writing();
                    prefetch_for_writing(student.fractions(*row), plane);
                }
                prefetch(&self.worker.squared_errors, *row as usize);
            }
        }
    }

    /// Moves a board's rows down the gradient of the cross-entropy, each by its own step.
    #[inline(always)]
    fn update<L: Lanes>(&mut self, lanes: L, rows: &[Row], sums: &[L::Sum], error: f32) {
        let student = self.student;
        let squared_errors = &mut *self.worker.squared_errors;
        let squared = self.lesson.threads * error * error;
        let kept = 1.0 - self.lesson.threads * FORGETTING;
        let mut totals = [0.0; MAX_TERMS];
        for (&row, total) in rows.iter().zip(&mut totals) {
            *total = squared_errors[row as usize] * kept + squared;
            squared_errors[row as usize] = *total;
        }

        // Rounding at random keeps steps of less than a fraction right on average.
        let dither = self.random.fraction() - 0.5;
        let scale = self.lesson.step * FINE_ONE * error;
        let mut steps = [0; MAX_TERMS];
        for (step, total) in steps.iter_mut().zip(&totals[..rows.len()]) {
            *step = nearest(scale / (total + FIRST_ERRORS).sqrt() + dither);
        }

        for (plane, &sum) in sums[..student.network.planes()].iter().enumerate() {
            let slopes = lanes.slopes(sum);
            for (&row, &step) in rows.iter().zip(&steps) {
                if row != NO_ROW {
                    let vector = &student.network.row(row)[plane];
                    lanes.nudge(slopes, step, vector, &student.fractions(row)[plane]);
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
