//! Arithmetic on 64 weights at once, for each instruction set. It is all on integers, so every
//! set gives the same values.
//!
//! Training threads change shared weights without locks, and now and then lose an update, which
//! does no harm. Weights are therefore atomics. Rust has no atomic vector loads or stores, so these
//! are written in assembly: to the compiler each is a run of relaxed accesses to the `AtomicU64`s
//! that it covers, and the processors do not tear the aligned words of a vector.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
#[cfg(target_feature = "simd128")]
mod simd128;

use crate::simd::{Simd, prefetch_for_writing};
use bytemuck::{Zeroable, cast};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The weights in a vector. The first half count towards death, and the second half against it.
pub const LANES: usize = 64;
pub const HALF: usize = LANES / 2;

/// The bits that training keeps below a weight's lowest, since most of its steps are that small.
pub const FRACTION_BITS: u32 = 8;

/// A lane's slope rises evenly from 0 to 1 between a sum of 0 and the knee, which is a quarter of a
/// weight of 1.
const KNEE: i16 = 1 << KNEE_BITS;
const KNEE_BITS: u32 = 9;
/// A slope of 1: the largest multiple of the knee that fits 16 bits.
pub const FULL_SLOPE: i16 = 63 << KNEE_BITS;
/// How much the slope rises for each unit of the sum, up to the knee.
const RISE: i16 = FULL_SLOPE >> KNEE_BITS;

/// 64 weights of 16 bits: two cache lines, which processors fetch as a pair.
#[repr(C, align(128))]
pub struct Vector([AtomicU64; LANES / 4]);

/// The fractions of a vector's weights. Of each 16 bits, the low byte belongs to a lane of the
/// first half, and the high byte to the same lane of the second.
#[repr(C, align(64))]
pub struct Fractions([AtomicU64; LANES / 8]);

// SAFETY: it holds only atomic integers.
unsafe impl Zeroable for Vector {}
// SAFETY: it holds only atomic integers.
unsafe impl Zeroable for Fractions {}

impl Vector {
    /// Starts taking both cache lines from the other cores.
    #[inline(always)]
    pub fn prefetch_for_writing(&self) {
        prefetch_for_writing(&self.0, 0);
        prefetch_for_writing(&self.0, self.0.len() / 2);
    }

    #[inline(always)]
    pub fn get(&self) -> [i16; LANES] {
        cast(load_words(&self.0))
    }

    #[inline(always)]
    pub fn set(&self, weights: [i16; LANES]) {
        store_words(&self.0, cast(weights));
    }
}

impl Fractions {
    #[inline(always)]
    pub fn get(&self) -> [u16; HALF] {
        cast(load_words(&self.0))
    }

    #[inline(always)]
    pub fn set(&self, pairs: [u16; HALF]) {
        store_words(&self.0, cast(pairs));
    }
}

#[inline(always)]
fn load_words<const N: usize>(words: &[AtomicU64; N]) -> [u64; N] {
    std::array::from_fn(|at| words[at].load(Relaxed))
}

#[inline(always)]
fn store_words<const N: usize>(words: &[AtomicU64; N], values: [u64; N]) {
    for (word, value) in words.iter().zip(values) {
        word.store(value, Relaxed);
    }
}

/// How far to move a row.
#[derive(Clone, Copy, Default)]
pub struct Step {
    /// Within ±32,000.
    pub size: i16,
    /// It is added to each slope, as far as 16 bits allow. With a random one, a product that is too
    /// small to move a weight still does so now and then.
    pub dither: i16,
}

/// The operations of one instruction set. A value of the type proves that the processor has it.
pub trait Lanes: Copy {
    /// A sum of vectors, in registers. Its lanes wrap around.
    type Sum: Copy;

    /// If not, a row's vectors are best added in separate passes.
    const HAS_REGISTERS_FOR_TWO_SUMS: bool = true;

    fn zero(self) -> Self::Sum;

    fn add(self, sum: Self::Sum, vector: &Vector) -> Self::Sum;

    /// The total of the first half's lanes once they are bent, less that of the second half's.
    /// A bent lane is 0 below 0, a parabola up to `KNEE`, and a line of slope 1 from there.
    fn output(self, sum: Self::Sum) -> i32;

    /// How much the output rises with each lane, in units of 1 / `FULL_SLOPE`.
    fn slopes(self, sum: Self::Sum) -> Self::Sum;

    /// Moves each weight by `step.size` 256ths times its slope ÷ 32,768, to the nearest.
    fn nudge(self, slopes: Self::Sum, step: Step, vector: &Vector, fractions: &Fractions);
}

/// A kernel with its lanes, for `simd` to compile with the instruction set's features.
#[cfg(target_arch = "x86_64")]
struct WithLanes<K, L>(K, L);

#[cfg(target_arch = "x86_64")]
impl<K: Kernel, L: Lanes> crate::simd::Kernel for WithLanes<K, L> {
    type Output = K::Output;

    #[inline(always)]
    fn run<S: crate::simd::Lanes>(self, _: S) -> K::Output {
        self.0.run(self.1)
    }
}

/// Work that is compiled once for each instruction set.
pub trait Kernel {
    type Output;

    /// Must be `#[inline(always)]`, with all that it calls, to get the instruction set's features.
    fn run<L: Lanes>(self, lanes: L) -> Self::Output;
}

/// Runs a kernel on the search's instruction set.
#[inline]
pub fn run<K: Kernel>(simd: Simd, kernel: K) -> K::Output {
    match simd {
        Simd::Scalar => kernel.run(portable::Portable),
        #[cfg(target_arch = "x86_64")]
        Simd::Avx2(set) => avx2::Avx2(set).run(kernel),
        #[cfg(target_arch = "x86_64")]
        Simd::Avx512Bw(set) => avx512::Avx512(set).run(kernel),
        #[cfg(target_arch = "x86_64")]
        Simd::Avx512(set) => avx512::Avx512(set.without_vbmi()).run(kernel),
        #[cfg(target_arch = "aarch64")]
        Simd::Neon(_) => kernel.run(neon::Neon),
        #[cfg(target_feature = "simd128")]
        Simd::Simd128 => kernel.run(simd128::Simd128),
    }
}
