//! The replies that one thread has queued for later layers, sorted into buckets. Equal boards share
//! a bucket, and a bucket is small enough to find them within the cache.

use super::arena::{Arena, Block, Slab, Slot};
use super::context::Stop;
use crate::game::bitboard::Bits;
use crate::search::chance::LogChance;
use crate::simd::{PerReply, Plain, Simd};
use std::mem::swap;

/// The buckets of a layer that is split.
const BUCKETS: usize = 32;

/// A later layer. Only a 4 under `tile_sum` skips one.
#[derive(Clone, Copy, PartialEq)]
pub enum Ahead {
    Next,
    AfterNext,
}

impl Ahead {
    pub const BOTH: [Self; 2] = [Self::Next, Self::AfterNext];
}

/// One thread's part of one layer.
pub struct Outbox {
    /// The first slot of each block of each bucket.
    blocks: [Vec<Slot>; BUCKETS],
    /// The slot after each bucket's last. If it starts a block, the bucket needs a new one.
    ends: [Slot; BUCKETS],
    /// A small layer has one bucket.
    is_split: bool,
    len: usize,
}

impl Outbox {
    pub fn new() -> Self {
        Self {
            blocks: [const { Vec::new() }; _],
            ends: [Slot::UNUSED; _],
            is_split: false,
            len: 0,
        }
    }

    pub fn buckets(&self) -> usize {
        if self.is_split { BUCKETS } else { 1 }
    }

    pub fn blocks(&self, bucket: usize) -> impl Iterator<Item = Block> {
        // Blocks are claimed in rising order, so only the last reaches past the end.
        let end = self.ends[bucket];
        let firsts = self.blocks[bucket].iter();
        firsts.map(move |&first| Block::new(first, end))
    }

    #[cold]
    fn add_block(&mut self, bucket: usize, arena: &Arena, slab: &mut Slab) -> Result<Slot, Stop> {
        let first = arena.claim_block(slab)?;
        self.blocks[bucket].push(first);
        Ok(first)
    }

    fn clear(&mut self) {
        let buckets = self.buckets();
        self.blocks[..buckets].iter_mut().for_each(Vec::clear);
        self.ends[..buckets].fill(Slot::UNUSED);
        self.len = 0;
    }
}

/// One thread's outboxes for the next two layers.
pub struct Outboxes {
    /// By `Ahead`.
    outboxes: [Outbox; 2],
    slab: Slab,
    /// The bucket and the slot of each board in the latest `send`.
    buckets: Box<PerReply<u32>>,
    slots: Box<PerReply<Slot>>,
}

impl Outboxes {
    pub fn new() -> Self {
        Self {
            outboxes: [Outbox::new(), Outbox::new()],
            slab: Slab::default(),
            buckets: Box::new([0; _]),
            slots: Box::new([Slot::UNUSED; _]),
        }
    }

    /// Stores up to `MAX_REPLIES` boards with their chances, and gives their slots.
    #[inline(never)] // On its own, its loop keeps everything in registers.
    pub fn send(
        &mut self,
        ahead: Ahead,
        arena: &Arena,
        simd: Simd,
        boards: &[Bits],
        chances: impl Iterator<Item = LogChance>,
    ) -> Result<&[Slot], Stop> {
        let outbox = &mut self.outboxes[ahead as usize];
        let buckets = &mut self.buckets[..boards.len()];
        let slots = &mut self.slots[..boards.len()];
        outbox.len += boards.len();

        // Hashing has a loop of its own, so that the compiler can vectorise it.
        let last_bucket = outbox.buckets() as u32 - 1;
        simd.run(Plain(
            #[inline(always)]
            || {
                for (bucket, &board) in buckets.iter_mut().zip(boards) {
                    *bucket = bucket_of(board) & last_bucket;
                }
            },
        ));

        let afterstates = arena.afterstates();
        for (index, chance) in (0..boards.len()).zip(chances) {
            let bucket = buckets[index] as usize % BUCKETS;
            let mut slot = outbox.ends[bucket];
            if slot.starts_a_block() {
                slot = outbox.add_block(bucket, arena, &mut self.slab)?;
            }
            afterstates.put(slot, boards[index], chance);
            outbox.ends[bucket] = slot.next();
            slots[index] = slot;
        }
        Ok(slots)
    }

    pub fn queued(&self, ahead: Ahead) -> usize {
        self.outboxes[ahead as usize].len
    }

    /// Chooses between many buckets and one, for a layer that nothing has been sent to.
    pub fn set_split(&mut self, ahead: Ahead, is_split: bool) {
        self.outboxes[ahead as usize].is_split = is_split;
    }

    /// Moves on by a layer: `current` gets the next layer's outbox, and its own is used again.
    pub fn advance(&mut self, current: &mut Outbox) {
        let [next, after_next] = &mut self.outboxes;
        current.clear();
        swap(current, next);
        swap(next, after_next);
    }

    /// Forgets all that is queued, and the slots that were claimed for more.
    pub fn clear(&mut self) {
        self.slab = Slab::default();
        self.outboxes.iter_mut().for_each(Outbox::clear);
    }
}

/// It leaves out the low bit of each rank, so that a bucket's boards are alike and use the same
/// entries of the evaluator's tables.
#[inline(always)]
fn bucket_of(board: Bits) -> u32 {
    const HIGH_BITS_OF_RANKS: u32 = 0xeeee_eeee;
    /// 2³² ÷ the golden ratio: multiplying by it mixes all bits into the top ones.
    const GOLDEN: u32 = 0x9e37_79b1;
    let top = board as u32 & HIGH_BITS_OF_RANKS;
    let bottom = (board >> 32) as u32 & HIGH_BITS_OF_RANKS;
    let outline = top ^ bottom.rotate_left(15);
    (outline ^ outline >> 17).wrapping_mul(GOLDEN) >> (u32::BITS - BUCKETS.ilog2())
}
