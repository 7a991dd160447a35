//! A network's view of a board whose tiles do not fit a bitboard's four bits a cell.

use super::Board;

/// A board with no rank above 15, in which the largest tiles have stepped down into ranks that the
/// board does not use. Tiles keep their order, and are equal only if they were. A board that fits
/// stays as it is.
pub fn squeeze(mut board: Board) -> Board {
    if board.max_rank() <= 15 {
        return board;
    }
    let lower_above = |board: Board, rank| Board(board.0.map(|own| own - u8::from(own > rank)));
    let present = (board.0.iter()).fold(0_u32, |ranks, rank| ranks | 1 << rank);
    for rank in (1..board.max_rank()).rev() {
        if present >> rank & 1 == 1 {
            continue;
        }
        // Networks learn from sums below 65536, but that is not worth showing a 4 as a 2.
        if board.max_rank() <= 15 && (rank <= 2 || board.tile_sum() < 1 << 16) {
            break;
        }
        board = lower_above(board, rank);
    }
    // Sixteen different tiles are one too many, so the smallest goes. No move leaves such a board.
    if board.max_rank() > 15 {
        board = lower_above(board, 0);
    }
    board
}
