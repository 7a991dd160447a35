//! Finds a board's place among a shard's nodes: an open-addressed table, at most half full.

use super::layer::Node;
use crate::game::bitboard::Bits;
use crate::simd::{prefetch, zero_or_matching};
use std::hint::select_unpredictable;

/// Boards that are looked up together, so that their memory is fetched before any is needed.
pub const GROUP: usize = 128;

const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

/// Four slots, filled from the first. A slot is 0, or a node's place below a tag from its hash.
#[derive(Clone, Copy, Default)]
#[repr(align(16))]
pub struct Bucket([u32; 4]);

/// The top bits choose a bucket, and lower ones a tag and a shard.
#[inline(always)]
pub fn hash(board: Bits) -> u64 {
    (board ^ board >> 29).wrapping_mul(MULTIPLIER)
}

pub fn buckets_for(nodes: usize) -> usize {
    nodes.div_ceil(2).next_power_of_two().max(2)
}

pub struct Index<'a> {
    buckets: &'a mut [Bucket],
    shift: u32,
    tag_bits: u32,
}

impl<'a> Index<'a> {
    /// `buckets` is as long as `buckets_for` says.
    #[inline(always)]
    pub fn new(buckets: &'a mut [Bucket]) -> Self {
        let count = buckets.len();
        Self { buckets, shift: 64 - count.trailing_zeros(), tag_bits: !(2 * count as u32 - 1) }
    }

    /// A board's first bucket, and its tag, which is never 0.
    #[inline(always)]
    fn key(&self, board: Bits) -> (u32, u32) {
        let hash = hash(board);
        ((hash >> self.shift) as u32, (hash >> 10) as u32 & self.tag_bits | 1 << 31)
    }

    /// The first slot from `bucket` on that is free, or equals `wanted` in the bits of `mask`.
    #[inline(always)]
    fn first_slot(&mut self, bucket: u32, mask: u32, wanted: u32) -> &mut u32 {
        let mut bucket = bucket as usize;
        loop {
            let candidates = zero_or_matching(&self.buckets[bucket].0, mask, wanted);
            if candidates != 0 {
                return &mut self.buckets[bucket].0[candidates.trailing_zeros() as usize % 4];
            }
            bucket = (bucket + 1) & (self.buckets.len() - 1);
        }
    }

    /// Gives each of at most `GROUP` boards its place, and puts new ones in `nodes` from `length`
    /// on. Returns the new length.
    #[inline(always)]
    pub fn find_or_add_all(
        &mut self,
        nodes: &mut [Node],
        mut length: usize,
        boards: &[Bits],
        places: &mut [u32; GROUP],
    ) -> usize {
        let mut keys = [(0, 0); GROUP];
        for (key, &board) in keys.iter_mut().zip(boards) {
            *key = self.key(board);
            prefetch(self.buckets, key.0 as usize);
        }
        // A matching tag is trusted at first, and a new board takes the same steps as a known
        // one, so nothing waits for a node and no branch has to guess.
        for ((place, &(bucket, tag)), &board) in places.iter_mut().zip(&keys).zip(boards) {
            let slot = self.first_slot(bucket, self.tag_bits, tag);
            let is_new = *slot == 0;
            *place = select_unpredictable(is_new, length as u32, *slot ^ tag);
            *slot = tag | *place;
            prefetch(nodes, *place as usize);
            nodes[length].board = board;
            length += usize::from(is_new);
        }
        for (place, &board) in places.iter_mut().zip(boards) {
            if nodes[*place as usize].board != board {
                *place = self.find_or_add(nodes, length, board);
                length += usize::from(*place as usize == length);
            }
        }
        length
    }

    /// The board's place, which is `spare` if it is new.
    #[cold]
    fn find_or_add(&mut self, nodes: &mut [Node], spare: usize, board: Bits) -> u32 {
        let (first, tag) = self.key(board);
        let mut at = 4 * first as usize;
        loop {
            let slot = &mut self.buckets[at / 4 % self.buckets.len()].0[at % 4];
            if *slot == 0 {
                (*slot, nodes[spare].board) = (tag | spare as u32, board);
            }
            if *slot & self.tag_bits == tag && nodes[(*slot ^ tag) as usize].board == board {
                return *slot ^ tag;
            }
            at += 1;
        }
    }

    /// Enters distinct nodes that are not in the table yet, the first of which is at `start`.
    pub fn enter(&mut self, nodes: &[Node], start: usize) {
        for (place, node) in (start..).zip(nodes) {
            if let Some(ahead) = nodes.get(place - start + 16) {
                prefetch(self.buckets, self.key(ahead.board).0 as usize);
            }
            let (bucket, tag) = self.key(node.board);
            *self.first_slot(bucket, u32::MAX, 0) = tag | place as u32;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Dice;

    fn board_with_hash(wanted: u64) -> Bits {
        // Newton's method doubles the correct bits of the inverse at each step.
        let inverse = (0..6)
            .fold(1_u64, |x, _| x.wrapping_mul(2_u64.wrapping_sub(MULTIPLIER.wrapping_mul(x))));
        let mixed = wanted.wrapping_mul(inverse);
        let board = mixed ^ mixed >> 29 ^ mixed >> 58;
        assert_eq!(hash(board), wanted);
        board
    }

    #[test]
    fn boards_with_the_same_bucket_and_tag_keep_their_own_places() {
        let mut dice = Dice::new(1, 0.1);
        // The last bucket is among them, so that probing wraps around.
        let mut draw = || {
            board_with_hash(
                [1 << 63, u64::MAX << 10, 1 << 40][dice.below(3)] | dice.below(70) as u64,
            )
        };
        let mut nodes = vec![Node { board: 0, number: 0.0 }; 3 * GROUP];
        let (mut length, mut seen) = (0, std::collections::HashSet::new());
        let mut buckets = vec![Bucket::default(); buckets_for(nodes.len())];
        for round in 0..8 {
            let mut index = Index::new(&mut buckets);
            if round == 2 {
                index.buckets.fill(Bucket::default());
                index.enter(&nodes[..length], 0);
            }
            let (boards, mut places): ([Bits; GROUP], _) =
                (std::array::from_fn(|_| draw()), [0; GROUP]);
            length = index.find_or_add_all(&mut nodes, length, &boards, &mut places);
            seen.extend(boards);
            assert_eq!(places.map(|place| nodes[place as usize].board), boards);
            assert!(places.iter().all(|&place| (place as usize) < length));
            assert_eq!(length, seen.len());
        }
    }
}
