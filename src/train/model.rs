//! A network in training: it gains rows as play meets new fillings, and its weights have fractions.

use super::correcting::Correcting;
use super::random::Random;
use crate::learned::corrections::Corrections;
use crate::learned::logit::ONE;
use crate::learned::network::{CELL_ROWS, FIRST_CELL_ROW, NO_ROW, Network, Row};
use crate::learned::shape::Shape;
use crate::learned::vector::{FRACTION_BITS, Fractions, HALF, LANES};
use crate::learned::weights::MAX_VECTORS;
use crate::simd::Pages;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::{array, io};

/// A weight of 1, with its fraction.
pub const FINE_ONE: f32 = (ONE << FRACTION_BITS) as f32;
/// A fraction starts at a half, so that the weight without it is rounded to the nearest.
const HALVES: [u16; HALF] = [0x8080; HALF];

/// With up to this many keys, each has a place kept for its row, which is a sixth quicker. Of the
/// fillings of larger patterns, play meets too few to spend memory on all.
const MOST_PLACES: usize = 2 << 20;

pub struct Model {
    pub network: Network,
    /// In the order of the network's vectors.
    fractions: Pages<Fractions>,
    pub correcting: Correcting,
    next_row: AtomicU32,
    threads: usize,
}

impl Model {
    /// All zeros.
    pub fn new(shape: Shape, corrections: usize, threads: usize) -> io::Result<Self> {
        let keeps_places = shape.keys() <= MOST_PLACES;
        Self::with_layout(shape, corrections, threads, keeps_places)
    }

    /// Without places, rows lie in the order in which play first meets their fillings.
    pub fn with_layout(
        shape: Shape,
        corrections: usize,
        threads: usize,
        keeps_places: bool,
    ) -> io::Result<Self> {
        let first_free = Self::first_cell_row(threads);
        let rows = first_free as usize + shape.keys().min(MAX_VECTORS / shape.planes());
        let fractions = Pages::zeroed(rows * shape.planes())?;
        let mut network = if keeps_places {
            Network::with_places(shape, first_free)?
        } else {
            Network::zeroed(shape, rows)?
        };
        network.corrections = Corrections::zeroed(corrections)?;
        Ok(Self {
            fractions,
            correcting: Correcting::new(&network.corrections)?,
            network,
            next_row: AtomicU32::new(first_free),
            threads,
        })
    }

    /// Each thread has its own copy of the cells' rows. Every update changes them, so threads
    /// that shared them would spend their time passing cache lines to and fro.
    pub fn first_cell_row(thread: usize) -> Row {
        FIRST_CELL_ROW + CELL_ROWS * thread as u32
    }

    /// The number of rows that there is room for.
    pub fn capacity(&self) -> usize {
        self.fractions.len() / self.network.planes()
    }

    /// Those of a row's vectors.
    #[inline(always)]
    pub fn fractions(&self, row: Row) -> &[Fractions] {
        let planes = self.network.planes();
        &self.fractions[row as usize * planes..][..planes]
    }

    /// Gives the cells weights within ±0.01. From all zeros, no lane would ever learn; from larger
    /// weights, play settles into habits that chance chose.
    pub fn randomise_cells(&self, random: &mut Random) {
        for plane in 0..self.network.planes() {
            for cell_row in 0..CELL_ROWS {
                let weight = |_| ((random.fraction() - 0.5) * 0.02 * FINE_ONE) as i32;
                self.set_cell_row(plane, cell_row, array::from_fn(weight));
            }
        }
    }

    /// Takes the weights of a trained network of the same shape. An entry does not tell its board, so
    /// corrections cannot move to a table of another size, and are then learned anew.
    pub fn copy_from(&self, trained: &Network) {
        if trained.corrections.len() == self.network.corrections.len() {
            self.network.corrections.copy_from(&trained.corrections);
            self.correcting.begin_with(&trained.corrections);
        }
        let with_half = |weight: i16| i32::from(weight) << FRACTION_BITS | 1 << (FRACTION_BITS - 1);
        let weights = |row: Row, plane: usize| trained.row(row)[plane].get().map(with_half);
        for plane in 0..trained.planes() {
            for cell_row in 0..CELL_ROWS {
                self.set_cell_row(plane, cell_row, weights(FIRST_CELL_ROW + cell_row, plane));
            }
            for (key, row) in trained.pattern_rows() {
                self.set(plane, self.row_for(key), weights(row, plane));
            }
        }
    }

    /// Makes each thread's copy of the cells' rows the mean of them all.
    pub fn average_cells(&self) {
        for plane in 0..self.network.planes() {
            for cell_row in 0..CELL_ROWS {
                let mut totals = [0_i64; LANES];
                for thread in 0..self.threads {
                    let copy = self.get(plane, Self::first_cell_row(thread) + cell_row);
                    for (total, weight) in totals.iter_mut().zip(copy) {
                        *total += i64::from(weight);
                    }
                }
                // Rounding always one way would make the weights drift.
                let mean = |total: i64| (total as f64 / self.threads as f64).round_ties_even();
                self.set_cell_row(plane, cell_row, totals.map(|total| mean(total) as i32));
            }
        }
    }

    /// Sets every thread's copy.
    pub fn set_cell_row(&self, plane: usize, cell_row: u32, weights: [i32; LANES]) {
        for thread in 0..self.threads {
            self.set(plane, Self::first_cell_row(thread) + cell_row, weights);
        }
    }

    /// A vector's weights with their fractions.
    pub fn get(&self, plane: usize, row: Row) -> [i32; LANES] {
        let whole = self.network.row(row)[plane].get();
        let pairs = self.fractions(row)[plane].get();
        array::from_fn(|lane| {
            let fraction = pairs[lane % HALF].to_le_bytes()[lane / HALF];
            i32::from(whole[lane]) << FRACTION_BITS | i32::from(fraction)
        })
    }

    pub fn set(&self, plane: usize, row: Row, weights: [i32; LANES]) {
        let whole = weights.map(|weight| (weight >> FRACTION_BITS) as i16);
        let pair = |lane| u16::from_le_bytes([weights[lane] as u8, weights[HALF + lane] as u8]);
        self.network.row(row)[plane].set(whole);
        self.fractions(row)[plane].set(array::from_fn(pair));
    }

    /// The row of a key, which is new if it had none; or `NO_ROW` if there is no room.
    #[cold]
    pub fn row_for(&self, key: u32) -> Row {
        let entry = &self.network.directory()[key as usize];
        if entry.load(Relaxed) != NO_ROW {
            return entry.load(Relaxed);
        }
        let Some(row) = self.network.place_of(key).or_else(|| self.take_free_row()) else {
            return NO_ROW;
        };
        for fractions in self.fractions(row) {
            fractions.set(HALVES);
        }
        match entry.compare_exchange(NO_ROW, row, Relaxed, Relaxed) {
            Ok(_) => row,
            Err(another_threads) => another_threads,
        }
    }

    fn take_free_row(&self) -> Option<Row> {
        let take = |row: Row| ((row as usize) < self.capacity()).then_some(row + 1);
        self.next_row.fetch_update(Relaxed, Relaxed, take).ok()
    }

    pub fn forget(&self, key: u32) {
        let row = self.network.directory()[key as usize].swap(NO_ROW, Relaxed);
        for vector in self.network.row(row) {
            vector.set([0; LANES]);
        }
    }
}
