//! What both ways to make a turn's replies take in and fill.
//!
//! One vector holds the whole turn. Its eight lanes are four boards, each with a new 2 and then
//! with a new 4.

use crate::game::bitboard::Bits;
use crate::simd::{MAX_CELLS, WIDTH};

pub const MAX_REPLIES: usize = MAX_CELLS * 4 * WIDTH;

/// Writes the value of each board that ends the turn: its score, or what a further turn finds.
pub type Value<'a> = dyn FnMut(&[Bits], &mut [f64]) + 'a;

/// The new tiles of a turn.
#[derive(Default)]
pub struct NewTiles {
    /// By lane.
    pub afterstates: [Bits; WIDTH],
    /// The lane's tile in each of the cells that it tries. A lane that is not in use has none.
    pub tiles: [Bits; WIDTH],
    /// By board: the lowest bit of each of those cells.
    pub cells: [Bits; 4],
    /// The most cells that any board tries.
    pub most_cells: usize,
}

/// The boards that end the turn, side by side, and their values.
#[repr(C, align(64))]
pub struct List {
    pub boards: [Bits; MAX_REPLIES],
    pub values: [f64; MAX_REPLIES],
}

impl List {
    pub fn new() -> Box<Self> {
        Box::new(Self {
            boards: [0; _],
            values: [0.0; _],
        })
    }

    /// Values the first `count` boards.
    #[inline(always)]
    pub fn value(&mut self, count: usize, value: &mut Value) {
        value(&self.boards[..count], &mut self.values[..count]);
    }
}
