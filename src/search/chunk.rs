//! The work on a few hundred boards of one layer, which is what a thread takes at a time.

use super::layer::{Node, Shard, values_at};
use super::plan::{Batch, Outbox, Plan};
use super::{Evaluate, Rules, Stop};
use crate::game::bitboard::{Bits, count_empty, empties};
use crate::simd::{Expand, Fold, MOST_SPAWNS, Masks, PerReply, Replies, Simd, WIDTH};
use std::cell::RefCell;

pub const CHUNK: usize = 1024;
const _: () = assert!(CHUNK <= 4 * MOST_SPAWNS);
/// Boards are grouped by their number of cells, and by which of their two tiles are searched on.
const GROUPS: usize = 16 * 4;

/// What stays the same throughout one step of the search.
pub struct Context<'a> {
    pub evaluate: &'a Evaluate<'a>,
    pub simd: Simd,
    pub rules: Rules,
    pub is_late: &'a (dyn Fn() -> bool + Sync),
    /// The chance of a 2 and of a 4 in a given one of this many cells.
    pub shares: [[f64; 2]; 16],
    /// A board that scores less is not searched, unless it has all of `plies` left.
    pub least_score: f64,
    pub plies: u32,
}

pub fn shares(four_chance: f64) -> [[f64; 2]; 16] {
    std::array::from_fn(|cells| [(1.0 - four_chance) / cells as f64, four_chance / cells as f64])
}

#[derive(Clone, Copy, Default)]
pub struct Work {
    /// Moves tried, and boards scored right after a spawn.
    pub nodes: u64,
    /// Spawns whose replies were stored.
    pub stored_spawns: usize,
    /// Some line of play ended only for lack of depth.
    pub met_horizon: bool,
}

impl std::ops::AddAssign for Work {
    fn add_assign(&mut self, more: Self) {
        self.nodes += more.nodes;
        self.stored_spawns += more.stored_spawns;
        self.met_horizon |= more.met_horizon;
    }
}

#[repr(C, align(64))]
struct Scratch {
    boards: [Bits; MOST_SPAWNS],
    /// The bits of each board's chance.
    chances: [u64; MOST_SPAWNS],
    /// These and the replies are by tile.
    sums: [[f64; MOST_SPAWNS]; 2],
    replies: [Replies; 2],
    values: PerReply<f64>,
}

thread_local! {
    static SCRATCH: RefCell<Box<Scratch>> = RefCell::new(Box::new(Scratch {
        boards: [0; _],
        chances: [0; _],
        sums: [[0.0; _]; 2],
        replies: Default::default(),
        values: [0.0; _],
    }));
}

