//! An afterstate whose spawns are tried only as far as needed.

use super::Context;
use crate::game::bitboard::{Bits, count_empty};
use std::ops::Range;

/// A round gets this share of the spawns that the guess calls for, since they are often enough.
const SHARE: f64 = 0.8;

/// Each pair is for new 2s and for new 4s.
#[derive(Clone, Copy)]
pub struct Afterstate {
    pub board: Bits,
    /// What its value is likely to be: its score at first, and its value in the end.
    pub guess: f64,
    /// Its value is at most this, and exactly this once it is finished.
    pub bound: f64,
    /// It need not be finished if its value is below this. It is infinite unless it is waiting.
    pub threshold: f64,
    /// Of the turns' values. Cells go in reading order, so that sums are as in the other searches.
    sums: [f64; 2],
    /// How many cells get a spawn.
    cells: u8,
    /// How many of them have been tried, and how many will have been after this round.
    tried: [u8; 2],
    planned: [u8; 2],
}

impl Afterstate {
    /// What an illegal move leads to.
    pub const NONE: Self = Self::leaf(f64::NEG_INFINITY);

    pub const fn leaf(score: f64) -> Self {
        Self {
            board: 0,
            guess: score,
            bound: score,
            threshold: f64::INFINITY,
            sums: [0.0; 2],
            cells: 0,
            tried: [0; 2],
            planned: [0; 2],
        }
    }

    pub fn new(board: Bits, score: f64, context: &Context) -> Self {
        let most_cells = if context.rules.pruning.top_3_cells {
            3
        } else {
            15
        };
        let cells = count_empty(board).min(most_cells) as u8;
        // A tile that never comes needs no trying.
        let chances = context.spawns.chances(cells.into());
        let tried = chances.map(|chance| if chance > 0.0 { 0 } else { cells });
        Self {
            board,
            bound: context.ceiling,
            cells,
            tried,
            planned: tried,
            ..Self::leaf(score)
        }
    }

    #[inline]
    pub fn is_finished(&self) -> bool {
        self.tried == [self.cells; 2]
    }

    /// Whether its value may be `threshold` or more, and is not known.
    #[inline]
    pub fn is_open(&self, threshold: f64) -> bool {
        !self.is_finished() & (self.bound >= threshold)
    }

    /// Chooses the spawns that should take the bound below the threshold, if each falls as far short
    /// of the ceiling as the guess does. The 2s come first, as they weigh more.
    #[inline]
    pub fn plan(&mut self, context: &Context) {
        let shortfall = (context.ceiling - self.guess).max(f64::MIN_POSITIVE);
        let mut weight = SHARE * (self.bound - self.threshold) / shortfall;
        for (tile, chance) in context
            .spawns
            .chances(self.cells.into())
            .into_iter()
            .enumerate()
        {
            let left = self.cells - self.tried[tile];
            let wanted = ((weight / chance) as u8).saturating_add(1);
            let count = if weight >= 0.0 { wanted.min(left) } else { 0 };
            self.planned[tile] = self.tried[tile] + count;
            weight -= f64::from(count) * chance;
        }
    }

    /// The places, among the empty cells, of the planned spawns of a tile.
    #[inline]
    pub fn planned(&self, tile: usize) -> Range<usize> {
        self.tried[tile].into()..self.planned[tile].into()
    }

    /// Takes the values of the planned turns from the front of each list.
    #[inline]
    pub fn add(&mut self, values: &mut [&[f64]; 2], context: &Context) {
        for (tile, values) in values.iter_mut().enumerate() {
            let own;
            (own, *values) = values.split_at(self.planned(tile).len());
            for value in own {
                self.sums[tile] += value;
            }
        }
        self.tried = self.planned;
        let [two_chance, four_chance] = context.spawns.chances(self.cells.into());
        let known = self.sums[0] * two_chance + self.sums[1] * four_chance;
        if self.is_finished() {
            (self.guess, self.bound) = (known, known);
            return;
        }
        let [twos_left, fours_left] = self.tried.map(|tried| f64::from(self.cells - tried));
        let unknown = twos_left * two_chance + fours_left * four_chance;
        self.bound = known + unknown * context.ceiling;
        self.guess = known / (1.0 - unknown);
    }
}
