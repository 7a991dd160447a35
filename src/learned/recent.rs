//! Each thread remembers the boards that it valued last. Many of a search's leaves are such boards,
//! reached by another new tile or another order of moves, or in the search before.

use crate::game::bitboard::Bits;
use std::cell::RefCell;
use std::hint::select_unpredictable;

/// More boards would push the network's rows out of the cache.
const CAPACITY: usize = 8192;
const HASH_BITS: u32 = 14;
/// Boards that are looked for before the missing ones are computed.
const CHUNK: usize = 256;

struct Recent {
    /// The network that valued the boards.
    network: u64,
    count: usize,
    boards: [Bits; CAPACITY],
    chances: [f64; CAPACITY],
    /// Where the latest board with each hash was put. It may be gone, so the board is compared.
    places: [u16; 1 << HASH_BITS],
}

thread_local! {
    static RECENT: RefCell<Box<Recent>> = RefCell::new(Box::new(Recent {
        network: 0,
        count: 0,
        boards: [0; _],
        chances: [0.0; _],
        places: [0; _],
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
        for (boards, chances) in boards.chunks(CHUNK).zip(chances.chunks_mut(CHUNK)) {
            if recent.network != network || recent.count + boards.len() > CAPACITY {
                recent.network = network;
                recent.count = 0;
            }
            let known = recent.count;
            let mut places = [0; CHUNK];
            recent.add(boards, &mut places);
            let new = known..recent.count;
            compute(&recent.boards[new.clone()], &mut recent.chances[new]);
            for (chance, place) in chances.iter_mut().zip(places) {
                *chance = recent.chances[usize::from(place) % CAPACITY];
            }
        }
    });
}

impl Recent {
    /// Appends the boards that are new, and writes the place of each. It has no branches, since a
    /// processor cannot foresee which are new.
    #[inline]
    fn add(&mut self, boards: &[Bits], places: &mut [u16]) {
        let mut count = self.count;
        for (&board, place) in boards.iter().zip(places) {
            let hash = board.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - HASH_BITS);
            let latest = &mut self.places[hash as usize];
            let seen = usize::from(*latest) % CAPACITY;
            let is_new = (seen >= count) | (self.boards[seen] != board);
            self.boards[count % CAPACITY] = board;
            *place = select_unpredictable(is_new, count, seen) as u16;
            *latest = *place;
            count += usize::from(is_new);
        }
        self.count = count;
    }
}
