//! Makes positions that self-play would not reach, out of those that it does. Without them a network
//! knows only the formation that it happened to settle on, and only tidy boards.

use super::random::Random;
use crate::game::bitboard::{Bits, ROWS, pack, unpack};
use std::cmp::Reverse;

/// The cells of the largest tiles, in formations that players use.
const EDGE_AND_BACK: [usize; 6] = [0, 1, 2, 3, 7, 6];
const EDGE_BY_ROWS: [usize; 6] = [0, 1, 2, 3, 4, 5];
const BLOCK_AND_BACK: [usize; 6] = [0, 1, 2, 6, 5, 4];
const BLOCK_BY_ROWS: [usize; 6] = [0, 1, 2, 4, 5, 6];
const TRIANGLE: [usize; 6] = [0, 1, 4, 2, 5, 8];
const FORMATIONS: [[usize; 6]; 5] = [
    EDGE_AND_BACK,
    EDGE_BY_ROWS,
    BLOCK_AND_BACK,
    BLOCK_BY_ROWS,
    TRIANGLE,
];
/// Those that strong players keep for a whole game.
const MAIN_FORMATIONS: [[usize; 6]; 3] = [EDGE_AND_BACK, BLOCK_AND_BACK, BLOCK_BY_ROWS];
/// Tiles of this rank or more are the big ones, which make a formation.
const BIG: u8 = 7;
/// Random play makes up to this many moves.
const MOST_RANDOM_MOVES: usize = 48;

/// A position with the tiles of `board`, which follows a move, and some new ones.
pub fn varied(board: Bits, random: &mut Random) -> Bits {
    match random.below(4) {
        0 => in_one_of(&FORMATIONS, board, random),
        1 => {
            let board = with_big_tile_moved(board, random);
            random.spawn(board).0
        }
        _ => after_random_play(board, random),
    }
}

/// The same, with the big tiles along an edge or in a block.
pub fn in_a_main_formation(board: Bits, random: &mut Random) -> Bits {
    in_one_of(&MAIN_FORMATIONS, board, random)
}

fn in_one_of(formations: &[[usize; 6]], board: Bits, random: &mut Random) -> Bits {
    let board = in_formation(board, &random.one_of(formations));
    random.spawn(board).0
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
