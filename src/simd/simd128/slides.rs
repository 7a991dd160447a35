//! What `planes` and `rows` need to slide boards in WebAssembly. A plane has two registers' 16 rows.

use super::{Registers, Simd128};
use crate::simd::lanes::Lanes;
use crate::simd::planes::{MERGED, Planes, slide_both_ways};
use crate::simd::rows::Rows;
use bytemuck::cast;
use std::arch::wasm32::*;
use std::array::from_fn;
use std::hint::black_box;

/// Added to a byte's number in a board, it gives that in a register.
const BOARD_STARTS: v128 = u64x2(0, u64::from_le_bytes([8; 8]));

/// A row's even byte has its cells `a` and `b`, and its odd byte `c` and `d`.
#[inline(always)]
fn split(x: v128, y: v128) -> [v128; 4] {
    let even = |rows| v128_and(rows, u16x8_splat(0xff));
    let ab = u8x16_narrow_i16x8(even(x), even(y));
    let cd = u8x16_narrow_i16x8(u16x8_shr(x, 8), u16x8_shr(y, 8));
    // x86 cannot shift single bytes.
    let low = |cells| v128_and(cells, u8x16_splat(0xf));
    let high = |cells| low(u16x8_shr(cells, 4));
    [low(ab), high(ab), low(cd), high(cd)]
}

/// The reverse of `split`.
#[inline(always)]
fn join([a, b, c, d]: [v128; 4]) -> [v128; 2] {
    let ab = v128_or(a, u16x8_shl(b, 4));
    let cd = v128_or(c, u16x8_shl(d, 4));
    [
        u8x16_shuffle::<0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23>(ab, cd),
        u8x16_shuffle::<8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31>(ab, cd),
    ]
}

impl Planes for Simd128 {
    type Plane = v128;
    type Test = v128;

    #[inline(always)]
    fn is_empty(self, cell: v128) -> v128 {
        u8x16_eq(cell, u8x16_splat(0))
    }

    #[inline(always)]
    fn is_equal(self, cell: v128, next: v128) -> v128 {
        u8x16_eq(cell, next)
    }

    #[inline(always)]
    fn replace(self, test: v128, cell: v128, with: v128) -> v128 {
        v128_bitselect(with, cell, test)
    }

    #[inline(always)]
    fn clear(self, test: v128, cell: v128) -> v128 {
        v128_andnot(cell, test)
    }

    /// No entry of `MERGED` is below its cell, and the first is 0.
    #[inline(always)]
    fn raise(self, test: v128, cell: v128) -> v128 {
        u8x16_max(cell, u8x16_swizzle(cast(MERGED), v128_and(cell, test)))
    }
}

impl Rows for Simd128 {
    #[inline(always)]
    fn slide_rows(self, x: Registers) -> [Registers; 2] {
        let [low_left, low_right] = slide_both_ways(self, split(x[0], x[1]));
        let [high_left, high_right] = slide_both_ways(self, split(x[2], x[3]));
        [
            cast([join(low_left), join(high_left)]),
            cast([join(low_right), join(high_right)]),
        ]
    }

    #[inline(always)]
    fn shuffle(self, x: Registers, order: [u8; 8]) -> Registers {
        let order = v128_or(u64x2_splat(u64::from_le_bytes(order)), BOARD_STARTS);
        from_fn(|n| u8x16_swizzle(x[n], order))
    }

    #[inline(always)]
    fn empty_rows(self, x: Registers) -> Registers {
        from_fn(|n| u16x8_eq(x[n], u16x8_splat(0)))
    }

    #[inline(always)]
    fn blend_rows(self, mask: Registers, yes: Registers, no: Registers) -> Registers {
        from_fn(|n| v128_bitselect(yes[n], no[n], mask[n]))
    }

    #[inline(always)]
    fn with_second_row(self, x: Registers, y: Registers) -> Registers {
        from_fn(|n| u16x8_shuffle::<0, 9, 2, 3, 4, 13, 6, 7>(x[n], y[n]))
    }

    #[inline(always)]
    fn without(self, x: Registers, mask: Registers) -> Registers {
        from_fn(|n| v128_andnot(x[n], mask[n]))
    }

    /// A constant `y` is hidden from the compiler, which would turn its powers of two into shifts,
    /// and do those a row at a time.
    #[inline(always)]
    fn multiply_rows(self, x: Registers, y: Registers) -> Registers {
        let zero = black_box(u64x2_splat(0));
        from_fn(|n| u16x8_mul(x[n], v128_or(y[n], zero)))
    }

    #[inline(always)]
    fn last_cells(self, x: Registers) -> Registers {
        from_fn(|n| u16x8_shr(x[n], 12))
    }

    /// It adds each board's lower half to its upper, and so on, until the last row has the sum.
    #[inline(always)]
    fn sum_rows(self, x: Registers) -> Registers {
        from_fn(|n| {
            let halves = u16x8_add(x[n], u64x2_shl(x[n], 32));
            u64x2_shr(u16x8_add(halves, u64x2_shl(halves, 16)), 48)
        })
    }

    /// A shift has one count for both lanes, so each gets a shift of its own.
    #[inline(always)]
    fn shift_up_each(self, x: Registers, bits: Registers) -> Registers {
        from_fn(|n| {
            let first = u64x2_shl(x[n], u32x4_extract_lane::<0>(bits[n]));
            let second = u64x2_shl(x[n], u32x4_extract_lane::<2>(bits[n]));
            u64x2_shuffle::<0, 3>(first, second)
        })
    }

    /// It moves whole bytes. One that comes from past its board's end gets a number from 128 up,
    /// for which `swizzle` gives 0.
    #[inline(always)]
    fn shift_down_each(self, x: Registers, bits: Registers) -> Registers {
        const LAST_BELOW_128: u64 = u64::from_le_bytes([120, 121, 122, 123, 124, 125, 126, 127]);
        let bytes = self.shuffle(self.shift_down(bits, 3), [0; 8]);
        from_fn(|n| {
            let sources = u8x16_add(bytes[n], u64x2_splat(LAST_BELOW_128));
            let in_board = v128_and(sources, u8x16_splat(128 + 7));
            u8x16_swizzle(x[n], v128_or(in_board, BOARD_STARTS))
        })
    }

    /// As an `f32`, 2ⁿ has 127 + n above 23 zeros.
    #[inline(always)]
    fn four_times_log2(self, x: Registers) -> Registers {
        from_fn(|n| {
            let exponents = u32x4_shr(f32x4_convert_i32x4(x[n]), 23 - 2);
            u16x8_sub_sat(exponents, u32x4_splat(4 * 127))
        })
    }
}
