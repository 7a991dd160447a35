//! The built-in game, whose new tiles come from a seed.

use crate::error::Result;
use crate::game::bitboard::{self, Bits, ROWS};
use crate::game::{
    Board, Dice, Direction, FOUR_CHANCE, Limits, Position, Spawn, Step, illegal_move,
};
use serde::{Deserialize, Serialize};

/// How the built-in game starts, spawns and stops.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct GameSettings {
    /// Where it starts, if not with two new tiles.
    pub board: Option<Board>,
    /// The chance that a new tile is a 4. A player assumes its strategy's, unless its options say so too.
    pub four_chance: f64,
    /// When it stops before it is lost.
    #[serde(flatten)]
    pub limits: Limits,
}

impl Default for GameSettings {
    fn default() -> Self {
        Self {
            board: None,
            four_chance: FOUR_CHANCE,
            limits: Limits::default(),
        }
    }
}

/// What fixes a game's new tiles.
#[derive(Clone, Copy, Debug)]
pub struct Seeding {
    /// As `--seed`.
    pub seed: u64,
    /// The chance that a new tile is a 4.
    pub four_chance: f64,
}

/// Where a game is played: the built-in [`Game`], or the caller's own, such as one on a web page.
pub trait Environment {
    /// Where the game stands. Each step that the game reports has been applied to it.
    fn position(&self) -> Position;

    /// Makes a legal move, and says what came of it: `None` if nothing did.
    fn act(&mut self, direction: Direction) -> Result<Option<Step>>;

    /// Whether the game has declared itself lost, though our rules may see a legal move.
    fn is_over(&self) -> bool {
        false
    }

    /// Called when the game has ended, for a last correction such as a page's own score.
    fn finish(&mut self) -> Result<Option<Step>> {
        Ok(None)
    }

    /// What fixes the new tiles, if anything does.
    fn seeding(&self) -> Option<Seeding> {
        None
    }
}

/// A game in progress. After each move a new tile appears in an empty cell: by default a 4 one time
/// in ten, and otherwise a 2.
///
/// The seed fixes the new tiles, as `--seed` does for the `augur` command. A clone gets the same
/// tiles after the same moves, so keeping one is a way to undo.
#[derive(Clone, Debug)]
pub struct Game {
    position: Position,
    dice: Dice,
    seeding: Seeding,
}

impl Game {
    /// A game that starts with two new tiles.
    pub fn new(seed: u64) -> Self {
        Self::with_settings(seed, GameSettings::default())
    }

    /// A game that starts from this board, with a score of 0.
    pub fn from_board(board: Board, seed: u64) -> Self {
        let settings = GameSettings {
            board: Some(board),
            ..GameSettings::default()
        };
        Self::with_settings(seed, settings)
    }

    /// A game with another start or chance of a 4. The limits are for whoever plays it to keep.
    pub fn with_settings(seed: u64, settings: GameSettings) -> Self {
        let four_chance = settings.four_chance;
        let mut dice = Dice::new(seed, four_chance);
        // The opening is always drawn, so that a record need not say whether it was used.
        let opening = dice.opening();
        Self {
            position: Position {
                board: settings.board.unwrap_or(opening),
                ..Position::default()
            },
            dice,
            seeding: Seeding { seed, four_chance },
        }
    }

    /// The board as it stands.
    pub fn board(&self) -> Board {
        self.position.board
    }

    /// The sum of all tiles that merges have made.
    pub fn score(&self) -> u64 {
        self.position.score
    }

    /// How many moves have been made.
    pub fn moves(&self) -> u64 {
        self.position.moves
    }

    /// Makes a move, and adds a new tile.
    ///
    /// # Errors
    /// [`IllegalMove`](crate::ErrorKind::IllegalMove) if no tile would move. The game then stays as
    /// it was.
    pub fn play(&mut self, direction: Direction) -> Result<()> {
        self.act(direction).map(drop)
    }

    /// As [`play`](Self::play), and says where the new tile fell. An illegal move gives `None`.
    #[inline(always)]
    pub fn step(&mut self, direction: Direction) -> Option<Step> {
        let spawn = match bitboard::pack_exactly(self.position.board) {
            Some(bits) => self.move_bitboard(bits, direction)?,
            None => self.move_large_tiles(direction)?,
        };
        Some(Step::Move(direction, spawn))
    }

    #[inline(always)]
    fn move_bitboard(&mut self, bits: Bits, direction: Direction) -> Option<Spawn> {
        let (after, points) = ROWS.slide(bits, direction);
        if after == bits {
            return None;
        }
        let spawn = self.dice.spawn_after_move(after);
        let spawned = after | Bits::from(spawn.rank) << (4 * spawn.cell);
        self.advance(bitboard::unpack(spawned), points);
        Some(spawn)
    }

    #[cold]
    fn move_large_tiles(&mut self, direction: Direction) -> Option<Spawn> {
        let (after, points) = self.position.board.slide(direction)?;
        let spawn = self.dice.spawn(after)?;
        self.advance(after.with(spawn), points);
        Some(spawn)
    }

    #[inline]
    fn advance(&mut self, board: Board, points: u32) {
        self.position.board = board;
        self.position.score += u64::from(points);
        self.position.moves += 1;
    }
}

impl Environment for Game {
    fn position(&self) -> Position {
        self.position
    }

    #[inline(always)]
    fn act(&mut self, direction: Direction) -> Result<Option<Step>> {
        match self.step(direction) {
            Some(step) => Ok(Some(step)),
            None => Err(illegal_move(direction, self.position.board)),
        }
    }

    fn seeding(&self) -> Option<Seeding> {
        Some(self.seeding)
    }
}
