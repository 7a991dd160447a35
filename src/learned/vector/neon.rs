//! NEON: a vector is eight registers, four for each half. Every aarch64 processor has it.

use super::{Fractions, KNEE, KNEE_BITS, Lanes, RISE, Step, Vector};
use std::arch::{aarch64::*, asm};
use std::sync::atomic::AtomicU64;

#[derive(Clone, Copy)]
pub struct Neon;

/// A cache line.
type Line = [int16x8_t; 4];

impl Lanes for Neon {
    type Sum = [Line; 2];

    #[inline(always)]
    fn zero(self) -> Self::Sum {
        // SAFETY: NEON is part of aarch64.
        [[unsafe { vdupq_n_s16(0) }; 4]; 2]
    }

    #[inline(always)]
    fn add(self, sum: Self::Sum, vector: &Vector) -> Self::Sum {
        // SAFETY: NEON is part of aarch64.
        unsafe { add(sum, vector) }
    }

    #[inline(always)]
    fn output(self, sum: Self::Sum) -> i32 {
        // SAFETY: NEON is part of aarch64.
        unsafe { output(sum) }
    }

    #[inline(always)]
    fn slopes(self, sum: Self::Sum) -> Self::Sum {
        // SAFETY: NEON is part of aarch64.
        unsafe { slopes(sum) }
    }

    #[inline(always)]
    fn nudge(self, slopes: Self::Sum, step: Step, vector: &Vector, fractions: &Fractions) {
        // SAFETY: NEON is part of aarch64.
        unsafe { nudge(slopes, step, vector, fractions) }
    }
}

#[inline]
#[target_feature(enable = "neon")]
fn load(words: &[AtomicU64; 8]) -> Line {
    let mut line = [vdupq_n_s16(0); 4];
    // SAFETY: it reads the 64 bytes of `words`, which are atomics.
    unsafe {
        asm!(
            "ldp {a:q}, {b:q}, [{words}]",
            "ldp {c:q}, {d:q}, [{words}, #32]",
            words = in(reg) words,
            a = out(vreg) line[0],
            b = out(vreg) line[1],
            c = out(vreg) line[2],
            d = out(vreg) line[3],
            options(pure, readonly, nostack, preserves_flags),
        );
    }
    line
}

#[inline]
#[target_feature(enable = "neon")]
fn store(words: &[AtomicU64; 8], [a, b, c, d]: Line) {
    // SAFETY: it writes the 64 bytes of `words`, which are atomics.
    unsafe {
        asm!(
            "stp {a:q}, {b:q}, [{words}]",
            "stp {c:q}, {d:q}, [{words}, #32]",
            words = in(reg) words,
            a = in(vreg) a,
            b = in(vreg) b,
            c = in(vreg) c,
            d = in(vreg) d,
            options(nostack, preserves_flags),
        );
    }
}

#[inline]
#[target_feature(enable = "neon")]
fn add(mut sum: [Line; 2], vector: &Vector) -> [Line; 2] {
    for (half, words) in sum.iter_mut().zip(vector.0.as_chunks().0) {
        for (lanes, weights) in half.iter_mut().zip(load(words)) {
            *lanes = vaddq_s16(*lanes, weights);
        }
    }
    sum
}

#[inline]
#[target_feature(enable = "neon")]
fn output([first, second]: [Line; 2]) -> i32 {
    let bend = |lanes: int16x8_t| {
        let positive = vmaxq_s16(lanes, vdupq_n_s16(0));
        let curved = vminq_s16(positive, vdupq_n_s16(KNEE));
        // Of twice the product's 32 bits, the high 16 are curved² ÷ (2 × knee).
        let scaled = vshlq_n_s16::<{ 14 - KNEE_BITS as i32 }>(curved);
        let parabola = vqdmulhq_s16(curved, scaled);
        vaddq_s16(vsubq_s16(positive, curved), parabola)
    };
    let mut totals = vdupq_n_s32(0);
    for (first, second) in first.into_iter().zip(second) {
        // Both sides are from 0 to 32767, so the difference fits.
        let lanes = vsubq_s16(bend(first), bend(second));
        // This adds neighbouring lanes, and widens them to 32 bits.
        totals = vpadalq_s16(totals, lanes);
    }
    vaddvq_s32(totals)
}

#[inline]
#[target_feature(enable = "neon")]
fn slopes(mut sum: [Line; 2]) -> [Line; 2] {
    for (half, rise) in sum.iter_mut().zip([RISE, -RISE]) {
        for lanes in half {
            let curved = vminq_s16(vmaxq_s16(*lanes, vdupq_n_s16(0)), vdupq_n_s16(KNEE));
            *lanes = vmulq_n_s16(curved, rise);
        }
    }
    sum
}

#[inline]
#[target_feature(enable = "neon")]
fn nudge(slopes: [Line; 2], step: Step, vector: &Vector, fractions: &Fractions) {
    let low_bytes = vdupq_n_s16(255);
    let size = vdupq_n_s16(step.size);
    let dither = vdupq_n_s16(step.dither);
    let step_of = |slopes: int16x8_t| vqrdmulhq_s16(size, vqaddq_s16(slopes, dither));

    // A fraction of 250 and a step of 10 make 0x0104: carry 1 to the weight, and keep 4.
    let mut pairs = load(&fractions.0);
    let mut carries = [[vdupq_n_s16(0); 4]; 2];
    for (at, pairs) in pairs.iter_mut().enumerate() {
        let high_bytes = vandq_s16(vshrq_n_s16::<8>(*pairs), low_bytes);
        let first = vaddq_s16(vandq_s16(*pairs, low_bytes), step_of(slopes[0][at]));
        let second = vaddq_s16(high_bytes, step_of(slopes[1][at]));
        carries[0][at] = vshrq_n_s16::<8>(first);
        carries[1][at] = vshrq_n_s16::<8>(second);
        // The low bytes of `first`, with those of `second` shifted in above them.
        *pairs = vsliq_n_s16::<8>(first, second);
    }
    for (words, half) in vector.0.as_chunks().0.iter().zip(add(carries, vector)) {
        store(words, half);
    }
    store(&fractions.0, pairs);
}
