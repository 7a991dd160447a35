//! Expanding a batch of afterstates: every spawn, and every reply to it.

use super::batch::{Batch, Tile};
use super::context::Stop;
use super::layer::Layer;
use super::outbox::{Ahead, Outboxes};
use super::scratch::Scratch;
use super::tape::{Entry, Tape};
use crate::search::Work;
use crate::search::chance::LogChance;

/// What becomes of one tile's spawns on a batch.
#[derive(Clone, Copy, PartialEq)]
enum Expansion {
    /// The tile never comes: `four_chance` is 0 or 1.
    Impossible,
    /// Only one ply is left, so the boards are scored with their new tile.
    ScoreSpawns,
    /// The replies are leaves, because they are at the horizon or too unlikely.
    ScoreReplies,
    /// The replies are searched in a later layer.
    StoreReplies(Ahead),
}

impl Expansion {
    fn of(tile: Tile, batch: Batch, layer: &Layer) -> Self {
        let stride = layer.context.rules.strides()[tile];
        let has_depth = layer.plies as usize > 2 * stride;
        if layer.context.spawns.chances(batch.cells)[tile] == 0.0 {
            Self::Impossible
        } else if layer.plies == 1 {
            Self::ScoreSpawns
        } else if !has_depth || !batch.is_likely[tile] {
            Self::ScoreReplies
        } else if stride == 1 {
            Self::StoreReplies(Ahead::Next)
        } else {
            Self::StoreReplies(Ahead::AfterNext)
        }
    }

    fn is_stored(self) -> bool {
        matches!(self, Self::StoreReplies(_))
    }

    /// What these spawns add to the search's work.
    fn work(self, tile: Tile, batch: Batch) -> Work {
        let (nodes_per_spawn, met_horizon) = match self {
            Self::Impossible => (0, false),
            Self::ScoreSpawns => (1, true),
            Self::ScoreReplies => (4, batch.is_likely[tile]),
            Self::StoreReplies(_) => (4, false),
        };
        Work {
            nodes: (batch.len() * batch.cells * nodes_per_spawn) as u64,
            met_horizon,
        }
    }
}

/// Expands one thread's batches of one layer.
pub struct Expander<'a> {
    pub layer: &'a Layer<'a>,
    pub scratch: &'a mut Scratch,
    pub outboxes: &'a mut Outboxes,
    pub tape: &'a mut Tape,
}

impl Expander<'_> {
    /// Gives each afterstate the part of its value that comes from leaves, and queues its other
    /// replies.
    pub fn expand(&mut self, batch: Batch) -> Result<Work, Stop> {
        let context = self.layer.context;
        let afterstates = self.layer.arena.afterstates();
        context.check_time()?;
        let expansions = Tile::BOTH.map(|tile| Expansion::of(tile, batch, self.layer));

        // Step 1. Make every move after every spawn.
        if self.layer.plies > 1 {
            let stored = expansions.map(Expansion::is_stored);
            self.scratch
                .list_replies(batch, stored, afterstates, context);
        }

        // Step 2. Score the leaves, and store the other replies.
        let mut work = Work::default();
        for tile in Tile::BOTH {
            work += expansions[tile].work(tile, batch);
            match expansions[tile] {
                Expansion::Impossible => self.scratch.sum_nothing(batch, tile),
                Expansion::ScoreSpawns => {
                    self.scratch
                        .sum_scored_spawns(batch, tile, afterstates, context)
                }
                Expansion::ScoreReplies => self.scratch.sum_scored_replies(batch, tile, context),
                Expansion::StoreReplies(ahead) => {
                    self.store_replies(batch, tile, ahead)?;
                    self.scratch.sum_nothing(batch, tile);
                }
            }
        }

        // Step 3. Weigh the sums by their chances. The way back adds the stored replies' part.
        let [two_chance, four_chance] = context.spawns.chances(batch.cells);
        let twos = self.scratch.sums(Tile::Two);
        let fours = self.scratch.sums(Tile::Four);
        for ((&slot, two), four) in batch.slots.iter().zip(twos).zip(fours) {
            afterstates.settle(slot, two * two_chance + four * four_chance);
        }
        Ok(work)
    }

    fn store_replies(&mut self, batch: Batch, tile: Tile, ahead: Ahead) -> Result<(), Stop> {
        let Layer {
            context,
            arena,
            quota,
            ..
        } = self.layer;
        let replies = self.scratch.replies(tile);
        let cost = context.spawns.costs(batch.cells)[tile];
        let chance = move |&tag: &u64| LogChance::from_bits(tag as u32).pay(cost);
        let chances = replies.tags().iter().map(chance);
        quota.claim(replies.boards().len())?;
        let slots = self
            .outboxes
            .send(ahead, arena, context.simd, replies.boards(), chances)?;
        if context.is_wide() {
            for (&slot, &excess) in slots.iter().zip(self.scratch.excess(tile)) {
                arena.afterstates().put_excess(slot, excess);
            }
        }
        self.tape.push(Entry {
            cells: batch.cells,
            tile,
            parents: batch.slots,
            maps: replies.maps(),
            replies: slots,
        });
        Ok(())
    }
}
