//! What one thread needs besides its `Scratch` to expand wide boards.

use super::arena::{Afterstates, Slot};
use super::batch::{Batch, Tile};
use crate::game::bitboard::empties;
use crate::game::{Board, Spawn, wide::SplitBoard};
use crate::simd::WideReplies;

#[derive(Default)]
pub struct WideScratch {
    /// By `Tile`.
    pub replies: [WideReplies; 2],
    /// The afterstates of a batch.
    pub parents: Vec<SplitBoard>,
    /// Boards that are scored without being replies.
    boards: Vec<Board>,
}

impl WideScratch {
    pub fn boards_in(&mut self, slots: &[Slot], afterstates: Afterstates) -> &[Board] {
        let board = |&slot| afterstates.split_board(slot, true).join();
        self.boards.clear();
        self.boards.extend(slots.iter().map(board));
        &self.boards
    }

    /// Each afterstate with the tile in each of the cells that it tries.
    pub fn spawns(&mut self, batch: Batch, tile: Tile, afterstates: Afterstates) -> &[Board] {
        let rank = tile as u8 + 1;
        self.boards.clear();
        for parent in split_boards(batch, afterstates, &mut self.parents) {
            let board = parent.join();
            let mut cells = empties(parent.bits);
            for _ in 0..batch.cells {
                let cell = cells.trailing_zeros() as usize / 4;
                self.boards.push(board.with(Spawn { cell, rank }));
                cells &= cells - 1;
            }
        }
        &self.boards
    }
}

/// A batch has only its boards' bits. The arena has the rest.
pub fn split_boards<'a>(
    batch: Batch,
    afterstates: Afterstates,
    buffer: &'a mut Vec<SplitBoard>,
) -> &'a [SplitBoard] {
    let board = |&slot| afterstates.split_board(slot, true);
    buffer.clear();
    buffer.extend(batch.slots.iter().map(board));
    buffer
}
