//! What `planes` and `rows` need to slide boards with NEON. A plane has two registers' 16 rows.

use super::Neon;
use crate::simd::lanes::Lanes;
use crate::simd::planes::{MERGED, Planes, slide_both_ways};
use crate::simd::rows::Rows;
use std::arch::aarch64::*;
use std::array::from_fn;

impl Neon {
    /// A row's even byte has its cells `a` and `b`, and its odd byte `c` and `d`.
    #[inline(always)]
    fn split(self, x: uint64x2_t, y: uint64x2_t) -> [uint8x16_t; 4] {
        // SAFETY: `self` proves that the processor has NEON.
        unsafe {
            let ab = vuzp1q_u8(vreinterpretq_u8_u64(x), vreinterpretq_u8_u64(y));
            let cd = vuzp2q_u8(vreinterpretq_u8_u64(x), vreinterpretq_u8_u64(y));
            let low_cell = vdupq_n_u8(0xf);
            [
                vandq_u8(ab, low_cell),
                vshrq_n_u8::<4>(ab),
                vandq_u8(cd, low_cell),
                vshrq_n_u8::<4>(cd),
            ]
        }
    }

    /// The reverse of `split`.
    #[inline(always)]
    fn join(self, [a, b, c, d]: [uint8x16_t; 4]) -> [uint64x2_t; 2] {
        // SAFETY: `self` proves that the processor has NEON.
        unsafe {
            let ab = vsliq_n_u8::<4>(a, b);
            let cd = vsliq_n_u8::<4>(c, d);
            [
                vreinterpretq_u64_u8(vzip1q_u8(ab, cd)),
                vreinterpretq_u64_u8(vzip2q_u8(ab, cd)),
            ]
        }
    }

    #[inline(always)]
    fn join_both(self, low: [uint8x16_t; 4], high: [uint8x16_t; 4]) -> [uint64x2_t; 4] {
        let [a, b] = self.join(low);
        let [c, d] = self.join(high);
        [a, b, c, d]
    }

    /// The same bits, as 16-bit rows.
    #[inline(always)]
    fn as_rows(self, x: [uint64x2_t; 4]) -> [uint16x8_t; 4] {
        // SAFETY: `self` proves that the processor has NEON.
        unsafe { from_fn(|n| vreinterpretq_u16_u64(x[n])) }
    }
}

impl Planes for Neon {
    type Plane = uint8x16_t;
    type Test = uint8x16_t;

    #[inline(always)]
    fn is_empty(self, cell: uint8x16_t) -> uint8x16_t {
        // SAFETY: `self` proves that the processor has NEON.
        unsafe { vceqzq_u8(cell) }
    }

    #[inline(always)]
    fn is_equal(self, cell: uint8x16_t, next: uint8x16_t) -> uint8x16_t {
        // SAFETY: `self` proves that the processor has NEON.
        unsafe { vceqq_u8(cell, next) }
    }

    #[inline(always)]
    fn replace(self, test: uint8x16_t, cell: uint8x16_t, with: uint8x16_t) -> uint8x16_t {
        // SAFETY: `self` proves that the processor has NEON.
        unsafe { vbslq_u8(test, with, cell) }
    }

    #[inline(always)]
    fn clear(self, test: uint8x16_t, cell: uint8x16_t) -> uint8x16_t {
        // SAFETY: `self` proves that the processor has NEON.
        unsafe { vbicq_u8(cell, test) }
    }

    #[inline(always)]
    fn raise(self, test: uint8x16_t, cell: uint8x16_t) -> uint8x16_t {
        // SAFETY: `self` proves that the processor has NEON.
        unsafe { vbslq_u8(test, vqtbl1q_u8(self.bytes(MERGED), cell), cell) }
    }
}

impl Rows for Neon {
    #[inline(always)]
    fn slide_rows(self, x: Self::Boards) -> [Self::Boards; 2] {
        let [low_left, low_right] = slide_both_ways(self, self.split(x[0], x[1]));
        let [high_left, high_right] = slide_both_ways(self, self.split(x[2], x[3]));
        [
            self.join_both(low_left, high_left),
            self.join_both(low_right, high_right),
        ]
    }

