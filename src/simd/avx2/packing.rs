//! `compress` and `expand`, which AVX2 lacks. Each register is permuted by an order that is looked
//! up by its four bits of the mask. AVX2 permutes 32-bit words, so a lane is two of them:
//!
//! ```text
//! lanes 1 and 3 chosen    compress  2 3 6 7 . . . .    expand  . . 0 1 . . 2 3
//! ```

use super::Avx2;
use crate::game::bitboard::Bits;
use crate::simd::lanes::{Packed, WayMasks, Ways};
use std::arch::x86_64::*;

const REGISTER_LANES: usize = 4;
const MASKS: usize = 1 << REGISTER_LANES;

/// For each word of the result, the word that it comes from.
type Order = [i32; 2 * REGISTER_LANES];

#[repr(C, align(32))]
struct Orders([Order; MASKS]);

static COMPRESS: Orders = orders().0;
/// A chosen lane's words have their sign bit set, so an order also serves to blend.
static EXPAND: Orders = orders().1;

const fn orders() -> (Orders, Orders) {
    let mut compress = [[0; _]; MASKS];
    let mut expand = [[0; _]; MASKS];
    let mut mask = 0;
    while mask < MASKS {
        let mut word = 0;
        let mut packed_word = 0;
        while word < 2 * REGISTER_LANES {
            if mask >> (word / 2) & 1 == 1 {
                compress[mask][packed_word] = word as i32;
                expand[mask][word] = packed_word as i32 | i32::MIN;
                packed_word += 1;
            }
            word += 1;
        }
        mask += 1;
    }
    (Orders(compress), Orders(expand))
}

/// The order for the `nth` register, and how many of its lanes are chosen: at most four.
#[inline(always)]
fn look_up(_: Avx2, orders: &Orders, chosen: WayMasks, nth: usize) -> (__m256i, usize) {
    // One rotation both brings the register's bits down and multiplies them by an order's size.
    const SIZE_BITS: u32 = size_of::<Order>().ilog2();
    let rotation = ((REGISTER_LANES * nth) as u32 + WayMasks::BITS - SIZE_BITS) % WayMasks::BITS;
    let offset = chosen.rotate_right(rotation) as usize & (MASKS - 1) << SIZE_BITS;
    // SAFETY: the first argument proves AVX2. The offset is that of one of the `MASKS` orders, each
    // of which is 32 bytes long and aligned to 32.
    let order = unsafe { _mm256_load_si256(orders.0.as_ptr().byte_add(offset).cast()) };
    (order, offset.count_ones() as usize)
}

#[inline(always)]
pub fn compress(avx2: Avx2, x: Ways<[__m256i; 2]>, chosen: WayMasks, packed: &mut Packed<Bits>) {
    let mut next = 0;
    for (nth, &register) in x.as_flattened().iter().enumerate() {
        let (order, count) = look_up(avx2, &COMPRESS, chosen, nth);
        // SAFETY: `avx2` proves AVX2. Each of the seven registers before the last adds at most 4 to
        // `next`, so the four boards written end within the 32 of `packed`.
        unsafe {
            let compressed = _mm256_permutevar8x32_epi32(register, order);
            _mm256_storeu_si256(packed.as_mut_ptr().add(next).cast(), compressed);
        }
        next += count;
    }
}

#[inline(always)]
pub fn expand(
    avx2: Avx2,
    packed: &Packed<f64>,
    chosen: WayMasks,
    mut others: Ways<[__m256d; 2]>,
) -> Ways<[__m256d; 2]> {
    let mut next = 0;
    for (nth, register) in others.as_flattened_mut().iter_mut().enumerate() {
        let (order, count) = look_up(avx2, &EXPAND, chosen, nth);
        // SAFETY: `avx2` proves AVX2. Each of the seven registers before the last adds at most 4 to
        // `next`, so the four values read end within the 32 of `packed`.
        unsafe {
            let window = _mm256_loadu_si256(packed.as_ptr().add(next).cast());
            let spread = _mm256_castsi256_pd(_mm256_permutevar8x32_epi32(window, order));
            *register = _mm256_blendv_pd(*register, spread, _mm256_castsi256_pd(order));
        }
        next += count;
    }
    others
}
