//! The distinct boards of one layer, split by hash into shards that threads fill side by side.

use super::Stop;
use crate::{game::bitboard::Bits, simd::prefetch};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

pub const MAX_SHARDS: usize = 8;
const SHARD_SHIFT: u32 = 29;
const EMPTY: u32 = u32::MAX;
/// Items copied or hashed between two looks at the clock.
const PIECE: usize = 16 * 1024;
/// Boards whose index slots are fetched together before any is needed.
const GROUP: usize = 64;

#[derive(Clone, Copy)]
pub struct Node {
    pub board: Bits,
    /// The highest chance of reaching the board until it is searched, and its value afterwards.
    pub number: f64,
}

/// A node's shard and its place there. Each link has one writer: the shard that takes its board.
pub type Link = AtomicU32;

#[derive(Default)]
#[repr(align(128))] // Threads must not share a cache line.
pub struct Shard {
    pub nodes: Vec<Node>,
    /// An open-addressed table of places in `nodes`, at most half full.
    pub index: Vec<u32>,
}

pub fn value_at(shards: &[Shard], link: &Link) -> f64 {
    let link = link.load(Relaxed);
    shards[(link >> SHARD_SHIFT) as usize].nodes[(link & ((1 << SHARD_SHIFT) - 1)) as usize].number
}

/// The top bits choose a slot, and the bits below them a shard.
#[inline(always)]
fn hash(board: Bits) -> u64 {
    (board ^ board >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

#[inline(always)]
fn shard_of(hash: u64, shards: usize) -> usize {
    ((hash >> 24 & 0xff) as usize * shards) >> 8
}

impl Shard {
    /// Adds those of `boards` that belong to shard `own` of `shards`, and sets their links.
    /// There must be room for them all.
    pub fn insert(
        &mut self,
        (own, shards): (usize, usize),
        boards: &[Bits],
        chances: &[u64],
        links: &[Link],
    ) {
        let shift = 64 - self.index.len().trailing_zeros();
        for ((boards, chances), links) in
            boards.chunks(GROUP).zip(chances.chunks(GROUP)).zip(links.chunks(GROUP))
        {
            let (mut wanted, mut count) = ([(0, 0); GROUP], 0);
            for (position, &board) in boards.iter().enumerate() {
                let hash = hash(board);
                wanted[count % GROUP] = (position as u32, (hash >> shift) as u32);
                count += usize::from(shard_of(hash, shards) == own);
            }
            for &(_, slot) in &wanted[..count] {
                prefetch(&self.index[slot as usize]);
            }
            // With a spare node at the end for an empty slot to point at, a new board and a known
            // one take the same steps, and no branch has to guess which it is.
            let mut length = self.nodes.len();
            self.nodes.resize(length + count, Node { board: 0, number: 0.0 });
            let (index, nodes) = (&mut self.index[..], &mut self.nodes[..]);
            for &(_, slot) in &wanted[..count] {
                prefetch(&nodes[(index[slot as usize] as usize).min(length)]);
            }
            for &(position, slot) in &wanted[..count] {
                let (position, mut slot) = (position as usize, slot as usize);
                let board = boards[position];
                nodes[length].board = board;
                let mut place = (index[slot] as usize).min(length);
                while nodes[place].board != board {
                    slot = (slot + 1) & (index.len() - 1);
                    place = (index[slot] as usize).min(length);
                }
                index[slot] = place as u32;
                length += usize::from(place == length);
                // The bits of positive numbers sort as the numbers do.
                nodes[place].number =
                    f64::from_bits(chances[position].max(nodes[place].number.to_bits()));
                links[position].store((own as u32) << SHARD_SHIFT | place as u32, Relaxed);
            }
            self.nodes.truncate(length);
        }
    }

    /// Makes room for this many nodes. Growing a large shard takes milliseconds, so it is done in
    /// pieces and gives up when `is_late`; the shard must then be cleared.
    pub fn make_room(&mut self, nodes: usize, is_late: &dyn Fn() -> bool) -> Result<(), Stop> {
        let in_time = || if is_late() { Err(Stop::Time) } else { Ok(()) };
        in_time()?;
        if nodes > self.nodes.capacity() {
            let larger = Vec::with_capacity(nodes.next_power_of_two());
            for piece in std::mem::replace(&mut self.nodes, larger).chunks(PIECE) {
                self.nodes.extend_from_slice(piece);
                in_time()?;
            }
        }
        if 2 * nodes <= self.index.len() {
            return Ok(());
        }
        let slots = (2 * nodes).next_power_of_two();
        if slots > self.index.capacity() {
            self.index = Vec::with_capacity(slots);
        }
        self.index.clear();
        while self.index.len() < slots {
            self.index.resize(slots.min(self.index.len() + PIECE), EMPTY);
            in_time()?;
        }
        let shift = 64 - slots.trailing_zeros();
        for (place, node) in self.nodes.iter().enumerate() {
            let mut slot = (hash(node.board) >> shift) as usize;
            while self.index[slot] != EMPTY {
                slot = (slot + 1) & (slots - 1);
            }
            self.index[slot] = place as u32;
            if place % PIECE == PIECE - 1 {
                in_time()?;
            }
        }
        Ok(())
    }
}
