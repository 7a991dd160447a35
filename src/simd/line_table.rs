//! A score for each of a line's states, placed to suit the cache.

use bytemuck::Zeroable;

/// On a bitboard, the 16 entries that differ in the line's first cell take two cache lines, and the first of them,
/// for small tiles, is read far more often. The padding makes that the second of an aligned pair.
/// On a Zen 3, deep search is then about 5% quicker than with the first: the rest of its data
/// misses the cache less often.
#[derive(PartialEq)]
#[repr(C, align(128))]
pub struct LineTable<const STATES: usize> {
    padding: [u8; 64],
    pub entries: [f64; STATES],
}

// SAFETY: its fields are arrays of numbers, for which all zeros are valid.
unsafe impl<const STATES: usize> Zeroable for LineTable<STATES> {}

impl<const STATES: usize> AsMut<[f64]> for LineTable<STATES> {
    fn as_mut(&mut self) -> &mut [f64] {
        &mut self.entries
    }
}
