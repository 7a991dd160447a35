//! The network: find a board's rows, add them up, and read off the chance of death.

use super::image::{standard_images, with_walls};
use super::logit::Logit;
use super::pages::Pages;
use super::shape::{MAX_PATTERNS, Piece, Shape};
use super::vector::{InstructionSet, Kernel, Lanes, Vector};
use crate::game::bitboard::{Bits, rank_at};
use crate::simd::prefetch_pair;
use std::io;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// The number of a row of weights.
pub type Row = u32;

/// The row of zeros that stands for every filling without a row of its own.
pub const NO_ROW: Row = 0;
/// Each cell has a row for each rank. These come next, cell by cell.
pub const FIRST_CELL_ROW: Row = 1;
pub const CELL_ROWS: u32 = 16 * 16;

/// Boards that `survival` looks up together, so that their cache misses overlap.
const BATCH: usize = 32;
/// Enough for a move with no search, which should not pay for a whole batch.
const SMALL_BATCH: usize = 4;
/// How many boards ahead of the one being added up the rows are fetched.
const PREFETCH_AHEAD: usize = 2;

pub struct Network {
    shape: Shape,
    gatherers: Vec<Gatherer>,
    /// The row of each key. Play meets only some fillings, and the others take no room.
    directory: Pages<AtomicU32>,
    /// If every key has a place kept for its row, where those places start. A lookup then need not
    /// wait for the directory, since a place without a row holds zeros.
    first_place: Option<Row>,
    /// Row after row. The first vectors of all rows are called the first plane, and so on.
    vectors: Pages<Vector>,
}

/// Computes one pattern's keys.
struct Gatherer {
    first_key: u32,
    pieces: Vec<Piece>,
}

impl Gatherer {
    #[inline(always)]
    fn keys<const N: usize>(&self, halves: &[[u32; N]; 2]) -> [u32; N] {
        let mut keys = [self.first_key; N];
        for piece in &self.pieces {
            for (key, &half) in keys.iter_mut().zip(&halves[piece.half]) {
                *key += piece.of(half);
            }
        }
        keys
    }
}

/// The rows of up to `N` boards.
pub struct Lookup<const N: usize> {
    pub images: [Bits; N],
    /// By pattern, then by board.
    pub keys: [[u32; N]; MAX_PATTERNS],
    /// Where each key's weights are.
    rows: [[Row; N]; MAX_PATTERNS],
    /// Where the cells' rows start.
    first_cell_row: Row,
}

impl<const N: usize> Lookup<N> {
    pub fn new(first_cell_row: Row) -> Self {
        Self {
            images: [0; N],
            keys: [[0; N]; MAX_PATTERNS],
            rows: [[NO_ROW; N]; MAX_PATTERNS],
            first_cell_row,
        }
    }
}

/// The place of a cell's row among the cells' rows.
#[inline(always)]
pub fn cell_row(image: Bits, cell: usize) -> usize {
    16 * cell + rank_at(image, cell)
}

impl Network {
    /// All zeros, with room for `rows` rows. The shape must have passed its check.
    pub fn zeroed(shape: Shape, rows: usize) -> io::Result<Self> {
        let mut gatherers = Vec::new();
        let mut first_key = 0;
        for pattern in &shape.patterns {
            let pieces = pattern.pieces();
            gatherers.push(Gatherer { first_key, pieces });
            first_key += pattern.keys() as u32;
        }
        Ok(Self {
            gatherers,
            directory: Pages::zeroed(shape.keys())?,
            first_place: None,
            vectors: Pages::zeroed(rows * shape.planes())?,
            shape,
        })
    }

    /// All zeros, with a place for each key's row from `first_place` on.
    pub fn with_places(shape: Shape, first_place: Row) -> io::Result<Self> {
        let rows = first_place as usize + shape.keys();
        Ok(Self {
            first_place: Some(first_place),
            ..Self::zeroed(shape, rows)?
        })
    }

    /// The place that is kept for a key's row, if this network keeps places.
    pub fn place_of(&self, key: u32) -> Option<Row> {
        self.first_place.map(|first| first + key)
    }

    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    pub fn directory(&self) -> &[AtomicU32] {
        &self.directory
    }

    #[inline(always)]
    pub fn planes(&self) -> usize {
        self.shape.planes()
    }

    /// A row's vectors, one for each plane.
    #[inline(always)]
    pub fn row(&self, row: Row) -> &[Vector] {
        &self.vectors[row as usize * self.planes()..][..self.planes()]
    }

    #[inline(always)]
    pub fn pattern_count(&self) -> usize {
        self.gatherers.len()
    }

