//! AVX-512 F, BW, DQ and VBMI. Every `unsafe` block here relies on `Avx512::detect` having found them, and
//! each load and store covers exactly the array that it is given.

use super::lanes::{Kernel, Lanes, Mask, Packed, WIDTH, WayMasks, Ways};
use super::planes::{MERGED, Planes, slide_both_ways};
use crate::game::bitboard::Bits;
use std::arch::x86_64::*;

/// The lower cell of every byte.
const LOW_CELLS: Bits = 0x0f0f_0f0f_0f0f_0f0f;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Avx512(());

impl Avx512 {
    pub fn detect() -> Option<Self> {
        let found = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vbmi")
            && is_x86_feature_detected!("popcnt");
        found.then_some(Self(()))
    }

    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vbmi,popcnt")]
        fn with_features<K: Kernel>(lanes: Avx512, kernel: K) -> K::Output {
            kernel.run(lanes)
        }
        unsafe { with_features(self, kernel) }
    }

    inlined! {
        /// In each board's eight bytes, the eight bits that start at each of `offsets`.
        fn pick(self, x: __m512i, offsets: [u8; 8]) -> __m512i {
            unsafe { _mm512_multishift_epi64_epi8(self.splat(u64::from_le_bytes(offsets)), x) }
        }
        /// The cell at `place` of each board's four rows, then of its four columns.
        fn plane(self, x: __m512i, place: u8) -> __m512i {
            let (row, column) = (4 * place, 16 * place);
            let cells = self.pick(x, [row, row + 16, row + 32, row + 48, column, column + 4, column + 8, column + 12]);
            self.and(cells, self.splat(LOW_CELLS))
        }
        /// The boards made of the planes' rows, and those made of their columns.
        fn join(self, [a, b, c, d]: [__m512i; 4]) -> [__m512i; 2] {
            let (ab, cd) = (self.xor(a, self.shift_up(b, 4)), self.xor(c, self.shift_up(d, 4)));
            unsafe {
                let (even, odd) = (_mm512_unpacklo_epi8(ab, cd), _mm512_unpackhi_epi8(ab, cd));
                [_mm512_unpacklo_epi64(even, odd), self.transpose(_mm512_unpackhi_epi64(even, odd))]
            }
        }
    }
}

impl Planes for Avx512 {
    type Plane = __m512i;
    type Test = __mmask64;

    inlined! {
        fn is_empty(self, cell: __m512i) -> __mmask64 { unsafe { _mm512_testn_epi8_mask(cell, cell) } }
        fn is_equal(self, cell: __m512i, next: __m512i) -> __mmask64 { unsafe { _mm512_cmpeq_epi8_mask(cell, next) } }
        fn replace(self, test: __mmask64, cell: __m512i, with: __m512i) -> __m512i {
            unsafe { _mm512_mask_blend_epi8(test, cell, with) }
        }
        fn clear(self, test: __mmask64, cell: __m512i) -> __m512i { self.replace(test, cell, self.splat(0)) }
        fn raise(self, test: __mmask64, cell: __m512i) -> __m512i {
            unsafe { _mm512_mask_shuffle_epi8(cell, test, std::mem::transmute::<[[u8; 16]; 4], __m512i>([MERGED; 4]), cell) }
        }
    }
}

impl Lanes for Avx512 {
    type Boards = __m512i;
    type Values = __m512d;

    inlined! {
        fn load(self, boards: &[Bits; WIDTH]) -> __m512i { unsafe { _mm512_loadu_si512(boards.as_ptr().cast()) } }
        fn store_boards(self, x: __m512i, boards: &mut [Bits; WIDTH]) { unsafe { _mm512_storeu_si512(boards.as_mut_ptr().cast(), x) } }
        fn splat(self, bits: Bits) -> __m512i { unsafe { _mm512_set1_epi64(bits as i64) } }
        fn and(self, x: __m512i, y: __m512i) -> __m512i { unsafe { _mm512_and_si512(x, y) } }
        fn xor(self, x: __m512i, y: __m512i) -> __m512i { unsafe { _mm512_xor_si512(x, y) } }
        fn negate(self, x: __m512i) -> __m512i { unsafe { _mm512_sub_epi64(self.splat(0), x) } }
        fn shift_up(self, x: __m512i, bits: u32) -> __m512i { unsafe { _mm512_sllv_epi64(x, self.splat(bits.into())) } }
        fn shift_down(self, x: __m512i, bits: u32) -> __m512i { unsafe { _mm512_srlv_epi64(x, self.splat(bits.into())) } }
        fn equal(self, x: __m512i, y: __m512i) -> Mask { unsafe { _mm512_cmpeq_epi64_mask(x, y) } }
        fn transpose(self, x: __m512i) -> __m512i {
            let (low, high) = (self.pick(x, [0, 32, 4, 36, 8, 40, 12, 44]), self.pick(x, [12, 44, 16, 48, 20, 52, 24, 56]));
            self.xor(high, self.and(self.xor(low, high), self.splat(LOW_CELLS)))
        }
        fn slides(self, x: __m512i) -> [__m512i; 4] {
            let [forwards, backwards] = slide_both_ways(self, [self.plane(x, 0), self.plane(x, 1), self.plane(x, 2), self.plane(x, 3)]);
            let ([left, up], [right, down]) = (self.join(forwards), self.join(backwards));
            [left, right, up, down]
        }
        // Compressing straight to memory is very slow on AMD processors.
        fn compress(self, x: Ways<__m512i>, chosen: WayMasks, packed: &mut Packed<Bits>) {
            let mut next = 0;
            for (x, chosen) in x.into_iter().zip(chosen.to_le_bytes()) {
                unsafe { _mm512_storeu_si512(packed[next..][..WIDTH].as_mut_ptr().cast(), _mm512_maskz_compress_epi64(chosen, x)) };
                next += chosen.count_ones() as usize;
            }
        }

        fn splat_value(self, value: f64) -> __m512d { unsafe { _mm512_set1_pd(value) } }
        fn expand(self, packed: &Packed<f64>, chosen: WayMasks, mut others: Ways<__m512d>) -> Ways<__m512d> {
            let mut next = 0;
            for (values, chosen) in others.iter_mut().zip(chosen.to_le_bytes()) {
                *values = unsafe { _mm512_mask_expand_pd(*values, chosen, _mm512_loadu_pd(packed[next..][..WIDTH].as_ptr())) };
                next += chosen.count_ones() as usize;
            }
            others
        }
        fn select(self, masks: WayMasks, nth: u32, yes: __m512d, no: __m512d) -> __m512d {
            unsafe { _mm512_mask_blend_pd((masks >> (8 * nth)) as Mask, no, yes) }
        }
        fn max(self, x: __m512d, y: __m512d) -> __m512d { unsafe { _mm512_max_pd(x, y) } }
        fn add(self, x: __m512d, y: __m512d) -> __m512d { unsafe { _mm512_add_pd(x, y) } }
        fn store(self, x: __m512d, values: &mut [f64; WIDTH]) { unsafe { _mm512_storeu_pd(values.as_mut_ptr(), x) } }
    }
}
