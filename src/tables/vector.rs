//! Helps the solver's loops to use vector instructions, which change no result.
//!
//! Lookups stay scalar: the processor's gather instructions took twice as long.

/// Packs 64 flags into a bit each, the first lowest.
#[inline(always)]
pub fn pack(flags: &[bool; 64]) -> u64 {
    let eights: [[u8; 8]; 8] = bytemuck::cast(flags.map(u8::from));
    // The product's top byte collects the lowest bit of each of the eight bytes.
    let byte = |eight| (u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
    u64::from_le_bytes(eights.map(byte))
}

/// Visits the place of each set flag, with no branch on single flags, which the processor could not
/// foresee. The flags come in whole groups of 64.
#[inline(always)]
pub fn for_each_set(flags: &[bool], mut visit: impl FnMut(usize)) {
    for (group, flags) in flags.as_chunks().0.iter().enumerate() {
        let mut bits = pack(flags);
        while bits != 0 {
            visit(64 * group + bits.trailing_zeros() as usize);
            bits &= bits - 1;
        }
    }
}
