//! The rules, on either kind of board.

use super::bitboard::{self, Bits, ROWS};
use super::{Board, Spawn, wide};
use std::hash::Hash;

/// A bitboard, or a wide board.
pub trait Tiles: Copy + Eq + Hash {
    fn count_empty(self) -> usize;
    fn is_empty(self, cell: usize) -> bool;
    fn spawned(self, spawn: Spawn) -> Self;
    /// By `Direction`; `None` for an illegal move.
    fn replies(self) -> [Option<Self>; 4];
}

impl Tiles for Board {
    #[inline]
    fn count_empty(self) -> usize {
        wide::count_empty(self)
    }

    #[inline]
    fn is_empty(self, cell: usize) -> bool {
        self.0[cell] == 0
    }

    #[inline]
    fn spawned(self, spawn: Spawn) -> Self {
        self.with(spawn)
    }

    #[inline]
    fn replies(self) -> [Option<Self>; 4] {
        wide::slides(self).map(|after| (after != self).then_some(after))
    }
}

impl Tiles for Bits {
    #[inline]
    fn count_empty(self) -> usize {
        bitboard::count_empty(self)
    }

    #[inline]
    fn is_empty(self, cell: usize) -> bool {
        bitboard::rank_at(self, cell) == 0
    }

    #[inline]
    fn spawned(self, spawn: Spawn) -> Self {
        self | Bits::from(spawn.rank) << (4 * spawn.cell)
    }

    #[inline]
    fn replies(self) -> [Option<Self>; 4] {
        let slides = ROWS.slides(self);
        slides.map(|after| (after != self).then_some(after))
    }
}
