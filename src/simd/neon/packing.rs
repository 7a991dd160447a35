//! `compress` and `expand`, which NEON lacks. Two registers at a time serve as a table of 32 bytes,
//! and are read in an order that is looked up by their four bits of the mask:
//!
//! ```text
//! lanes 1 and 3 chosen    compress  8…15 24…31 . .    expand  . 0…7 . 8…15
//! ```

use super::Neon;
use crate::game::bitboard::Bits;
use crate::simd::lanes::{Packed, WayMasks, Ways};
use std::arch::aarch64::*;

/// The lanes of two registers.
const PAIR_LANES: usize = 4;
const MASKS: usize = 1 << PAIR_LANES;
const LANE_BYTES: usize = size_of::<Bits>();
/// An index past the table's end, for which `vqtbx2q_u8` keeps the byte that is there.
const KEEP: u8 = u8::MAX;

struct Orders {
    /// By mask: for each byte of two registers, the byte that it comes from.
    compress: [[[u8; 16]; 2]; MASKS],
    expand: [[[u8; 16]; 2]; MASKS],
    /// By mask: how many lanes it chooses. Counting bits is slow on aarch64.
    counts: [u8; MASKS],
}

static ORDERS: Orders = {
    let mut orders = Orders {
        compress: [[[KEEP; _]; _]; _],
        expand: [[[KEEP; _]; _]; _],
        counts: [0; _],
    };
    let mut mask = 0;
    while mask < MASKS {
        let mut byte = 0;
        let mut packed_byte = 0;
        while byte < PAIR_LANES * LANE_BYTES {
            if mask >> (byte / LANE_BYTES) & 1 == 1 {
                orders.compress[mask][packed_byte / 16][packed_byte % 16] = byte as u8;
                orders.expand[mask][byte / 16][byte % 16] = packed_byte as u8;
                packed_byte += 1;
            }
            byte += 1;
        }
        orders.counts[mask] = mask.count_ones() as u8;
        mask += 1;
    }
    orders
};

/// The four bits of `chosen` for the `nth` pair of registers.
#[inline(always)]
fn mask_of_pair(chosen: WayMasks, nth: usize) -> usize {
    (chosen >> (PAIR_LANES * nth)) as usize % MASKS
}

#[inline(always)]
pub fn compress(neon: Neon, x: Ways<[uint64x2_t; 4]>, chosen: WayMasks, packed: &mut Packed<Bits>) {
    let (pairs, _) = x.as_flattened().as_chunks();
    let mut next = 0;
    for (nth, &[low, high]) in pairs.iter().enumerate() {
        let mask = mask_of_pair(chosen, nth);
        let [first, second] = ORDERS.compress[mask];
        // SAFETY: `neon` proves NEON. Each of the seven pairs before the last adds at most 4 to
        // `next`, so the four boards written end within the 32 of `packed`.
        unsafe {
            let table = uint8x16x2_t(vreinterpretq_u8_u64(low), vreinterpretq_u8_u64(high));
            let window: *mut u8 = packed.as_mut_ptr().add(next).cast();
            vst1q_u8(window, vqtbl2q_u8(table, neon.bytes(first)));
            vst1q_u8(window.add(16), vqtbl2q_u8(table, neon.bytes(second)));
        }
        next += usize::from(ORDERS.counts[mask]);
    }
}

#[inline(always)]
pub fn expand(
    neon: Neon,
    packed: &Packed<f64>,
    chosen: WayMasks,
    mut others: Ways<[float64x2_t; 4]>,
) -> Ways<[float64x2_t; 4]> {
    let (pairs, _) = others.as_flattened_mut().as_chunks_mut::<2>();
    let mut next = 0;
    for (nth, pair) in pairs.iter_mut().enumerate() {
        let mask = mask_of_pair(chosen, nth);
        // SAFETY: `neon` proves NEON. Each of the seven pairs before the last adds at most 4 to
        // `next`, so the four values read end within the 32 of `packed`.
        unsafe {
            let table = vld1q_u8_x2(packed.as_ptr().add(next).cast());
            for (register, order) in pair.iter_mut().zip(ORDERS.expand[mask]) {
                let bytes = vqtbx2q_u8(vreinterpretq_u8_f64(*register), table, neon.bytes(order));
                *register = vreinterpretq_f64_u8(bytes);
            }
        }
        next += usize::from(ORDERS.counts[mask]);
    }
    others
}
