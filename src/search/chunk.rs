//! The work on a few hundred boards of one layer, which is what a thread takes at a time.

use super::layer::{Link, Node, Shard, value_at};
use super::{Evaluate, Rules, Stop};
use crate::game::bitboard::{Bits, count_empty, empties};
use crate::simd::{Expand, Fold, MOST_REPLIES, Masks, Simd, WIDTH};
use std::cell::RefCell;

pub const CHUNK: usize = 1024;
/// Spawns in one batch: few enough for its replies to stay in the first-level cache.
const SPAWNS: usize = 256;
const REPLIES: usize = MOST_REPLIES + WIDTH;
const _: () = assert!(4 * SPAWNS < MOST_REPLIES && CHUNK <= MOST_REPLIES);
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

/// Replies on their way to a later layer, with the bits of their chances.
#[derive(Default)]
pub struct Outbox {
    pub boards: Vec<Bits>,
    pub chances: Vec<u64>,
}

/// What a chunk needs to get its values from later layers, for the spawns of one tile.
#[derive(Default)]
pub struct Plan {
    /// The number of boards and of cells in each batch.
    batches: Vec<(u16, u8)>,
    members: Vec<u16>,
    masks: Vec<Masks>,
    pub links: Vec<Link>,
}

#[repr(C, align(64))]
struct Scratch {
    boards: [Bits; SPAWNS],
    chances: [f64; SPAWNS],
    tags: [u64; SPAWNS],
    sums: [f64; SPAWNS],
    masks: [Masks; SPAWNS / WIDTH],
    replies: [Bits; REPLIES],
    reply_tags: [u64; REPLIES],
    values: [f64; REPLIES],
}

thread_local! {
    static SCRATCH: RefCell<Box<Scratch>> = RefCell::new(Box::new(Scratch {
        boards: [0; SPAWNS],
        chances: [0.0; SPAWNS],
        tags: [0; SPAWNS],
        sums: [0.0; SPAWNS],
        masks: [Masks::default(); SPAWNS / WIDTH],
        replies: [0; REPLIES],
        reply_tags: [0; REPLIES],
        values: [0.0; REPLIES],
    }));
}

/// Boards of one group, and one tile to spawn on them.
#[derive(Clone, Copy)]
struct Batch<'a> {
    members: &'a [u16],
    cells: usize,
    tile: usize,
}

