//! A network that is ready to play, with its cells' rows folded into some patterns' rows.
//!
//! A filling names the ranks in its cells, so its row can hold those cells' rows too. Of a board's 16
//! cells, that leaves only a few to add: walls, whose ranks the patterns do not see, and the cells of
//! a filling that has no row. Lanes wrap around, so the order of the additions changes no value.

use super::corrections::Address;
use super::image::{FILLER, halves, standard_images, views};
use super::logit::Logit;
use super::lookup::{add_patterns, add_row};
use super::network::{FIRST_CELL_ROW, NO_ROW, Network, Row};
use super::recent;
use super::shape::{MAX_PATTERNS, Pattern, Shape};
use super::vector::{self, Kernel, Lanes};
use crate::game::bitboard::{Bits, CELL_BITS, empties, padded, rank_at};
use crate::simd::Simd;
use std::cell::RefCell;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Boards whose rows are all found before any is added, so that they can be fetched ahead. With a
/// power of two, the patterns' lists would crowd the same cache sets.
const BATCH: usize = 272;
/// Boards whose rows are found together, by vector code.
const BLOCK: usize = 16;
/// Enough for a move with no search, which should not pay for a whole block.
const FEW: usize = 4;
/// The rank that patterns see in place of a wall's.
const WALL: usize = 15;

pub struct FoldedNetwork {
    network: Network,
    /// The patterns that hold their cells' rows, by their place in the shape, each with the lowest
    /// bits of its cells. No two share a cell.
    folded: Vec<(usize, Bits)>,
    /// The lowest bits of the other cells.
    unfolded_cells: Bits,
    /// No other network has this number.
    id: u64,
}

impl FoldedNetwork {
    pub fn new(network: Network) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        let mut folded = Vec::new();
        let mut unfolded_cells = CELL_BITS;
        for (place, &pattern) in network.shape().patterns.iter().enumerate() {
            let cells: Bits = pattern.cells().map(|cell| 1 << (4 * cell)).sum();
            if cells & unfolded_cells == cells {
                unfolded_cells ^= cells;
                folded.push((place, cells));
                fold(&network, pattern, network.gatherers()[place].first_key);
            }
        }
        Self {
            network,
            folded,
            unfolded_cells,
            id: NEXT_ID.fetch_add(1, Relaxed),
        }
    }

    pub fn shape(&self) -> &Shape {
        self.network.shape()
    }

    /// Writes the chance of survival of each board, taken as one that follows a move.
    pub fn survival(&self, simd: Simd, boards: &[Bits], chances: &mut [f64]) {
        if boards.len() <= FEW {
            return self.compute::<FEW, FEW>(simd, boards, chances, &mut Terms::new());
        }
        TERMS.with_borrow_mut(|terms| {
            recent::recall_or_compute(self.id, boards, chances, |boards, chances| {
                self.compute::<BATCH, BLOCK>(simd, boards, chances, terms);
            });
        });
    }

    fn compute<const N: usize, const B: usize>(
        &self,
        simd: Simd,
        boards: &[Bits],
        chances: &mut [f64],
        terms: &mut Terms<N>,
    ) {
        let kernel = Survival::<N, B> {
            network: self,
            boards,
            chances,
            terms,
        };
        vector::run(simd, kernel);
    }

    /// Fills in the terms of the `block`th `B` boards.
    #[inline(always)]
    fn find<const N: usize, const B: usize>(
        &self,
        boards: &[Bits; B],
        block: usize,
        terms: &mut Terms<N>,
    ) {
        let images = standard_images(boards);
        let addresses = &mut terms.addresses[block * B..];
        self.network.corrections.locate(&images, addresses);
        let views = views(&images);
        let halves = halves(&views);
        let directory = self.network.directory();
        for (gatherer, rows) in self.network.gatherers().iter().zip(&mut terms.rows) {
            let rows: &mut [Row; B] = &mut rows.as_chunks_mut().0[block];
            for (row, key) in rows.iter_mut().zip(gatherer.keys(&halves)) {
                *row = directory[key as usize].load(Relaxed);
            }
        }
        let mut cells = [0; B];
        for (cells, view) in cells.iter_mut().zip(views) {
            let walls = empties(!view);
            *cells = walls | self.unfolded_cells;
        }
        for &(pattern, own_cells) in &self.folded {
            let rows: &[Row; B] = &terms.rows[pattern].as_chunks().0[block];
            for (cells, &row) in cells.iter_mut().zip(rows) {
                *cells |= if row == NO_ROW { own_cells } else { 0 };
            }
        }
        terms.images.as_chunks_mut().0[block] = images;
        terms.cells.as_chunks_mut().0[block] = cells;
    }

    /// What `P` planes from `first_plane` on add to one board's logit.
    #[inline(always)]
    fn output<L: Lanes, const N: usize, const P: usize>(
        &self,
        lanes: L,
        planes: usize,
        first_plane: usize,
        terms: &Terms<N>,
        board: usize,
    ) -> i32 {
        let vectors = &self.network.vectors()[first_plane..];
        let mut sums = [lanes.zero(); P];
        let pattern_rows = &terms.rows[..self.network.gatherers().len()];
        add_patterns(lanes, &mut sums, vectors, planes, pattern_rows, board);
        let mut cells = terms.cells[board];
        while cells != 0 {
            let cell = cells.trailing_zeros() as usize / 4;
            let row = cell_row(cell, rank_at(terms.images[board], cell));
            add_row(lanes, &mut sums, vectors, row as usize * planes);
            cells &= cells - 1;
        }
        let mut output = 0;
        for sum in sums {
            output += lanes.output(sum);
        }
        output
    }

    #[inline(always)]
    fn logit<L: Lanes, const N: usize>(&self, lanes: L, terms: &Terms<N>, board: usize) -> Logit {
        // The usual widths get code of their own, without multiplications.
        let output = match self.network.planes() {
            1 => self.output::<L, N, 1>(lanes, 1, 0, terms, board),
            2 if L::HAS_REGISTERS_FOR_TWO_SUMS => self.output::<L, N, 2>(lanes, 2, 0, terms, board),
            2 => {
                self.output::<L, N, 1>(lanes, 2, 0, terms, board)
                    + self.output::<L, N, 1>(lanes, 2, 1, terms, board)
            }
            planes => {
                let mut output = 0;
                for plane in 0..planes {
                    output += self.output::<L, N, 1>(lanes, planes, plane, terms, board);
                }
                output
            }
        };
        let correction = self.network.corrections.get(terms.addresses[board]);
        Logit(Logit::BIAS.0 + output + correction)
    }
}

