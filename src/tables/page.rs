//! Stores the chances of 65,536 neighbouring slots. Slots without an entry take next to no room.
//!
//! A page has one of two forms, whichever is shorter; its length says which. Numbers are
//! little-endian and have 16 bits.
//!
//! - A *list*: for each entry in order, its slot and its chance.
//! - A *bitmap*: a bit for each slot; for each group of 512 slots, how many entries come before it;
//!   and then the entries' chances.

use super::vector::for_each_set;
use crate::simd::Simd;

pub const PAGE_SLOTS: usize = 1 << 16;
const GROUP_SLOTS: usize = 512;
const BITS_BYTES: usize = PAGE_SLOTS / 8;
/// What a bitmap page takes besides its chances.
pub const BITMAP_BYTES: usize = BITS_BYTES + 2 * (PAGE_SLOTS / GROUP_SLOTS);
/// With this many entries, both forms have the same length.
const FEWEST_IN_BITMAP: usize = BITMAP_BYTES / 2;

/// A chance in 16 bits, to within 0.00004. The steps get finer towards 1, where a table must still
/// tell a safe move from a safer one. Only 0 is stored as 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Chance(pub u16);

impl Chance {
    #[inline(always)]
    pub fn new(chance: f32) -> Self {
        // From 2^23 on an `f32` holds only whole numbers, in its low bits: adding it rounds, and
        // unlike `as` it lets the compiler use vectors.
        const ROUNDER: f32 = (1 << 23) as f32;
        let level = 1.0 - (1.0 - chance).abs().sqrt();
        let rounded = (level * f32::from(u16::MAX) + ROUNDER).to_bits() as u16;
        Self(rounded.max(u16::from(chance > 0.0)))
    }

    pub fn value(self) -> f64 {
        let level = f64::from(self.0) / f64::from(u16::MAX);
        1.0 - (1.0 - level) * (1.0 - level)
    }
}

/// A slot within a page, and its chance.
pub type Entry = (u16, Chance);

/// A page with an entry for each chance above 0.
pub fn encode_nonzero(simd: Simd, chances: &[f32]) -> Vec<u8> {
    let mut entries = Vec::with_capacity(chances.len());
    simd.run_with_avx2_at_most(
        #[inline(always)]
        || {
            let mut rounded = [Chance(0); GROUP_SLOTS];
            for (group, chances) in chances.chunks(GROUP_SLOTS).enumerate() {
                let mut is_entry = [false; GROUP_SLOTS];
                for (at, &chance) in chances.iter().enumerate() {
                    rounded[at] = Chance::new(chance);
                    is_entry[at] = chance > 0.0;
                }
                for_each_set(&is_entry, |at| {
                    entries.push(((group * GROUP_SLOTS + at) as u16, rounded[at]))
                });
            }
        },
    );
    encode(&entries)
}

/// The entries come in the order of their slots.
pub fn encode(entries: &[Entry]) -> Vec<u8> {
    if entries.len() < FEWEST_IN_BITMAP {
        let numbers = entries.iter().flat_map(|&(slot, chance)| [slot, chance.0]);
        return numbers.flat_map(u16::to_le_bytes).collect();
    }
    let mut page = vec![0; BITMAP_BYTES + 2 * entries.len()];
    let (bits, rest) = page.split_at_mut(BITS_BYTES);
    let (counts, chances) = rest
        .as_chunks_mut()
        .0
        .split_at_mut(PAGE_SLOTS / GROUP_SLOTS);
    for (&(slot, chance), stored) in entries.iter().zip(chances) {
        bits[usize::from(slot / 8)] |= 1 << (slot % 8);
        *stored = chance.0.to_le_bytes();
    }
    for (group, count) in counts.iter_mut().enumerate() {
        let before = entries.partition_point(|&(slot, _)| usize::from(slot) < group * GROUP_SLOTS);
        *count = (before as u16).to_le_bytes();
    }
    page
}

pub fn find(page: &[u8], slot: usize) -> Option<Chance> {
    let numbers = page.as_chunks::<2>().0;
    let number = |at: usize| numbers.get(at).copied().map(u16::from_le_bytes);
    if page.len() < 4 * FEWEST_IN_BITMAP {
        let entries = numbers.as_chunks::<2>().0;
        let at = entries.binary_search_by_key(&slot, |entry| u16::from_le_bytes(entry[0]).into());
        return number(2 * at.ok()? + 1).map(Chance);
    }
    let words = page.as_chunks::<8>().0;
    let word = |at: usize| u64::from_le_bytes(words[at]);
    let bit = 1 << (slot % 64);
    if word(slot / 64) & bit == 0 {
        return None;
    }
    let group = slot / GROUP_SLOTS;
    let mut before = u32::from(number(BITS_BYTES / 2 + group)?);
    for earlier in group * GROUP_SLOTS / 64..slot / 64 {
        before += word(earlier).count_ones();
    }
    before += (word(slot / 64) & (bit - 1)).count_ones();
    number(BITMAP_BYTES / 2 + before as usize).map(Chance)
}
