//! The shape of an endgame table.

use crate::game::{Board, Direction, MAX_RANK};

/// Stands for a wall on a board. It is above every real rank, so it merges with nothing.
pub const WALL: u8 = MAX_RANK + 1;

/// For each cell in reading order, the highest rank allowed there, or `None` for a wall. The cells
/// that are not walls are the *free* cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Formation(pub [Option<u8>; 16]);

impl Formation {
    pub fn is_wall(&self, cell: usize) -> bool {
        self.0[cell].is_none()
    }

    pub fn walls(&self) -> usize {
        (0..16).filter(|&cell| self.is_wall(cell)).count()
    }

    pub fn highest_limit(&self) -> u8 {
        self.0.into_iter().flatten().fold(0, u8::max)
    }

    /// With the highest limit in every free cell.
    pub fn levelled(&self) -> Self {
        Self(self.0.map(|limit| limit.map(|_| self.highest_limit())))
    }

    /// The board that has only its walls.
    pub fn empty_board(&self) -> Board {
        Board(self.0.map(|limit| limit.map_or(WALL, |_| 0)))
    }

    /// How many things a cell can hold: 1 for a wall.
    pub fn choices(&self, cell: usize) -> usize {
        self.0[cell].map_or(1, |limit| usize::from(limit) + 1)
    }

    /// How many ways there are to fill the free cells.
    pub fn boards(&self) -> u128 {
        (0..16).map(|cell| self.choices(cell) as u128).product()
    }

    /// At least as many as the boards that a move can leave.
    pub fn afterstates(&self) -> u128 {
        let fillings = |empty_mask: usize| -> u128 {
            let filled = (0..16).filter(|cell| empty_mask >> cell & 1 == 0);
            filled
                .map(|cell| self.0[cell].map_or(1, u128::from))
                .product()
        };
        let masks = (0..1 << 16).filter(|&mask| self.follows_move(mask));
        masks.map(fillings).sum()
    }

    /// Whether a move that keeps the walls in place can leave just the cells empty that have a bit
    /// in `empty_mask`.
    pub fn follows_move(&self, empty_mask: usize) -> bool {
        let is_empty = |cell: usize| empty_mask >> cell & 1 == 1;
        if (0..16).any(|cell| is_empty(cell) && self.is_wall(cell)) {
            return false;
        }
        Direction::ALL.into_iter().any(|direction| {
            let mut is_packed = true;
            let mut has_moved = false;
            for line in 0..4 {
                for &[ahead, behind] in direction.line_cells(line).array_windows() {
                    is_packed &= !is_empty(ahead) || is_empty(behind);
                    has_moved |= !is_empty(ahead) && !self.is_wall(ahead) && is_empty(behind);
                }
            }
            is_packed && has_moved
        })
    }

    /// The board with [`WALL`] for its walls, if each wall's cell holds a tile and every free cell
    /// is within its limit.
    pub fn fit(&self, mut board: Board) -> Option<Board> {
        for (rank, limit) in board.0.iter_mut().zip(self.0) {
            match limit {
                None if *rank > 0 => *rank = WALL,
                Some(limit) if *rank <= limit => {}
                _ => return None,
            }
        }
        Some(board)
    }

    /// Whether a board that was made from a fitted one still has its walls in place, and its free
    /// cells within their limits.
    pub fn holds(&self, board: Board) -> bool {
        let mut cells = board.0.into_iter().zip(self.0);
        cells.all(|(rank, limit)| limit.map_or(rank == WALL, |limit| rank <= limit))
    }
}
