//! Afterstates that are expanded together.

use super::arena::Slot;
use crate::game::bitboard::Bits;
use std::ops::{Index, IndexMut};

/// The most afterstates in a batch.
pub const MAX_BATCH: usize = 256;

/// What a spawn puts in its cell. It indexes a pair.
#[derive(Clone, Copy, PartialEq)]
pub enum Tile {
    Two,
    Four,
}

impl Tile {
    pub const BOTH: [Self; 2] = [Self::Two, Self::Four];

    /// A board with only this tile, in the cell whose lowest bit is `cell`. The ranks are 1 and 2.
    #[inline(always)]
    pub fn in_cell(self, cell: Bits) -> Bits {
        cell << self as u32
    }
}

impl<T> Index<Tile> for [T; 2] {
    type Output = T;

    fn index(&self, tile: Tile) -> &T {
        &self[tile as usize]
    }
}

impl<T> IndexMut<Tile> for [T; 2] {
    fn index_mut(&mut self, tile: Tile) -> &mut T {
        &mut self[tile as usize]
    }
}

/// Originals of one layer that all need the same work, so that they can share a vector.
#[derive(Clone, Copy)]
pub struct Batch<'a> {
    /// How many empty cells of each get a spawn: 1 to 15.
    pub cells: usize,
    /// By `Tile`: whether its replies pass the `probability` cutoff.
    pub is_likely: [bool; 2],
    pub slots: &'a [Slot],
    /// The board in each slot, and then others up to a multiple of `WIDTH`.
    pub boards: &'a [Bits],
}

impl Batch<'_> {
    pub fn len(&self) -> usize {
        self.slots.len()
    }
}
