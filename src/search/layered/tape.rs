//! What a thread records going forwards, so that on the way back it can find its stored replies
//! without making the moves again.

use super::arena::Slot;
use super::batch::Tile;
use crate::simd::{ReplyMap, WIDTH};

/// The stored replies to one tile on one batch.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    /// How many cells of each parent got a spawn.
    pub cells: usize,
    pub tile: Tile,
    pub parents: &'a [Slot],
    /// Which reply belongs to which parent: `cells` of them for every `WIDTH` parents.
    pub maps: &'a [ReplyMap],
    pub replies: &'a [Slot],
}

/// An `Entry` without its lists.
struct Header {
    parents: u16,
    replies: u16,
    cells: u8,
    tile: Tile,
}

/// The length of each of a tape's lists.
#[derive(Clone, Copy)]
struct Mark {
    headers: usize,
    parents: usize,
    maps: usize,
    replies: usize,
}

/// A stack of layers, each a list of entries.
#[derive(Default)]
pub struct Tape {
    layer_starts: Vec<Mark>,
    headers: Vec<Header>,
    parents: Vec<Slot>,
    maps: Vec<ReplyMap>,
    replies: Vec<Slot>,
}

impl Tape {
    pub fn layers(&self) -> usize {
        self.layer_starts.len()
    }

    pub fn start_layer(&mut self) {
        self.layer_starts.push(Mark {
            headers: self.headers.len(),
            parents: self.parents.len(),
            maps: self.maps.len(),
            replies: self.replies.len(),
        });
    }

    pub fn push(&mut self, entry: Entry) {
        self.headers.push(Header {
            parents: entry.parents.len() as u16,
            replies: entry.replies.len() as u16,
            cells: entry.cells as u8,
            tile: entry.tile,
        });
        self.parents.extend_from_slice(entry.parents);
        self.maps.extend_from_slice(entry.maps);
        self.replies.extend_from_slice(entry.replies);
    }

    /// The last layer's entries, in the order that they were pushed.
    pub fn last_layer(&self) -> impl Iterator<Item = Entry<'_>> {
        let start = self.layer_starts.last().expect("a layer was started");
        let mut parents = &self.parents[start.parents..];
        let mut maps = &self.maps[start.maps..];
        let mut replies = &self.replies[start.replies..];
        self.headers[start.headers..].iter().map(move |header| {
            let count = usize::from(header.parents);
            let cells = usize::from(header.cells);
            Entry {
                cells,
                tile: header.tile,
                parents: take(&mut parents, count),
                maps: take(&mut maps, count.div_ceil(WIDTH) * cells),
                replies: take(&mut replies, header.replies.into()),
            }
        })
    }

    /// Keeps only the first `layers` layers.
    pub fn truncate(&mut self, layers: usize) {
        let Some(&end) = self.layer_starts.get(layers) else {
            return;
        };
        self.layer_starts.truncate(layers);
        self.headers.truncate(end.headers);
        self.parents.truncate(end.parents);
        self.maps.truncate(end.maps);
        self.replies.truncate(end.replies);
    }

    pub fn reserved_bytes(&self) -> usize {
        size_of::<Slot>() * (self.parents.capacity() + self.replies.capacity())
            + size_of::<ReplyMap>() * self.maps.capacity()
    }
}

fn take<'a, T>(items: &mut &'a [T], count: usize) -> &'a [T] {
    let taken = items.split_off(..count);
    taken.expect("a header has the lengths of its lists")
}
