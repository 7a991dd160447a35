//! AVX2, with eight lanes as two registers. Every `unsafe` block here relies on `Avx2::detect`
//! having found it, and each load and store stays inside the array that it is given.

use super::lanes::{Kernel, Lanes, Mask, WIDTH};
use super::planes::{MERGED, Planes, slide_both_ways};
use crate::game::bitboard::{Bits, TRANSPOSE_MASKS};
use std::arch::x86_64::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Avx2(());

/// Applies an intrinsic to both halves.
macro_rules! halves {
    ($intrinsic:ident, $x:expr, $y:expr) => {{
        let (x, y) = ($x, $y);
        unsafe { [$intrinsic(x[0], y[0]), $intrinsic(x[1], y[1])] }
    }};
}

/// For each mask of four lanes, as pairs of 32-bit words.
#[repr(align(32))]
struct Shuffles {
    compress: [[i32; 8]; 16],
    expand: [[i32; 8]; 16],
    chosen: [[i32; 8]; 16],
}

static SHUFFLES: Shuffles = {
    let mut shuffles =
        Shuffles { compress: [[0; 8]; 16], expand: [[0; 8]; 16], chosen: [[0; 8]; 16] };
    let mut at = 0;
    while at < 16 * 8 {
        let (mask, word) = (at / 8, at % 8);
        if mask >> (word / 2) & 1 == 1 {
            let packed =
                2 * (mask & ((1_usize << (word / 2)) - 1)).count_ones() as usize + word % 2;
            shuffles.compress[mask][packed] = word as i32;
            shuffles.expand[mask][word] = packed as i32;
            shuffles.chosen[mask][word] = -1;
        }
        at += 1;
    }
    shuffles
};

impl Avx2 {
    pub fn detect() -> Option<Self> {
        (is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt")).then_some(Self(()))
    }

    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        #[target_feature(enable = "avx2,popcnt")]
        fn with_features<K: Kernel>(lanes: Avx2, kernel: K) -> K::Output {
            kernel.run(lanes)
        }
        unsafe { with_features(self, kernel) }
    }

    inlined! {
        fn look_up(self, table: &[[i32; 8]; 16], mask: Mask) -> [__m256i; 2] {
            let (low, high) = (&table[usize::from(mask & 15)], &table[usize::from(mask >> 4)]);
            unsafe { [_mm256_loadu_si256(low.as_ptr().cast()), _mm256_loadu_si256(high.as_ptr().cast())] }
        }
        fn swap_bits(self, x: [__m256i; 2], mask: Bits, distance: u32) -> [__m256i; 2] {
            let differing = self.and(self.xor(x, self.shift_down(x, distance)), self.splat(mask));
            self.xor(self.xor(x, differing), self.shift_up(differing, distance))
        }
        /// Eight boards slid left and right.
        fn slide(self, [x, y]: [__m256i; 2]) -> [[__m256i; 2]; 2] {
            let planes = unsafe {
                let (byte, cell) = (_mm256_set1_epi16(0xff), _mm256_set1_epi8(15));
                let ab = _mm256_packus_epi16(_mm256_and_si256(x, byte), _mm256_and_si256(y, byte));
                let cd = _mm256_packus_epi16(_mm256_srli_epi16::<8>(x), _mm256_srli_epi16::<8>(y));
                let [a, c] = self.and([ab, cd], [cell; 2]);
                let [b, d] = self.and([_mm256_srli_epi16::<4>(ab), _mm256_srli_epi16::<4>(cd)], [cell; 2]);
                [a, b, c, d]
            };
            let [left, right] = slide_both_ways(self, planes);
            [self.join(left), self.join(right)]
        }
        fn join(self, [a, b, c, d]: [__m256i; 4]) -> [__m256i; 2] {
            let [ab, cd] = self.xor([a, c], self.shift_up([b, d], 4));
            unsafe { [_mm256_unpacklo_epi8(ab, cd), _mm256_unpackhi_epi8(ab, cd)] }
        }
    }
}

impl Planes for Avx2 {
    type Plane = __m256i;
    type Test = __m256i;

    inlined! {
        fn is_empty(self, cell: __m256i) -> __m256i { unsafe { _mm256_cmpeq_epi8(cell, _mm256_setzero_si256()) } }
        fn is_equal(self, cell: __m256i, next: __m256i) -> __m256i { unsafe { _mm256_cmpeq_epi8(cell, next) } }
        fn replace(self, test: __m256i, cell: __m256i, with: __m256i) -> __m256i { unsafe { _mm256_blendv_epi8(cell, with, test) } }
        fn clear(self, test: __m256i, cell: __m256i) -> __m256i { unsafe { _mm256_andnot_si256(test, cell) } }
        fn raise(self, test: __m256i, cell: __m256i) -> __m256i {
            // The other rows look up an empty cell.
            unsafe { _mm256_max_epu8(cell, _mm256_shuffle_epi8(bytemuck::cast([MERGED; 2]), _mm256_and_si256(cell, test))) }
        }
    }
}

