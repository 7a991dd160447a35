//! One game as reinforcement learning sees it: any move may be tried, and an ending is of two kinds.

use crate::arrays::CELLS;
use crate::errors::exception;
use augur::game::{End, Limits, Position};
use augur::play::{GameSettings, Seeding};
use augur::{Board, Direction, Game};
use pyo3::prelude::*;

/// As Python's `GameOptions` has them.
#[derive(FromPyObject)]
pub struct GameOptions {
    board: Option<[u8; CELLS]>,
    four_chance: f64,
    max_moves: Option<u64>,
    until_tile: Option<u32>,
}

impl GameOptions {
    pub fn settings(&self) -> PyResult<GameSettings> {
        let board = self.board.map(Board::from_ranks).transpose();
        Ok(GameSettings {
            board: board.map_err(exception)?,
            four_chance: self.four_chance,
            limits: Limits {
                max_moves: self.max_moves,
                until_tile: self.until_tile,
            },
        })
    }
}

/// How every episode of an environment starts and ends.
#[derive(Clone, Copy)]
pub struct Rules {
    pub game: GameSettings,
    /// This many illegal moves in a row truncate an episode.
    pub max_illegal: u32,
    /// So do this many steps, legal or not.
    pub max_steps: u64,
}

/// What one step did. The default is for a step that tried no move.
#[derive(Clone, Copy, Default)]
pub struct Effect {
    pub points: u32,
    pub is_illegal: bool,
}

pub struct Episode {
    pub game: Game,
    /// Kept up to date, since few moves change it.
    pub max_tile: u32,
    steps: u64,
    illegal_in_a_row: u32,
    pub is_terminated: bool,
    pub is_truncated: bool,
}

/// An episode in a pickle: its seed, board, score and moves, and then its own fields.
pub type Saved = (u64, [u8; CELLS], u64, u64, u64, u32, bool, bool);

impl Episode {
    pub fn new(seed: u64, settings: GameSettings) -> Self {
        Self::of(Game::with_settings(seed, settings))
    }

    fn of(game: Game) -> Self {
        Self {
            max_tile: game.board().max_tile(),
            game,
            steps: 0,
            illegal_in_a_row: 0,
            is_terminated: false,
            is_truncated: false,
        }
    }

    /// The seed of the episode that follows: SplitMix64 of this one's, so that an environment does
    /// not replay the games of its neighbours, whose first seeds differ from its own by 1.
    pub fn next_seed(&self) -> u64 {
        let mut mixed = self.game.seed().wrapping_add(0x9e37_79b9_7f4a_7c15);
        mixed = (mixed ^ mixed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    #[inline]
    pub fn is_over(&self) -> bool {
        self.is_terminated | self.is_truncated
    }

    /// Tries a move. An episode that is over stays as it is.
    #[inline(always)]
    pub fn step(&mut self, direction: Option<Direction>, rules: &Rules) -> Effect {
        if self.is_over() {
            return Effect::default();
        }
        let score = self.game.score();
        let is_illegal = match direction {
            Some(direction) => self.game.step(direction).is_none(),
            None => true,
        };
        self.steps += 1;
        self.illegal_in_a_row = u32::from(is_illegal) * (self.illegal_in_a_row + 1);
        let end = self.game.end(rules.game.limits);
        self.is_terminated = matches!(end, Some(End::Lost | End::UntilTile));
        self.is_truncated = end == Some(End::MaxMoves)
            || self.illegal_in_a_row >= rules.max_illegal
            || self.steps >= rules.max_steps;
        let points = (self.game.score() - score) as u32;
        // A larger tile comes from a merge, which scores its value, or is a new 4.
        if points.max(4) > self.max_tile {
            self.max_tile = self.game.board().max_tile();
        }
        Effect { points, is_illegal }
    }

    pub fn save(&self) -> Saved {
        (
            self.game.seed(),
            self.game.board().ranks(),
            self.game.score(),
            self.game.moves(),
            self.steps,
            self.illegal_in_a_row,
            self.is_terminated,
            self.is_truncated,
        )
    }

    pub fn restore(saved: Saved, four_chance: f64) -> PyResult<Self> {
        let (seed, ranks, score, moves, steps, illegal_in_a_row, is_terminated, is_truncated) =
            saved;
        let position = Position {
            board: Board::from_ranks(ranks).map_err(exception)?,
            score,
            moves,
        };
        Ok(Self {
            steps,
            illegal_in_a_row,
            is_terminated,
            is_truncated,
            ..Self::of(Game::resume(Seeding { seed, four_chance }, position))
        })
    }
}
