//! AVX2, with a vector as two registers of four lanes.

mod packing;
mod slides;

use super::lanes::{Kernel, Lanes, Mask, Packed, WIDTH, WayMasks, Ways};
use super::rows::{self, Rows};
use crate::game::bitboard::Bits;
use std::arch::x86_64::*;

/// Only `detect` makes one, so it proves that the processor has these instructions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        let found = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        found.then_some(Self(()))
    }

    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn with_features<K: Kernel>(lanes: Avx2, kernel: K) -> K::Output {
            kernel.run(lanes)
        }
        // SAFETY: `detect` found each of the features that this function enables.
        unsafe { with_features(self, kernel) }
    }

    /// All bits set in the lanes that are equal.
    #[inline(always)]
    fn compare(self, x: [__m256i; 2], y: [__m256i; 2]) -> [__m256i; 2] {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe {
            [
                _mm256_cmpeq_epi64(x[0], y[0]),
                _mm256_cmpeq_epi64(x[1], y[1]),
            ]
        }
    }
}

impl Lanes for Avx2 {
    type Boards = [__m256i; 2];
    type Values = [__m256d; 2];

    #[inline(always)]
    fn load(self, boards: &[Bits; WIDTH]) -> Self::Boards {
        let halves: *const __m256i = boards.as_ptr().cast();
        // SAFETY: `self` proves AVX2, and the array has the 64 bytes that are read.
        unsafe {
            [
                _mm256_loadu_si256(halves),
                _mm256_loadu_si256(halves.add(1)),
            ]
        }
    }

    #[inline(always)]
    fn store_boards(self, x: Self::Boards, boards: &mut [Bits; WIDTH]) {
        *boards = bytemuck::cast(x);
    }

    #[inline(always)]
    fn splat(self, bits: Bits) -> Self::Boards {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe { [_mm256_set1_epi64x(bits as i64); 2] }
    }

    #[inline(always)]
    fn and(self, x: Self::Boards, y: Self::Boards) -> Self::Boards {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe { [_mm256_and_si256(x[0], y[0]), _mm256_and_si256(x[1], y[1])] }
    }

    #[inline(always)]
    fn xor(self, x: Self::Boards, y: Self::Boards) -> Self::Boards {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe { [_mm256_xor_si256(x[0], y[0]), _mm256_xor_si256(x[1], y[1])] }
    }

    #[inline(always)]
    fn negate(self, x: Self::Boards) -> Self::Boards {
        let zero = self.splat(0);
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe {
            [
                _mm256_sub_epi64(zero[0], x[0]),
                _mm256_sub_epi64(zero[1], x[1]),
            ]
        }
    }

    #[inline(always)]
    fn shift_up(self, x: Self::Boards, bits: u32) -> Self::Boards {
        self.shift_up_each(x, self.splat(bits.into()))
    }

    #[inline(always)]
    fn shift_down(self, x: Self::Boards, bits: u32) -> Self::Boards {
        self.shift_down_each(x, self.splat(bits.into()))
    }

    #[inline(always)]
    fn equal(self, x: Self::Boards, y: Self::Boards) -> Mask {
        let [low, high] = self.compare(x, y);
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe {
            let low = _mm256_movemask_pd(_mm256_castsi256_pd(low));
            let high = _mm256_movemask_pd(_mm256_castsi256_pd(high));
            (low | high << 4) as Mask
        }
    }

    #[inline(always)]
    fn transpose(self, x: Self::Boards) -> Self::Boards {
        rows::transpose(self, x)
    }

    #[inline(always)]
    fn slides(self, x: Self::Boards) -> Ways<Self::Boards> {
        rows::slides(self, x)
    }

    #[inline(always)]
    fn spawn_slides(
        self,
        x: Self::Boards,
        slid: &Ways<Self::Boards>,
        spawn: Self::Boards,
    ) -> [Ways<Self::Boards>; 2] {
        rows::spawn_slides(self, x, slid, spawn)
    }

    /// Narrows all 32 comparisons to a byte each, so that one instruction gathers their bits.
    #[inline(always)]
    fn unmoved(self, slid: Ways<Self::Boards>, x: Self::Boards) -> WayMasks {
        // Packing works within each half of a register, which leaves lanes 0, 1, 4 and 5 of every
        // direction in one half and 2, 3, 6 and 7 in the other. These two moves sort them again.
        const SWAP_MIDDLE_QUARTERS: i32 = 0b11_01_10_00;
        const INTERLEAVE_PAIRS: [u8; 16] = [0, 1, 8, 9, 2, 3, 10, 11, 4, 5, 12, 13, 6, 7, 14, 15];
        let [left, right, up, down] = slid;
        let left = self.compare(left, x);
        let right = self.compare(right, x);
        let up = self.compare(up, x);
        let down = self.compare(down, x);
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe {
            let left = _mm256_packs_epi32(left[0], left[1]);
            let right = _mm256_packs_epi32(right[0], right[1]);
            let up = _mm256_packs_epi32(up[0], up[1]);
            let down = _mm256_packs_epi32(down[0], down[1]);
            let bytes = _mm256_packs_epi16(
                _mm256_packs_epi32(left, right),
                _mm256_packs_epi32(up, down),
            );
            let bytes = _mm256_permute4x64_epi64::<SWAP_MIDDLE_QUARTERS>(bytes);
            let bytes = _mm256_shuffle_epi8(bytes, bytemuck::cast([INTERLEAVE_PAIRS; 2]));
            _mm256_movemask_epi8(bytes) as WayMasks
        }
    }

    #[inline(always)]
    fn compress(self, x: Ways<Self::Boards>, chosen: WayMasks, packed: &mut Packed<Bits>) {
        packing::compress(self, x, chosen, packed);
    }

    #[inline(always)]
    fn splat_value(self, value: f64) -> Self::Values {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe { [_mm256_set1_pd(value); 2] }
    }

    #[inline(always)]
    fn expand(
        self,
        packed: &Packed<f64>,
        chosen: WayMasks,
        others: Ways<Self::Values>,
    ) -> Ways<Self::Values> {
        packing::expand(self, packed, chosen, others)
    }

    #[inline(always)]
    fn select(
        self,
        masks: WayMasks,
        nth: u32,
        yes: Self::Values,
        no: Self::Values,
    ) -> Self::Values {
        // A blend looks at the sign, so each lane's bit is shifted there.
        const SIGN: Bits = 63;
        let shifts = std::array::from_fn(|lane| SIGN - Bits::from(Mask::BITS * nth) - lane as Bits);
        let [low, high] = self.shift_up_each(self.splat(masks.into()), self.load(&shifts));
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe {
            [
                _mm256_blendv_pd(no[0], yes[0], _mm256_castsi256_pd(low)),
                _mm256_blendv_pd(no[1], yes[1], _mm256_castsi256_pd(high)),
            ]
        }
    }

    #[inline(always)]
    fn max(self, x: Self::Values, y: Self::Values) -> Self::Values {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe { [_mm256_max_pd(x[0], y[0]), _mm256_max_pd(x[1], y[1])] }
    }

    #[inline(always)]
    fn add(self, x: Self::Values, y: Self::Values) -> Self::Values {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe { [_mm256_add_pd(x[0], y[0]), _mm256_add_pd(x[1], y[1])] }
    }

    #[inline(always)]
    fn store(self, x: Self::Values, values: &mut [f64; WIDTH]) {
        *values = bytemuck::cast(x);
    }
}
