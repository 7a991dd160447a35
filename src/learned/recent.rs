//! Each thread remembers the boards that it valued last. Many of a search's leaves are such boards,
//! reached by another new tile or another order of moves, or in the search before.

use crate::game::bitboard::Bits;
use std::cell::RefCell;
use std::hint::select_unpredictable;
use std::ops::Range;

/// More boards would push the network's rows out of the cache.
const PLACE_BITS: u32 = 14;
const CAPACITY: usize = 1 << PLACE_BITS;
/// Boards that are looked for before the missing ones are computed.
const CHUNK: usize = 256;

struct Recent {
    /// The network that valued the boards.
    network: u64,
    /// The places of its boards. They never include 0, which an empty entry has.
    used: Range<usize>,
    /// No two boards have the same hash. Its top bits choose an entry, which holds the other bits and
    /// the board's place.
    entries: [u64; CAPACITY],
    /// By place.
    chances: [f64; CAPACITY],
    /// For the boards of a chunk.
    places: [u16; CHUNK],
    new_boards: [Bits; CHUNK],
}

thread_local! {
    static RECENT: RefCell<Box<Recent>> = RefCell::new(Box::new(Recent {
        network: 0,
        used: 1..1,
        entries: [0; _],
        chances: [0.0; _],
        places: [0; _],
        new_boards: [0; _],
    }));
}

/// Writes each board's chance, and calls `compute` for those that `network` has not just valued.
#[inline]
pub fn recall_or_compute(
    network: u64,
    boards: &[Bits],
    chances: &mut [f64],
    mut compute: impl FnMut(&[Bits], &mut [f64]),
) {
    RECENT.with_borrow_mut(|recent| {
        let recent = &mut **recent;
        if recent.network != network {
            recent.network = network;
            recent.used.start = recent.used.end;
        }
        for (boards, chances) in boards.chunks(CHUNK).zip(chances.chunks_mut(CHUNK)) {
            if recent.used.end + boards.len() > CAPACITY {
                recent.used = 1..1;
                recent.entries.fill(0);
            }
            let new = recent.find(boards);
            let new_chances = &mut recent.chances[recent.used.end..][..new];
            compute(&recent.new_boards[..new], new_chances);
            recent.used.end += new;
            for (chance, &place) in chances.iter_mut().zip(&recent.places) {
                *chance = recent.chances[usize::from(place) % CAPACITY];
            }
        }
    });
}

impl Recent {
    /// Writes each board's place, lists the boards that are new, and gives their number. It has no
    /// branches, since a processor cannot foresee which are new.
    #[inline]
    fn find(&mut self, boards: &[Bits]) -> usize {
        let first = self.used.start as u64;
        let mut new = 0;
        for (&board, place) in boards.iter().zip(&mut self.places) {
            let hash = (board ^ board >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            let entry = &mut self.entries[(hash >> (64 - PLACE_BITS)) as usize];
            let other_bits = hash << PLACE_BITS;
            let found = *entry ^ other_bits;
            let is_new = found.wrapping_sub(first) >= CAPACITY as u64 - first;
            let own = select_unpredictable(is_new, (self.used.end + new) as u64, found);
            *entry = other_bits | own;
            *place = own as u16;
            self.new_boards[new % CHUNK] = board;
            new += usize::from(is_new);
        }
        new
    }
}
