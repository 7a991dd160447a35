//! The distinct boards of one layer, split by hash into shards that threads fill side by side.

use super::Stop;
use super::index::{Bucket, GROUP, Index, buckets_for, hash};
use crate::game::bitboard::Bits;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

pub const MAX_SHARDS: usize = 8;
const SHARD_SHIFT: u32 = 29;
/// Items copied or hashed between two looks at the clock.
const PIECE: usize = 16 * 1024;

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
    pub index: Vec<Bucket>,
}

pub fn values_at(shards: &[Shard], links: &[Link], values: &mut [f64]) {
    let links =
        values.iter_mut().zip(links).map(|(value, link)| (value, link.load(Relaxed) as usize));
    match shards {
        [only] => links.for_each(|(value, link)| *value = only.nodes[link].number),
        _ => links.for_each(|(value, link)| {
            *value = shards[link >> SHARD_SHIFT].nodes[link & ((1 << SHARD_SHIFT) - 1)].number
        }),
    }
}

#[inline(always)]
fn shard_of(board: Bits, shards: usize) -> usize {
    (usize::from((hash(board) >> 14) as u8) * shards) >> 8
}

impl Shard {
    /// Adds those of `boards` that belong to shard `own` of `shards`, and sets their links.
    /// There must be room for them all. `chances` is empty if they are not kept.
    pub fn insert(
        &mut self,
        (own, shards): (usize, usize),
        boards: &[Bits],
        chances: &[f64],
        links: &[Link],
    ) {
        let mut places = [0; GROUP];
        if shards == 1 {
            let mut chances = chances.chunks(GROUP);
            for (boards, links) in boards.chunks(GROUP).zip(links.chunks(GROUP)) {
                self.add(boards, chances.next().unwrap_or_default(), &mut places);
                links.iter().zip(&places).for_each(|(link, &place)| link.store(place, Relaxed));
            }
            return;
        }
        let (mut positions, mut own_boards, mut own_chances) =
            ([0; GROUP], [0; GROUP], [0.0; GROUP]);
        for (group, boards) in boards.chunks(GROUP).enumerate() {
            let mut count = 0;
            for (position, &board) in (group * GROUP..).zip(boards) {
                (positions[count % GROUP], own_boards[count % GROUP]) = (position, board);
                count += usize::from(shard_of(board, shards) == own);
            }
            let kept = &mut own_chances[..count.min(chances.len())];
            kept.iter_mut()
                .zip(&positions)
                .for_each(|(chance, &position)| *chance = chances[position]);
            self.add(&own_boards[..count], kept, &mut places);
            for (&position, place) in positions[..count].iter().zip(&places) {
                links[position].store((own as u32) << SHARD_SHIFT | place, Relaxed);
            }
        }
    }

    #[inline(never)] // On its own, its loops keep everything in registers.
    fn add(&mut self, boards: &[Bits], chances: &[f64], places: &mut [u32; GROUP]) {
        let length = self.nodes.len();
        self.nodes.resize(length + boards.len(), Node { board: 0, number: 0.0 });
        let nodes = &mut self.nodes[..];
        let length = Index::new(&mut self.index).find_or_add_all(nodes, length, boards, places);
        for (&place, &chance) in places.iter().zip(chances) {
            let known = &mut nodes[place as usize].number;
            *known = if *known > chance { *known } else { chance };
        }
        self.nodes.truncate(length);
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
        let buckets = buckets_for(nodes);
        if buckets <= self.index.len() {
            return Ok(());
        }
        if buckets > self.index.capacity() {
            self.index = Vec::with_capacity(buckets);
        }
        self.index.clear();
        while self.index.len() < buckets {
            self.index.resize(buckets.min(self.index.len() + PIECE), Bucket::default());
            in_time()?;
        }
        for (number, piece) in self.nodes.chunks(PIECE).enumerate() {
            Index::new(&mut self.index).enter(piece, number * PIECE);
            in_time()?;
        }
        Ok(())
    }
}
