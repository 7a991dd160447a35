use super::{Direction, Error, ErrorKind};
use crate::game::{self, face_value, rank_of};
use crate::paste::{Numbers, parse_board};
use std::{array, fmt, str::FromStr};

/// A 4×4 board, with tiles up to 131072.
///
/// It prints as 16 ranks in reading order. A tile's *rank* is the power of two that it is: `1` for
/// a 2, `b` for 2048, `h` for 131072, and `0` for an empty cell. The alternate form, `{:#}`, is a
/// grid of face values. It parses from both, and from every other form that `augur hint` reads.
///
/// ```
/// use augur::{Board, Direction};
///
/// let board: Board = "2 2 0 0 / 0 0 0 0 / 0 0 0 0 / 0 0 0 4".parse()?;
/// let (after, points) = board.slide(Direction::Left).unwrap();
/// assert_eq!(after.to_string(), "2000000000002000");
/// assert_eq!(points, 4);
/// # Ok::<(), augur::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Board(pub(super) game::Board);

impl Board {
    /// A board from rows of face values, top row first, with 0 for an empty cell.
    ///
    /// # Errors
    /// [`ErrorKind::InvalidBoard`] if a number is not a tile.
    pub fn from_tiles(rows: [[u32; 4]; 4]) -> Result<Self, Error> {
        let mut board = game::Board::default();
        for (cell, &tile) in rows.as_flattened().iter().enumerate() {
            let Some(rank) = rank_of(tile.into()) else {
                let message = format!(
                    "cell [{},{}]: {tile} is not a tile (a power of two from 2 to 131072)",
                    cell / 4,
                    cell % 4
                );
                return Err(Error::new(ErrorKind::InvalidBoard, message));
            };
            board.0[cell] = rank;
        }
        Ok(Self(board))
    }

    /// The rows of face values, top row first, with 0 for an empty cell.
    pub fn tiles(self) -> [[u32; 4]; 4] {
        let Self(game::Board(ranks)) = self;
        array::from_fn(|row| array::from_fn(|column| face_value(ranks[4 * row + column])))
    }

    /// The face value of the largest tile.
    pub fn max_tile(self) -> u32 {
        self.0.max_tile()
    }

    /// The board after a move, before its new tile, and the points that the move scores. It is
    /// `None` if the move is illegal, which means that no tile would move.
    pub fn slide(self, direction: Direction) -> Option<(Self, u32)> {
        let (after, points) = self.0.slide(direction)?;
        Some((Self(after), points))
    }

    /// The legal moves, in the order of [`Direction::ALL`].
    pub fn legal_moves(self) -> impl Iterator<Item = Direction> {
        self.0.moves().map(|(direction, _)| direction)
    }

    /// Whether no move is legal.
    pub fn is_lost(self) -> bool {
        self.0.is_lost()
    }
}

impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match parse_board(text, Numbers::FaceValues) {
            Ok(board) => Ok(Self(board)),
            Err(cause) => Err(Error::new(ErrorKind::InvalidBoard, cause)),
        }
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if f.alternate() {
            f.write_str(&self.0.grid())
        } else {
            fmt::Display::fmt(&self.0, f)
        }
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Board({})", self.0)
    }
}
