//! Finds the distinct boards of a bucket.

use super::Stop;
use super::outbox::Outbox;
use super::store::{BLOCK, Place, Slots};
use crate::game::bitboard::Bits;
use crate::simd::prefetch;
use std::hint::select_unpredictable;
use std::ops::Range;

/// Up to this many slots, the table is kept so empty that boards seldom collide.
const ROOMY_SLOTS: usize = 1 << 16;
/// Blocks between two looks at the clock.
const PIECE: usize = 256;

#[derive(Default)]
pub struct Distinct {
    blocks: Vec<Range<Place>>,
    /// Open-addressed: each slot is 0, or the place of a board's first copy.
    table: Vec<Place>,
    firsts: Vec<Place>,
}

impl Distinct {
    /// The place of each board's first copy, which gets the best odds of all its copies. The
    /// other copies get that place as their note.
    pub fn find(
        &mut self,
        slots: Slots,
        outboxes: &[Outbox],
        bucket: usize,
        is_late: &dyn Fn() -> bool,
    ) -> Result<&[Place], Stop> {
        self.blocks.clear();
        self.blocks
            .extend(outboxes.iter().flat_map(|outbox| outbox.bucket(bucket)));
        let replies: usize = self.blocks.iter().map(ExactSizeIterator::len).sum();
        let size = (4 * replies)
            .min(ROOMY_SLOTS)
            .max(replies + replies / 4 + 2);
        self.table.clear();
        self.table.resize(size.next_power_of_two(), 0);
        self.firsts
            .resize(self.firsts.len().max(replies + BLOCK as usize), 0);
        let mut count = 0;
        for (number, block) in self.blocks.iter().enumerate() {
            if number % PIECE == PIECE - 1 && is_late() {
                return Err(Stop::Time);
            }
            if let Some(ahead) = self.blocks.get(number + 2) {
                slots.prefetch_block(ahead.start);
            }
            let firsts = self.firsts[count..]
                .first_chunk_mut()
                .expect("it has a block to spare");
            count += enter(&mut self.table, slots, block.clone(), firsts);
        }
        Ok(&self.firsts[..count])
    }

    /// Frees large buffers. If kept, every thread would in time hold room for the largest bucket.
    pub fn trim(&mut self) {
        if self.table.capacity() > 2 * ROOMY_SLOTS {
            *self = Self::default();
        }
    }
}

/// Writes the places of new boards to `firsts`, and says how many there are. A new board takes the
/// same steps as a known one, so only a collision needs a branch.
#[inline(never)] // On its own, its loop keeps everything in registers.
fn enter(
    table: &mut [Place],
    slots: Slots,
    places: Range<Place>,
    firsts: &mut [Place; BLOCK as usize],
) -> usize {
    let (slots, last_slot, mut count) = (slots.checked(), table.len() - 1, 0);
    let mut starts = [0_u32; BLOCK as usize];
    for (start, board) in starts.iter_mut().zip(slots.boards(places.clone())) {
        *start = (hash(board) & last_slot) as u32;
        prefetch(table, *start as usize);
    }
    for (place, &start) in places.zip(&starts) {
        let (board, odds) = (slots.board(place), slots.note(place));
        let mut at = start as usize;
        let first = loop {
            let first = select_unpredictable(table[at] == 0, place, table[at]);
            if slots.board(first) == board {
                break first;
            }
            at = (at + 1) & last_slot;
        };
        table[at] = first;
        let best = slots.note(first).max(odds);
        slots.set_note(place, first);
        slots.set_note(first, best);
        firsts[count % BLOCK as usize] = place;
        count += usize::from(first == place);
    }
    count
}

#[inline(always)]
fn hash(board: Bits) -> usize {
    ((board ^ board >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as usize
}

#[cfg(test)]
mod tests {
    use super::super::store::Store;
    use super::*;
    use crate::{game::Dice, simd::Simd};
    use std::collections::HashMap;

    #[test]
    fn it_finds_what_a_hash_map_does() {
        let mut dice = Dice::new(4, 0.1);
        // The largest case fills the table as far as it ever gets, so many boards collide.
        for (count, is_split) in [
            (0, true),
            (1, false),
            (64, false),
            (3000, true),
            (52_000, false),
        ] {
            let (store, mut outboxes) = (Store::new(0).unwrap(), <[Outbox; 2]>::default());
            let (mut best, mut sent) = (HashMap::new(), Vec::new());
            for outbox in &mut outboxes {
                outbox.is_split = is_split;
                let board = |_| (dice.below(4 * count) as Bits).wrapping_mul(0x2545_f491_4f6c_dd1d);
                let boards: Vec<Bits> = (0..count).map(board).collect();
                let odds: Vec<u32> = (0..count).map(|_| dice.below(1 << 30) as u32).collect();
                let (mut links, room) = (vec![0; count], (&store, &mut (0..0)));
                outbox
                    .send(
                        room,
                        Simd::Scalar,
                        &boards,
                        odds.iter().copied(),
                        &mut links,
                    )
                    .unwrap();
                for (&board, &odds) in boards.iter().zip(&odds) {
                    best.entry(board)
                        .and_modify(|best| *best = odds.max(*best))
                        .or_insert(odds);
                }
                sent.extend(links.into_iter().zip(boards));
            }
            let (slots, mut distinct, mut firsts) =
                (store.slots(), Distinct::default(), HashMap::new());
            for bucket in 0..outboxes[0].buckets() {
                for &place in distinct.find(slots, &outboxes, bucket, &|| false).unwrap() {
                    assert_eq!(firsts.insert(slots.board(place), place), None);
                    assert_eq!(slots.note(place), best[&slots.board(place)]);
                }
            }
            assert_eq!(firsts.len(), best.len());
            for (place, board) in sent {
                assert!(place == firsts[&board] || slots.note(place) == firsts[&board]);
            }
        }
    }
}
