//! AVX2: a vector is four registers, two for each half.

use super::{Fractions, KNEE, KNEE_BITS, Kernel, Lanes, RISE, Step, Vector, WithLanes};
use crate::simd;
use std::arch::{asm, x86_64::*};

#[derive(Clone, Copy, Debug)]
pub struct Avx2(pub simd::Avx2);

type Quarters = [__m256i; 4];

impl Avx2 {
    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        self.0.run(WithLanes(kernel, self))
    }
}

impl Lanes for Avx2 {
    type Sum = Quarters;

    #[inline(always)]
    fn zero(self) -> Quarters {
        // SAFETY: `self` proves AVX2.
        unsafe { [_mm256_setzero_si256(); 4] }
    }

    #[inline(always)]
    fn add(self, sum: Quarters, vector: &Vector) -> Quarters {
        // SAFETY: `self` proves AVX2.
        unsafe { add(sum, vector) }
    }

    #[inline(always)]
    fn output(self, sum: Quarters) -> i32 {
        // SAFETY: `self` proves AVX2.
        unsafe { output(sum) }
    }

    #[inline(always)]
    fn slopes(self, sum: Quarters) -> Quarters {
        // SAFETY: `self` proves AVX2.
        unsafe { slopes(sum) }
    }

    #[inline(always)]
    fn nudge(self, slopes: Quarters, step: Step, vector: &Vector, fractions: &Fractions) {
        // SAFETY: `self` proves AVX2.
        unsafe { nudge(slopes, step, vector, fractions) }
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn add([mut a, mut b, mut c, mut d]: Quarters, vector: &Vector) -> Quarters {
    // SAFETY: it reads the 128 bytes of `vector`, which are atomics.
    unsafe {
        asm!(
            "vpaddw {a}, {a}, [{vector}]",
            "vpaddw {b}, {b}, [{vector} + 32]",
            "vpaddw {c}, {c}, [{vector} + 64]",
            "vpaddw {d}, {d}, [{vector} + 96]",
            vector = in(reg) vector,
            a = inout(ymm_reg) a,
            b = inout(ymm_reg) b,
            c = inout(ymm_reg) c,
            d = inout(ymm_reg) d,
            options(pure, readonly, nostack, preserves_flags),
        );
    }
    [a, b, c, d]
}

#[inline]
#[target_feature(enable = "avx2")]
fn output([a, b, c, d]: Quarters) -> i32 {
    let bend = |quarter: __m256i| {
        let positive = _mm256_max_epi16(quarter, _mm256_setzero_si256());
        let curved = _mm256_min_epi16(positive, _mm256_set1_epi16(KNEE));
        // Of the product's 32 bits, the high 16 are curved² ÷ (2 × knee).
        let scaled = _mm256_slli_epi16::<{ 15 - KNEE_BITS as i32 }>(curved);
        let parabola = _mm256_mulhi_epu16(curved, scaled);
        _mm256_add_epi16(_mm256_sub_epi16(positive, curved), parabola)
    };
    let difference = |first: __m256i, second: __m256i| {
        // Both sides are from 0 to 32767, so the difference fits.
        let lanes = _mm256_sub_epi16(bend(first), bend(second));
        // Multiplying by 1 adds neighbouring lanes, and widens them to 32 bits.
        _mm256_madd_epi16(lanes, _mm256_set1_epi16(1))
    };
    let totals = _mm256_add_epi32(difference(a, c), difference(b, d));
    bytemuck::cast::<__m256i, [i32; 8]>(totals).iter().sum()
}

#[inline]
#[target_feature(enable = "avx2")]
fn slopes([a, b, c, d]: Quarters) -> Quarters {
    let slope = |quarter: __m256i, rise: i16| {
        let positive = _mm256_max_epi16(quarter, _mm256_setzero_si256());
        let curved = _mm256_min_epi16(positive, _mm256_set1_epi16(KNEE));
        _mm256_mullo_epi16(curved, _mm256_set1_epi16(rise))
    };
    [
        slope(a, RISE),
        slope(b, RISE),
        slope(c, -RISE),
        slope(d, -RISE),
    ]
}

#[inline]
#[target_feature(enable = "avx2")]
fn nudge(slopes: Quarters, step: Step, vector: &Vector, fractions: &Fractions) {
    let mut pairs = [_mm256_setzero_si256(); 2];
    // SAFETY: it reads the 64 aligned bytes of `fractions`, which are atomics.
    unsafe {
        asm!(
            "vmovdqa {low}, [{fractions}]",
            "vmovdqa {high}, [{fractions} + 32]",
            fractions = in(reg) fractions,
            low = out(ymm_reg) pairs[0],
            high = out(ymm_reg) pairs[1],
            options(pure, readonly, nostack, preserves_flags),
        );
    }
    let zero = _mm256_setzero_si256();
    let low_bytes = _mm256_set1_epi16(255);
    let size = _mm256_set1_epi16(step.size);
    let dither = _mm256_set1_epi16(step.dither);
    let step_of = |slopes: __m256i| _mm256_mulhrs_epi16(size, _mm256_adds_epi16(slopes, dither));

    // A fraction of 250 and a step of 10 make 0x0104: carry 1 to the weight, and keep 4.
    let mut carries = [zero; 4];
    for (at, pairs) in pairs.iter_mut().enumerate() {
        let first = _mm256_add_epi16(_mm256_and_si256(*pairs, low_bytes), step_of(slopes[at]));
        let second = _mm256_add_epi16(_mm256_srli_epi16::<8>(*pairs), step_of(slopes[2 + at]));
        carries[at] = _mm256_srai_epi16::<8>(first);
        carries[2 + at] = _mm256_srai_epi16::<8>(second);
        *pairs = _mm256_or_si256(
            _mm256_and_si256(first, low_bytes),
            _mm256_slli_epi16::<8>(second),
        );
    }
    let [a, b, c, d] = add(carries, vector);
    // SAFETY: it writes the aligned bytes of `vector` and `fractions`, which are atomics.
    unsafe {
        asm!(
            "vmovdqa [{vector}], {a}",
            "vmovdqa [{vector} + 32], {b}",
            "vmovdqa [{vector} + 64], {c}",
            "vmovdqa [{vector} + 96], {d}",
            "vmovdqa [{fractions}], {low}",
            "vmovdqa [{fractions} + 32], {high}",
            vector = in(reg) vector,
            fractions = in(reg) fractions,
            a = in(ymm_reg) a,
            b = in(ymm_reg) b,
            c = in(ymm_reg) c,
            d = in(ymm_reg) d,
            low = in(ymm_reg) pairs[0],
            high = in(ymm_reg) pairs[1],
            options(nostack, preserves_flags),
        );
    }
}
