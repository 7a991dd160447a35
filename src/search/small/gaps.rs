//! A *gap* is a run of empty cells in a row. Wherever in it a new tile falls, a move along the row
//! leaves the same board, so a reply is made once for each gap. A column is a row of the transpose.
//!
//! ```text
//! board      the rows' gaps    the columns' gaps
//! 8 . . 2    - 0 0 -           - 0 1 -
//! 4 . 2 .    - 1 - 2           - 0 - 2
//! ```
//!
//! Sets of cells are boards with one bit in each chosen cell.

use crate::game::bitboard::{Bits, CELL_BITS, transpose};
use crate::simd::{Lanes, Mask};

/// Each of the four rows has at most two.
pub const MAX_GAPS: usize = 8;

const NOT_FIRST_COLUMN: Bits = 0xfff0_fff0_fff0_fff0;

/// Goes through the gaps of each lane's board, in reading order.
pub struct Gaps<L: Lanes> {
    boards: L::Boards,
    /// The new tile, in the first and in the last cell of each gap that is still to come.
    firsts: L::Boards,
    lasts: L::Boards,
}

/// One gap in each lane.
pub struct Gap<L: Lanes> {
    /// The new tile alone, in the gap's first cell. It is 0 if the lane has no more gaps.
    pub tile: L::Boards,
    /// The board with the new tile in the gap's first cell, and with it in the last.
    pub with_first: L::Boards,
    pub with_last: L::Boards,
}

impl<L: Lanes> Gaps<L> {
    /// `tiles` has the lane's new tile in each of the cells that it tries.
    #[inline(always)]
    pub fn new(lanes: L, boards: L::Boards, tiles: L::Boards) -> Self {
        let one_right = lanes.and(lanes.shift_up(tiles, 4), lanes.splat(NOT_FIRST_COLUMN));
        let not_first = lanes.and(tiles, one_right);
        let not_last = lanes.shift_down(not_first, 4);
        Self {
            boards,
            firsts: lanes.xor(tiles, not_first),
            lasts: lanes.xor(tiles, not_last),
        }
    }

    #[inline(always)]
    pub fn next(&mut self, lanes: L) -> Gap<L> {
        let first = lanes.and(self.firsts, lanes.negate(self.firsts));
        let last = lanes.and(self.lasts, lanes.negate(self.lasts));
        self.firsts = lanes.xor(self.firsts, first);
        self.lasts = lanes.xor(self.lasts, last);
        Gap {
            tile: first,
            with_first: lanes.xor(self.boards, first),
            with_last: lanes.xor(self.boards, last),
        }
    }

    /// The lanes that have no more gaps.
    #[inline(always)]
    pub fn finished(&self, lanes: L) -> Mask {
        lanes.equal(self.firsts, lanes.splat(0))
    }
}

/// A board for each direction: left, right, up, down. Each of `cells`, which are marked by their
/// lowest bits, holds the number of its gap along that move. `MAX_GAPS` is added to that at the
/// gap's *front*: the end that the move goes towards.
#[inline(always)]
pub fn places(cells: Bits) -> [Bits; 4] {
    let in_row = gap_numbers(cells);
    let in_column = transpose(gap_numbers(transpose(cells)));
    let mark = |fronts: Bits| fronts * MAX_GAPS as Bits;
    [
        in_row | mark(cells & !(cells << 4 & NOT_FIRST_COLUMN)),
        in_row | mark(row_ends(cells)),
        in_column | mark(cells & !(cells << 16)),
        in_column | mark(cells & !(cells >> 16)),
    ]
}

/// Multiplying gives each cell the number of gaps that end before it.
#[inline(always)]
fn gap_numbers(cells: Bits) -> Bits {
    (row_ends(cells) << 4).wrapping_mul(CELL_BITS)
}

/// The last cell of each gap.
#[inline(always)]
fn row_ends(cells: Bits) -> Bits {
    cells & !((cells & NOT_FIRST_COLUMN) >> 4)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Walks along each line in turn. `step` leads to a line's next cell, and `stride` to the next line.
    fn slow_places(is_tried: [bool; 16], step: usize, stride: usize) -> [[usize; 16]; 2] {
        let mut places = [[0; 16]; 2];
        let mut gap = 0;
        for line in 0..4 {
            for nth in 0..4 {
                let cell = line * stride + nth * step;
                if is_tried[cell] {
                    let is_first = nth == 0 || !is_tried[cell - step];
                    let is_last = nth == 3 || !is_tried[cell + step];
                    places[0][cell] = gap + MAX_GAPS * usize::from(is_first);
                    places[1][cell] = gap + MAX_GAPS * usize::from(is_last);
                    gap += usize::from(is_last);
                }
            }
        }
        places
    }

    #[test]
    fn places_are_right_for_every_set_of_cells() {
        for set in 0..=u16::MAX {
            let is_tried: [bool; 16] = std::array::from_fn(|cell| set >> cell & 1 == 1);
            let tried = || (0..16).filter(|&cell| is_tried[cell]);
            let [left, right] = slow_places(is_tried, 1, 4);
            let [up, down] = slow_places(is_tried, 4, 1);
            let found = places(tried().map(|cell| 1 << (4 * cell)).sum());
            for (found, expected) in found.into_iter().zip([left, right, up, down]) {
                for cell in tried() {
                    let place = crate::game::bitboard::rank_at(found, cell);
                    assert_eq!(place, expected[cell], "cell {cell} of {set:016b}");
                }
            }
        }
    }
}
