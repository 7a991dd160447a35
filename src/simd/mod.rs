//! The search's inner loops, eight boards at a time, on the instruction set chosen at run time.
//!
//! A loop is written once, as a [`Kernel`] over the [`Lanes`] trait, and each instruction set
//! implements that trait. All do the same arithmetic in the same order, so their results are
//! identical to the bit.
//!
//! | File | Its job |
//! |---|---|
//! | `lanes` | The two traits. Start here |
//! | `replies`, `kernels` | The kernels |
//! | `portable`, `avx2`, `avx512`, `neon`, `simd128` | The instruction sets |
//! | `planes`, `rows` | Ways to slide without tables, which the instruction sets share |
//! | `prefetch`, `line_table` | Hints to the cache, and a table that is placed to suit it |
//! | `pages` | Large zeroed arrays |
//!
//! All that a kernel calls is `#[inline(always)]`: only when inlined is a function compiled with
//! its caller's instruction set.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod kernels;
mod lanes;
mod line_table;
#[cfg(target_arch = "aarch64")]
mod neon;
mod pages;
#[cfg(any(
    target_arch = "x86_64",
    target_arch = "aarch64",
    target_feature = "simd128"
))]
mod planes;
mod portable;
mod prefetch;
mod replies;
#[cfg(any(
    target_arch = "x86_64",
    target_arch = "aarch64",
    target_feature = "simd128"
))]
mod rows;
#[cfg(target_feature = "simd128")]
mod simd128;
#[cfg(test)]
mod tests;

pub use kernels::{Plain, Transpose, for_each_moves};
pub use lanes::{Kernel, Lanes, Mask, WIDTH, WayMasks};
pub use line_table::LineTable;
pub use pages::Pages;
pub use prefetch::{prefetch, prefetch_for_writing, prefetch_pair};
pub use replies::{ListReplies, Loss, Replies, ReplyMap, SumBestReplies};
pub use replies::{ListWideReplies, WideReplies};
pub use replies::{MAX_CELLS, MAX_REPLIES, MAX_SPAWNS, PerReply};
#[cfg(target_arch = "x86_64")]
pub use {avx2::Avx2, avx512::Avx512};

use crate::error::{Result, error};

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Simd {
    Scalar,
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512Bw(avx512::Avx512<false>),
    #[cfg(target_arch = "x86_64")]
    Avx512(avx512::Avx512<true>),
    #[cfg(target_arch = "aarch64")]
    Neon(neon::Neon),
    #[cfg(target_feature = "simd128")]
    Simd128,
}

impl Simd {
    /// The names of the instruction sets in this build, whether or not the processor has them.
    const BUILT: &[&str] = &[
        "scalar",
        #[cfg(target_arch = "x86_64")]
        "avx2",
        #[cfg(target_arch = "x86_64")]
        "avx512bw",
        #[cfg(target_arch = "x86_64")]
        "avx512",
        #[cfg(target_arch = "aarch64")]
        "neon",
        #[cfg(target_feature = "simd128")]
        "simd128",
    ];

    /// From slowest to fastest.
    pub fn available() -> Vec<Self> {
        let sets = [
            Some(Self::Scalar),
            #[cfg(target_arch = "x86_64")]
            avx2::Avx2::detect().map(Self::Avx2),
            #[cfg(target_arch = "x86_64")]
            avx512::Avx512::detect().map(Self::Avx512Bw),
            #[cfg(target_arch = "x86_64")]
            avx512::Avx512::detect().map(Self::Avx512),
            #[cfg(target_arch = "aarch64")]
            neon::Neon::detect().map(Self::Neon),
            #[cfg(target_feature = "simd128")]
            Some(Self::Simd128),
        ];
        sets.into_iter().flatten().collect()
    }

    /// `available`, for a test: it also says on stderr which instruction sets go untested.
    pub fn to_test() -> Vec<Self> {
        use std::io::Write;
        static NOTICE: std::sync::Once = std::sync::Once::new();
        let available = Self::available();
        NOTICE.call_once(|| {
            for &name in Self::BUILT {
                if available.iter().all(|set| set.name() != name) {
                    // The test harness would hide what `eprintln!` prints.
                    let _ = writeln!(
                        std::io::stderr(),
                        "SKIPPED: the {name} code, which this processor cannot run"
                    );
                }
            }
        });
        available
    }

    /// The one that `AUGUR_SIMD` names, or else the fastest.
    pub fn from_environment() -> Result<Self> {
        let available = Self::available();
        let wanted = std::env::var_os("AUGUR_SIMD").unwrap_or_default();
        let chosen = available
            .iter()
            .rfind(|set| wanted.is_empty() || wanted.eq_ignore_ascii_case(set.name()));
        chosen.copied().ok_or_else(|| {
            let names: Vec<&str> = available.iter().map(|set| set.name()).collect();
            error!(
                InvalidSetting,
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
            Self::Avx512Bw(_) => "avx512bw",
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => "avx512",
            #[cfg(target_arch = "aarch64")]
            Self::Neon(_) => "neon",
            #[cfg(target_feature = "simd128")]
            Self::Simd128 => "simd128",
        }
    }

    pub fn has_vector_in_one_register(self) -> bool {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512Bw(_) | Self::Avx512(_) => true,
            _ => false,
        }
    }

    /// Runs `work`, whose inlined loops the compiler may then write with AVX2, unless this is the
    /// scalar set. It is for loops with lookups, which AVX-512 would turn into slower gathers.
    #[inline(always)]
    pub fn run_with_avx2_at_most<T>(self, work: impl FnOnce() -> T) -> T {
        #[cfg(target_arch = "x86_64")]
        if self != Self::Scalar
            && let Some(set) = avx2::Avx2::detect()
        {
            return set.run(kernels::Once(work));
        }
        work()
    }

    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        match self {
            Self::Scalar => kernel.run(portable::Portable::new()),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(set) => set.run(kernel),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512Bw(set) => set.run(kernel),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(set) => set.run(kernel),
            #[cfg(target_arch = "aarch64")]
            Self::Neon(set) => set.run(kernel),
            #[cfg(target_feature = "simd128")]
            Self::Simd128 => kernel.run(simd128::Simd128),
        }
    }
}
