//! One thread's buffers for a batch, and the arithmetic on them.
//!
//! An afterstate's *sum* for a tile is the total, over the cells tried, of what the player's turn
//! is worth with that tile in that cell. Its value is each tile's sum times that spawn's chance.

use super::arena::{Afterstates, Slot, Values};
use super::batch::{Batch, MAX_BATCH, Tile};
use super::context::Context;
use super::tape::Entry;
use super::wide::{WideScratch, split_boards};
use crate::game::bitboard::{Bits, empties};
use crate::search::Scoring;
use crate::simd::{
    ListReplies, ListWideReplies, Loss, MAX_SPAWNS, PerReply, Replies, SumBestReplies,
};

#[repr(C, align(64))]
pub struct Scratch {
    /// By `Tile`.
    replies: [Replies; 2],
    /// By `Tile`, and then by afterstate.
    sums: [[f64; MAX_BATCH]; 2],
    /// The score or the value of each reply.
    values: PerReply<f64>,
    /// Boards that are scored without being replies.
    boards: [Bits; MAX_SPAWNS],
    /// The bits of each afterstate's chance, as wide as a board so that they fit the same vectors.
    chances: [u64; MAX_BATCH],
    /// Made for the first search on wide boards.
    wide: Option<Box<WideScratch>>,
}

impl Scratch {
    pub fn new() -> Box<Self> {
        Box::new(Self {
            replies: Default::default(),
            sums: [[0.0; _]; 2],
            values: [0.0; _],
            boards: [0; _],
            chances: [0; _],
            wide: None,
        })
    }

    /// The score of each of up to `MAX_BATCH` afterstates.
    pub fn score(&mut self, slots: &[Slot], afterstates: Afterstates, context: &Context) -> &[f64] {
        let scores = &mut self.values[..slots.len()];
        match context.iteration.scoring {
            Scoring::Packed(evaluate) => {
                let boards = &mut self.boards[..slots.len()];
                for (board, &slot) in boards.iter_mut().zip(slots) {
                    *board = afterstates.board(slot);
                }
                evaluate(boards, scores);
            }
            Scoring::Wide(evaluate) => {
                let wide = self.wide.get_or_insert_default();
                evaluate(wide.boards_in(slots, afterstates), scores);
            }
        }
        scores
    }

    /// Lists the replies to both tiles. The replies to each tile that is to be `stored` get the bits
    /// of their parent's chance as their tag.
    pub fn list_replies(
        &mut self,
        batch: Batch,
        stored: [bool; 2],
        afterstates: Afterstates,
        context: &Context,
    ) {
        // With no cutoff, every spawn costs nothing and any chance will do, so none is passed on.
        let has_cutoff = context.rules.pruning.probability > 0.0;
        let tagged = stored.map(|is_stored| has_cutoff && is_stored);
        if tagged.contains(&true) {
            for (bits, &slot) in self.chances.iter_mut().zip(batch.slots) {
                *bits = afterstates.chance(slot).to_bits().into();
            }
        }
        if context.is_wide() {
            let wide = self.wide.get_or_insert_default();
            return context.simd.run(ListWideReplies {
                boards: split_boards(batch, afterstates, &mut wide.parents),
                cells: batch.cells,
                tags: &self.chances,
                stored,
                replies: &mut self.replies,
                wide: &mut wide.replies,
            });
        }
        context.simd.run(ListReplies {
            boards: batch.boards,
            count: batch.len(),
            cells: batch.cells,
            tags: &self.chances,
            tagged,
            replies: &mut self.replies,
        });
    }

    /// What `list_replies` found.
    pub fn replies(&self, tile: Tile) -> &Replies {
        &self.replies[tile]
    }

    /// On wide boards, the excess of each of those replies, if they are to be stored.
    pub fn excess(&self, tile: Tile) -> &[u32] {
        self.wide
            .as_ref()
            .map_or(&[], |wide| &wide.replies[tile].excess)
    }

    /// What the last `sum_…` for this tile found, by afterstate.
    pub fn sums(&self, tile: Tile) -> &[f64] {
        &self.sums[tile]
    }

    pub fn sum_nothing(&mut self, batch: Batch, tile: Tile) {
        self.sums[tile][..batch.len()].fill(0.0);
    }

    /// For replies that are leaves: each is worth its score.
    pub fn sum_scored_replies(&mut self, batch: Batch, tile: Tile, context: &Context) {
        let replies = &self.replies[tile];
        let boards = replies.boards();
        let scores = &mut self.values[..boards.len()];
        match context.iteration.scoring {
            Scoring::Packed(evaluate) => evaluate(boards, scores),
            Scoring::Wide(evaluate) => {
                let wide = self.wide.get_or_insert_default();
                evaluate(&wide.replies[tile].boards[..boards.len()], scores);
            }
        }
        context.simd.run(SumBestReplies {
            values: &self.values,
            maps: replies.maps(),
            cells: batch.cells,
            loss: loss(context),
            sums: &mut self.sums[tile],
        });
    }

    /// For replies that were stored, once their layer has its values.
    pub fn sum_stored_replies(&mut self, entry: Entry, values: Values, context: &Context) {
        for (value, &reply) in self.values.iter_mut().zip(entry.replies) {
            *value = values.get(reply);
        }
        context.simd.run(SumBestReplies {
            values: &self.values,
            maps: entry.maps,
            cells: entry.cells,
            loss: loss(context),
            sums: &mut self.sums[entry.tile],
        });
    }

    /// For an even depth, which ends on a spawn: each board is scored with its new tile.
    pub fn sum_scored_spawns(
        &mut self,
        batch: Batch,
        tile: Tile,
        afterstates: Afterstates,
        context: &Context,
    ) {
        let count = batch.len() * batch.cells;
        let scores = &mut self.values[..count];
        match context.iteration.scoring {
            Scoring::Packed(evaluate) => {
                let spawned = &mut self.boards[..count];
                write_spawns(batch, tile, spawned);
                evaluate(spawned, scores);
            }
            Scoring::Wide(evaluate) => {
                let wide = self.wide.get_or_insert_default();
                evaluate(wide.spawns(batch, tile, afterstates), scores);
            }
        }
        let sums = self.sums[tile].iter_mut();
        for (sum, scores) in sums.zip(scores.chunks_exact(batch.cells)) {
            *sum = scores.iter().sum();
        }
    }
}

/// Writes each afterstate with the tile in each of the cells that it tries.
fn write_spawns(batch: Batch, tile: Tile, spawned: &mut [Bits]) {
    for (children, &board) in spawned.chunks_exact_mut(batch.cells).zip(batch.boards) {
        let mut cells = empties(board);
        for child in children {
            let first_cell = cells & cells.wrapping_neg();
            *child = board | tile.in_cell(first_cell);
            cells &= cells.wrapping_sub(1);
        }
    }
}

fn loss(context: &Context) -> Loss {
    Loss {
        value: context.rules.loss_value(),
        is_floor: context.rules.loss.is_some(),
    }
}