    #[inline(always)]
    fn shuffle(self, x: Self::Boards, order: [u8; 8]) -> Self::Boards {
        // The bytes of a register's second board are numbered from 8.
        let first = u64::from_le_bytes(order);
        let second = first | u64::from_le_bytes([8; 8]);
        let order = self.bytes(bytemuck::cast([first, second]));
        // SAFETY: `self` proves that the processor has NEON.
        unsafe { from_fn(|n| vreinterpretq_u64_u8(vqtbl1q_u8(vreinterpretq_u8_u64(x[n]), order))) }
    }

    #[inline(always)]
    fn empty_rows(self, x: Self::Boards) -> Self::Boards {
        let x = self.as_rows(x);
        // SAFETY: `self` proves that the processor has NEON.
        unsafe { from_fn(|n| vreinterpretq_u64_u16(vceqzq_u16(x[n]))) }
    }

    #[inline(always)]
    fn blend_rows(self, mask: Self::Boards, yes: Self::Boards, no: Self::Boards) -> Self::Boards {
        // SAFETY: `self` proves that the processor has NEON.
        unsafe { from_fn(|n| vbslq_u64(mask[n], yes[n], no[n])) }
    }

    #[inline(always)]
    fn with_second_row(self, x: Self::Boards, y: Self::Boards) -> Self::Boards {
        const SECOND_ROW: u64 = 0xffff_0000;
        self.blend_rows(self.splat(SECOND_ROW), y, x)
    }

    #[inline(always)]
    fn without(self, x: Self::Boards, mask: Self::Boards) -> Self::Boards {
        // SAFETY: `self` proves that the processor has NEON.
        unsafe { from_fn(|n| vbicq_u64(x[n], mask[n])) }
    }

    #[inline(always)]
    fn multiply_rows(self, x: Self::Boards, y: Self::Boards) -> Self::Boards {
        let x = self.as_rows(x);
        let y = self.as_rows(y);
        // SAFETY: `self` proves that the processor has NEON.
        unsafe { from_fn(|n| vreinterpretq_u64_u16(vmulq_u16(x[n], y[n]))) }
    }

    #[inline(always)]
    fn last_cells(self, x: Self::Boards) -> Self::Boards {
        let x = self.as_rows(x);
        // SAFETY: `self` proves that the processor has NEON.
        unsafe { from_fn(|n| vreinterpretq_u64_u16(vshrq_n_u16::<12>(x[n]))) }
    }

    /// It adds neighbours twice, into ever wider numbers.
    #[inline(always)]
    fn sum_rows(self, x: Self::Boards) -> Self::Boards {
        let x = self.as_rows(x);
        // SAFETY: `self` proves that the processor has NEON.
        unsafe { from_fn(|n| vpaddlq_u32(vpaddlq_u16(x[n]))) }
    }

    #[inline(always)]
    fn shift_up_each(self, x: Self::Boards, bits: Self::Boards) -> Self::Boards {
        // SAFETY: `self` proves that the processor has NEON.
        unsafe { from_fn(|n| vshlq_u64(x[n], vreinterpretq_s64_u64(bits[n]))) }
    }

    /// NEON shifts down by a negative count.
    #[inline(always)]
    fn shift_down_each(self, x: Self::Boards, bits: Self::Boards) -> Self::Boards {
        self.shift_up_each(x, self.negate(bits))
    }

    /// NEON counts leading zeros in 32-bit words. For 2ⁿ, the low word has 31 − n, and the high
    /// one has 32.
    #[inline(always)]
    fn four_times_log2(self, x: Self::Boards) -> Self::Boards {
        const ZEROS_OF_ONE: u64 = 32 << 32 | 31;
        // SAFETY: `self` proves that the processor has NEON.
        let zeros =
            unsafe { from_fn(|n| vreinterpretq_u64_u32(vclzq_u32(vreinterpretq_u32_u64(x[n])))) };
        self.shift_up(self.xor(zeros, self.splat(ZEROS_OF_ONE)), 2)
    }
}
