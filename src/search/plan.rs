//! What a chunk leaves behind going forwards: replies to store, and how to find their values again.

use super::layer::Link;
use crate::game::bitboard::Bits;
use crate::simd::{Masks, Replies, WIDTH};

/// Boards of one group.
#[derive(Clone, Copy)]
pub struct Batch<'a> {
    pub members: &'a [u16],
    pub cells: usize,
}

impl Batch<'_> {
    pub fn blocks(self) -> usize {
        self.members.len().div_ceil(WIDTH)
    }

    pub fn masks(self) -> usize {
        self.blocks() * self.cells
    }
}

/// Replies on their way to a later layer, with their chances if those are kept.
#[derive(Default)]
pub struct Outbox {
    pub boards: Vec<Bits>,
    pub chances: Vec<f64>,
}

/// What a chunk needs to get its values from later layers, for the spawns of one tile.
#[derive(Default)]
pub struct Plan {
    /// The number of boards, of cells and of replies in each batch.
    batches: Vec<(u16, u8, u16)>,
    members: Vec<u16>,
    masks: Vec<Masks>,
    pub links: Vec<Link>,
}

impl Outbox {
    /// `share` turns a board's chance into its replies', if chances are kept.
    pub fn add(&mut self, replies: &Replies, share: Option<f64>) {
        self.boards.extend_from_slice(&replies.boards[..replies.len]);
        if let Some(share) = share {
            self.chances.extend(
                replies.tags[..replies.len].iter().map(|&bits| f64::from_bits(bits) * share),
            );
        }
    }
}

impl Plan {
    pub fn add(&mut self, batch: Batch, replies: &Replies) {
        self.batches.push((batch.members.len() as u16, batch.cells as u8, replies.len as u16));
        self.members.extend_from_slice(batch.members);
        self.masks.extend_from_slice(&replies.masks[..batch.masks()]);
        self.links.resize_with(self.links.len() + replies.len, Link::default);
    }

    /// Each batch with its masks and the links to its replies.
    pub fn batches(&self) -> impl Iterator<Item = (Batch<'_>, &[Masks], &[Link])> {
        let (mut members, mut masks, mut links) =
            (&self.members[..], &self.masks[..], &self.links[..]);
        self.batches.iter().map(move |&(count, cells, replies)| {
            let batch = Batch { members: take(&mut members, count.into()), cells: cells.into() };
            (batch, take(&mut masks, batch.masks()), take(&mut links, replies.into()))
        })
    }

    pub fn clear(&mut self) {
        self.batches.clear();
        self.members.clear();
        self.masks.clear();
        self.links.clear();
    }

    pub fn reserved_bytes(&self) -> usize {
        2 * self.members.capacity()
            + size_of::<Masks>() * self.masks.capacity()
            + 4 * self.links.capacity()
    }
}

fn take<'a, T>(items: &mut &'a [T], count: usize) -> &'a [T] {
    let taken;
    (taken, *items) = items.split_at(count);
    taken
}
