//! Finds the rows of boards, and adds them up one by one. Training works this way, as it changes the
//! rows between one board and the next.

use super::corrections::Address;
use super::image::{FILLER, halves, standard_images, views};
use super::logit::Logit;
use super::network::{NO_ROW, Network, Row};
use super::shape::MAX_PATTERNS;
use super::vector::{Lanes, Vector};
use crate::game::bitboard::{Bits, padded};
use crate::simd::prefetch_pair;
use std::sync::atomic::Ordering::Relaxed;

/// The most rows that a board adds up: its cells', then its patterns'.
pub const MAX_TERMS: usize = 16 + MAX_PATTERNS;
/// Boards whose rows are found together, by vector code.
const BLOCK: usize = 8;
/// How many boards ahead of the one being added up the rows are fetched.
const PREFETCH_AHEAD: usize = 2;

/// The rows of up to `N` boards. `N` is a multiple of `BLOCK`.
pub struct Lookup<const N: usize> {
    /// By pattern, then by board.
    pub keys: [[u32; N]; MAX_PATTERNS],
    /// By term, then by board.
    pub rows: [[Row; N]; MAX_TERMS],
    /// Of each board's correction.
    pub addresses: [Address; N],
    first_cell_row: Row,
}

impl<const N: usize> Lookup<N> {
    pub fn new(first_cell_row: Row) -> Self {
        Self {
            keys: [[0; N]; MAX_PATTERNS],
            rows: [[NO_ROW; N]; MAX_TERMS],
            addresses: [Address::default(); N],
            first_cell_row,
        }
    }

    #[inline(always)]
    pub fn find(&mut self, network: &Network, boards: &[Bits]) {
        for (block, boards) in boards.chunks(BLOCK).enumerate() {
            self.find_block(network, &padded(boards, FILLER), block);
        }
    }

    #[inline(always)]
    fn find_block(&mut self, network: &Network, boards: &[Bits; BLOCK], block: usize) {
        let images = standard_images(boards);
        let addresses = &mut self.addresses[block * BLOCK..];
        network.corrections.locate(&images, addresses);
        let image_halves = halves(&images);
        let (cell_rows, pattern_rows) = self.rows.split_at_mut(16);
        for (cell, rows) in cell_rows.iter_mut().enumerate() {
            let rows: &mut [Row; BLOCK] = &mut rows.as_chunks_mut().0[block];
            let first_row = self.first_cell_row + 16 * cell as Row;
            for (row, half) in rows.iter_mut().zip(&image_halves[cell / 8]) {
                *row = first_row + (half >> (4 * (cell % 8)) & 15);
            }
        }

        let view_halves = halves(&views(&images));
        let directory = network.directory();
        let patterns = self.keys.iter_mut().zip(pattern_rows);
        for (gatherer, (all_keys, rows)) in network.gatherers().iter().zip(patterns) {
            let keys = gatherer.keys(&view_halves);
            all_keys.as_chunks_mut().0[block] = keys;
            let rows: &mut [Row; BLOCK] = &mut rows.as_chunks_mut().0[block];
            if let Some(first_place) = network.place_of(0) {
                for (row, key) in rows.iter_mut().zip(keys) {
                    *row = first_place + key;
                }
            } else {
                for (row, key) in rows.iter_mut().zip(keys) {
                    *row = directory[key as usize].load(Relaxed);
                }
            }
        }
    }

    /// The output for one board. `keep` gets each plane's number and sum.
    #[inline(always)]
    pub fn logit<L: Lanes>(
        &self,
        lanes: L,
        network: &Network,
        board: usize,
        mut keep: impl FnMut(usize, L::Sum),
    ) -> Logit {
        let mut logit = Logit::BIAS;
        let planes = network.planes();
        // Two planes' sums fit in the registers of every instruction set.
        for plane in (0..planes - 1).step_by(2) {
            let [first, second] = self.sums(lanes, network, plane, board);
            keep(plane, first);
            keep(plane + 1, second);
            logit.0 += lanes.output(first) + lanes.output(second);
        }
        if planes % 2 == 1 {
            let [last] = self.sums(lanes, network, planes - 1, board);
            keep(planes - 1, last);
            logit.0 += lanes.output(last);
        }
        Logit(logit.0 + network.corrections.get(self.addresses[board]))
    }

    /// One board's sums for `P` planes from `first_plane` on.
    #[inline(always)]
    fn sums<L: Lanes, const P: usize>(
        &self,
        lanes: L,
        network: &Network,
        first_plane: usize,
        board: usize,
    ) -> [L::Sum; P] {
        let planes = network.planes();
        let vectors = &network.vectors()[first_plane..];
        let mut sums = [lanes.zero(); P];
        for rows in &self.rows[..16] {
            add_row(lanes, &mut sums, vectors, rows[board] as usize * planes);
        }
        let pattern_rows = &self.rows[16..][..network.gatherers().len()];
        add_patterns(lanes, &mut sums, vectors, planes, pattern_rows, board);
        sums
    }
}

/// Adds one board's row of each pattern, and fetches those of a later board. `pattern_rows` is by
/// pattern, then by board.
#[inline(always)]
pub(super) fn add_patterns<L: Lanes, const N: usize, const P: usize>(
    lanes: L,
    sums: &mut [L::Sum; P],
    vectors: &[Vector],
    planes: usize,
    pattern_rows: &[[Row; N]],
    board: usize,
) {
    let ahead = (board + PREFETCH_AHEAD).min(N - 1);
    for rows in pattern_rows {
        for plane in 0..P {
            prefetch_pair(vectors, rows[ahead] as usize * planes + plane);
        }
        add_row(lanes, sums, vectors, rows[board] as usize * planes);
    }
}

/// Adds the `P` vectors from `first` on, one to each sum.
#[inline(always)]
pub(super) fn add_row<L: Lanes, const P: usize>(
    lanes: L,
    sums: &mut [L::Sum; P],
    vectors: &[Vector],
    first: usize,
) {
    for (sum, vector) in sums.iter_mut().zip(&vectors[first..first + P]) {
        *sum = lanes.add(*sum, vector);
    }
}
