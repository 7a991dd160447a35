//! AVX-512: each half of a vector is one register.

use super::{Fractions, KNEE, KNEE_BITS, Kernel, Lanes, RISE, Step, Vector, WithLanes};
use crate::simd;
use std::arch::{asm, x86_64::*};

#[derive(Clone, Copy, Debug)]
pub struct Avx512(pub simd::Avx512<false>);

type Halves = [__m512i; 2];

impl Avx512 {
    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        self.0.run(WithLanes(kernel, self))
    }
}

impl Lanes for Avx512 {
    type Sum = Halves;

    #[inline(always)]
    fn zero(self) -> Halves {
        // SAFETY: `self` proves the features.
        unsafe { [_mm512_setzero_si512(); 2] }
    }

    #[inline(always)]
    fn add(self, sum: Halves, vector: &Vector) -> Halves {
        // SAFETY: `self` proves the features.
        unsafe { add(sum, vector) }
    }

    #[inline(always)]
    fn output(self, sum: Halves) -> i32 {
        // SAFETY: `self` proves the features.
        unsafe { output(sum) }
    }

    #[inline(always)]
    fn slopes(self, sum: Halves) -> Halves {
        // SAFETY: `self` proves the features.
        unsafe { slopes(sum) }
    }

    #[inline(always)]
    fn nudge(self, slopes: Halves, step: Step, vector: &Vector, fractions: &Fractions) {
        // SAFETY: `self` proves the features.
        unsafe { nudge(slopes, step, vector, fractions) }
    }
}

#[inline]
#[target_feature(enable = "avx512f,avx512bw")]
fn add([mut first, mut second]: Halves, vector: &Vector) -> Halves {
    // SAFETY: it reads the 128 bytes of `vector`, which are atomics.
    unsafe {
        asm!(
            "vpaddw {first}, {first}, [{vector}]",
            "vpaddw {second}, {second}, [{vector} + 64]",
            vector = in(reg) vector,
            first = inout(zmm_reg) first,
            second = inout(zmm_reg) second,
            options(pure, readonly, nostack, preserves_flags),
        );
    }
    [first, second]
}

#[inline]
#[target_feature(enable = "avx512f,avx512bw")]
fn output([first, second]: Halves) -> i32 {
    let bend = |half: __m512i| {
        let positive = _mm512_max_epi16(half, _mm512_setzero_si512());
        let curved = _mm512_min_epi16(positive, _mm512_set1_epi16(KNEE));
        // Of the product's 32 bits, the high 16 are curved² ÷ (2 × knee).
        let scaled = _mm512_slli_epi16::<{ 15 - KNEE_BITS }>(curved);
        let parabola = _mm512_mulhi_epu16(curved, scaled);
        _mm512_add_epi16(_mm512_sub_epi16(positive, curved), parabola)
    };
    // Both sides are from 0 to 32767, so the difference fits.
    let lanes = _mm512_sub_epi16(bend(first), bend(second));
    // Multiplying by 1 adds neighbouring lanes, and widens them to 32 bits.
    _mm512_reduce_add_epi32(_mm512_madd_epi16(lanes, _mm512_set1_epi16(1)))
}

#[inline]
#[target_feature(enable = "avx512f,avx512bw")]
fn slopes([first, second]: Halves) -> Halves {
    let slope = |half: __m512i, rise: i16| {
        let positive = _mm512_max_epi16(half, _mm512_setzero_si512());
        let curved = _mm512_min_epi16(positive, _mm512_set1_epi16(KNEE));
        _mm512_mullo_epi16(curved, _mm512_set1_epi16(rise))
    };
    [slope(first, RISE), slope(second, -RISE)]
}

#[inline]
#[target_feature(enable = "avx512f,avx512bw")]
fn nudge(slopes: Halves, step: Step, vector: &Vector, fractions: &Fractions) {
    let pairs: __m512i;
    // SAFETY: it reads the 64 aligned bytes of `fractions`, which are atomics.
    unsafe {
        asm!(
            "vmovdqa64 {pairs}, [{fractions}]",
            fractions = in(reg) fractions,
            pairs = out(zmm_reg) pairs,
            options(pure, readonly, nostack, preserves_flags),
        );
    }
    let low_bytes = _mm512_set1_epi16(255);
    let size = _mm512_set1_epi16(step.size);
    let dither = _mm512_set1_epi16(step.dither);
    let step_of = |slopes: __m512i| _mm512_mulhrs_epi16(size, _mm512_adds_epi16(slopes, dither));

    // A fraction of 250 and a step of 10 make 0x0104: carry 1 to the weight, and keep 4.
    let first = _mm512_and_si512(pairs, low_bytes);
    let first = _mm512_add_epi16(first, step_of(slopes[0]));
    let second = _mm512_srli_epi16::<8>(pairs);
    let second = _mm512_add_epi16(second, step_of(slopes[1]));
    let carries = [
        _mm512_srai_epi16::<8>(first),
        _mm512_srai_epi16::<8>(second),
    ];
    let weights = add(carries, vector);
    let pairs = _mm512_or_si512(
        _mm512_and_si512(first, low_bytes),
        _mm512_slli_epi16::<8>(second),
    );
    // SAFETY: it writes the aligned bytes of `vector` and `fractions`, which are atomics.
    unsafe {
        asm!(
            "vmovdqa64 [{vector}], {first}",
            "vmovdqa64 [{vector} + 64], {second}",
            "vmovdqa64 [{fractions}], {pairs}",
            vector = in(reg) vector,
            fractions = in(reg) fractions,
            first = in(zmm_reg) weights[0],
            second = in(zmm_reg) weights[1],
            pairs = in(zmm_reg) pairs,
            options(nostack, preserves_flags),
        );
    }
}
