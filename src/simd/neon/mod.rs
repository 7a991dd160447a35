//! NEON, with a vector as four registers of two lanes.
//!
//! NEON is part of every usual aarch64 target, so unlike on x86-64, closures get it too.

mod packing;
mod slides;

use super::lanes::{Kernel, Lanes, Mask, Packed, WIDTH, WayMasks, Ways};
use super::rows::{self, Rows};
use crate::game::bitboard::Bits;
use std::arch::aarch64::*;
use std::array::from_fn;

/// Each lane's bit in a `Mask`.
const LANE_BITS: [u8; WIDTH] = [1, 2, 4, 8, 16, 32, 64, 128];

/// Only `detect` makes one, so it proves that the processor has these instructions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Neon(());

impl Neon {
    pub fn detect() -> Option<Self> {
        // Rows and bytes are numbered from a board's low end.
        let found =
            cfg!(target_endian = "little") && std::arch::is_aarch64_feature_detected!("neon");
        found.then_some(Self(()))
    }

    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        kernel.run(self)
    }

    #[inline(always)]
    fn bytes(self, bytes: [u8; 16]) -> uint8x16_t {
        // SAFETY: `self` proves NEON, and the array has the 16 bytes that are read.
        unsafe { vld1q_u8(bytes.as_ptr()) }
    }

    /// All 16 bits set for each lane that is equal. Keeping the even halves of two registers
    /// narrows their lanes into one.
    #[inline(always)]
    fn compare(self, x: [uint64x2_t; 4], y: [uint64x2_t; 4]) -> uint16x8_t {
        // SAFETY: `self` proves that the processor has NEON.
        unsafe {
            let [a, b, c, d] = from_fn(|n| vreinterpretq_u32_u64(vceqq_u64(x[n], y[n])));
            let low = vreinterpretq_u16_u32(vuzp1q_u32(a, b));
            let high = vreinterpretq_u16_u32(vuzp1q_u32(c, d));
            vuzp1q_u16(low, high)
        }
    }
}

impl Lanes for Neon {
    type Boards = [uint64x2_t; 4];
    type Values = [float64x2_t; 4];

    #[inline(always)]
    fn load(self, boards: &[Bits; WIDTH]) -> Self::Boards {
        let (pairs, _) = boards.as_chunks::<2>();
        // SAFETY: `self` proves NEON, and each pair has the 16 bytes that are read.
        unsafe { from_fn(|n| vld1q_u64(pairs[n].as_ptr())) }
    }

    #[inline(always)]
    fn store_boards(self, x: Self::Boards, boards: &mut [Bits; WIDTH]) {
        let (pairs, _) = boards.as_chunks_mut::<2>();
        for (pair, register) in pairs.iter_mut().zip(x) {
            // SAFETY: `self` proves NEON, and the pair has the 16 bytes that are written.
            unsafe { vst1q_u64(pair.as_mut_ptr(), register) }
        }
    }

    #[inline(always)]
    fn splat(self, bits: Bits) -> Self::Boards {
        // SAFETY: `self` proves that the processor has NEON.
        unsafe { [vdupq_n_u64(bits); 4] }
    }

    #[inline(always)]
    fn and(self, x: Self::Boards, y: Self::Boards) -> Self::Boards {
        // SAFETY: `self` proves that the processor has NEON.
        unsafe { from_fn(|n| vandq_u64(x[n], y[n])) }
    }

    #[inline(always)]
    fn xor(self, x: Self::Boards, y: Self::Boards) -> Self::Boards {
        // SAFETY: `self` proves that the processor has NEON.
        unsafe { from_fn(|n| veorq_u64(x[n], y[n])) }
    }

    #[inline(always)]
    fn negate(self, x: Self::Boards) -> Self::Boards {
        // SAFETY: `self` proves that the processor has NEON.
        unsafe { from_fn(|n| vsubq_u64(vdupq_n_u64(0), x[n])) }
    }

    #[inline(always)]
    fn shift_up(self, x: Self::Boards, bits: u32) -> Self::Boards {
        self.shift_up_each(x, self.splat(bits.into()))
    }

    #[inline(always)]
    fn shift_down(self, x: Self::Boards, bits: u32) -> Self::Boards {
        self.shift_down_each(x, self.splat(bits.into()))
    }