impl Lanes for Avx2 {
    type Boards = [__m256i; 2];
    type Values = [__m256d; 2];

    inlined! {
        fn load(self, boards: &[Bits; WIDTH]) -> Self::Boards {
            unsafe { [_mm256_loadu_si256(boards.as_ptr().cast()), _mm256_loadu_si256(boards[4..].as_ptr().cast())] }
        }
        fn store_boards(self, x: Self::Boards, boards: &mut [Bits; WIDTH]) { *boards = bytemuck::cast(x) }
        fn splat(self, bits: Bits) -> Self::Boards { unsafe { [_mm256_set1_epi64x(bits as i64); 2] } }
        fn and(self, x: Self::Boards, y: Self::Boards) -> Self::Boards { halves!(_mm256_and_si256, x, y) }
        fn xor(self, x: Self::Boards, y: Self::Boards) -> Self::Boards { halves!(_mm256_xor_si256, x, y) }
        fn negate(self, x: Self::Boards) -> Self::Boards { halves!(_mm256_sub_epi64, self.splat(0), x) }
        fn shift_up(self, x: Self::Boards, bits: u32) -> Self::Boards { halves!(_mm256_sllv_epi64, x, self.splat(bits.into())) }
        fn shift_down(self, x: Self::Boards, bits: u32) -> Self::Boards { halves!(_mm256_srlv_epi64, x, self.splat(bits.into())) }
        fn equal(self, x: Self::Boards, y: Self::Boards) -> Mask {
            let [low, high] = halves!(_mm256_cmpeq_epi64, x, y);
            unsafe { (_mm256_movemask_pd(_mm256_castsi256_pd(low)) | _mm256_movemask_pd(_mm256_castsi256_pd(high)) << 4) as Mask }
        }
        fn transpose(self, x: Self::Boards) -> Self::Boards {
            self.swap_bits(self.swap_bits(x, TRANSPOSE_MASKS[0], 12), TRANSPOSE_MASKS[1], 24)
        }
        fn slides(self, x: Self::Boards) -> [Self::Boards; 4] {
            let ([left, right], [up, down]) = (self.slide(x), self.slide(self.transpose(x)));
            [left, right, self.transpose(up), self.transpose(down)]
        }
        fn compress(self, x: Self::Boards, chosen: Mask, packed: &mut [Bits; WIDTH]) {
            let [low, high] = halves!(_mm256_permutevar8x32_epi32, x, self.look_up(&SHUFFLES.compress, chosen));
            unsafe {
                _mm256_storeu_si256(packed.as_mut_ptr().cast(), low);
                _mm256_storeu_si256(packed[(chosen & 15).count_ones() as usize..].as_mut_ptr().cast(), high);
            }
        }

        fn splat_value(self, value: f64) -> Self::Values { unsafe { [_mm256_set1_pd(value); 2] } }
        fn expand(self, packed: &[f64; WIDTH], chosen: Mask, others: Self::Values) -> Self::Values {
            let rest = &packed[(chosen & 15).count_ones() as usize..];
            let packed = unsafe { [_mm256_loadu_si256(packed.as_ptr().cast()), _mm256_loadu_si256(rest.as_ptr().cast())] };
            let [low, high] = halves!(_mm256_permutevar8x32_epi32, packed, self.look_up(&SHUFFLES.expand, chosen));
            self.select(chosen, unsafe { [_mm256_castsi256_pd(low), _mm256_castsi256_pd(high)] }, others)
        }
        fn select(self, chosen: Mask, yes: Self::Values, no: Self::Values) -> Self::Values {
            let [low, high] = self.look_up(&SHUFFLES.chosen, chosen);
            unsafe { [_mm256_blendv_pd(no[0], yes[0], _mm256_castsi256_pd(low)), _mm256_blendv_pd(no[1], yes[1], _mm256_castsi256_pd(high))] }
        }
        fn max(self, x: Self::Values, y: Self::Values) -> Self::Values { halves!(_mm256_max_pd, x, y) }
        fn add(self, x: Self::Values, y: Self::Values) -> Self::Values { halves!(_mm256_add_pd, x, y) }
        fn store(self, x: Self::Values, values: &mut [f64; WIDTH]) {
            unsafe {
                _mm256_storeu_pd(values.as_mut_ptr(), x[0]);
                _mm256_storeu_pd(values[4..].as_mut_ptr(), x[1]);
            }
        }
    }
}