impl Batch<'_> {
    fn blocks(self) -> usize {
        self.members.len().div_ceil(WIDTH)
    }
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
                for members in order[ends[group - 1].into()..ends[group].into()]
                    .chunks(SPAWNS / cells / WIDTH * WIDTH)
                {
                    if (self.is_late)() {
                        return Err(Stop::Time);
                    }
                    for ((&member, board), chance) in
                        members.iter().zip(&mut scratch.boards).zip(&mut scratch.chances)
                    {
                        let node = &mut nodes[usize::from(member)];
                        (*board, *chance) = (node.board, std::mem::take(&mut node.number));
                    }
                    for tile in (0..2).filter(|&tile| self.shares[cells][tile] > 0.0) {
                        let (batch, spawns) =
                            (Batch { members, cells, tile }, members.len() * cells);
                        work.nodes += spawns as u64 * if plies == 1 { 1 } else { 4 };
                        if group >> tile & 1 == 1 {
                            work.stored_spawns += spawns;
                            self.store_replies(
                                batch,
                                scratch,
                                &mut plans[tile],
                                &mut outboxes[tile],
                            );
                            continue;
                        }
                        if plies == 1 {
                            self.score_spawns(batch, scratch)
                        } else {
                            self.score_replies(batch, scratch)
                        }
                        self.add_sums(batch, &scratch.sums, nodes);
                    }
                }
            }
            Ok(work)
        })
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
        scratch.replies.iter_mut().zip(&*nodes).for_each(|(board, node)| *board = node.board);
        (self.evaluate)(&scratch.replies[..nodes.len()], &mut scratch.values[..nodes.len()]);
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

    fn expand<const TAGGED: bool>(&self, batch: Batch, scratch: &mut Scratch) -> usize {
        self.simd.run(Expand::<TAGGED> {
            boards: &scratch.boards[..batch.blocks() * WIDTH],
            count: batch.members.len(),
            cells: batch.cells,
            rank: batch.tile as u8 + 1,
            replies: &mut scratch.replies,
            masks: &mut scratch.masks,
            tags: &scratch.tags,
            reply_tags: &mut scratch.reply_tags,
        })
    }

    fn score_replies(&self, batch: Batch, scratch: &mut Scratch) {
        let count = self.expand::<false>(batch, scratch);
        (self.evaluate)(&scratch.replies[..count], &mut scratch.values[..count]);
        let masks = &scratch.masks[..batch.blocks() * batch.cells];
        self.fold(batch, masks, &scratch.values, &mut scratch.sums);
    }

    fn fold(&self, batch: Batch, masks: &[Masks], values: &[f64; REPLIES], sums: &mut [f64]) {
        self.simd.run(Fold {
            values,
            masks,
            cells: batch.cells,
            loss: self.rules.turn_loss(),
            sums,
        });
    }

    /// An even depth ends on a spawn.
    fn score_spawns(&self, batch: Batch, scratch: &mut Scratch) {
        let count = batch.members.len() * batch.cells;
        for (spawned, &board) in
            scratch.replies[..count].chunks_exact_mut(batch.cells).zip(&scratch.boards)
        {
            let mut free = empties(board);
            for slot in spawned {
                *slot = board | (free & free.wrapping_neg()) << batch.tile;
                free &= free.wrapping_sub(1);
            }
        }
        (self.evaluate)(&scratch.replies[..count], &mut scratch.values[..count]);
        for (sum, values) in
            scratch.sums.iter_mut().zip(scratch.values[..count].chunks_exact(batch.cells))
        {
            *sum = values.iter().sum();
        }
    }

    fn store_replies(
        &self,
        batch: Batch,
        scratch: &mut Scratch,
        plan: &mut Plan,
        outbox: &mut Outbox,
    ) {
        let share = self.shares[batch.cells][batch.tile];
        for (tag, chance) in scratch.tags.iter_mut().zip(&scratch.chances[..batch.members.len()]) {
            *tag = (chance * share).to_bits();
        }
        let count = self.expand::<true>(batch, scratch);
        outbox.boards.extend_from_slice(&scratch.replies[..count]);
        outbox.chances.extend_from_slice(&scratch.reply_tags[..count]);
        plan.batches.push((batch.members.len() as u16, batch.cells as u8));
        plan.members.extend_from_slice(batch.members);
        plan.masks.extend_from_slice(&scratch.masks[..batch.blocks() * batch.cells]);
        plan.links.resize_with(outbox.boards.len(), Link::default);
    }

    fn add_sums(&self, batch: Batch, sums: &[f64], nodes: &mut [Node]) {
        let share = self.shares[batch.cells][batch.tile];
        for (&member, sum) in batch.members.iter().zip(sums) {
            nodes[usize::from(member)].number += sum * share;
        }
    }

    /// Adds the rest of the nodes' values for one tile, from the layer that its replies went to.
    pub fn collect(&self, nodes: &mut [Node], tile: usize, plan: &Plan, later: &[Shard]) {
        let (mut members, mut masks, mut links) =
            (&plan.members[..], &plan.masks[..], &plan.links[..]);
        SCRATCH.with_borrow_mut(|scratch| {
            for &(count, cells) in &plan.batches {
                let batch =
                    Batch { members: take(&mut members, count.into()), cells: cells.into(), tile };
                let masks = take(&mut masks, batch.blocks() * batch.cells);
                for (value, link) in scratch
                    .values
                    .iter_mut()
                    .zip(take(&mut links, masks.iter().map(Masks::written).sum()))
                {
                    *value = value_at(later, link);
                }
                self.fold(batch, masks, &scratch.values, &mut scratch.sums);
                self.add_sums(batch, &scratch.sums, nodes);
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

fn take<'a, T>(items: &mut &'a [T], count: usize) -> &'a [T] {
    let taken;
    (taken, *items) = items.split_at(count);
    taken
}

impl Plan {
    fn clear(&mut self) {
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
