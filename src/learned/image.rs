//! The standard image: the one form in which the network sees all boards that play alike.
//!
//! The common path has no branches, so the compiler turns a loop over boards into vector code.

use crate::game::bitboard::{Bits, CELL_BITS, flip, mirror, transpose};
use std::hint::select_unpredictable;

/// The lowest rank whose absence makes walls of the tiles above it.
const FIRST_GAP: u64 = 7;

/// Fills the unused places of a batch. It leans clearly one way, so it takes the quick path.
pub const FILLER: Bits = 0x21;

#[inline(always)]
pub fn standard_images<const N: usize>(boards: &[Bits; N]) -> [Bits; N] {
    let mut images = *boards;
    for image in &mut images {
        *image = close_gaps(*image);
    }
    // A loop of its own works on lanes of 32 bits, of which twice as many fit a register.
    let [tops, bottoms] = halves(&images);
    let (mut lefts, mut ups) = ([0; N], [0; N]);
    let mut any_tie = false;
    for board in 0..N {
        let lean = Lean::of_halves([tops[board], bottoms[board]]);
        (lefts[board], ups[board]) = (lean.left, lean.top);
        any_tie |= lean.is_tied();
    }
    for (board, image) in images.iter_mut().enumerate() {
        let (left, top) = (lefts[board], ups[board]);
        *image = Lean { left, top }.turn(*image);
    }
    if any_tie {
        images.iter_mut().for_each(break_tie);
    }
    images
}

/// The top two rows of each board, and the bottom two.
#[inline(always)]
pub fn halves<const N: usize>(boards: &[Bits; N]) -> [[u32; N]; 2] {
    let mut halves = [[0; N]; 2];
    for (at, &board) in boards.iter().enumerate() {
        halves[0][at] = board as u32;
        halves[1][at] = (board >> 32) as u32;
    }
    halves
}

/// Standard images as the patterns see them.
#[inline(always)]
pub fn views<const N: usize>(images: &[Bits; N]) -> [Bits; N] {
    let mut views = *images;
    for view in &mut views {
        *view = with_walls(*view);
    }
    views
}

/// A standard image as the corrections see it: each tile of 2048 or more has rank 15. Stages with as
/// many such tiles then share their corrections.
#[inline(always)]
pub fn with_large_tiles_alike(image: Bits) -> Bits {
    image | (15 * at_least(image, 11))
}

/// Finds the lowest rank from 10 up that is missing, and gives the tiles above it consecutive
/// ranks from the next one. Late stages of a game then share what they learn.
#[inline(always)]
fn close_gaps(board: Bits) -> Bits {
    let is_missing = |rank: u64| at_least(board, rank) == at_least(board, rank + 1);
    let mut closed = board;
    let mut past_first_gap = is_missing(10);
    for rank in 11..15 {
        let above = at_least(board, rank + 1);
        closed -= select_unpredictable(past_first_gap & is_missing(rank), above, 0);
        past_first_gap |= is_missing(rank);
    }
    closed
}

/// Finds the lowest rank from `FIRST_GAP` up that is missing, and turns each tile above it that has
/// no twin into a wall: rank 15. Such a tile cannot merge soon, so its size matters little to play
/// around it, and every stage of a game teaches the others.
#[inline(always)]
fn with_walls(image: Bits) -> Bits {
    let cells_of = |rank: u64| at_least(image, rank) ^ at_least(image, rank + 1);
    let mut walls = 0;
    let mut past_first_gap = cells_of(FIRST_GAP) == 0;
    for rank in FIRST_GAP + 1..15 {
        let cells = cells_of(rank);
        let has_no_twin = cells & cells.wrapping_sub(1) == 0;
        walls |= select_unpredictable(past_first_gap & has_no_twin, cells, 0);
        past_first_gap |= cells == 0;
    }
    image | (15 * walls)
}

/// The lowest bit of each cell that holds `rank` or more. The rank must be from 1 to 15.
#[inline(always)]
fn at_least(board: Bits, rank: u64) -> Bits {
    let low_bits = board & (7 * CELL_BITS);
    let top_bits = if rank > 8 {
        // The cell's top bit must be set, and its other three must carry into it.
        board & (low_bits + (16 - rank) * CELL_BITS)
    } else {
        // One of the two is enough.
        board | (low_bits + (8 - rank) * CELL_BITS)
    };
    top_bits >> 3 & CELL_BITS
}

/// How far a board's weight lies to the left and to the top: 2^rank of each cell, times 3, 1, -1
/// or -3 by its column or row.
#[derive(Clone, Copy, PartialEq)]
struct Lean {
    left: i32,
    top: i32,
}

impl Lean {
    fn of(board: Bits) -> Self {
        Self::of_halves([board as u32, (board >> 32) as u32])
    }

    #[inline(always)]
    fn of_halves(halves: [u32; 2]) -> Self {
        let mut rows = [0_i32; 4];
        let mut columns = [0_i32; 4];
        for cell in 0..16 {
            let weight = 1 << (halves[cell / 8] >> (4 * (cell % 8)) & 15);
            rows[cell / 4] += weight;
            columns[cell % 4] += weight;
        }
        let lean = |[a, b, c, d]: [i32; 4]| 3 * (a - d) + (b - c);
        Self {
            left: lean(columns),
            top: lean(rows),
        }
    }

    /// Turns the board so that it leans right, and to the bottom at least as much. The small tiles,
    /// which change most, then give a key its low bits, and so keys in use share cache lines.
    #[inline(always)]
    fn turn(self, board: Bits) -> Bits {
        let board = select_unpredictable(self.left > 0, mirror(board), board);
        let board = select_unpredictable(self.top > 0, flip(board), board);
        select_unpredictable(self.left.abs() > self.top.abs(), transpose(board), board)
    }

    /// Whether more than one image leans that way.
    #[inline(always)]
    fn is_tied(self) -> bool {
        (self.left == 0) | (self.top == 0) | (self.left.abs() == self.top.abs())
    }
}

/// Of the images that lean as this one does, takes the lowest number.
#[cold]
fn break_tie(image: &mut Bits) {
    let board = *image;
    let lean = Lean::of(board);
    if !lean.is_tied() {
        return;
    }
    for mirrored in [board, mirror(board), flip(board), mirror(flip(board))] {
        for other in [mirrored, transpose(mirrored)] {
            if other < *image && Lean::of(other) == lean {
                *image = other;
            }
        }
    }
}
