//! Fits positions that hold, or could build, 65536 into a bitboard's four bits a cell.

use super::{Board, MAX_RANK};

/// A renumbering of ranks, in which the largest tiles step down into ranks that a position does
/// not use. It keeps their order and which of them are equal, and leaves room for merges to count
/// as gains. For a position whose tiles add up to less than 65536, it changes nothing.
#[derive(Clone, Copy)]
pub struct Squeeze {
    new_ranks: [u8; MAX_RANK as usize + 1],
}

impl Squeeze {
    pub fn of(position: Board) -> Self {
        let mut squeeze = Self {
            new_ranks: std::array::from_fn(|rank| rank as u8),
        };
        let mut tile_sum = position.tile_sum();
        // Ranks 1 and 2 stay free for new tiles.
        for rank in (3..position.max_rank()).rev() {
            if tile_sum < 1 << 16 {
                break;
            }
            if !position.0.contains(&rank) {
                for higher in &mut squeeze.new_ranks[usize::from(rank) + 1..] {
                    *higher -= 1;
                }
                tile_sum = squeeze.apply(position).tile_sum();
            }
        }
        squeeze
    }

    /// Renumbers the position, or a board that one move from it leaves. The move must be made
    /// first: two 131072s do not merge, but they would once they are renumbered.
    pub fn apply(self, board: Board) -> Board {
        Board(board.0.map(|rank| self.new_ranks[usize::from(rank)]))
    }
}

/// The position itself, renumbered.
pub fn squeeze(position: Board) -> Board {
    Squeeze::of(position).apply(position)
}