impl Context<'_> {
    /// Searches boards that have `plies` left. Each node's chance becomes the part of its value that
    /// is known already; the replies that are searched on go to the outboxes.
    pub fn advance(
        &self,
        nodes: &mut [Node],
        plies: u32,
        plans: &mut [Plan; 2],
        outboxes: &mut [Outbox; 2],
    ) -> Result<Work, Stop> {
        plans.iter_mut().for_each(Plan::clear);
        for outbox in outboxes.iter_mut() {
            outbox.boards.clear();
            outbox.chances.clear();
        }
        let mut order = [0; CHUNK];
        SCRATCH.with_borrow_mut(|scratch| {
            let (mut groups, met_horizon) = self.groups(nodes, plies);
            if self.least_score.is_finite() && plies < self.plies {
                self.settle_hopeless(nodes, &mut groups, scratch);
            }
            let ends = sort_places(&groups[..nodes.len()], &mut order);
            let mut work = Work { met_horizon, ..Work::default() };
            for group in (4..GROUPS).filter(|&group| ends[group] > ends[group - 1]) {
                let cells = group / 4;
                let shares = self.shares[cells];
                let tried = shares.map(|share| share > 0.0);
                let stored = [0, 1].map(|tile| tried[tile] && group >> tile & 1 == 1);
                for members in order[ends[group - 1].into()..ends[group].into()]
                    .chunks(MOST_SPAWNS / cells / WIDTH * WIDTH)
                {
                    if (self.is_late)() {
                        return Err(Stop::Time);
                    }
                    for ((&member, board), chance) in
                        members.iter().zip(&mut scratch.boards).zip(&mut scratch.chances)
                    {
                        let node = nodes[usize::from(member)];
                        (*board, *chance) = (node.board, node.number.to_bits());
                    }
                    let (batch, spawns) = (Batch { members, cells }, members.len() * cells);
                    if plies > 1 {
                        self.expand(batch, stored, scratch);
                    }
                    for tile in 0..2 {
                        work.nodes += (usize::from(tried[tile]) * spawns) as u64
                            * if plies == 1 { 1 } else { 4 };
                        if stored[tile] {
                            work.stored_spawns += spawns;
                            let replies = &scratch.replies[tile];
                            outboxes[tile]
                                .add(replies, self.needs_chances().then_some(shares[tile]));
                            plans[tile].add(batch, replies);
                        }
                        if stored[tile] || !tried[tile] {
                            scratch.sums[tile][..members.len()].fill(0.0);
                        } else if plies == 1 {
                            self.score_spawns(batch, tile, scratch);
                        } else {
                            self.score_replies(batch, tile, scratch);
                        }
                    }
                    let [twos, fours] = &scratch.sums;
                    for ((&member, two), four) in members.iter().zip(twos).zip(fours) {
                        nodes[usize::from(member)].number = two * shares[0] + four * shares[1];
                    }
                }
            }
            Ok(work)
        })
    }

    /// Only `probability` looks at chances. Without it they stay 0.
    fn needs_chances(&self) -> bool {
        self.rules.pruning.probability > 0.0
    }

    /// Each node's group, and whether any line of play meets the horizon.
    fn groups(&self, nodes: &[Node], plies: u32) -> ([u8; CHUNK], bool) {
        let most_cells = if self.rules.pruning.top_3_cells { 3 } else { 15 };
        let has_depth = self.rules.strides().map(|stride| usize::from(plies as usize > 2 * stride));
        let has_depth = has_depth[0] | has_depth[1] << 1;
        let (mut groups, mut likely_tiles) = ([0_u8; CHUNK], 0);
        for (node, group) in nodes.iter().zip(&mut groups) {
            let cells = count_empty(node.board).min(most_cells);
            let [two, four] = self.shares[cells]
                .map(|share| usize::from(node.number * share >= self.rules.pruning.probability));
            likely_tiles |= two | four << 1;
            *group = ((4 * cells) | (two | four << 1) & has_depth) as u8;
        }
        (groups, plies == 1 || likely_tiles & !has_depth != 0)
    }

    /// Gives boards that score too little their score as their value, and group 0, which has no work.
    fn settle_hopeless(&self, nodes: &mut [Node], groups: &mut [u8], scratch: &mut Scratch) {
        let boards = &mut scratch.replies[0].boards[..nodes.len()];
        boards.iter_mut().zip(&*nodes).for_each(|(board, node)| *board = node.board);
        (self.evaluate)(boards, &mut scratch.values[..nodes.len()]);
        for ((node, group), &score) in nodes.iter_mut().zip(groups).zip(&scratch.values) {
            let settled = (score.to_bits(), 0);
            let (number, new_group) = std::hint::select_unpredictable(
                score < self.least_score,
                settled,
                (node.number.to_bits(), *group),
            );
            (node.number, *group) = (f64::from_bits(number), new_group);
        }
    }

    fn expand(&self, batch: Batch, stored: [bool; 2], scratch: &mut Scratch) {
        self.simd.run(Expand {
            boards: &scratch.boards[..batch.blocks() * WIDTH],
            count: batch.members.len(),
            cells: batch.cells,
            tags: &scratch.chances,
            tagged: stored.map(|stored| stored && self.needs_chances()),
            replies: &mut scratch.replies,
        })
    }

    fn score_replies(&self, batch: Batch, tile: usize, scratch: &mut Scratch) {
        let Replies { boards, masks, len, .. } = &scratch.replies[tile];
        (self.evaluate)(&boards[..*len], &mut scratch.values[..*len]);
        self.fold(batch, &masks[..batch.masks()], &scratch.values, &mut scratch.sums[tile]);
    }

    fn fold(&self, batch: Batch, masks: &[Masks], values: &PerReply<f64>, sums: &mut [f64]) {
        self.simd.run(Fold {
            values,
            masks,
            cells: batch.cells,
            loss: self.rules.turn_loss(),
            sums,
        });
    }

    /// An even depth ends on a spawn.
    fn score_spawns(&self, batch: Batch, tile: usize, scratch: &mut Scratch) {
        let count = batch.members.len() * batch.cells;
        let (spawned, values) =
            (&mut scratch.replies[0].boards[..count], &mut scratch.values[..count]);
        for (spawned, &board) in spawned.chunks_exact_mut(batch.cells).zip(&scratch.boards) {
            let mut free = empties(board);
            for slot in spawned {
                *slot = board | (free & free.wrapping_neg()) << tile;
                free &= free.wrapping_sub(1);
            }
        }
        (self.evaluate)(spawned, values);
        for (sum, values) in scratch.sums[tile].iter_mut().zip(values.chunks_exact(batch.cells)) {
            *sum = values.iter().sum();
        }
    }

    /// Adds the rest of the nodes' values for one tile, from the layer that its replies went to.
    pub fn collect(&self, nodes: &mut [Node], tile: usize, plan: &Plan, later: &[Shard]) {
        SCRATCH.with_borrow_mut(|scratch| {
            for (batch, masks, links) in plan.batches() {
                values_at(later, links, &mut scratch.values);
                self.fold(batch, masks, &scratch.values, &mut scratch.sums[tile]);
                let share = self.shares[batch.cells][tile];
                for (&member, sum) in batch.members.iter().zip(&scratch.sums[tile]) {
                    nodes[usize::from(member)].number += sum * share;
                }
            }
        });
    }
}

/// Sorts places by their group, so that all lanes of a vector have the same work. Gives where each
/// group ends.
fn sort_places(groups: &[u8], order: &mut [u16; CHUNK]) -> [u16; GROUPS] {
    let mut ends = [0_u16; GROUPS];
    groups.iter().for_each(|&group| ends[usize::from(group) % GROUPS] += 1);
    let mut start = 0;
    for end in &mut ends {
        start += std::mem::replace(end, start);
    }
    for (place, &group) in groups.iter().enumerate() {
        let end = &mut ends[usize::from(group) % GROUPS];
        order[usize::from(*end) % CHUNK] = place as u16;
        *end += 1;
    }
    ends
}
