//! A game as one line of JSON. `docs/formats.md` describes it.

use super::{BuiltIn, GameSettings};
use crate::game::{Board, Direction, End, GameResult, Position, Spawn, Step};
use anyhow::{Context, Error, Result, bail, ensure};
use serde::{Deserialize, Serialize};

const FORMAT: &str = "augur-record";
const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    pub start: Position,
    pub steps: Vec<Step>,
    /// The built-in game's.
    pub four_chance: Option<f64>,
    pub result: GameResult,
    /// How many moves each table made, up to the last table that made one. A file does not keep it.
    pub table_moves: Vec<u64>,
}

#[derive(Serialize, Deserialize)]
struct Stored<About = ()> {
    #[serde(flatten, skip_deserializing)]
    about: About,
    four_chance: Option<f64>,
    start: Board,
    start_score: u64,
    result: GameResult,
    steps: String,
}

impl Record {
    pub fn to_line(&self) -> String {
        self.to_line_with(&())
    }

    /// With the fields of `about` too, such as who played.
    pub fn to_line_with(&self, about: &impl Serialize) -> String {
        let word = |step: &Step| match step {
            Step::Move(direction, spawn) => {
                format!("{}{:x}{}", direction.letter(), spawn.cell, 1 << spawn.rank)
            }
            Step::Jump(board, score) => format!("={board}:{score}"),
        };
        let steps = self.steps.iter().map(word).collect::<Vec<_>>().join(" ");
        let stored = Stored {
            about,
            four_chance: self.four_chance,
            start: self.start.board,
            start_score: self.start.score,
            result: self.result,
            steps,
        };
        crate::versioned::to_line(FORMAT, VERSION, &stored)
    }

    /// Reads a record and checks it move by move.
    pub fn from_line(line: &str) -> Result<Self> {
        let stored: Stored = crate::versioned::from_line(FORMAT, VERSION, line)?;
        let mut steps = Vec::new();
        for (number, word) in (1_usize..).zip(stored.steps.split_whitespace()) {
            let Some(step) = parse_step(word) else {
                bail!("step {number}: `{word:.40}` is not a move such as `lc2`");
            };
            steps.push(step);
        }
        let start = Position {
            board: stored.start,
            score: stored.start_score,
            moves: 0,
        };
        let record = Self {
            start,
            steps,
            four_chance: stored.four_chance,
            result: stored.result,
            table_moves: Vec::new(),
        };
        record.verify()?;
        Ok(record)
    }

    /// The start, and the position after each step.
    pub fn positions(&self) -> impl Iterator<Item = Position> {
        let mut steps = self.steps.iter();
        std::iter::successors(Some(self.start), move |position| {
            position.after(*steps.next()?).ok()
        })
    }

    /// The game that the seed gives, if this was a built-in one.
    fn seeded_game(&self) -> Option<BuiltIn> {
        let settings = GameSettings {
            board: Some(self.start.board),
            four_chance: self.four_chance?,
            ..GameSettings::default()
        };
        Some(BuiltIn::new(self.result.seed?, settings))
    }

    fn verify(&self) -> Result<()> {
        self.four_chance.map_or(Ok(()), check_four_chance)?;
        ensure!(
            self.four_chance.is_some() || self.result.seed.is_none(),
            "it has a seed but no `four_chance`, and the new tiles depend on both"
        );
        let mut seeded = self.seeded_game();
        ensure!(
            seeded.is_none() || self.start.score == 0,
            "its `start_score` is {}, but the built-in game starts at 0",
            self.start.score
        );
        let mut position = self.start;
        for (number, &step) in (1_usize..).zip(&self.steps) {
            position = position
                .after(step)
                .map_err(Error::msg)
                .with_context(|| format!("step {number}"))?;
            if let Some(game) = &mut seeded {
                let Step::Move(direction, _) = step else {
                    bail!("step {number}: the built-in game never jumps")
                };
                ensure!(
                    game.step(direction) == Some(step),
                    "step {number}: the new tile is not the one that the seed gives"
                );
            }
        }
        let Position {
            board,
            score,
            moves,
        } = position;
        let claimed = self.result;
        ensure!(
            claimed.board == board && claimed.score == score && claimed.moves == moves,
            "its result does not match its steps, which end on {board} with a score of {score} after {moves} moves"
        );
        check_result(&claimed)
    }
}

/// Refuses a stored chance of a 4 that is no chance.
pub fn check_four_chance(chance: f64) -> Result<()> {
    ensure!(
        (0.0..=1.0).contains(&chance),
        "its `four_chance` is {chance}, but a chance is from 0 to 1"
    );
    Ok(())
}

/// Refuses a stored result that no game can have.
pub fn check_result(result: &GameResult) -> Result<()> {
    for (name, time) in [
        ("seconds", result.seconds),
        ("slowest_move_ms", result.slowest_move_ms),
    ] {
        ensure!(time >= 0.0, "its `{name}` is {time}, which is below 0");
    }
    let board = result.board;
    ensure!(
        result.max_tile == board.max_tile(),
        "its `max_tile` is {}, which is not the largest tile of {board}",
        result.max_tile
    );
    // A web page's game has no seed, and the page may end a game that our rules would not.
    ensure!(
        result.end != End::Lost || board.is_lost() || result.seed.is_none(),
        "it says that the game was lost, but {board} has a legal move"
    );
    Ok(())
}

fn parse_step(word: &str) -> Option<Step> {
    if let Some((board, score)) = word.strip_prefix('=').and_then(|jump| jump.split_once(':')) {
        return Some(Step::Jump(board.parse().ok()?, score.parse().ok()?));
    }
    let &[direction, cell, tile @ (b'2' | b'4')] = word.as_bytes() else {
        return None;
    };
    let spawn = Spawn {
        cell: char::from(cell).to_digit(16)? as usize,
        rank: (tile - b'0') / 2,
    };
    Some(Step::Move(Direction::from_letter(direction.into())?, spawn))
}
