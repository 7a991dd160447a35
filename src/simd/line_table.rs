//! A score for each of a line's 65,536 states, placed to suit the cache.

use bytemuck::Zeroable;

pub const LINE_STATES: usize = 1 << 16;

/// The 16 entries that differ in the line's first cell take two cache lines, and the first of them,
/// for small tiles, is read far more often. The padding makes that the second of an aligned pair.
/// On a Zen 3, deep search is then about 5% quicker than with the first: the rest of its data
/// misses the cache less often.
#[derive(PartialEq)]
#[repr(C, align(128))]
pub struct LineTable {
    padding: [u8; 64],
    pub entries: [f64; LINE_STATES],
}

// SAFETY: its fields are arrays of numbers, for which all zeros are valid.
unsafe impl Zeroable for LineTable {}

impl LineTable {
    /// Made on the heap, because it may not fit on a thread's stack.
    pub fn zeroed() -> Box<Self> {
        bytemuck::zeroed_box()
    }
}
