//! Transposes and slides for instruction sets that can treat a board as four 16-bit rows: AVX2,
//! NEON and WebAssembly. A *line* is a row or a column, held as a row.

use super::lanes::{Lanes, Ways};
use crate::game::bitboard::{Bits, TRANSPOSE_MASKS};

/// Operations on the rows and bytes of each lane's board.
pub trait Rows: Lanes {
    /// Every row slid left, and slid right.
    fn slide_rows(self, x: Self::Boards) -> [Self::Boards; 2];
    /// Byte `n` of each board becomes its byte `order[n]`.
    fn shuffle(self, x: Self::Boards, order: [u8; 8]) -> Self::Boards;
    /// All bits set in each row that is 0, and none in the others.
    fn empty_rows(self, x: Self::Boards) -> Self::Boards;
    /// `yes` in the rows that have all bits set in `mask`, and `no` in those that have none.
    fn blend_rows(self, mask: Self::Boards, yes: Self::Boards, no: Self::Boards) -> Self::Boards;
    /// `x`, with the second row of `y`.
    fn with_second_row(self, x: Self::Boards, y: Self::Boards) -> Self::Boards;
    /// `x & !mask`.
    fn without(self, x: Self::Boards, mask: Self::Boards) -> Self::Boards;
    /// The low 16 bits of each row's product.
    fn multiply_rows(self, x: Self::Boards, y: Self::Boards) -> Self::Boards;
    /// Each row's last cell, as its first.
    fn last_cells(self, x: Self::Boards) -> Self::Boards;
    /// The sum of each board's rows, which must be under 256.
    fn sum_rows(self, x: Self::Boards) -> Self::Boards;
    /// `x << bits`, with a count for each lane.
    fn shift_up_each(self, x: Self::Boards, bits: Self::Boards) -> Self::Boards;
    /// `x >> bits`, with a count for each lane that is a multiple of 16.
    fn shift_down_each(self, x: Self::Boards, bits: Self::Boards) -> Self::Boards;
    /// 4 × `n`, where `x` is 2ⁿ and under 2¹⁶.
    fn four_times_log2(self, x: Self::Boards) -> Self::Boards;
}

const ROW_BITS: u32 = 16;

/// A board from its rows, the top one first.
const fn from_rows([a, b, c, d]: [Bits; 4]) -> Bits {
    a | b << ROW_BITS | c << (2 * ROW_BITS) | d << (3 * ROW_BITS)
}

/// ```text
/// 0 1 2 3      0 4 2 6      0 4 8 c
/// 4 5 6 7  →   1 5 3 7  →   1 5 9 d     first within each 2×2 block,
/// 8 9 a b      8 c a e      2 6 a e     then the blocks, whose rows are whole bytes
/// c d e f      9 d b f      3 7 b f
/// ```
#[inline(always)]
pub fn transpose<R: Rows>(lanes: R, x: R::Boards) -> R::Boards {
    /// From a cell to the one below and left of it.
    const DIAGONAL: u32 = ROW_BITS - 4;
    const SWAP_BLOCKS: [u8; 8] = [0, 4, 2, 6, 1, 5, 3, 7];
    let differing = lanes.xor(x, lanes.shift_down(x, DIAGONAL));
    let differing = lanes.and(differing, lanes.splat(TRANSPOSE_MASKS[0]));
    let x = lanes.xor(lanes.xor(x, differing), lanes.shift_up(differing, DIAGONAL));
    lanes.shuffle(x, SWAP_BLOCKS)
}

#[inline(always)]
pub fn slides<R: Rows>(lanes: R, x: R::Boards) -> Ways<R::Boards> {
    let [left, right] = lanes.slide_rows(x);
    let [up, down] = lanes.slide_rows(transpose(lanes, x));
    [left, right, transpose(lanes, up), transpose(lanes, down)]
}

