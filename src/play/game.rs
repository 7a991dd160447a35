//! The built-in game, whose new tiles come from a seed.

use crate::error::Result;
use crate::game::bitboard::{self, Bits, ROWS};
use crate::game::{
    Board, Dice, Direction, End, FOUR_CHANCE, Limits, Position, Spawn, Step, Tiles, illegal_move,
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
    cells: Cells,
    /// The sum of the tiles.
    tile_sum: u32,
    score: u64,
    moves: u64,
    dice: Dice,
    seeding: Seeding,
}

#[derive(Clone, Copy, Debug)]
enum Cells {
    /// While the tiles add up to less than 65536, moves on a bitboard are exact.
    Packed(Bits),
    Wide(Board),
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
        let board = settings.board.unwrap_or(opening);
        Self {
            cells: bitboard::pack_exactly(board).map_or(Cells::Wide(board), Cells::Packed),
            tile_sum: board.tile_sum(),
            score: 0,
            moves: 0,
            dice,
            seeding: Seeding { seed, four_chance },
        }
    }

    /// The game that came to this position, with the new tiles that it would have gone on to get.
    /// So a game can be stored as its [seeding](Environment::seeding) and its position.
    pub fn resume(seeding: Seeding, position: Position) -> Self {
        let settings = GameSettings {
            board: Some(position.board),
            four_chance: seeding.four_chance,
            ..GameSettings::default()
        };
        let mut game = Self::with_settings(seeding.seed, settings);
        game.dice.skip_spawns(position.moves);
        (game.score, game.moves) = (position.score, position.moves);
        game
    }

    /// The board as it stands.
    #[inline]
    pub fn board(&self) -> Board {
        match self.cells {
            Cells::Packed(bits) => bitboard::unpack(bits),
            Cells::Wide(board) => board,
        }
    }

    /// The board, if its tiles add up to less than 65536.
    #[inline]
    pub(super) fn bits(&self) -> Option<Bits> {
        match self.cells {
            Cells::Packed(bits) => Some(bits),
            Cells::Wide(_) => None,
        }
    }

    /// As [`Board::legality`] of its board, and quicker.
    #[inline(always)]
    pub fn legality(&self) -> [bool; 4] {
        match self.cells {
            Cells::Packed(bits) => bitboard::legality(bits),
            Cells::Wide(board) => board.legality(),
        }
    }

    /// The one that fixes its new tiles.
    pub fn seed(&self) -> u64 {
        self.seeding.seed
    }

    /// The sum of all tiles that merges have made.
    pub fn score(&self) -> u64 {
        self.score
    }

    /// How many moves have been made.
    pub fn moves(&self) -> u64 {
        self.moves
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
        self.slide(direction)
            .then(|| Step::Move(direction, self.spawn()))
    }

    /// The first half of a move. It gives whether the move is legal.
    #[inline(always)]
    pub(super) fn slide(&mut self, direction: Direction) -> bool {
        let slid = match self.cells {
            Cells::Packed(bits) => {
                let (after, points) = ROWS.slide(bits, direction);
                (after != bits).then_some((Cells::Packed(after), points))
            }
            Cells::Wide(board) => slide_large_tiles(board, direction),
        };
        let Some((cells, points)) = slid else {
            return false;
        };
        self.cells = cells;
        self.score += u64::from(points);
        true
    }

    /// The second half of a move.
    #[inline(always)]
    pub(super) fn spawn(&mut self) -> Spawn {
        self.moves += 1;
        let Cells::Packed(bits) = self.cells else {
            return self.spawn_among_large_tiles();
        };
        let spawn = self.dice.spawn_after_move(bits);
        self.cells = Cells::Packed(bits.spawned(spawn));
        self.tile_sum += 1 << spawn.rank;
        if self.tile_sum >= 1 << 16 {
            self.widen();
        }
        spawn
    }

    #[cold]
    fn widen(&mut self) {
        self.cells = Cells::Wide(self.board());
    }

    #[cold]
    fn spawn_among_large_tiles(&mut self) -> Spawn {
        let board = self.board();
        let spawn = self.dice.spawn(board).expect("a move leaves an empty cell");
        self.cells = Cells::Wide(board.with(spawn));
        self.tile_sum += 1 << spawn.rank;
        spawn
    }

    /// Why the game is over under these limits, if it is.
    #[inline(always)]
    pub fn end(&self, limits: Limits) -> Option<End> {
        // Nearly always, this shows on the bitboard that the game goes on.
        if let Cells::Packed(bits) = self.cells
            && bitboard::has_move(bits)
            && limits.max_moves.is_none_or(|most| self.moves < most)
            && limits.until_tile.is_none_or(|tile| self.tile_sum < tile)
        {
            return None;
        }
        limits.end_of(self.position())
    }
}

#[cold]
fn slide_large_tiles(board: Board, direction: Direction) -> Option<(Cells, u32)> {
    let (after, points) = board.slide(direction)?;
    Some((Cells::Wide(after), points))
}

impl Environment for Game {
    #[inline]
    fn position(&self) -> Position {
        Position {
            board: self.board(),
            score: self.score,
            moves: self.moves,
        }
    }

    #[inline(always)]
    fn act(&mut self, direction: Direction) -> Result<Option<Step>> {
        match self.step(direction) {
            Some(step) => Ok(Some(step)),
            None => Err(illegal_move(direction, self.board())),
        }
    }

    fn seeding(&self) -> Option<Seeding> {
        Some(self.seeding)
    }
}
