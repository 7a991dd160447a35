//! What a game consists of and how it ends, wherever it is played.

use super::{Board, Direction, Spawn};
use serde::{Deserialize, Serialize};

/// A game in progress.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Position {
    pub board: Board,
    pub score: u64,
    pub moves: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    Move(Direction, Spawn),
    /// A web page showed this board and score in place of what our rules give.
    Jump(Board, u64),
}

impl Position {
    /// The position after a step, or why the step breaks the rules.
    pub fn after(self, step: Step) -> Result<Self, String> {
        match step {
            Step::Jump(board, score) => Ok(Self {
                board,
                score,
                ..self
            }),
            Step::Move(direction, spawn) => {
                let Some((slid, points)) = self.board.slide(direction) else {
                    return Err(format!("{direction} is not a legal move on {}", self.board));
                };
                if slid.0[spawn.cell] != 0 {
                    let (row, column) = (spawn.cell / 4, spawn.cell % 4);
                    return Err(format!(
                        "the new tile's cell [{row},{column}] is taken on {slid}"
                    ));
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum End {
    Lost,
    MaxMoves,
    UntilTile,
    /// A web page declared the game won, and offered no way to go on.
    Won,
    Interrupted,
}

/// Reasons to stop a game before it is lost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    pub max_moves: Option<u64>,
    pub until_tile: Option<u32>,
}

impl Limits {
    #[inline]
    pub fn end_of(self, position: Position) -> Option<End> {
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

/// A finished game, as `--json` prints it. A game on a web page has no seed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct GameResult {
    pub seed: Option<u64>,
    pub score: u64,
    pub max_tile: u32,
    pub moves: u64,
    pub board: Board,
    pub end: End,
    pub seconds: f64,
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
