//! Finds the equal boards among one turn's replies, so that each is searched once.

use super::replies::MAX_REPLIES;
use crate::game::bitboard::{Bits, count_empty};

/// The hash table has room for twice the most boards, so a search for a free slot is short.
const SLOT_BITS: u32 = 10;
const SLOTS: usize = 1 << SLOT_BITS;
const FREE: u16 = u16::MAX;

/// Each number here is a place in the list of replies.
pub struct Distinct {
    slots: [u16; SLOTS],
    /// For each reply, the first one that is equal to it: its original.
    original_of: [u16; MAX_REPLIES],
    originals: [u16; MAX_REPLIES],
    /// The originals, from the fewest empty cells to the most.
    sorted: [u16; MAX_REPLIES],
}

impl Distinct {
    pub fn new() -> Box<Self> {
        Box::new(Self {
            slots: [FREE; _],
            original_of: [0; _],
            originals: [0; _],
            sorted: [0; _],
        })
    }

    /// Writes the value of each of `replies`. `search` gets the different boards, four at a time
    /// with a mark on those in use, and writes their values.
    pub fn value_each(
        &mut self,
        replies: &[Bits],
        values: &mut [f64],
        mut search: impl FnMut(&[Bits; 4], [bool; 4], &mut [f64; 4]),
    ) {
        let count = self.find_originals(replies);
        self.sort_originals(replies, count);
        for places in self.sorted[..count].chunks(4) {
            let mut boards = [0; 4];
            let mut is_used = [false; 4];
            for (nth, &place) in places.iter().enumerate() {
                boards[nth] = replies[usize::from(place)];
                is_used[nth] = true;
            }
            let mut found = [0.0; 4];
            search(&boards, is_used, &mut found);
            for (&place, value) in places.iter().zip(found) {
                values[usize::from(place)] = value;
            }
        }
        for place in 0..replies.len() {
            values[place] = values[usize::from(self.original_of[place])];
        }
    }

    /// Gives their number.
    fn find_originals(&mut self, replies: &[Bits]) -> usize {
        self.slots.fill(FREE);
        let mut count = 0;
        for (place, &board) in (0..).zip(replies) {
            let hash = (board ^ board >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            let mut slot = (hash >> (64 - SLOT_BITS)) as usize;
            // Earlier places are lower than `FREE`, so a free slot gives this reply itself.
            let mut original = self.slots[slot].min(place);
            while replies[usize::from(original)] != board {
                slot = (slot + 1) % SLOTS;
                original = self.slots[slot].min(place);
            }
            self.slots[slot] = original;
            self.original_of[usize::from(place)] = original;
            self.originals[count] = place;
            count += usize::from(original == place);
        }
        count
    }

    /// A counting sort. Four boards take as long as the emptiest of them, so like goes with like.
    fn sort_originals(&mut self, replies: &[Bits], count: usize) {
        let empty_cells = |place: u16| count_empty(replies[usize::from(place)]);
        let mut starts = [0; 17];
        for &place in &self.originals[..count] {
            starts[empty_cells(place) + 1] += 1;
        }
        for cells in 1..starts.len() {
            starts[cells] += starts[cells - 1];
        }
        for &place in &self.originals[..count] {
            let next = &mut starts[empty_cells(place)];
            self.sorted[*next] = place;
            *next += 1;
        }
    }
}
