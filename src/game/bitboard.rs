//! A board in 64 bits: four bits a cell, cell 0 lowest, so each row is 16 bits.

use super::{Board, slide_line};
use std::{array, sync::LazyLock};

pub type Bits = u64;

/// The lowest bit of every cell.
pub const CELL_BITS: Bits = 0x1111_1111_1111_1111;

/// Every row slid left and right. Two 32768s merge into one 32768: four bits hold no more.
pub struct RowTables {
    left: Box<[u16; 65536]>,
    right: Box<[u16; 65536]>,
}

pub static ROWS: LazyLock<RowTables> = LazyLock::new(|| {
    let left = |row: u16| {
        let slid = slide_line(line_ranks(row)).0;
        slid.iter()
            .rev()
            .fold(0, |row, &rank| row << 4 | u16::from(rank.min(15)))
    };
    let reverse = |row: u16| mirror(row.into()) as u16;
    let table = |slide: &dyn Fn(u16) -> u16| {
        let rows: Box<[u16]> = (0..=u16::MAX).map(slide).collect();
        rows.try_into().expect("one entry for each row")
    };
    RowTables {
        left: table(&left),
        right: table(&|row| reverse(left(reverse(row)))),
    }
});

impl RowTables {
    #[inline(always)]
    pub fn left(&self, board: Bits) -> Bits {
        map_rows(&self.left, board)
    }

    #[inline(always)]
    pub fn right(&self, board: Bits) -> Bits {
        map_rows(&self.right, board)
    }
}

#[inline(always)]
fn map_rows(table: &[u16; 65536], board: Bits) -> Bits {
    let row = |shift: u32| Bits::from(table[usize::from((board >> shift) as u16)]) << shift;
    row(0) | row(16) | row(32) | row(48)
}

pub fn line_ranks(line: u16) -> [u8; 4] {
    [0, 4, 8, 12].map(|shift| (line >> shift & 15) as u8)
}

/// Packs a board; ranks above 15 become 15.
pub fn pack(board: Board) -> Bits {
    board
        .0
        .iter()
        .rev()
        .fold(0, |bits, &rank| bits << 4 | Bits::from(rank.min(15)))
}

pub fn unpack(bits: Bits) -> Board {
    Board(array::from_fn(|cell| rank_at(bits, cell) as u8))
}

#[inline(always)]
pub fn rank_at(bits: Bits, cell: usize) -> usize {
    (bits >> (4 * cell) & 15) as usize
}

/// The lowest bit of every empty cell.
#[inline(always)]
pub fn empties(bits: Bits) -> Bits {
    let pairs = bits | bits >> 2;
    !(pairs | pairs >> 1) & CELL_BITS
}

/// The number of empty cells of a board that has a tile.
#[inline(always)]
pub fn count_empty(bits: Bits) -> usize {
    (empties(bits).wrapping_mul(CELL_BITS) >> 60) as usize
}

/// The bits that trade places with those 12, then 24, higher in a transpose.
pub const TRANSPOSE_MASKS: [Bits; 2] = [0x0000_f0f0_0000_f0f0, 0x0000_0000_ff00_ff00];

#[inline(always)]
pub fn transpose(bits: Bits) -> Bits {
    swap_bits(
        swap_bits(bits, TRANSPOSE_MASKS[0], 12),
        TRANSPOSE_MASKS[1],
        24,
    )
}

/// Swaps left and right.
#[inline(always)]
pub fn mirror(bits: Bits) -> Bits {
    swap_bits(
        swap_bits(bits, 0x0f0f_0f0f_0f0f_0f0f, 4),
        0x00ff_00ff_00ff_00ff,
        8,
    )
}

/// Swaps top and bottom.
#[inline(always)]
pub fn flip(bits: Bits) -> Bits {
    swap_bits(bits.rotate_left(32), 0x0000_ffff_0000_ffff, 16)
}

#[inline(always)]
fn swap_bits(bits: Bits, mask: Bits, distance: u32) -> Bits {
    let differing = (bits ^ bits >> distance) & mask;
    bits ^ differing ^ differing << distance
}
