//! A hash table of boards. Unlike the standard one it can fetch a board's place ahead of time, and
//! waiting for memory would otherwise be most of the solver's work.

use super::boards::ILLEGAL;
use crate::game::bitboard::Bits;
use crate::simd::prefetch;

pub struct BoardMap<V> {
    /// A free slot has the board [`ILLEGAL`]. There is always one.
    slots: Vec<(Bits, V)>,
    shift: u32,
}

impl<V: Copy + Default> BoardMap<V> {
    pub fn with_room_for(boards: usize) -> Self {
        let slots = (boards + boards / 4 + 2).next_power_of_two();
        Self {
            slots: vec![(ILLEGAL, V::default()); slots],
            shift: 64 - slots.trailing_zeros(),
        }
    }

    /// It is left over half empty, since most boards that are looked for are missing.
    pub fn of(boards: &[Bits], values: impl Iterator<Item = V>) -> Self {
        let mut map = Self::with_room_for(2 * boards.len());
        for (&board, value) in boards.iter().zip(values) {
            map.get_or_insert(board, value);
        }
        map
    }

    #[inline(always)]
    pub fn prefetch(&self, board: Bits) {
        prefetch(&self.slots, self.first_slot(board));
    }

    #[inline(always)]
    pub fn get(&self, board: Bits) -> Option<V> {
        let (found, value) = self.slots[self.slot(board)];
        (found != ILLEGAL).then_some(value)
    }

    #[inline(always)]
    pub fn get_or_insert(&mut self, board: Bits, value: V) -> V {
        let slot = self.slot(board);
        if self.slots[slot].0 == ILLEGAL {
            self.slots[slot] = (board, value);
        }
        self.slots[slot].1
    }

    #[inline(always)]
    fn first_slot(&self, board: Bits) -> usize {
        ((board ^ board >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> self.shift) as usize
    }

    /// The board's own, or else the free one that it would get.
    #[inline(always)]
    fn slot(&self, board: Bits) -> usize {
        let mut slot = self.first_slot(board);
        while (self.slots[slot].0 != board) & (self.slots[slot].0 != ILLEGAL) {
            slot = (slot + 1) & (self.slots.len() - 1);
        }
        slot
    }
}