    /// NEON cannot gather a bit from each lane, so each keeps its own bit, and they are added.
    #[inline(always)]
    fn equal(self, x: Self::Boards, y: Self::Boards) -> Mask {
        // SAFETY: `self` proves that the processor has NEON.
        unsafe {
            let lane_bits = vmovl_u8(vcreate_u8(u64::from_le_bytes(LANE_BITS)));
            vaddvq_u16(vandq_u16(self.compare(x, y), lane_bits)) as Mask
        }
    }

    #[inline(always)]
    fn transpose(self, x: Self::Boards) -> Self::Boards {
        rows::transpose(self, x)
    }

    #[inline(always)]
    fn slides(self, x: Self::Boards) -> Ways<Self::Boards> {
        rows::slides(self, x)
    }

    #[inline(always)]
    fn spawn_slides(
        self,
        x: Self::Boards,
        slid: &Ways<Self::Boards>,
        spawn: Self::Boards,
    ) -> [Ways<Self::Boards>; 2] {
        rows::spawn_slides(self, x, slid, spawn)
    }

    /// As `equal`, for all four directions at once.
    #[inline(always)]
    fn unmoved(self, slid: Ways<Self::Boards>, x: Self::Boards) -> WayMasks {
        let lane_bits = self.bytes(bytemuck::cast([LANE_BITS; 2]));
        // SAFETY: `self` proves that the processor has NEON.
        unsafe {
            let left = vreinterpretq_u8_u16(self.compare(slid[0], x));
            let right = vreinterpretq_u8_u16(self.compare(slid[1], x));
            let up = vreinterpretq_u8_u16(self.compare(slid[2], x));
            let down = vreinterpretq_u8_u16(self.compare(slid[3], x));
            let horizontal = vandq_u8(vuzp1q_u8(left, right), lane_bits);
            let vertical = vandq_u8(vuzp1q_u8(up, down), lane_bits);
            // Adding neighbours three times leaves one byte for each direction.
            let twos = vpaddq_u8(horizontal, vertical);
            let fours = vpaddq_u8(twos, twos);
            let eights = vpaddq_u8(fours, fours);
            vgetq_lane_u32::<0>(vreinterpretq_u32_u8(eights))
        }
    }

    #[inline(always)]
    fn compress(self, x: Ways<Self::Boards>, chosen: WayMasks, packed: &mut Packed<Bits>) {
        packing::compress(self, x, chosen, packed);
    }

    #[inline(always)]
    fn splat_value(self, value: f64) -> Self::Values {
        // SAFETY: `self` proves that the processor has NEON.
        unsafe { [vdupq_n_f64(value); 4] }
    }

    #[inline(always)]
    fn expand(
        self,
        packed: &Packed<f64>,
        chosen: WayMasks,
        others: Ways<Self::Values>,
    ) -> Ways<Self::Values> {
        packing::expand(self, packed, chosen, others)
    }

    #[inline(always)]
    fn select(
        self,
        masks: WayMasks,
        nth: u32,
        yes: Self::Values,
        no: Self::Values,
    ) -> Self::Values {
        let mask = self.splat((masks >> (Mask::BITS * nth)).into());
        let lane_bits = self.load(&LANE_BITS.map(Bits::from));
        // SAFETY: `self` proves that the processor has NEON.
        unsafe { from_fn(|n| vbslq_f64(vtstq_u64(mask[n], lane_bits[n]), yes[n], no[n])) }
    }

    /// NEON's own maximum puts 0 above −0, which the other instruction sets do not.
    #[inline(always)]
    fn max(self, x: Self::Values, y: Self::Values) -> Self::Values {
        // SAFETY: `self` proves that the processor has NEON.
        unsafe { from_fn(|n| vbslq_f64(vcgtq_f64(x[n], y[n]), x[n], y[n])) }
    }

    #[inline(always)]
    fn add(self, x: Self::Values, y: Self::Values) -> Self::Values {
        // SAFETY: `self` proves that the processor has NEON.
        unsafe { from_fn(|n| vaddq_f64(x[n], y[n])) }
    }

    #[inline(always)]
    fn store(self, x: Self::Values, values: &mut [f64; WIDTH]) {
        let (pairs, _) = values.as_chunks_mut::<2>();
        for (pair, register) in pairs.iter_mut().zip(x) {
            // SAFETY: `self` proves NEON, and the pair has the 16 bytes that are written.
            unsafe { vst1q_f64(pair.as_mut_ptr(), register) }
        }
    }
}
