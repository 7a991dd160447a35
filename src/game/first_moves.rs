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
        let mut moves = match bitboard::pack_exactly(board) {
            Some(bits) => {
                let afterstates = ROWS.slides(bits);
                Self {
                    afterstates,
                    is_legal: afterstates.map(|after| after != bits),
                }
            }
            None => Self::with_large_tiles(board),
        };
        let mut stand_in = 0;
        for (&after, is_legal) in moves.afterstates.iter().zip(moves.is_legal) {
            stand_in = select_unpredictable(is_legal, after, stand_in);
        }
        for (after, is_legal) in moves.afterstates.iter_mut().zip(moves.is_legal) {
            *after = select_unpredictable(is_legal, *after, stand_in);
        }
        moves
    }

    #[cold]
    fn with_large_tiles(board: Board) -> Self {
        let squeeze = Squeeze::of(board);
        let mut moves = Self {
            afterstates: [0; 4],
            is_legal: [false; 4],
        };
        for (direction, after) in board.moves() {
            moves.afterstates[direction as usize] = bitboard::pack(squeeze.apply(after));
            moves.is_legal[direction as usize] = true;
        }
        moves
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
