//! Makes positions that self-play would not reach, out of those that it does. Without them a network
//! knows only the formation that it happened to settle on, and only tidy boards.

use super::random::Random;
use crate::game::bitboard::{Bits, ROWS, pack, unpack};
use std::cmp::Reverse;

/// The cells of the largest tiles, in formations that players use.
const FORMATIONS: [[usize; 6]; 5] = [
    [0, 1, 2, 3, 7, 6], // An edge, and back along the next row.
    [0, 1, 2, 3, 4, 5], // An edge, and on from the start of the next row.
    [0, 1, 2, 6, 5, 4], // A block, there and back.
    [0, 1, 2, 4, 5, 6], // A block, row by row.
    [0, 1, 4, 2, 5, 8], // A triangle.
];
/// Tiles of this rank or more are the big ones, which make a formation.
const BIG: u8 = 7;
/// Random play makes up to this many moves.
const MOST_RANDOM_MOVES: usize = 48;

/// A position with the tiles of `board`, which follows a move, and some new ones.
pub fn varied(board: Bits, random: &mut Random) -> Bits {
    match random.below(4) {
        0 => {
            let formation = random.one_of(&FORMATIONS);
            let board = in_formation(board, &formation);
            random.spawn(board).0
        }
        1 => {
            let board = with_big_tile_moved(board, random);
            random.spawn(board).0
        }
        _ => after_random_play(board, random),
    }
}

/// Swaps the big tiles onto `cells`, the largest first.
fn in_formation(board: Bits, cells: &[usize]) -> Bits {
    let mut board = unpack(board);
    for (placed, &cell) in cells.iter().enumerate() {
        let others = (0..16).filter(|other| !cells[..placed].contains(other));
        let largest = others.min_by_key(|&other| Reverse(board.0[other]));
        let largest = largest.expect("a formation has fewer cells than a board");
        if board.0[largest] >= BIG {
            board.0.swap(cell, largest);
        }
    }
    pack(board)
}

/// Swaps a big tile with any cell.
fn with_big_tile_moved(board: Bits, random: &mut Random) -> Bits {
    let mut board = unpack(board);
    let is_big = board.0.map(|rank| f32::from(rank >= BIG));
    board.0.swap(random.weighted(&is_big), random.below(16));
    pack(board)
}

/// One of the positions of a short game of random moves.
fn after_random_play(mut board: Bits, random: &mut Random) -> Bits {
    let mut positions = Vec::new();
    for _ in 0..=random.below(MOST_RANDOM_MOVES) {
        let (position, _) = random.spawn(board);
        positions.push(position);
        let slides = ROWS.slides(position);
        if slides == [position; 4] {
            break;
        }
        board = slides[random.weighted(&slides.map(|slid| f32::from(slid != position)))];
    }
    random.one_of(&positions)
}
