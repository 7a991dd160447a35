//! Delayed duplicate detection. Many lines of play reach the same afterstate; all of them are
//! stored, and equal ones are found later, a bucket at a time. The first copy is the *original*,
//! and only it is searched.

use super::arena::{Arena, BLOCK_SLOTS, Block, Slot};
use super::context::Stop;
use super::outbox::Outbox;
use crate::game::bitboard::Bits;
use crate::simd::prefetch;
use std::hint::select_unpredictable;

/// Up to this size, the table is kept so empty that boards seldom collide.
const SPARSE_TABLE_SIZE: usize = 1 << 16;
const BLOCKS_PER_TIME_CHECK: usize = 256;
/// How many blocks before its turn a block is fetched into the cache.
const PREFETCH_DISTANCE: usize = 2;

#[derive(Default)]
pub struct DuplicateFinder {
    blocks: Vec<Block>,
    /// A hash table of originals, with linear probing. A vacant entry is `Slot::UNUSED`.
    table: Vec<Slot>,
    originals: Vec<Slot>,
}

impl DuplicateFinder {
    /// The originals in one bucket of a layer. Each gets the highest chance of all its copies, and
    /// the other copies point to it.
    pub fn originals(
        &mut self,
        arena: &Arena,
        outboxes: &[Outbox],
        bucket: usize,
        is_wide: bool,
        check_time: impl Fn() -> Result<(), Stop>,
    ) -> Result<&[Slot], Stop> {
        self.blocks.clear();
        for outbox in outboxes {
            self.blocks.extend(outbox.blocks(bucket));
        }
        let copies: usize = self.blocks.iter().map(|block| block.slots().len()).sum();
        self.table.clear();
        self.table.resize(table_size(copies), Slot::UNUSED);
        if self.originals.len() < copies + BLOCK_SLOTS {
            self.originals.resize(copies + BLOCK_SLOTS, Slot::UNUSED);
        }

        let insert = if is_wide {
            insert::<true>
        } else {
            insert::<false>
        };
        let mut count = 0;
        for (number, &block) in self.blocks.iter().enumerate() {
            if (number + 1).is_multiple_of(BLOCKS_PER_TIME_CHECK) {
                check_time()?;
            }
            if let Some(&later) = self.blocks.get(number + PREFETCH_DISTANCE) {
                arena.afterstates().prefetch(later);
            }
            let originals = self.originals[count..]
                .first_chunk_mut()
                .expect("it has a block to spare");
            count += insert(&mut self.table, arena, block, originals);
        }
        Ok(&self.originals[..count])
    }

    /// Frees large buffers. If they were kept, every thread's would grow to fit the largest bucket.
    pub fn trim(&mut self) {
        if self.table.capacity() > 2 * SPARSE_TABLE_SIZE {
            *self = Self::default();
        }
    }
}

/// A power of two. A small table is at most a quarter full, and a large one at most four fifths.
fn table_size(copies: usize) -> usize {
    let sparse = (4 * copies).min(SPARSE_TABLE_SIZE);
    let dense = copies + copies / 4 + 2;
    sparse.max(dense).next_power_of_two()
}

/// Writes the slots of the block's new boards to `originals`, and says how many there are. A new
/// board takes the same steps as a known one, so only a collision needs a branch.
#[inline(never)] // On its own, its loop keeps everything in registers.
fn insert<const IS_WIDE: bool>(
    table: &mut [Slot],
    arena: &Arena,
    block: Block,
    originals: &mut [Slot; BLOCK_SLOTS],
) -> usize {
    let afterstates = arena.afterstates();
    let last_entry = table.len() - 1;

    // Hash the whole block first, so that its entries reach the cache side by side.
    let mut homes = [0_u32; BLOCK_SLOTS];
    let boards = afterstates.boards(block).zip(block.slots());
    for (home, (mut board, slot)) in homes.iter_mut().zip(boards) {
        if IS_WIDE {
            board ^= Bits::from(afterstates.split_board(slot, true).excess) << 16;
        }
        *home = (hash(board) & last_entry) as u32;
        prefetch(table, *home as usize);
    }

    let mut count = 0;
    for (slot, &home) in block.slots().zip(&homes) {
        let board = afterstates.split_board(slot, IS_WIDE);
        let mut entry = home as usize;
        let original = loop {
            // At a vacant entry, the board is compared with itself, and so becomes an original.
            let candidate = select_unpredictable(table[entry] == Slot::UNUSED, slot, table[entry]);
            if afterstates.split_board(candidate, IS_WIDE) == board {
                break candidate;
            }
            entry = (entry + 1) & last_entry;
        };
        table[entry] = original;
        afterstates.merge(slot, original);
        originals[count % BLOCK_SLOTS] = slot;
        count += usize::from(original == slot);
    }
    count
}

#[inline(always)]
fn hash(board: Bits) -> usize {
    /// 2⁶⁴ ÷ the golden ratio: multiplying by it mixes all bits into the top ones.
    const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
    ((board ^ board >> 29).wrapping_mul(GOLDEN) >> 32) as usize
}

#[cfg(test)]
mod tests {
    use super::super::outbox::{Ahead, Outboxes};
    use super::*;
    use crate::search::chance::LogChance;
    use crate::{game::Dice, simd::Simd};
    use std::collections::HashMap;

    #[test]
    fn it_finds_what_a_hash_map_does() {
        let mut dice = Dice::new(4, 0.1);
        // The largest case fills the table as far as it ever gets, so many boards collide.
        let cases = [
            (0, true),
            (1, false),
            (64, false),
            (3000, true),
            (52_000, false),
        ];
        for (count, is_split) in cases {
            let arena = Arena::new(1 << 18).unwrap();
            let mut layer = [Outbox::new(), Outbox::new()];
            let mut highest = HashMap::new();
            let mut sent = Vec::new();
            for outbox in &mut layer {
                let mut outboxes = Outboxes::new();
                outboxes.set_split(Ahead::Next, is_split);
                for _ in 0..count {
                    let board = (dice.below(4 * count) as Bits).wrapping_mul(0x2545_f491_4f6c_dd1d);
                    let chance = LogChance::from_bits(dice.below(1 << 30) as u32);
                    let slots = outboxes.send(
                        Ahead::Next,
                        &arena,
                        Simd::Scalar,
                        &[board],
                        [chance].into_iter(),
                    );
                    sent.push((slots.unwrap()[0], board));
                    let known = highest.entry(board).or_insert(chance);
                    *known = chance.max(*known);
                }
                outboxes.advance(outbox);
            }

            // Each original gets a value of its own, which all its copies must then have.
            let afterstates = arena.afterstates();
            let mut finder = DuplicateFinder::default();
            let mut values = HashMap::new();
            for bucket in 0..layer[0].buckets() {
                for &slot in finder
                    .originals(&arena, &layer, bucket, false, || Ok(()))
                    .unwrap()
                {
                    let board = afterstates.board(slot);
                    assert_eq!(afterstates.chance(slot), highest[&board]);
                    let value = values.len() as f64;
                    assert_eq!(values.insert(board, value), None);
                    afterstates.settle(slot, value);
                }
            }
            assert_eq!(values.len(), highest.len());
            for (slot, board) in sent {
                assert_eq!(arena.values().get(slot), values[&board]);
            }
        }
    }
}
