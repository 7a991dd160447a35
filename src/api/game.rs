use super::{Board, Direction, Error, ErrorKind};
use crate::play::{BuiltIn, Game as _, GameSettings};

/// A game in progress. After each move a new tile appears in an empty cell: a 4 one time in ten,
/// and otherwise a 2.
///
/// The seed fixes the new tiles, as `--seed` does for the `augur` command. A clone gets the same
/// tiles after the same moves, so keeping one is a way to undo.
#[derive(Clone, Debug)]
pub struct Game(pub(super) BuiltIn);

impl Game {
    /// A game that starts with two new tiles.
    pub fn new(seed: u64) -> Self {
        Self(BuiltIn::new(seed, GameSettings::default()))
    }

    /// A game that starts from this board, with a score of 0.
    pub fn from_board(board: Board, seed: u64) -> Self {
        let settings = GameSettings {
            board: Some(board.0),
            ..GameSettings::default()
        };
        Self(BuiltIn::new(seed, settings))
    }

    /// The board as it stands.
    pub fn board(&self) -> Board {
        Board(self.0.position().board)
    }

    /// The sum of all tiles that merges have made.
    pub fn score(&self) -> u64 {
        self.0.position().score
    }

    /// How many moves have been made.
    pub fn moves(&self) -> u64 {
        self.0.position().moves
    }

    /// Makes a move, and adds a new tile.
    ///
    /// # Errors
    /// [`ErrorKind::IllegalMove`] if no tile would move. The game then stays as it was.
    pub fn play(&mut self, direction: Direction) -> Result<(), Error> {
        match self.0.play(direction) {
            Ok(_) => Ok(()),
            Err(error) => Err(Error::new(ErrorKind::IllegalMove, error)),
        }
    }
}
