//! Boards that wait for others of their kind, so that all lanes of a vector have the same work.

use super::step::Context;
use super::store::{Place, Slots};
use crate::game::bitboard::{Bits, count_empty};
use crate::simd::{MOST_SPAWNS, WIDTH};

/// Four times the number of cells tried, plus a bit for each tile that passes the cutoff.
pub type Group = usize;
const GROUPS: usize = 16 * 4;
pub const MOST_BOARDS: usize = 256;

/// Where each group's boards start. It has room for one batch.
const STARTS: [usize; GROUPS + 1] = {
    let (mut starts, mut group) = ([0; GROUPS + 1], 4);
    while group < GROUPS {
        let room = MOST_SPAWNS / (group / 4) / WIDTH * WIDTH;
        starts[group + 1] = starts[group]
            + if room < MOST_BOARDS {
                room
            } else {
                MOST_BOARDS
            };
        group += 1;
    }
    starts
};
const ROOM: usize = STARTS[GROUPS];

/// Boards of one group.
#[derive(Clone, Copy)]
pub struct Batch<'a> {
    pub cells: usize,
    /// By tile: whether its replies are likely enough to be searched on.
    pub is_likely: [bool; 2],
    pub places: &'a [Place],
    /// Padded to a multiple of `WIDTH`.
    pub boards: &'a [Bits],
}

#[repr(C, align(64))]
pub struct Groups {
    boards: [Bits; ROOM],
    places: [Place; ROOM],
    ends: [usize; GROUPS],
}

impl Groups {
    pub fn new() -> Box<Self> {
        let ends = std::array::from_fn(|group| STARTS[group]);
        Box::new(Self {
            boards: [0; _],
            places: [0; _],
            ends,
        })
    }

    /// Moves boards here from the front of `places`, until a group is full and so must be taken.
    pub fn fill(
        &mut self,
        places: &mut &[Place],
        slots: Slots,
        context: &Context,
    ) -> Option<Group> {
        let most_cells = if context.rules.pruning.top_3_cells {
            3
        } else {
            15
        };
        let (mut rest, slots, spawns) = (places.iter(), slots.checked(), context.spawns);
        let full = loop {
            let Some(&place) = rest.next() else {
                break None;
            };
            let (board, odds) = (
                slots.board(place),
                super::LogChance::from_bits(slots.note(place)),
            );
            let cells = count_empty(board).min(most_cells);
            let [two, four] = spawns.costs(cells);
            let group =
                4 * cells + usize::from(odds.can_pay(two)) + 2 * usize::from(odds.can_pay(four));
            let end = self.ends[group];
            (self.places[end], self.boards[end], self.ends[group]) = (place, board, end + 1);
            if end + 1 == STARTS[group + 1] {
                break Some(group);
            }
        };
        *places = rest.as_slice();
        full
    }

    pub fn take(&mut self, group: Group) -> Batch<'_> {
        let (start, end) = (
            STARTS[group],
            std::mem::replace(&mut self.ends[group], STARTS[group]),
        );
        Batch {
            cells: group / 4,
            is_likely: [group & 1 != 0, group & 2 != 0],
            places: &self.places[start..end],
            boards: &self.boards[start..end.next_multiple_of(WIDTH)],
        }
    }

    /// The first group from `first` on that has boards.
    pub fn next_waiting(&self, first: Group) -> Option<Group> {
        (first..GROUPS).find(|&group| self.ends[group] != STARTS[group])
    }

    pub fn clear(&mut self) {
        self.ends.copy_from_slice(&STARTS[..GROUPS]);
    }
}
