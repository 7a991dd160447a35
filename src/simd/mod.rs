//! The search's inner loops, eight boards at a time, on the instruction set chosen at run time.
//!
//! The loops are written once, in `replies.rs`, over the `Lanes` trait. Each instruction set has a
//! file that implements it. All do the same arithmetic in the same order, so their results are
//! identical to the bit. This is the only module with `unsafe` code.
#![allow(unsafe_code)]

/// Marks each method `#[inline(always)]`: only then does it get its caller's instruction set.
macro_rules! inlined {
    ($($method:item)*) => { $(#[inline(always)] $method)* };
}

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod lanes;
#[cfg(target_arch = "x86_64")]
mod planes;
mod portable;
mod replies;

pub use lanes::{Kernel, Lanes, Mask, Packed, WIDTH, WayMasks, Ways};
pub use replies::{Expand, Fold, Loss, MOST_SPAWNS, Masks, PerReply, Replies};

use crate::game::bitboard::Bits;

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Simd {
    Scalar,
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(avx512::Avx512),
}

impl Simd {
    /// From slowest to fastest.
    pub fn available() -> Vec<Self> {
        let sets = [
            Some(Self::Scalar),
            #[cfg(target_arch = "x86_64")]
            avx2::Avx2::detect().map(Self::Avx2),
            #[cfg(target_arch = "x86_64")]
            avx512::Avx512::detect().map(Self::Avx512),
        ];
        sets.into_iter().flatten().collect()
    }

    /// The one that `AUGUR_SIMD` names, or else the fastest.
    pub fn from_environment() -> Result<Self, String> {
        let available = Self::available();
        let wanted = std::env::var_os("AUGUR_SIMD").unwrap_or_default();
        let chosen = available
            .iter()
            .rfind(|set| wanted.is_empty() || wanted.eq_ignore_ascii_case(set.name()));
        chosen.copied().ok_or_else(|| {
            let names: Vec<&str> = available.iter().map(|set| set.name()).collect();
            format!(
                "AUGUR_SIMD is `{}`, but this processor offers only: {}",
                wanted.display(),
                names.join(", ")
            )
        })
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Scalar => "scalar",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => "avx512",
        }
    }

    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        match self {
            Self::Scalar => kernel.run(portable::Portable::new()),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(set) => set.run(kernel),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(set) => set.run(kernel),
        }
    }
}

/// A plain loop, for the compiler to vectorise. The closure must be `#[inline(always)]`.
pub struct Plain<F>(pub F);

impl<T, F: FnMut() -> T> Kernel for Plain<F> {
    type Output = T;

    #[inline(always)]
    fn run<L: Lanes>(mut self, _: L) -> T {
        self.0()
    }
}

/// Writes the transpose of each of `boards`.
pub struct Transpose<'a> {
    pub boards: &'a [Bits],
    pub transposed: &'a mut [Bits],
}

impl Kernel for Transpose<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) {
        let ((blocks, rest), (results, rest_results)) =
            (self.boards.as_chunks(), self.transposed.as_chunks_mut());
        for (transposed, boards) in results.iter_mut().zip(blocks) {
            lanes.store_boards(lanes.transpose(lanes.load(boards)), transposed);
        }
        for (transposed, &board) in rest_results.iter_mut().zip(rest) {
            *transposed = crate::game::bitboard::transpose(board);
        }
    }
}

/// Starts loading an item into the cache.
#[inline(always)]
pub fn prefetch<T>(_items: &[T], _at: usize) {
    // SAFETY: every x86-64 processor has SSE, and a prefetch of any address has no visible effect.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(_items.as_ptr().wrapping_add(_at).cast());
    }
}

/// The same for an item that is about to change, which takes it from other cores' caches.
#[inline(always)]
pub fn prefetch_for_writing<T>(_items: &[T], _at: usize) {
    // SAFETY: as above; the few x86-64 processors without this instruction skip it.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        let item = _items.as_ptr().wrapping_add(_at);
        std::arch::asm!("prefetchw [{}]", in(reg) item, options(readonly, nostack, preserves_flags));
    }
}
