//! Runs self-play on several threads, a short spell at a time.

use super::exam::{Exam, Results};
use super::random::Random;
use super::student::Student;
use super::worker::{Games, Lesson, ROUND_MOVES, Round, Worker};
use crate::learned::logit::exp;
use crate::learned::network::Row;
use crate::learned::pages::Pages;
use crate::learned::shape::Shape;
use crate::learned::vector::InstructionSet;
use crate::learned::weights::{self, StoredRow, Training};
use crate::simd::Simd;
use anyhow::Result;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use serde::{Deserialize, Serialize};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The rounds of a spell, for each thread. Between spells, the threads average their cells' rows.
const SPELL_ROUNDS: u64 = 256;
const FIRST_STEP: f64 = 0.06;
/// Steps shrink by the factor e to this power over a run: to 7%.
const SHRINKING: f64 = -2.66;
/// The share of a run after which it keeps only its most useful rows. The rest of the run teaches
/// those to do without the others.
const CUT_AT: f64 = 0.8;
/// Rows are stored the more coarsely, the less they are used: from each of these places in the
/// order of use, with one bit less.
const COARSER_FROM: [usize; 4] = [3_000, 12_000, 40_000, 100_000];

/// What a run must keep to when it is resumed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Course {
    pub shape: Shape,
    pub four_chance: f64,
    pub seed: u64,
}

pub struct Trainer {
    pub(super) course: Course,
    pub(super) student: Student,
    pub(super) workers: Vec<Worker>,
    pub(super) moves: u64,
    simd: Simd,
    pool: ThreadPool,
    is_cut: bool,
}

impl Trainer {
    pub fn new(course: Course, threads: usize, simd: Simd) -> Result<Self> {
        let student = Student::new(course.shape.clone(), threads)?;
        let mut random = Random::new([course.seed, 0, u64::MAX], course.four_chance);
        student.randomise_cells(&mut random);
        let mut workers = Vec::new();
        for thread in 0..threads {
            workers.push(Worker {
                games: Games::new(&mut random),
                first_cell_row: Student::first_cell_row(thread),
                squared_errors: Pages::zeroed(student.capacity())?,
            });
        }
        Ok(Self {
            course,
            student,
            workers,
            moves: 0,
            simd,
            pool: ThreadPoolBuilder::new().num_threads(threads).build()?,
            is_cut: false,
        })
    }

    pub fn course(&self) -> &Course {
        &self.course
    }

    pub fn moves(&self) -> u64 {
        self.moves
    }

    /// Trains for some hundredths of a second, and for no more rounds than `most_moves` need.
    /// `progress` is the share of the run that is done, and `kept_rows` the size of the cut.
    pub fn spell(&mut self, progress: f64, most_moves: u64, kept_rows: usize) {
        if progress >= CUT_AT && !self.is_cut {
            self.cut(kept_rows);
        }
        let threads = self.workers.len();
        let lesson = Lesson {
            step: (FIRST_STEP * exp(SHRINKING * progress)) as f32,
            discount: 1.0 - 1.0 / self.course.shape.horizon as f32,
            threads: threads as f32,
            grows: !self.is_cut,
        };
        let rounds = most_moves
            .div_ceil(ROUND_MOVES)
            .min(SPELL_ROUNDS * threads as u64);
        let set = InstructionSet::matching(self.simd);
        let begun = AtomicU64::new(0);
        let work = |(thread, worker): (usize, &mut Worker)| {
            // Seeding each spell afresh spares a checkpoint the generator's state.
            let seeds = [self.course.seed, self.moves, thread as u64];
            let mut random = Random::new(seeds, self.course.four_chance);
            while begun.fetch_add(1, Relaxed) < rounds {
                set.run(Round {
                    worker,
                    student: &self.student,
                    random: &mut random,
                    lesson,
                    simd: self.simd,
                });
            }
        };
        let workers = self.workers.par_iter_mut().enumerate();
        self.pool.install(|| workers.for_each(work));
        if threads > 1 {
            self.student.average_cells();
        }
        self.moves += rounds * ROUND_MOVES;
    }

    /// The weights file, with at most `kept_rows` of the patterns' rows.
    pub fn weights(&self, kept_rows: usize) -> Vec<u8> {
        let store = |(place, (key, row)): (usize, (u32, Row))| StoredRow {
            key,
            row,
            coarseness: COARSER_FROM.partition_point(|&first| first <= place) as u32,
        };
        let rows = self.rows_by_use().into_iter().take(kept_rows);
        let training = Training {
            moves: self.moves,
            seed: self.course.seed,
            four_chance: self.course.four_chance,
        };
        let rows = rows.enumerate().map(store).collect();
        weights::encode(&self.student.network, rows, training)
    }

    /// Plays whole games with the network as it is now. Training goes on as if they had not been.
    pub fn examine(&self, games: usize) -> Results {
        let exam = Exam {
            network: &self.student.network,
            simd: self.simd,
            seeds: [self.course.seed, self.moves],
            four_chance: self.course.four_chance,
        };
        self.pool.install(|| exam.play(games))
    }

    fn cut(&mut self, kept_rows: usize) {
        for &(key, _) in self.rows_by_use().iter().skip(kept_rows) {
            self.student.forget(key);
        }
        self.is_cut = true;
    }

    /// The patterns' keys and rows, those with the largest sum of squared errors first.
    fn rows_by_use(&self) -> Vec<(u32, Row)> {
        let mut rows: Vec<_> = self.student.pattern_rows().collect();
        // Floats that are not negative have the order of their bits.
        rows.sort_by_cached_key(|&(_, row)| std::cmp::Reverse(self.squared_errors(row).to_bits()));
        rows
    }

    /// The mean of the threads' estimates for a pattern's row.
    pub(super) fn squared_errors(&self, row: Row) -> f32 {
        let estimates = self
            .workers
            .iter()
            .map(|worker| worker.squared_errors[row as usize]);
        estimates.sum::<f32>() / self.workers.len() as f32
    }
}
