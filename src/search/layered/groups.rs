//! Afterstates wait here for others that need the same work, until there are enough for a batch.

use super::arena::{Arena, Slot};
use super::batch::{Batch, MAX_BATCH};
use super::context::Context;
use crate::game::bitboard::{Bits, count_empty};
use crate::simd::{MAX_CELLS, MAX_SPAWNS, WIDTH};

/// A kind of work: the number of cells tried, above a bit for each tile that passes the cutoff.
#[derive(Clone, Copy)]
pub struct Group(usize);

impl Group {
    const COUNT: usize = (MAX_CELLS + 1) << 2;

    pub fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT).map(Self)
    }

    #[inline(always)]
    fn new(cells: usize, [two, four]: [bool; 2]) -> Self {
        Self(4 * cells + 2 * usize::from(four) + usize::from(two))
    }

    const fn cells(self) -> usize {
        self.0 / 4
    }

    fn is_likely(self) -> [bool; 2] {
        [self.0 & 1 != 0, self.0 & 2 != 0]
    }

    /// The size of a full batch: whole vectors, with at most `MAX_SPAWNS` spawns of each tile.
    const fn capacity(self) -> usize {
        // A move always leaves an empty cell.
        if self.cells() == 0 {
            return 0;
        }
        let boards = MAX_SPAWNS / self.cells() / WIDTH * WIDTH;
        if boards < MAX_BATCH {
            boards
        } else {
            MAX_BATCH
        }
    }
}

/// Where each group's part of the buffers starts, and where the last one ends.
const STARTS: [usize; Group::COUNT + 1] = {
    let mut starts = [0; _];
    let mut group = 0;
    while group < Group::COUNT {
        starts[group + 1] = starts[group] + Group(group).capacity();
        group += 1;
    }
    starts
};

#[repr(C, align(64))]
pub struct Groups {
    boards: [Bits; STARTS[Group::COUNT]],
    slots: [Slot; STARTS[Group::COUNT]],
    /// Where each group's next afterstate goes.
    ends: [usize; Group::COUNT],
}

impl Groups {
    pub fn new() -> Box<Self> {
        Box::new(Self {
            boards: [0; _],
            slots: [Slot::UNUSED; _],
            ends: std::array::from_fn(|group| STARTS[group]),
        })
    }

    /// Moves afterstates here from the front of `slots`, until a group is full. That group must be
    /// taken before any more are added.
    pub fn fill(&mut self, slots: &mut &[Slot], arena: &Arena, context: &Context) -> Option<Group> {
        let max_cells = if context.rules.pruning.top_3_cells {
            3
        } else {
            MAX_CELLS
        };
        let afterstates = arena.afterstates();
        let spawns = context.spawns;
        let mut rest = slots.iter();
        let mut full = None;
        for &slot in &mut rest {
            let board = afterstates.board(slot);
            let chance = afterstates.chance(slot);
            let cells = count_empty(board).min(max_cells);
            let [two, four] = spawns.costs(cells);
            let group = Group::new(cells, [chance.can_pay(two), chance.can_pay(four)]);
            let end = self.ends[group.0];
            self.slots[end] = slot;
            self.boards[end] = board;
            self.ends[group.0] = end + 1;
            if end + 1 == STARTS[group.0 + 1] {
                full = Some(group);
                break;
            }
        }
        *slots = rest.as_slice();
        full
    }

    pub fn is_empty(&self, group: Group) -> bool {
        self.ends[group.0] == STARTS[group.0]
    }

    /// Empties a group.
    pub fn take(&mut self, group: Group) -> Batch<'_> {
        let start = STARTS[group.0];
        let end = std::mem::replace(&mut self.ends[group.0], start);
        Batch {
            cells: group.cells(),
            is_likely: group.is_likely(),
            slots: &self.slots[start..end],
            boards: &self.boards[start..end.next_multiple_of(WIDTH)],
        }
    }

    pub fn clear(&mut self) {
        self.ends.copy_from_slice(&STARTS[..Group::COUNT]);
    }
}
