//! The built-in game, whose new tiles come from a seed.

use super::Game;
use crate::game::bitboard::{self, Bits, ROWS};
use crate::game::{Board, Dice, Direction, FOUR_CHANCE, Limits, Position, Spawn, Step};
use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

/// How the built-in game starts, spawns and stops.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct GameSettings {
    pub board: Option<Board>,
    pub four_chance: f64,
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
    pub seed: u64,
    pub four_chance: f64,
}

/// A clone gets the same new tiles, so keeping one is a way to undo.
#[derive(Clone, Debug)]
pub struct BuiltIn {
    position: Position,
    dice: Dice,
    seeding: Seeding,
}

impl BuiltIn {
    pub fn new(seed: u64, settings: GameSettings) -> Self {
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

    /// Makes a move and adds a tile. An illegal move gives `None`, and changes nothing.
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

impl Game for BuiltIn {
    fn position(&self) -> Position {
        self.position
    }

    #[inline(always)]
    fn play(&mut self, direction: Direction) -> Result<Option<Step>> {
        match self.step(direction) {
            Some(step) => Ok(Some(step)),
            None => bail!("{direction} is not a legal move on {}", self.position.board),
        }
    }

    fn seeding(&self) -> Option<Seeding> {
        Some(self.seeding)
    }
}
