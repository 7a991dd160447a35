//! WebAssembly's 128-bit vectors: eight registers of eight weights.

use super::portable::Portable;
use super::{Fractions, KNEE, KNEE_BITS, LANES, Lanes, Step, Vector};
use bytemuck::cast;
use std::arch::wasm32::*;
use std::array::from_fn;

const REGISTERS: usize = LANES / 8;

#[derive(Clone, Copy)]
pub struct Simd128;

impl Lanes for Simd128 {
    type Sum = [v128; REGISTERS];

    /// On x86 an engine has 16, and needs some of them itself.
    const HAS_REGISTERS_FOR_TWO_SUMS: bool = false;

    #[inline(always)]
    fn zero(self) -> Self::Sum {
        [i16x8_splat(0); REGISTERS]
    }

    #[inline(always)]
    fn add(self, sum: Self::Sum, vector: &Vector) -> Self::Sum {
        const { assert!(!cfg!(target_feature = "atomics")) };
        let weights: *const v128 = vector.0.as_ptr().cast();
        // SAFETY: the vector has these bytes, and without atomics there is no other thread to write them.
        from_fn(|n| i16x8_add(sum[n], unsafe { v128_load(weights.add(n)) }))
    }

    #[inline(always)]
    fn output(self, sum: Self::Sum) -> i32 {
        let mut totals = i32x4_splat(0);
        for n in 0..REGISTERS / 2 {
            let difference = i16x8_sub(bent(sum[n]), bent(sum[REGISTERS / 2 + n]));
            totals = i32x4_add(totals, i32x4_extadd_pairwise_i16x8(difference));
        }
        cast::<v128, [i32; 4]>(totals).into_iter().sum()
    }

    // Only training needs these two, and a page does not train.

    #[inline(always)]
    fn slopes(self, sum: Self::Sum) -> Self::Sum {
        cast(Portable.slopes(cast(sum)))
    }

    #[inline(always)]
    fn nudge(self, slopes: Self::Sum, step: Step, vector: &Vector, fractions: &Fractions) {
        Portable.nudge(cast(slopes), step, vector, fractions);
    }
}

/// The only product that gives its high bits rounds to the nearest. With one factor raised by
/// 2¹⁵ ÷ 2¹⁰, it gives the square ÷ 2¹⁰, which is one too high if the bit below that is set.
#[inline(always)]
fn bent(lanes: v128) -> v128 {
    const SHIFT: u32 = KNEE_BITS + 1;
    let positive = i16x8_max(lanes, i16x8_splat(0));
    let curved = i16x8_min(positive, i16x8_splat(KNEE));
    let raised = i16x8_shl(curved, 15 - SHIFT);
    let nearest = i16x8_q15mulr_sat(curved, raised);
    let rounded_up = u16x8_shr(i16x8_shl(i16x8_mul(curved, raised), 1), 15);
    i16x8_add(i16x8_sub(positive, curved), i16x8_sub(nearest, rounded_up))
}
