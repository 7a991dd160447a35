use super::Board;

/// Renumbers a position that holds, or could build, 65536 so that it fits four bits a cell.
///
/// The largest tiles step down into ranks that the board does not use. That keeps their order and
/// which of them are equal, so the same moves are legal, and leaves room for merges to count as
/// gains. Other positions come back unchanged.
pub fn squeeze(mut board: Board) -> Board {
    while board.tile_sum() >= 1 << 16 {
        // Ranks 1 and 2 stay free for spawns.
        let unused = (3..board.max_rank())
            .rev()
            .find(|rank| !board.0.contains(rank));
        let Some(unused) = unused else { break };
        board
            .0
            .iter_mut()
            .filter(|rank| **rank > unused)
            .for_each(|rank| *rank -= 1);
    }
    board
}
