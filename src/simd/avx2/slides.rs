//! What `planes` and `rows` need to slide boards with AVX2. A plane has all 32 rows of a vector.

use super::Avx2;
use crate::simd::lanes::Lanes;
use crate::simd::planes::{MERGED, Planes, slide_both_ways};
use crate::simd::rows::Rows;
use std::arch::x86_64::*;

impl Avx2 {
    /// A row's low byte has its cells `a` and `b`, and its high byte `c` and `d`.
    #[inline(always)]
    fn split(self, [x, y]: [__m256i; 2]) -> [__m256i; 4] {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe {
            let low_byte = _mm256_set1_epi16(0xff);
            let low_cell = _mm256_set1_epi8(0xf);
            let ab =
                _mm256_packus_epi16(_mm256_and_si256(x, low_byte), _mm256_and_si256(y, low_byte));
            let cd = _mm256_packus_epi16(_mm256_srli_epi16::<8>(x), _mm256_srli_epi16::<8>(y));
            [
                _mm256_and_si256(ab, low_cell),
                _mm256_and_si256(_mm256_srli_epi16::<4>(ab), low_cell),
                _mm256_and_si256(cd, low_cell),
                _mm256_and_si256(_mm256_srli_epi16::<4>(cd), low_cell),
            ]
        }
    }

    /// The reverse of `split`.
    #[inline(always)]
    fn join(self, [a, b, c, d]: [__m256i; 4]) -> [__m256i; 2] {
        let [ab, cd] = self.xor([a, c], self.shift_up([b, d], 4));
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe { [_mm256_unpacklo_epi8(ab, cd), _mm256_unpackhi_epi8(ab, cd)] }
    }
}

impl Planes for Avx2 {
    type Plane = __m256i;
    type Test = __m256i;

    #[inline(always)]
    fn is_empty(self, cell: __m256i) -> __m256i {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe { _mm256_cmpeq_epi8(cell, _mm256_setzero_si256()) }
    }

    #[inline(always)]
    fn is_equal(self, cell: __m256i, next: __m256i) -> __m256i {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe { _mm256_cmpeq_epi8(cell, next) }
    }

    #[inline(always)]
    fn replace(self, test: __m256i, cell: __m256i, with: __m256i) -> __m256i {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe { _mm256_blendv_epi8(cell, with, test) }
    }

    #[inline(always)]
    fn clear(self, test: __m256i, cell: __m256i) -> __m256i {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe { _mm256_andnot_si256(test, cell) }
    }

    #[inline(always)]
    fn raise(self, test: __m256i, cell: __m256i) -> __m256i {
        // SAFETY: `self` proves that the processor has AVX2.
        let merged = unsafe { _mm256_shuffle_epi8(bytemuck::cast([MERGED; 2]), cell) };
        self.replace(test, cell, merged)
    }
}

impl Rows for Avx2 {
    #[inline(always)]
    fn slide_rows(self, x: Self::Boards) -> [Self::Boards; 2] {
        let [left, right] = slide_both_ways(self, self.split(x));
        [self.join(left), self.join(right)]
    }

    #[inline(always)]
    fn shuffle(self, x: Self::Boards, order: [u8; 8]) -> Self::Boards {
        // A shuffle looks within 16 bytes, where the second board's are numbered from 8.
        let first = u64::from_le_bytes(order);
        let second = first | u64::from_le_bytes([8; 8]);
        let order = bytemuck::cast([first, second, first, second]);
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe {
            [
                _mm256_shuffle_epi8(x[0], order),
                _mm256_shuffle_epi8(x[1], order),
            ]
        }
    }

    #[inline(always)]
    fn empty_rows(self, x: Self::Boards) -> Self::Boards {
        let zero = self.splat(0);
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe {
            [
                _mm256_cmpeq_epi16(x[0], zero[0]),
                _mm256_cmpeq_epi16(x[1], zero[1]),
            ]
        }
    }

    #[inline(always)]
    fn blend_rows(self, mask: Self::Boards, yes: Self::Boards, no: Self::Boards) -> Self::Boards {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe {
            [
                _mm256_blendv_epi8(no[0], yes[0], mask[0]),
                _mm256_blendv_epi8(no[1], yes[1], mask[1]),
            ]
        }
    }

    #[inline(always)]
    fn with_second_row(self, x: Self::Boards, y: Self::Boards) -> Self::Boards {
        /// A bit for each row of two boards.
        const SECOND_ROWS: i32 = 0b0010_0010;
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe {
            [
                _mm256_blend_epi16::<SECOND_ROWS>(x[0], y[0]),
                _mm256_blend_epi16::<SECOND_ROWS>(x[1], y[1]),
            ]
        }
    }

    #[inline(always)]
    fn without(self, x: Self::Boards, mask: Self::Boards) -> Self::Boards {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe {
            [
                _mm256_andnot_si256(mask[0], x[0]),
                _mm256_andnot_si256(mask[1], x[1]),
            ]
        }
    }

    #[inline(always)]
    fn multiply_rows(self, x: Self::Boards, y: Self::Boards) -> Self::Boards {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe {
            [
                _mm256_mullo_epi16(x[0], y[0]),
                _mm256_mullo_epi16(x[1], y[1]),
            ]
        }
    }

    #[inline(always)]
    fn last_cells(self, x: Self::Boards) -> Self::Boards {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe { [_mm256_srli_epi16::<12>(x[0]), _mm256_srli_epi16::<12>(x[1])] }
    }

    /// It adds up how far each byte is from 0.
    #[inline(always)]
    fn sum_rows(self, x: Self::Boards) -> Self::Boards {
        let zero = self.splat(0);
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe {
            [
                _mm256_sad_epu8(x[0], zero[0]),
                _mm256_sad_epu8(x[1], zero[1]),
            ]
        }
    }

    #[inline(always)]
    fn shift_up_each(self, x: Self::Boards, bits: Self::Boards) -> Self::Boards {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe {
            [
                _mm256_sllv_epi64(x[0], bits[0]),
                _mm256_sllv_epi64(x[1], bits[1]),
            ]
        }
    }

    #[inline(always)]
    fn shift_down_each(self, x: Self::Boards, bits: Self::Boards) -> Self::Boards {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe {
            [
                _mm256_srlv_epi64(x[0], bits[0]),
                _mm256_srlv_epi64(x[1], bits[1]),
            ]
        }
    }

    /// As an `f32`, a single bit has its position in the exponent.
    #[inline(always)]
    fn four_times_log2(self, x: Self::Boards) -> Self::Boards {
        const FRACTION_BITS: u32 = 23;
        const EXPONENT_BIAS: u64 = 127;
        let bias = self.splat(4 * EXPONENT_BIAS);
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe {
            let floats = [
                _mm256_castps_si256(_mm256_cvtepi32_ps(x[0])),
                _mm256_castps_si256(_mm256_cvtepi32_ps(x[1])),
            ];
            let biased = self.shift_down(floats, FRACTION_BITS - 2);
            [
                _mm256_sub_epi64(biased[0], bias[0]),
                _mm256_sub_epi64(biased[1], bias[1]),
            ]
        }
    }
}
