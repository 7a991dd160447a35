//! What a game consists of and how it ends, wherever it is played.

use super::{Board, Direction, Spawn, face_value};
use crate::error::{Error, Result, bail, error};
use serde::{Deserialize, Serialize};

/// Where a game stands.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Position {
    /// The board, with its new tile.
    pub board: Board,
    /// The sum of all tiles that merges have made.
    pub score: u64,
    /// How many have been made.
    pub moves: u64,
}

/// The points that building a tile of this rank out of 2s scores.
pub fn points_of(rank: u8) -> u32 {
    u32::from(rank.saturating_sub(1)) * face_value(rank)
}

/// What leads from one [`Position`] to the next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    /// A move, and the new tile after it.
    Move(Direction, Spawn),
    /// A web page showed this board and score in place of what our rules give.
    Jump(Board, u64),
}

#[cold]
pub fn illegal_move(direction: Direction, board: Board) -> Error {
    error!(IllegalMove, "{direction} is not a legal move on\n{board:#}")
}

impl Position {
    /// The position after a step, or why the step breaks the rules.
    pub fn after(self, step: Step) -> Result<Self> {
        match step {
            Step::Jump(board, score) => Ok(Self {
                board,
                score,
                ..self
            }),
            Step::Move(direction, spawn) => {
                let Some((slid, points)) = self.board.slide(direction) else {
                    return Err(illegal_move(direction, self.board));
                };
                if slid.0[spawn.cell] != 0 {
                    let (row, column) = (spawn.cell / 4, spawn.cell % 4);
                    bail!(
                        IllegalMove,
                        "the new tile's cell [{row},{column}] is taken on\n{slid:#}"
                    );
                }
                let score = self.score.saturating_add(points.into());
                Ok(Self {
                    board: slid.with(spawn),
                    score,
                    moves: self.moves + 1,
                })
            }
        }
    }
}

/// Why a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum End {
    /// No move was legal.
    Lost,
    /// It reached [`Limits::max_moves`].
    MaxMoves,
    /// It reached [`Limits::until_tile`].
    UntilTile,
    /// A web page declared the game won, and offered no way to go on.
    Won,
    /// It was cancelled or left, or an error cut it short.
    Interrupted,
}

/// Reasons to stop a game before it is lost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    /// Stop after this many moves.
    pub max_moves: Option<u64>,
    /// Stop once the board has this tile.
    pub until_tile: Option<u32>,
}

impl Limits {
    #[inline]
    pub(crate) fn end_of(self, position: Position) -> Option<End> {
        let has_tile = |tile| position.board.max_tile() >= tile;
        if self.until_tile.is_some_and(has_tile) {
            Some(End::UntilTile)
        } else if position.board.is_lost() {
            Some(End::Lost)
        } else if self.max_moves.is_some_and(|most| position.moves >= most) {
            Some(End::MaxMoves)
        } else {
            None
        }
    }
}

/// A finished game, as `--json` prints it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct GameResult {
    /// A game on a web page has none.
    pub seed: Option<u64>,
    /// At the end.
    pub score: u64,
    /// The face value of the largest tile.
    pub max_tile: u32,
    /// How many were made.
    pub moves: u64,
    /// The last one.
    pub board: Board,
    /// Why it ended.
    pub end: End,
    /// How long it took.
    pub seconds: f64,
    /// The longest that a decision took.
    pub slowest_move_ms: f64,
}

impl GameResult {
    /// Of a game that ended in the position `last`. Its times are 0.
    pub(crate) fn untimed(seed: Option<u64>, last: Position, end: End) -> Self {
        Self {
            seed,
            score: last.score,
            max_tile: last.board.max_tile(),
            moves: last.moves,
            board: last.board,
            end,
            seconds: 0.0,
            slowest_move_ms: 0.0,
        }
    }
}
