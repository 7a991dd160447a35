//! One spawn and one move on a batch of boards.

use super::Spawns;
use super::groups::{Batch, MOST_BOARDS};
use super::plan::Entry;
use super::store::{Place, Slots};
use super::{Evaluate, Rules};
use crate::game::bitboard::empties;
use crate::simd::{Expand, Fold, Loss, Masks, PerReply, Replies, Simd, WIDTH};
use std::hint::select_unpredictable;

/// What stays the same throughout one step of deepening.
pub struct Context<'a> {
    pub evaluate: &'a Evaluate<'a>,
    pub simd: Simd,
    pub rules: Rules,
    pub spawns: &'a Spawns,
    pub is_late: &'a (dyn Fn() -> bool + Sync),
    /// A board that scores less is not searched, unless it has all of `plies` left.
    pub least_score: f64,
    pub plies: u32,
}

/// The replies and the sums are by tile.
#[repr(C, align(64))]
pub struct Scratch {
    pub replies: [Replies; 2],
    pub sums: [[f64; MOST_BOARDS]; 2],
    pub values: PerReply<f64>,
    odds: [u64; MOST_BOARDS],
}

impl Scratch {
    pub fn new() -> Box<Self> {
        Box::new(Self {
            replies: Default::default(),
            sums: [[0.0; _]; 2],
            values: [0.0; _],
            odds: [0; _],
        })
    }
}

impl Context<'_> {
    /// Lists the replies to both tiles. Those of the `tagged` tiles get their board's odds.
    pub fn expand(&self, batch: Batch, tagged: [bool; 2], slots: Slots, scratch: &mut Scratch) {
        if tagged.contains(&true) {
            for (odds, &place) in scratch.odds.iter_mut().zip(batch.places) {
                *odds = slots.note(place).into();
            }
        }
        self.simd.run(Expand {
            boards: batch.boards,
            count: batch.places.len(),
            cells: batch.cells,
            tags: &scratch.odds,
            tagged,
            replies: &mut scratch.replies,
        })
    }

    /// Boards that score too little get their score as their value. Gives the places of the others.
    pub fn settle_hopeless<'a>(
        &self,
        places: &[Place],
        slots: Slots,
        scratch: &mut Scratch,
        hopeful: &'a mut [Place; MOST_BOARDS],
    ) -> &'a [Place] {
        let boards = &mut scratch.replies[0].boards[..places.len()];
        boards
            .iter_mut()
            .zip(places)
            .for_each(|(board, &place)| *board = slots.board(place));
        (self.evaluate)(boards, &mut scratch.values[..places.len()]);
        let mut count = 0;
        for ((&place, &board), &score) in places.iter().zip(&*boards).zip(&scratch.values) {
            let is_hopeful = score >= self.least_score;
            let (unchanged, settled) = ((board, slots.note(place)), (score.to_bits(), place));
            let (word, note) = select_unpredictable(is_hopeful, unchanged, settled);
            slots.put(place, word, note);
            hopeful[count % MOST_BOARDS] = place;
            count += usize::from(is_hopeful);
        }
        &hopeful[..count]
    }

    pub fn score_replies(&self, batch: Batch, tile: usize, scratch: &mut Scratch) {
        let Replies {
            boards, masks, len, ..
        } = &scratch.replies[tile];
        (self.evaluate)(&boards[..*len], &mut scratch.values[..*len]);
        let masks = &masks[..batch.boards.len() / WIDTH * batch.cells];
        self.fold(batch.cells, masks, &scratch.values, &mut scratch.sums[tile]);
    }

    /// An even depth ends on a spawn.
    pub fn score_spawns(&self, batch: Batch, tile: usize, scratch: &mut Scratch) {
        let count = batch.places.len() * batch.cells;
        let (spawned, values) = (
            &mut scratch.replies[0].boards[..count],
            &mut scratch.values[..count],
        );
        for (spawned, &board) in spawned.chunks_exact_mut(batch.cells).zip(batch.boards) {
            let mut free = empties(board);
            for slot in spawned {
                *slot = board | (free & free.wrapping_neg()) << tile;
                free &= free.wrapping_sub(1);
            }
        }
        (self.evaluate)(spawned, values);
        for (sum, values) in scratch.sums[tile]
            .iter_mut()
            .zip(values.chunks_exact(batch.cells))
        {
            *sum = values.iter().sum();
        }
    }

    /// Adds what the stored replies to one tile are worth to their boards' values.
    pub fn collect(&self, entry: Entry, slots: Slots, scratch: &mut Scratch) {
        for (value, &link) in scratch.values.iter_mut().zip(entry.links) {
            *value = slots.reply_value(link);
        }
        self.fold(
            entry.cells,
            entry.masks,
            &scratch.values,
            &mut scratch.sums[0],
        );
        let share = self.spawns.chances(entry.cells)[entry.tile];
        for (&place, sum) in entry.places.iter().zip(&scratch.sums[0]) {
            slots.set_value(place, slots.value(place) + sum * share);
        }
    }

    fn fold(&self, cells: usize, masks: &[Masks], values: &PerReply<f64>, sums: &mut [f64]) {
        self.simd.run(Fold {
            values,
            masks,
            cells,
            loss: Loss {
                value: self.rules.loss_value(),
                is_floor: self.rules.loss.is_some(),
            },
            sums,
        });
    }
}
