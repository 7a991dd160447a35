//! Compares the four slots of a hash bucket at once.

#[cfg(not(target_arch = "x86_64"))]
pub use one_by_one as zero_or_matching;

/// One bit for each slot that is 0, or equals `wanted` in the bits of `mask`.
#[cfg(any(test, not(target_arch = "x86_64")))]
#[inline(always)]
pub fn one_by_one(slots: &[u32; 4], mask: u32, wanted: u32) -> u32 {
    slots.iter().rfold(0, |found, &slot| found << 1 | u32::from(slot == 0 || slot & mask == wanted))
}

/// One bit for each slot that is 0, or equals `wanted` in the bits of `mask`.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub fn zero_or_matching(slots: &[u32; 4], mask: u32, wanted: u32) -> u32 {
    use std::arch::x86_64::*;
    // SAFETY: every x86-64 processor has SSE2.
    unsafe {
        let (slots, splat) = (bytemuck::cast(*slots), |word: u32| _mm_set1_epi32(word as i32));
        let matching = _mm_cmpeq_epi32(_mm_and_si128(slots, splat(mask)), splat(wanted));
        let found = _mm_or_si128(matching, _mm_cmpeq_epi32(slots, splat(0)));
        _mm_movemask_ps(_mm_castsi128_ps(found)) as u32
    }
}

#[cfg(all(test, target_arch = "x86_64"))]
#[test]
fn both_ways_of_comparing_agree() {
    const SLOTS: [u32; 4] = [0, 0x8000_0007, 0x8000_0107, 0xffff_ff00];
    for case in 0..256 {
        let slots = [0, 2, 4, 6].map(|shift| SLOTS[case >> shift & 3]);
        for (mask, wanted) in [(!0xff, 1 << 31), (!0xff, 0x8000_0100), (u32::MAX, 0)] {
            assert_eq!(zero_or_matching(&slots, mask, wanted), one_by_one(&slots, mask, wanted));
        }
    }
}
