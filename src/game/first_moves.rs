//! Where a search starts: the exact rules meet the bitboard here.

use super::bitboard::{self, Bits, ROWS};
use super::{Board, Direction, wide};
use std::hint::select_unpredictable;

/// The four moves from a position. Their legality is exact for every tile.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FirstMoves {
    pub position: Board,
    /// By `Direction`: the board that the move leaves, with 15 for any higher rank. An illegal move
    /// has a copy of a legal one's board, so that all four can be scored without a branch.
    pub afterstates: [Bits; 4],
    /// By `Direction`.
    pub is_legal: [bool; 4],
    /// The tiles add up to less than 65536, so no first move can build one.
    pub has_small_sum: bool,
}

impl FirstMoves {
    #[inline(always)]
    pub fn of(board: Board) -> Self {
        let packed = bitboard::pack_exactly(board);
        let (afterstates, is_legal) = match packed {
            Some(bits) => {
                let afterstates = ROWS.slides(bits);
                (afterstates, afterstates.map(|after| after != bits))
            }
            None => with_large_tiles(board),
        };
        Self {
            position: board,
            afterstates: copy_over_illegal(afterstates, is_legal),
            is_legal,
            has_small_sum: packed.is_some(),
        }
    }

    /// Whether bitboards can hold every board of a search to this depth.
    #[inline]
    pub fn fit_bitboards(&self, depth: u32) -> bool {
        (depth == 1 && self.has_small_sum)
            || bitboard::is_exact_for(self.position, depth.div_ceil(2))
    }

    /// As `afterstates`, with their true ranks.
    pub fn wide_afterstates(&self) -> [Board; 4] {
        copy_over_illegal(wide::slides(self.position), self.is_legal)
    }

    /// How many are legal.
    #[inline]
    pub fn count(&self) -> usize {
        self.is_legal.into_iter().map(usize::from).sum()
    }

    pub fn legal(&self) -> impl Iterator<Item = Direction> {
        Direction::ALL
            .into_iter()
            .filter(|&direction| self.is_legal[direction as usize])
    }
}

#[inline(always)]
fn copy_over_illegal<B: Copy + Default>(mut afterstates: [B; 4], is_legal: [bool; 4]) -> [B; 4] {
    let mut stand_in = B::default();
    for (&after, is_legal) in afterstates.iter().zip(is_legal) {
        stand_in = select_unpredictable(is_legal, after, stand_in);
    }
    for (after, is_legal) in afterstates.iter_mut().zip(is_legal) {
        *after = select_unpredictable(is_legal, *after, stand_in);
    }
    afterstates
}

/// By `Direction`: the board that the move leaves, and whether it is legal.
#[cold]
fn with_large_tiles(board: Board) -> ([Bits; 4], [bool; 4]) {
    let afterstates = wide::slides(board);
    (
        afterstates.map(bitboard::pack),
        afterstates.map(|after| after != board),
    )
}
