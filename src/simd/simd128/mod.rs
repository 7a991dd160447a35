//! WebAssembly's 128-bit vectors, with a vector as four registers of two lanes.
//!
//! A module cannot ask its engine for them, so they are chosen when it is built, by
//! `-C target-feature=+simd128`. The playground's tests compare its games with the command's.

mod packing;
mod slides;

use super::lanes::{Lanes, Mask, Packed, WIDTH, WayMasks, Ways};
use super::portable::WIDE_MASKS;
use super::rows::{self, Rows};
use crate::game::bitboard::Bits;
use bytemuck::cast;
use std::arch::wasm32::*;
use std::array::from_fn;

type Registers = [v128; 4];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Simd128;

/// All 16 bits set for each lane that is equal.
#[inline(always)]
fn compare(x: Registers, y: Registers) -> v128 {
    let [a, b, c, d] = from_fn(|n| i64x2_eq(x[n], y[n]));
    i16x8_narrow_i32x4(i16x8_narrow_i32x4(a, b), i16x8_narrow_i32x4(c, d))
}

/// All bits set in the chosen lanes.
#[inline(always)]
fn widened(mask: Mask) -> Registers {
    cast(WIDE_MASKS[usize::from(mask)])
}

impl Lanes for Simd128 {
    type Boards = Registers;
    type Values = Registers;

    #[inline(always)]
    fn load(self, boards: &[Bits; WIDTH]) -> Registers {
        cast(*boards)
    }

    #[inline(always)]
    fn store_boards(self, x: Registers, boards: &mut [Bits; WIDTH]) {
        *boards = cast(x);
    }

    #[inline(always)]
    fn splat(self, bits: Bits) -> Registers {
        [u64x2_splat(bits); 4]
    }

    #[inline(always)]
    fn and(self, x: Registers, y: Registers) -> Registers {
        from_fn(|n| v128_and(x[n], y[n]))
    }

    #[inline(always)]
    fn xor(self, x: Registers, y: Registers) -> Registers {
        from_fn(|n| v128_xor(x[n], y[n]))
    }

    #[inline(always)]
    fn negate(self, x: Registers) -> Registers {
        from_fn(|n| i64x2_neg(x[n]))
    }

    #[inline(always)]
    fn shift_up(self, x: Registers, bits: u32) -> Registers {
        from_fn(|n| u64x2_shl(x[n], bits))
    }

    #[inline(always)]
    fn shift_down(self, x: Registers, bits: u32) -> Registers {
        from_fn(|n| u64x2_shr(x[n], bits))
    }

    #[inline(always)]
    fn equal(self, x: Registers, y: Registers) -> Mask {
        i16x8_bitmask(compare(x, y))
    }

    #[inline(always)]
    fn transpose(self, x: Registers) -> Registers {
        rows::transpose(self, x)
    }

    #[inline(always)]
    fn slides(self, x: Registers) -> Ways<Registers> {
        rows::slides(self, x)
    }

    #[inline(always)]
    fn spawn_slides(
        self,
        x: Registers,
        slid: &Ways<Registers>,
        spawn: Registers,
    ) -> [Ways<Registers>; 2] {
        rows::spawn_slides(self, x, slid, spawn)
    }

    #[inline(always)]
    fn compress(self, x: Ways<Registers>, chosen: WayMasks, packed: &mut Packed<Bits>) {
        packing::compress(x, chosen, packed);
    }

    #[inline(always)]
    fn splat_value(self, value: f64) -> Registers {
        [f64x2_splat(value); 4]
    }

    #[inline(always)]
    fn expand(
        self,
        packed: &Packed<f64>,
        chosen: WayMasks,
        others: Ways<Registers>,
    ) -> Ways<Registers> {
        packing::expand(packed, chosen, others)
    }

    #[inline(always)]
    fn select(self, masks: WayMasks, nth: u32, yes: Registers, no: Registers) -> Registers {
        self.blend_rows(widened((masks >> (Mask::BITS * nth)) as Mask), yes, no)
    }

    /// `pmax` gives its second argument only if that is greater.
    #[inline(always)]
    fn max(self, x: Registers, y: Registers) -> Registers {
        from_fn(|n| f64x2_pmax(y[n], x[n]))
    }

    #[inline(always)]
    fn add(self, x: Registers, y: Registers) -> Registers {
        from_fn(|n| f64x2_add(x[n], y[n]))
    }

    #[inline(always)]
    fn store(self, x: Registers, values: &mut [f64; WIDTH]) {
        *values = cast(x);
    }
}