    /// The two halves of standard images, as the patterns see them.
    #[inline(always)]
    fn views<const N: usize>(&self, images: &[Bits; N]) -> [[u32; N]; 2] {
        let mut views = *images;
        for view in &mut views {
            *view = with_walls(*view);
        }
        let mut halves = [[0; N]; 2];
        for (board, view) in views.into_iter().enumerate() {
            halves[0][board] = view as u32;
            halves[1][board] = (view >> 32) as u32;
        }
        halves
    }

    /// Finds the rows of the first `count` boards.
    #[inline(always)]
    pub fn look_up<const N: usize>(
        &self,
        boards: &[Bits; N],
        count: usize,
        lookup: &mut Lookup<N>,
    ) {
        let images = standard_images(boards);
        let views = self.views(&images);
        let directory = &*self.directory;
        for (pattern, gatherer) in self.gatherers.iter().enumerate() {
            let keys = gatherer.keys(&views);
            let rows = &mut lookup.rows[pattern];
            if let Some(first_place) = self.first_place {
                for (row, &key) in rows.iter_mut().zip(&keys) {
                    *row = first_place + key;
                }
            } else {
                for (row, &key) in rows.iter_mut().zip(&keys[..count]) {
                    *row = directory[key as usize].load(Relaxed);
                }
            }
            lookup.keys[pattern] = keys;
        }
        lookup.images = images;
    }

    /// One plane's sum for the `board`th board of a lookup.
    #[inline(always)]
    pub fn sum<L: Lanes, const N: usize>(
        &self,
        lanes: L,
        plane: usize,
        lookup: &Lookup<N>,
        board: usize,
    ) -> L::Sum {
        // The default width gets code of its own, without multiplications or checks of the cells.
        match self.planes() {
            1 => self.sum_of_planes(lanes, 1, 0, lookup, board),
            planes => self.sum_of_planes(lanes, planes, plane, lookup, board),
        }
    }

    #[inline(always)]
    fn sum_of_planes<L: Lanes, const N: usize>(
        &self,
        lanes: L,
        planes: usize,
        plane: usize,
        lookup: &Lookup<N>,
        board: usize,
    ) -> L::Sum {
        let ahead = (board + PREFETCH_AHEAD).min(N - 1);
        let vectors = &self.vectors[plane..];
        let mut sum = lanes.zero();
        for rows in &lookup.rows[..self.pattern_count()] {
            prefetch_pair(vectors, rows[ahead] as usize * planes);
            sum = lanes.add(sum, &vectors[rows[board] as usize * planes]);
        }
        let cells = &vectors[lookup.first_cell_row as usize * planes..];
        let cells = &cells[..=(CELL_ROWS as usize - 1) * planes];
        for cell in 0..16 {
            sum = lanes.add(sum, &cells[cell_row(lookup.images[board], cell) * planes]);
        }
        sum
    }

    /// The outputs for the first `count` boards of a lookup.
    #[inline(always)]
    pub fn logits<L: Lanes, const N: usize>(
        &self,
        lanes: L,
        lookup: &Lookup<N>,
        count: usize,
    ) -> [Logit; N] {
        let mut logits = [Logit::BIAS; N];
        for (board, logit) in logits[..count].iter_mut().enumerate() {
            for plane in 0..self.planes() {
                logit.0 += lanes.output(self.sum(lanes, plane, lookup, board));
            }
        }
        logits
    }

    /// Writes the chance of survival of each board, taken as one that follows a move.
    pub fn survival(&self, set: InstructionSet, boards: &[Bits], chances: &mut [f64]) {
        set.run(Survival {
            network: self,
            boards,
            chances,
        });
    }
}

/// Fills the unused places of a batch. It leans clearly one way, so it takes the quick path.
pub const FILLER: Bits = 0x21;

struct Survival<'a> {
    network: &'a Network,
    boards: &'a [Bits],
    chances: &'a mut [f64],
}

impl Kernel for Survival<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) {
        if self.boards.len() <= SMALL_BATCH {
            self.in_batches::<L, SMALL_BATCH>(lanes);
        } else {
            self.in_batches::<L, BATCH>(lanes);
        }
    }
}

impl Survival<'_> {
    #[inline(always)]
    fn in_batches<L: Lanes, const N: usize>(self, lanes: L) {
        let network = self.network;
        let mut lookup = Lookup::<N>::new(FIRST_CELL_ROW);
        for (boards, chances) in self.boards.chunks(N).zip(self.chances.chunks_mut(N)) {
            let mut batch = [FILLER; N];
            batch[..boards.len()].copy_from_slice(boards);
            network.look_up(&batch, boards.len(), &mut lookup);
            let logits = network.logits(lanes, &lookup, boards.len());
            for (chance, logit) in chances.iter_mut().zip(&logits) {
                *chance = logit.survival();
            }
        }
    }
}
