//! The 8 rotations and mirrors of the board.

use super::{Board, Direction};
use std::array;

/// One way to rotate or mirror a board. The result is called an *image*.
///
/// The rules do not change under it: playing `direction` on a board and then turning the board
/// gives the same as playing `self.direction(direction)` on the image.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Symmetry {
    /// Rows become columns. This is done first.
    transposes: bool,
    /// Left and right trade places.
    mirrors: bool,
    /// Top and bottom trade places.
    flips: bool,
}

impl Symmetry {
    pub const IDENTITY: Self = Self::numbered(0);

    /// The identity comes first.
    pub const ALL: [Self; 8] = [
        Self::numbered(0),
        Self::numbered(1),
        Self::numbered(2),
        Self::numbered(3),
        Self::numbered(4),
        Self::numbered(5),
        Self::numbered(6),
        Self::numbered(7),
    ];

    const fn numbered(number: u8) -> Self {
        Self {
            mirrors: number & 1 != 0,
            flips: number & 2 != 0,
            transposes: number & 4 != 0,
        }
    }

    /// The symmetry that turns an image back.
    pub fn inverse(self) -> Self {
        if self.transposes {
            Self {
                transposes: true,
                mirrors: self.flips,
                flips: self.mirrors,
            }
        } else {
            self
        }
    }

    /// The cell of the image that `cell` goes to.
    pub fn cell(self, cell: usize) -> usize {
        let (mut row, mut column) = (cell / 4, cell % 4);
        if self.transposes {
            (row, column) = (column, row);
        }
        if self.mirrors {
            column = 3 - column;
        }
        if self.flips {
            row = 3 - row;
        }
        4 * row + column
    }

    pub fn board(self, board: Board) -> Board {
        let back = self.inverse();
        Board(array::from_fn(|cell| board.0[back.cell(cell)]))
    }

    /// The move on the image that does what `direction` does on the board.
    pub fn direction(self, direction: Direction) -> Direction {
        use Direction::{Down, Left, Right, Up};
        let transposed = match direction {
            _ if !self.transposes => direction,
            Up => Left,
            Left => Up,
            Down => Right,
            Right => Down,
        };
        match transposed {
            Left if self.mirrors => Right,
            Right if self.mirrors => Left,
            Up if self.flips => Down,
            Down if self.flips => Up,
            unchanged => unchanged,
        }
    }

    /// Takes one item for each move on the image, and gives them by the move on the board.
    pub fn turn_back<T: Copy>(self, by_move: [T; 4]) -> [T; 4] {
        Direction::ALL.map(|direction| by_move[self.direction(direction) as usize])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Dice;
    use crate::testing::{board, random_board};

    #[test]
    fn the_images_come_in_a_fixed_order() {
        let images = board("1200000000000000").images();
        assert_eq!(
            images.map(|image| image.to_string()),
            [
                "1200000000000000",
                "0021000000000000",
                "0000000000001200",
                "0000000000000021",
                "1000200000000000",
                "0001000200000000",
                "0000000020001000",
                "0000000000020001",
            ]
        );
    }

    #[test]
    fn moves_and_bitboards_turn_with_the_board() {
        let mut dice = Dice::new(1, 0.1);
        for _ in 0..200 {
            let board = random_board(&mut dice, 15);
            for symmetry in Symmetry::ALL {
                let image = symmetry.board(board);
                assert_eq!(symmetry.inverse().board(image), board);
                let on_image = Direction::ALL.map(|direction| image.slide(direction));
                let expected = Direction::ALL.map(|direction| {
                    let (after, points) = board.slide(direction)?;
                    Some((symmetry.board(after), points))
                });
                assert_eq!(symmetry.turn_back(on_image), expected);
            }
        }
    }
}
