//! Finds the rows of many boards, and adds them up. Each step is made for all boards before the next,
//! so that vectors are full and cache misses overlap.

use super::corrections::Address;
use super::image::{FILLER, standard_images, views};
use super::logit::Logit;
use super::network::{CELL_ROWS, NO_ROW, Network, Row, cell_row};
use super::shape::MAX_PATTERNS;
use super::vector::{Lanes, Vector};
use crate::game::bitboard::{Bits, padded, rank_at};
use crate::simd::prefetch_pair;
use std::sync::atomic::Ordering::Relaxed;

/// Boards whose keys are found together, by vector code.
pub const BLOCK: usize = 8;
/// How many boards ahead of the one being added up the rows are fetched.
const PREFETCH_AHEAD: usize = 3;

/// The rows of up to `N` boards. `N` is a multiple of the block `B`.
pub struct Lookup<const N: usize, const B: usize = BLOCK> {
    boards: usize,
    patterns: usize,
    pub images: [Bits; N],
    pub views: [Bits; N],
    /// By pattern, then by board. They are keys until `find_rows`.
    pub rows: [[Row; N]; MAX_PATTERNS],
    /// Of each board's correction.
    pub addresses: [Address; N],
}

impl<const N: usize, const B: usize> Lookup<N, B> {
    pub fn new() -> Self {
        Self {
            boards: 0,
            patterns: 0,
            images: [0; N],
            views: [0; N],
            rows: [[NO_ROW; N]; MAX_PATTERNS],
            addresses: [Address::default(); N],
        }
    }

    #[inline(always)]
    pub fn find(&mut self, network: &Network, boards: &[Bits]) {
        self.find_keys(network, boards);
        self.find_rows(network);
    }

    #[inline(always)]
    pub fn find_keys(&mut self, network: &Network, boards: &[Bits]) {
        (self.boards, self.patterns) = (boards.len(), network.patterns());
        for (block, boards) in boards.chunks(B).enumerate() {
            let images = standard_images(&padded::<B>(boards, FILLER));
            let addresses = &mut self.addresses[block * B..];
            network.corrections.locate(&images, addresses);
            let views = views(&images);
            network.keys().write(&views, block, &mut self.rows);
            self.images.as_chunks_mut().0[block] = images;
            self.views.as_chunks_mut().0[block] = views;
        }
    }

    /// Replaces each key with its row, and starts fetching the first boards' rows.
    #[inline(always)]
    pub fn find_rows(&mut self, network: &Network) {
        let directory = network.directory();
        match network.place_of(0) {
            Some(first_place) => self.replace_keys(|key| first_place + key),
            None => self.replace_keys(|key| directory[key as usize].load(Relaxed)),
        }
        let (vectors, planes) = (network.vectors(), network.planes());
        for board in 0..PREFETCH_AHEAD.min(self.boards) {
            for rows in &self.rows[..self.patterns] {
                let first = rows[board] as usize * planes;
                prefetch_pair(vectors, first);
                prefetch_pair(vectors, first + planes - 1);
            }
        }
    }

    #[inline(always)]
    fn replace_keys(&mut self, row_of: impl Fn(u32) -> Row) {
        let blocks = self.boards.div_ceil(B);
        for rows in &mut self.rows[..self.patterns] {
            for block in &mut rows.as_chunks_mut::<B>().0[..blocks] {
                for key in block {
                    *key = row_of(*key);
                }
            }
        }
    }

    /// Adds one board's row of each pattern, and fetches those of a later board.
    #[inline(always)]
    pub(super) fn add_patterns<L: Lanes, const P: usize>(
        &self,
        lanes: L,
        sums: &mut [L::Sum; P],
        planes: Planes,
        board: usize,
    ) {
        let ahead = (board + PREFETCH_AHEAD).min(self.boards - 1);
        for rows in &self.rows[..self.patterns] {
            for plane in 0..P {
                prefetch_pair(planes.vectors, rows[ahead] as usize * planes.stride + plane);
            }
            planes.add(lanes, sums, rows[board]);
        }
    }

    /// The output for one board of a network that is not folded, with the cells' rows from
    /// `first_cell_row` on. `keep` gets each plane's number and sum.
    #[inline(always)]
    pub fn logit<L: Lanes>(
        &self,
        lanes: L,
        network: &Network,
        first_cell_row: Row,
        board: usize,
        mut keep: impl FnMut(usize, L::Sum),
    ) -> Logit {
        let mut output = network.corrections.get(self.addresses[board]);
        let count = network.planes();
        // Two planes' sums fit in the registers of every instruction set.
        for plane in (0..count - 1).step_by(2) {
            let planes = Planes::of(network, plane, count);
            let [first, second] = self.sums(lanes, planes, first_cell_row, board);
            keep(plane, first);
            keep(plane + 1, second);
            output += lanes.output(first) + lanes.output(second);
        }
        if count % 2 == 1 {
            // The default width gets code of its own, without multiplications.
            let [last] = match count {
                1 => self.sums(lanes, Planes::of(network, 0, 1), first_cell_row, board),
                _ => self.sums(
                    lanes,
                    Planes::of(network, count - 1, count),
                    first_cell_row,
                    board,
                ),
            };
            keep(count - 1, last);
            output += lanes.output(last);
        }
        Logit(Logit::BIAS.0 + output)
    }

    #[inline(always)]
    fn sums<L: Lanes, const P: usize>(
        &self,
        lanes: L,
        planes: Planes,
        first_cell_row: Row,
        board: usize,
    ) -> [L::Sum; P] {
        let mut sums = [lanes.zero(); P];
        // With an end that the compiler knows, the additions need no checks.
        let end = (CELL_ROWS as usize - 1) * planes.stride + P;
        let vectors = &planes.vectors[first_cell_row as usize * planes.stride..][..end];
        for cell in 0..16 {
            let row = cell_row(0, cell, rank_at(self.images[board], cell));
            Planes { vectors, ..planes }.add(lanes, &mut sums, row);
        }
        self.add_patterns(lanes, &mut sums, planes, board);
        sums
    }
}

/// A network's vectors, from one of its planes on.
#[derive(Clone, Copy)]
pub(super) struct Planes<'a> {
    vectors: &'a [Vector],
    /// The vectors in a whole row.
    stride: usize,
}

impl<'a> Planes<'a> {
    /// `count` is the network's number of planes. Where it is a constant, a row is found sooner.
    #[inline(always)]
    pub fn of(network: &'a Network, first: usize, count: usize) -> Self {
        Self {
            vectors: &network.vectors()[first..],
            stride: count,
        }
    }

    /// Adds a row's first `P` vectors, one to each sum.
    #[inline(always)]
    pub fn add<L: Lanes, const P: usize>(self, lanes: L, sums: &mut [L::Sum; P], row: Row) {
        let first = row as usize * self.stride;
        for (sum, vector) in sums.iter_mut().zip(&self.vectors[first..first + P]) {
            *sum = lanes.add(*sum, vector);
        }
    }
}
