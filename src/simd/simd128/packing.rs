//! `compress` and `expand`, a lane at a time. A table says where each lane lies among the packed ones.

use super::{Registers, Simd128};
use crate::game::bitboard::Bits;
use crate::simd::lanes::{Lanes, Packed, WIDTH, WayMasks, Ways};
use std::arch::wasm32::*;
use std::array::from_fn;
use std::ptr::with_exposed_provenance_mut;

/// The bytes that the chosen lanes before each lane take, and last those that all take. Aligned, an
/// entry's place is part of the instruction that loads it.
#[derive(Clone, Copy)]
#[repr(align(16))]
struct Offsets([u8; WIDTH + 1]);

/// By mask.
static OFFSETS: [Offsets; 1 << WIDTH] = {
    let mut offsets = [Offsets([0; _]); _];
    let mut mask: usize = 0;
    while mask < 1 << WIDTH {
        let mut lane = 0;
        while lane <= WIDTH {
            let before = mask & ((1 << lane) - 1);
            offsets[mask].0[lane] = before.count_ones() as u8 * size_of::<Bits>() as u8;
            lane += 1;
        }
        mask += 1;
    }
    offsets
};

/// Every board is written, and the next one overwrites it unless it was chosen.
#[inline(always)]
pub fn compress(x: Ways<Registers>, chosen: WayMasks, packed: &mut Packed<Bits>) {
    // With a pointer, the compiler adds up each board's address from its parts again.
    let mut next = packed.as_mut_ptr().expose_provenance();
    for (way, mask) in chosen.to_le_bytes().into_iter().enumerate() {
        let offset = |lane: usize| usize::from(OFFSETS[usize::from(mask)].0[lane]);
        let place = |lane: usize| with_exposed_provenance_mut(next + offset(lane));
        for (n, register) in x[way].into_iter().enumerate() {
            // SAFETY: at most 31 lanes are chosen before any lane, so its place is one of the 32.
            unsafe {
                v128_store64_lane::<0>(register, place(2 * n));
                v128_store64_lane::<1>(register, place(2 * n + 1));
            }
        }
        next += offset(WIDTH);
    }
}

#[inline(always)]
pub fn expand(
    packed: &Packed<f64>,
    chosen: WayMasks,
    mut others: Ways<Registers>,
) -> Ways<Registers> {
    let mut next: *const u64 = packed.as_ptr().cast();
    for (way, mask) in chosen.to_le_bytes().into_iter().enumerate() {
        let offset = |lane: usize| usize::from(OFFSETS[usize::from(mask)].0[lane]);
        // SAFETY: as in `compress`.
        unsafe {
            let values = from_fn(|n| {
                let first = v128_load64_zero(next.byte_add(offset(2 * n)));
                v128_load64_lane::<1>(first, next.byte_add(offset(2 * n + 1)))
            });
            others[way] = Simd128.select(mask.into(), 0, values, others[way]);
            next = next.byte_add(offset(WIDTH));
        }
    }
    others
}
