//! One thread's replies to one layer, sorted into buckets. Equal boards share a bucket, and a bucket
//! is small enough to find them within the cache.

use super::Odds;
use super::Stop;
use super::store::{BLOCK, Place, Store};
use crate::game::bitboard::Bits;
use crate::simd::{Plain, Simd};
use std::ops::Range;

const MOST_BUCKETS: usize = 32;

/// It leaves out the low bit of each rank, so that a bucket's boards are alike and use the same
/// table entries.
#[inline(always)]
fn bucket_of(board: Bits) -> u32 {
    const HIGH_BITS: u32 = 0xeeee_eeee;
    let [top, bottom] = [board as u32, (board >> 32) as u32].map(|half| half & HIGH_BITS);
    let outline = top ^ bottom.rotate_left(15);
    (outline ^ outline >> 17).wrapping_mul(0x9e37_79b1) >> (32 - MOST_BUCKETS.ilog2())
}

pub struct Outbox {
    /// The first place of each block of each bucket.
    blocks: [Vec<Place>; MOST_BUCKETS],
    /// The next place of each bucket; a multiple of `BLOCK` if it needs a new block.
    ends: [Place; MOST_BUCKETS],
    /// Whether there are `MOST_BUCKETS`, or just one.
    pub is_split: bool,
    pub len: usize,
}

impl Default for Outbox {
    fn default() -> Self {
        Self {
            blocks: [const { Vec::new() }; _],
            ends: [0; _],
            is_split: false,
            len: 0,
        }
    }
}

impl Outbox {
    /// Stores the boards, and writes their places to `links`.
    #[inline(never)] // On its own, its loop keeps everything in registers.
    pub fn send(
        &mut self,
        (store, slab): (&Store, &mut Range<Place>),
        simd: Simd,
        boards: &[Bits],
        odds: impl Iterator<Item = Odds>,
        links: &mut [Place],
    ) -> Result<(), Stop> {
        let (slots, last_bucket) = (store.slots(), self.buckets() as u32 - 1);
        self.len += links.len();
        simd.run(Plain(
            #[inline(always)]
            || {
                for (link, &board) in links.iter_mut().zip(boards) {
                    *link = bucket_of(board) & last_bucket;
                }
            },
        ));
        for ((link, &board), odds) in links.iter_mut().zip(boards).zip(odds) {
            let bucket = *link as usize % MOST_BUCKETS;
            let mut place = self.ends[bucket];
            if place.is_multiple_of(BLOCK) {
                place = self.add_block(bucket, store, slab)?;
            }
            slots.put(place, board, odds);
            (*link, self.ends[bucket]) = (place, place + 1);
        }
        Ok(())
    }

    #[cold]
    fn add_block(
        &mut self,
        bucket: usize,
        store: &Store,
        slab: &mut Range<Place>,
    ) -> Result<Place, Stop> {
        let start = store.take_block(slab)?;
        self.blocks[bucket].push(start);
        Ok(start)
    }

    pub fn buckets(&self) -> usize {
        if self.is_split { MOST_BUCKETS } else { 1 }
    }

    /// The places of a bucket's replies, block by block.
    pub fn bucket(&self, bucket: usize) -> impl Iterator<Item = Range<Place>> {
        // Blocks are claimed in rising order, so only the last reaches past the end.
        self.blocks[bucket]
            .iter()
            .map(move |&start| start..self.ends[bucket].min(start + BLOCK))
    }

    pub fn clear(&mut self) {
        let buckets = self.buckets();
        self.blocks[..buckets].iter_mut().for_each(Vec::clear);
        self.ends[..buckets].fill(0);
        self.len = 0;
    }
}
