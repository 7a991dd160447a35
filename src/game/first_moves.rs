//! Where a search starts: the exact rules meet the bitboard here.

use super::bitboard::{self, Bits, ROWS};
use super::{Board, Direction, Squeeze};
use std::hint::select_unpredictable;

/// The four moves from a position. Their legality is exact for every tile.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FirstMoves {
    /// By `Direction`: the board that the move leaves, squeezed if need be. An illegal move has a
    /// copy of a legal one's board, so that all four can be scored without a branch.
    pub afterstates: [Bits; 4],
    /// By `Direction`.
    pub is_legal: [bool; 4],
}

impl FirstMoves {
    #[inline(always)]
    pub fn of(board: Board) -> Self {
        let (mut afterstates, is_legal) = match bitboard::pack_exactly(board) {
            Some(bits) => {
                let afterstates = ROWS.slides(bits);
                (afterstates, afterstates.map(|after| after != bits))
            }
            None => {
                let afterstates = with_large_tiles(board);
                (afterstates, afterstates.map(|after| after != 0))
            }
        };
        let mut stand_in = 0;
        for (&after, is_legal) in afterstates.iter().zip(is_legal) {
            stand_in = select_unpredictable(is_legal, after, stand_in);
        }
        for (after, is_legal) in afterstates.iter_mut().zip(is_legal) {
            *after = select_unpredictable(is_legal, *after, stand_in);
        }
        Self {
            afterstates,
            is_legal,
        }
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

/// By `Direction`: the squeezed board that the move leaves, or an empty one if it is illegal.
#[cold]
fn with_large_tiles(board: Board) -> [Bits; 4] {
    let squeeze = Squeeze::of(board);
    let mut afterstates = [0; 4];
    for (direction, after) in board.moves() {
        afterstates[direction as usize] = bitboard::pack(squeeze.apply(after));
    }
    afterstates
}