/// A spawn changes one row and one column. With both tiles that makes four lines, which are slid as
/// if they were one board, and then put into the slides of `x`. In ranks, with the spawn at `*`:
///
/// ```text
///    x                            lines      slid forwards
/// 5 3 0 0     the row, with a 2   4 1 1 0    4 2 0 0     row 1 of the move left
/// 4 * 1 0     the column          3 1 2 0    3 1 2 0     column 1 of the move up
/// 1 2 0 0     the row, with a 4   4 2 1 0    4 2 1 0
/// 0 0 0 0     the column          3 2 2 0    3 3 0 0
/// ```
#[inline(always)]
pub fn spawn_slides<R: Rows>(
    lanes: R,
    x: R::Boards,
    slid: &Ways<R::Boards>,
    spawn: R::Boards,
) -> [Ways<R::Boards>; 2] {
    const ROW_STARTS: Bits = from_rows([0, 16, 32, 48]);
    const FIRST_TWO_ROWS_TWICE: [u8; 8] = [0, 1, 2, 3, 0, 1, 2, 3];
    const FIRST_COLUMN: Bits = from_rows([0xf; 4]);

    // Step 1. Find where the spawn's row starts, and where its column does in the transpose.
    let other_rows = lanes.empty_rows(spawn);
    let row_start = lanes.sum_rows(lanes.without(lanes.splat(ROW_STARTS), other_rows));
    let two_in_row = lanes.shift_down_each(spawn, row_start);
    let column_start = lanes.four_times_log2(two_in_row);

    // Step 2. Make the four lines, and slide them.
    let row = lanes.shift_down_each(x, row_start);
    let column = lanes.shift_down_each(transpose(lanes, x), column_start);
    let lines = lanes.with_second_row(row, lanes.shift_up(column, ROW_BITS));
    let lines = lanes.shuffle(lines, FIRST_TWO_ROWS_TWICE);
    let two_in_column =
        lanes.shift_up_each(lanes.splat(1 << ROW_BITS), lanes.shift_down(row_start, 2));
    let twos = lanes.xor(two_in_row, two_in_column);
    let fours = lanes.shift_up(twos, 2 * ROW_BITS + 1);
    let [forwards, backwards] = lanes.slide_rows(lanes.xor(lanes.xor(lines, twos), fours));

    // Step 3. Put each line in its place.
    let column = repeat_line(lanes, two_in_row, 0);
    let column_cells = lanes.multiply_rows(column, lanes.splat(FIRST_COLUMN));
    let [left, right, up, down] = *slid;
    let up = lanes.without(up, column_cells);
    let down = lanes.without(down, column_cells);
    let mut replies = [*slid; 2];
    for (replies, line) in replies.iter_mut().zip([0, 2]) {
        *replies = [
            lanes.blend_rows(other_rows, left, repeat_line(lanes, forwards, line)),
            lanes.blend_rows(other_rows, right, repeat_line(lanes, backwards, line)),
            lanes.xor(up, line_as_column(lanes, forwards, line + 1, column)),
            lanes.xor(down, line_as_column(lanes, backwards, line + 1, column)),
        ];
    }
    replies
}

/// One of `lines`, in all four rows.
#[inline(always)]
fn repeat_line<R: Rows>(lanes: R, lines: R::Boards, line: u8) -> R::Boards {
    let low = 2 * line;
    let high = low + 1;
    lanes.shuffle(lines, [low, high, low, high, low, high, low, high])
}

/// One of `lines`, in the column whose cells' lowest bits are `column`. Multiplying stands in for a
/// shift that differs from row to row:
///
/// ```text
/// a b c d      . . . a      a . . .      . a . .
/// a b c d  →   . . a b  →   b . . .  →   . b . .
/// a b c d      . a b c      c . . .      . c . .
/// a b c d      a b c d      d . . .      . d . .
/// ```
#[inline(always)]
fn line_as_column<R: Rows>(lanes: R, lines: R::Boards, line: u8, column: R::Boards) -> R::Boards {
    const STAGGER: Bits = from_rows([1 << 12, 1 << 8, 1 << 4, 1]);
    let staggered = lanes.multiply_rows(repeat_line(lanes, lines, line), lanes.splat(STAGGER));
    lanes.multiply_rows(lanes.last_cells(staggered), column)
}