fn cell_row(cell: usize, rank: usize) -> Row {
    FIRST_CELL_ROW + (16 * cell + rank) as Row
}

/// Adds to each row of a pattern the rows of its cells, but for walls.
fn fold(network: &Network, pattern: Pattern, first_key: u32) {
    let fillings = 1 << (4 * pattern.cells().count());
    let entries = &network.directory()[first_key as usize..][..fillings];
    let rows = entries.iter().map(|row| row.load(Relaxed));
    for (filling, row) in (0..).zip(rows).filter(|&(_, row)| row != NO_ROW) {
        for (plane, vector) in network.row(row).iter().enumerate() {
            let mut weights = vector.get();
            for (place, cell) in pattern.cells().enumerate() {
                let rank = rank_at(filling, place);
                if rank != WALL {
                    let terms = network.row(cell_row(cell, rank))[plane].get();
                    for (weight, term) in weights.iter_mut().zip(terms) {
                        *weight = weight.wrapping_add(term);
                    }
                }
            }
            vector.set(weights);
        }
    }
}

/// What `N` boards add up.
struct Terms<const N: usize> {
    images: [Bits; N],
    /// By pattern, then by board.
    rows: [[Row; N]; MAX_PATTERNS],
    /// The lowest bits of the cells whose rows those do not hold.
    cells: [Bits; N],
    /// Of their corrections.
    addresses: [Address; N],
}

impl<const N: usize> Terms<N> {
    fn new() -> Self {
        Self {
            images: [0; N],
            rows: [[NO_ROW; N]; MAX_PATTERNS],
            cells: [0; N],
            addresses: [Address::default(); N],
        }
    }
}

thread_local! {
    /// Clearing it for each call would take as long as some boards do.
    static TERMS: RefCell<Box<Terms<BATCH>>> = RefCell::new(Box::new(Terms::new()));
}

/// It takes `N` boards at a time, in blocks of `B`.
struct Survival<'a, const N: usize, const B: usize> {
    network: &'a FoldedNetwork,
    boards: &'a [Bits],
    chances: &'a mut [f64],
    terms: &'a mut Terms<N>,
}

impl<const N: usize, const B: usize> Kernel for Survival<'_, N, B> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) {
        for (boards, chances) in self.boards.chunks(N).zip(self.chances.chunks_mut(N)) {
            for (block, boards) in boards.chunks(B).enumerate() {
                let boards = padded::<B>(boards, FILLER);
                self.network.find(&boards, block, self.terms);
            }
            let mut logits = [Logit::BIAS; N];
            for (board, logit) in logits[..boards.len()].iter_mut().enumerate() {
                *logit = self.network.logit(lanes, self.terms, board);
            }
            for (chance, logit) in chances.iter_mut().zip(&logits) {
                *chance = logit.survival();
            }
        }
    }
}
