//! What a thread leaves behind going forwards, to find the values of its stored replies again.

use super::groups::Batch;
use super::store::Place;
use crate::simd::{Masks, Replies, WIDTH};

#[derive(Clone, Copy)]
struct Header {
    boards: u16,
    replies: u16,
    cells: u8,
    tile: u8,
}

/// The stored replies to one tile on a batch of boards.
pub struct Entry<'a> {
    pub cells: usize,
    pub tile: usize,
    pub places: &'a [Place],
    pub masks: &'a [Masks],
    pub links: &'a [Place],
}

/// A stack of entries.
#[derive(Default)]
pub struct Plan {
    headers: Vec<Header>,
    places: Vec<Place>,
    masks: Vec<Masks>,
    links: Vec<Place>,
}

/// The height of a plan.
#[derive(Clone, Copy)]
pub struct Mark([usize; 4]);

impl Plan {
    pub fn push(&mut self, batch: Batch, tile: usize, replies: &Replies, links: &[Place]) {
        let boards = batch.places.len();
        self.headers.push(Header {
            boards: boards as u16,
            replies: links.len() as u16,
            cells: batch.cells as u8,
            tile: tile as u8,
        });
        self.places.extend_from_slice(batch.places);
        self.masks
            .extend_from_slice(&replies.masks[..boards.div_ceil(WIDTH) * batch.cells]);
        self.links.extend_from_slice(links);
    }

    pub fn mark(&self) -> Mark {
        Mark([
            self.headers.len(),
            self.places.len(),
            self.masks.len(),
            self.links.len(),
        ])
    }

    pub fn since(&self, Mark(mark): Mark) -> impl Iterator<Item = Entry<'_>> {
        let (mut places, mut masks, mut links) = (
            &self.places[mark[1]..],
            &self.masks[mark[2]..],
            &self.links[mark[3]..],
        );
        self.headers[mark[0]..].iter().map(move |header| {
            let (boards, cells) = (usize::from(header.boards), usize::from(header.cells));
            Entry {
                cells,
                tile: header.tile.into(),
                places: take(&mut places, boards),
                masks: take(&mut masks, boards.div_ceil(WIDTH) * cells),
                links: take(&mut links, header.replies.into()),
            }
        })
    }

    pub fn truncate(&mut self, Mark(mark): Mark) {
        self.headers.truncate(mark[0]);
        self.places.truncate(mark[1]);
        self.masks.truncate(mark[2]);
        self.links.truncate(mark[3]);
    }

    pub fn reserved_bytes(&self) -> usize {
        size_of::<Place>() * (self.places.capacity() + self.links.capacity())
            + size_of::<Masks>() * self.masks.capacity()
    }
}

fn take<'a, T>(items: &mut &'a [T], count: usize) -> &'a [T] {
    let taken;
    (taken, *items) = items.split_at(count);
    taken
}
