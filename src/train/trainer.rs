//! Runs self-play on several threads, an epoch of some hundredths of a second at a time.

use super::evaluation::{Evaluation, Results};
use super::model::Model;
use super::random::Random;
use super::schedule::Schedule;
use super::worker::{ROUND_MOVES, Round, Settings, Worker};
use crate::error::{Result, error};
use crate::game::bitboard::Bits;
use crate::learned::network::{Network, Row};
use crate::learned::shape::Shape;
use crate::learned::vector;
use crate::learned::weights::{self, StoredRow, Training};
use crate::simd::Simd;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use serde::{Deserialize, Serialize};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The rounds of an epoch, for each thread. Between epochs, the threads average their cells' rows.
const EPOCH_ROUNDS: u64 = 256;
/// Rows are stored the more coarsely, the less they are used: from each of these places in the
/// order of use, with one bit less.
const COARSER_FROM: [usize; 4] = [3_000, 12_000, 40_000, 100_000];

/// What a run must keep to when it is resumed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Config {
    pub shape: Shape,
    /// The room for them.
    #[serde(default)]
    pub corrections: usize,
    pub four_chance: f64,
    pub seed: u64,
}

pub struct Trainer {
    pub(super) config: Config,
    pub(super) model: Model,
    pub(super) workers: Vec<Worker>,
    pub(super) moves: u64,
    /// Those that made the weights which the run began with, if it began with some.
    pub(super) earlier_moves: Option<u64>,
    /// Positions that the user gave, from which some games start.
    pub(super) starts: Vec<Bits>,
    simd: Simd,
    pool: ThreadPool,
    is_cut: bool,
    is_rounded: bool,
}

impl Trainer {
    pub fn new(config: Config, threads: usize, simd: Simd) -> Result<Self> {
        let model = Model::new(config.shape.clone(), config.corrections, threads)?;
        let mut random = Random::new([config.seed, 0, u64::MAX], config.four_chance);
        model.randomise_cells(&mut random);
        let workers = (0..threads).map(|thread| Worker::new(&model, thread, &mut random));
        let workers = workers.collect::<Result<_, _>>()?;
        let pool = ThreadPoolBuilder::new().num_threads(threads).build();
        Ok(Self {
            config,
            model,
            workers,
            moves: 0,
            earlier_moves: None,
            starts: Vec::new(),
            simd,
            pool: pool.map_err(|why| error!(System, "cannot start the threads: {why}"))?,
            is_cut: false,
            is_rounded: false,
        })
    }

    /// Begins with the weights of a network of the same shape, in place of random ones.
    pub fn begin_with(&mut self, trained: &Network, training: Training) {
        self.model.copy_from(trained);
        self.earlier_moves = Some(training.moves);
    }

    /// Each position must pass `stages::can_start_from`.
    pub fn set_starts(&mut self, starts: Vec<Bits>) {
        self.starts = starts;
    }

    pub fn config(&self) -> &Config {
        &self.config
    }

    pub fn moves(&self) -> u64 {
        self.moves
    }

    /// Trains for some hundredths of a second, and for no more rounds than `most_moves` need.
    /// `progress` is the share of the run that is done, and `kept_rows` the size of the cut.
    pub fn epoch(&mut self, progress: f64, most_moves: u64, kept_rows: usize) {
        let schedule = Schedule {
            began_trained: self.earlier_moves.is_some(),
            has_corrections: self.config.corrections > 0,
        };
        let phase = schedule.at(progress, self.moves);
        if phase.is_cut && !self.is_cut {
            self.cut(kept_rows);
        }
        if phase.is_frozen && !self.is_rounded {
            weights::round(&self.model.network, &self.stored_rows(kept_rows));
        }
        (self.is_cut, self.is_rounded) = (phase.is_cut, phase.is_frozen);
        let threads = self.workers.len();
        let settings = Settings {
            phase,
            four_chance: self.config.four_chance as f32,
            starts: &self.starts,
            simd: self.simd,
            discount: 1.0 - 1.0 / self.config.shape.horizon as f32,
            threads: threads as f32,
        };
        let rounds = most_moves
            .div_ceil(ROUND_MOVES)
            .min(EPOCH_ROUNDS * threads as u64);
        let begun = AtomicU64::new(0);
        let work = |(thread, worker): (usize, &mut Worker)| {
            // Seeding each epoch afresh spares a checkpoint the generator's state.
            let seeds = [self.config.seed, self.moves, thread as u64];
            let mut random = Random::new(seeds, self.config.four_chance);
            while begun.fetch_add(1, Relaxed) < rounds {
                vector::run(
                    self.simd,
                    Round {
                        worker,
                        model: &self.model,
                        random: &mut random,
                        settings,
                    },
                );
            }
        };
        let workers = self.workers.par_iter_mut().enumerate();
        self.pool.install(|| workers.for_each(work));
        if threads > 1 {
            self.model.average_cells();
        }
        self.moves += rounds * ROUND_MOVES;
    }

    /// The weights file, with at most `kept_rows` of the patterns' rows.
    pub fn weights(&self, kept_rows: usize) -> Vec<u8> {
        let training = Training {
            moves: self.moves.saturating_add(self.earlier_moves.unwrap_or(0)),
            seed: self.config.seed,
            four_chance: self.config.four_chance,
        };
        weights::encode(&self.model.network, self.stored_rows(kept_rows), training)
    }

    fn stored_rows(&self, kept_rows: usize) -> Vec<StoredRow> {
        let store = |(place, (key, row)): (usize, (u32, Row))| StoredRow {
            key,
            row,
            coarseness: COARSER_FROM.partition_point(|&first| first <= place) as u32,
        };
        let rows = self.rows_by_use().into_iter().take(kept_rows);
        rows.enumerate().map(store).collect()
    }

    /// Plays whole games with the network as it is now. Training goes on as if they had not been.
    pub fn evaluate(&self, games: usize) -> Results {
        let evaluation = Evaluation {
            network: &self.model.network,
            simd: self.simd,
            seeds: [self.config.seed, self.moves],
            four_chance: self.config.four_chance,
        };
        self.pool.install(|| evaluation.play(games))
    }

    fn cut(&mut self, kept_rows: usize) {
        for &(key, row) in self.rows_by_use().iter().skip(kept_rows) {
            self.model.forget(key);
            for worker in &mut self.workers {
                worker.squared_errors[row as usize] = 0.0;
            }
        }
    }

    /// The patterns' keys and rows, those with the largest sum of squared errors first.
    fn rows_by_use(&self) -> Vec<(u32, Row)> {
        let mut rows: Vec<_> = self.model.network.pattern_rows().collect();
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
