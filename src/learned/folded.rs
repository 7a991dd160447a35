//! A network that is ready to play, with its cells' rows folded into some patterns' rows.
//!
//! A filling names the ranks in its cells, so its row can hold those cells' rows too. Of a board's 16
//! cells, that leaves only a few to add: walls, whose ranks the patterns do not see, and the cells of
//! a filling that has no row. Lanes wrap around, so the order of the additions changes no value.

use super::logit::Logit;
use super::lookup::{Lookup, Planes};
use super::network::{FIRST_CELL_ROW, NO_ROW, Network, Row, cell_row};
use super::recent;
use super::shape::{Pattern, Shape};
use super::vector::{self, Kernel, Lanes};
use crate::game::bitboard::{Bits, CELL_BITS, empties, rank_at};
use crate::simd::Simd;
use std::cell::RefCell;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Boards whose rows are all found before any is added, so that they can be fetched ahead. With a
/// power of two, the patterns' lists would crowd the same cache sets.
const BATCH: usize = 272;
/// Enough for a move with no search, which should not pay for more.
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
                fold(&network, pattern, network.shape().first_key(place));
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
            return self.compute(simd, boards, chances, &mut Lookup::<FEW, FEW>::new());
        }
        LOOKUP.with_borrow_mut(|lookup| {
            recent::recall_or_compute(self.id, boards, chances, |boards, chances| {
                self.compute(simd, boards, chances, lookup);
            });
        });
    }

    fn compute<const N: usize, const B: usize>(
        &self,
        simd: Simd,
        boards: &[Bits],
        chances: &mut [f64],
        lookup: &mut Lookup<N, B>,
    ) {
        let kernel = Survival {
            network: self,
            boards,
            chances,
            lookup,
        };
        vector::run(simd, kernel);
    }

    /// For the `block`th `B` boards, the lowest bits of the cells whose rows no pattern's row holds.
    #[inline(always)]
    fn other_cells<const N: usize, const B: usize>(
        &self,
        lookup: &Lookup<N, B>,
        block: usize,
    ) -> [Bits; B] {
        let mut cells: [Bits; B] = lookup.views.as_chunks().0[block];
        for view in &mut cells {
            let walls = empties(!*view);
            *view = walls | self.unfolded_cells;
        }
        for &(pattern, own_cells) in &self.folded {
            let rows: &[Row; B] = &lookup.rows[pattern].as_chunks().0[block];
            for (cells, &row) in cells.iter_mut().zip(rows) {
                *cells |= if row == NO_ROW { own_cells } else { 0 };
            }
        }
        cells
    }

    /// `cells` are the board's `other_cells`.
    #[inline(always)]
    fn logit<L: Lanes, const N: usize, const B: usize>(
        &self,
        lanes: L,
        lookup: &Lookup<N, B>,
        board: usize,
        cells: Bits,
    ) -> Logit {
        let network = &self.network;
        let terms = Terms {
            lookup,
            board,
            cells,
        };
        // The usual widths get code of their own, without multiplications.
        let output = match network.planes() {
            1 => terms.output::<L, 1>(lanes, Planes::of(network, 0, 1)),
            2 if L::HAS_REGISTERS_FOR_TWO_SUMS => {
                terms.output::<L, 2>(lanes, Planes::of(network, 0, 2))
            }
            2 => {
                terms.output::<L, 1>(lanes, Planes::of(network, 0, 2))
                    + terms.output::<L, 1>(lanes, Planes::of(network, 1, 2))
            }
            count => {
                let mut output = 0;
                for plane in 0..count {
                    output += terms.output::<L, 1>(lanes, Planes::of(network, plane, count));
                }
                output
            }
        };
        let correction = network.corrections.get(lookup.addresses[board]);
        Logit(Logit::BIAS.0 + output + correction)
    }
}

/// What one board adds up: the rows of its patterns, and of some cells.
struct Terms<'a, const N: usize, const B: usize> {
    lookup: &'a Lookup<N, B>,
    board: usize,
    cells: Bits,
}

impl<const N: usize, const B: usize> Terms<'_, N, B> {
    /// What the first `P` planes add to the board's logit.
    #[inline(always)]
    fn output<L: Lanes, const P: usize>(&self, lanes: L, planes: Planes) -> i32 {
        let mut sums = [lanes.zero(); P];
        (self.lookup).add_patterns(lanes, &mut sums, planes, self.board);
        let mut cells = self.cells;
        while cells != 0 {
            let cell = cells.trailing_zeros() as usize / 4;
            let rank = rank_at(self.lookup.images[self.board], cell);
            planes.add(lanes, &mut sums, cell_row(FIRST_CELL_ROW, cell, rank));
            cells &= cells - 1;
        }
        let mut output = 0;
        for sum in sums {
            output += lanes.output(sum);
        }
        output
    }
}

/// Adds to each row of a pattern the rows of its cells, but for walls.
fn fold(network: &Network, pattern: Pattern, first_key: usize) {
    let fillings = 1 << (4 * pattern.cells().count());
    let entries = &network.directory()[first_key..][..fillings];
    let rows = entries.iter().map(|row| row.load(Relaxed));
    for (filling, row) in (0..).zip(rows).filter(|&(_, row)| row != NO_ROW) {
        for (plane, vector) in network.row(row).iter().enumerate() {
            let mut weights = vector.get();
            for (place, cell) in pattern.cells().enumerate() {
                let rank = rank_at(filling, place);
                if rank != WALL {
                    let terms = network.row(cell_row(FIRST_CELL_ROW, cell, rank))[plane].get();
                    for (weight, term) in weights.iter_mut().zip(terms) {
                        *weight = weight.wrapping_add(term);
                    }
                }
            }
            vector.set(weights);
        }
    }
}

thread_local! {
    /// Clearing it for each call would take as long as some boards do.
    static LOOKUP: RefCell<Box<Lookup<BATCH>>> = RefCell::new(Box::new(Lookup::new()));
}

struct Survival<'a, const N: usize, const B: usize> {
    network: &'a FoldedNetwork,
    boards: &'a [Bits],
    chances: &'a mut [f64],
    lookup: &'a mut Lookup<N, B>,
}

impl<const N: usize, const B: usize> Kernel for Survival<'_, N, B> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) {
        let Self {
            network, lookup, ..
        } = self;
        for (boards, chances) in self.boards.chunks(N).zip(self.chances.chunks_mut(N)) {
            lookup.find(&network.network, boards);
            let mut logits = [Logit::BIAS; N];
            for (block, logits) in logits[..boards.len()].chunks_mut(B).enumerate() {
                let cells = network.other_cells(lookup, block);
                for (nth, logit) in logits.iter_mut().enumerate() {
                    *logit = network.logit(lanes, lookup, block * B + nth, cells[nth]);
                }
            }
            for (chance, logit) in chances.iter_mut().zip(&logits) {
                *chance = logit.survival();
            }
        }
    }
}
