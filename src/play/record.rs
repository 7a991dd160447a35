//! A game as one line of JSON. `docs/formats.md` describes it.

use super::{Game, GameSettings, Seeding};
use crate::error::{Context, ErrorKind, Result, bail, ensure};
use crate::files::versioned;
use crate::game::{Board, Direction, End, GameResult, Position, Spawn, Step};
use serde::{Deserialize, Serialize};

const FORMAT: &str = "augur-record";
const VERSION: u32 = 1;

/// A game, move by move.
#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    /// Before the first step.
    pub start: Position,
    /// In order.
    pub steps: Vec<Step>,
    /// The chance of a 4, if it was the built-in game.
    pub four_chance: Option<f64>,
    /// How it ended.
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
    /// The game that takes these steps, which must be legal. It has no times, and counts as
    /// interrupted unless it is lost.
    pub fn new(start: Position, steps: Vec<Step>, seeding: Option<Seeding>) -> Result<Self> {
        let last = steps.iter().copied().try_fold(start, Position::after)?;
        let end = if last.board.is_lost() {
            End::Lost
        } else {
            End::Interrupted
        };
        Ok(Self {
            start,
            steps,
            four_chance: seeding.map(|seeding| seeding.four_chance),
            result: GameResult::untimed(seeding.map(|seeding| seeding.seed), last, end),
            table_moves: Vec::new(),
        })
    }

    /// As a file of records has it, without the line break.
    pub fn to_line(&self) -> String {
        self.to_line_with(&())
    }

    /// With the fields of `about` too, such as who played.
    pub(crate) fn to_line_with(&self, about: &impl Serialize) -> String {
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
        versioned::to_line(FORMAT, VERSION, &stored)
    }

    /// Reads a record and checks it move by move.
    pub fn from_line(line: &str) -> Result<Self> {
        let stored: Stored = versioned::from_line(FORMAT, VERSION, line)?;
        let mut steps = Vec::new();
        for (number, word) in (1_usize..).zip(stored.steps.split_whitespace()) {
            let Some(step) = parse_step(word) else {
                bail!(
                    InvalidFile,
                    "step {number}: `{word:.40}` is not a move such as `lc2`"
                );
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
    fn seeded_game(&self) -> Option<Game> {
        let settings = GameSettings {
            board: Some(self.start.board),
            four_chance: self.four_chance?,
            ..GameSettings::default()
        };
        Some(Game::with_settings(self.result.seed?, settings))
    }

    fn verify(&self) -> Result<()> {
        self.four_chance.map_or(Ok(()), check_four_chance)?;
        ensure!(
            self.four_chance.is_some() || self.result.seed.is_none(),
            InvalidFile,
            "it has a seed but no `four_chance`, and the new tiles depend on both"
        );
        let mut seeded = self.seeded_game();
        ensure!(
            seeded.is_none() || self.start.score == 0,
            InvalidFile,
            "its `start_score` is {}, but the built-in game starts at 0",
            self.start.score
        );
        let mut position = self.start;
        for (number, &step) in (1_usize..).zip(&self.steps) {
            position = position
                .after(step)
                .with_kind(ErrorKind::InvalidFile)
                .with_context(|| format!("step {number}"))?;
            if let Some(game) = &mut seeded {
                let Step::Move(direction, _) = step else {
                    bail!(InvalidFile, "step {number}: the built-in game never jumps")
                };
                ensure!(
                    game.step(direction) == Some(step),
                    InvalidFile,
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
            InvalidFile,
            "its result does not match its steps, which end after {moves} moves with a score of {score}, on\n{board:#}"
        );
        check_result(&claimed)
    }
}

/// Refuses a stored chance of a 4 that is no chance.
pub fn check_four_chance(chance: f64) -> Result<()> {
    ensure!(
        (0.0..=1.0).contains(&chance),
        InvalidFile,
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
        ensure!(
            time >= 0.0,
            InvalidFile,
            "its `{name}` is {time}, which is below 0"
        );
    }
    let board = result.board;
    ensure!(
        result.max_tile == board.max_tile(),
        InvalidFile,
        "its `max_tile` is {}, which is not the largest tile of\n{board:#}",
        result.max_tile
    );
    // A web page's game has no seed, and the page may end a game that our rules would not.
    ensure!(
        result.end != End::Lost || board.is_lost() || result.seed.is_none(),
        InvalidFile,
        "it says that the game was lost, but its board has a legal move:\n{board:#}"
    );
    Ok(())
}

fn parse_step(word: &str) -> Option<Step> {
    if let Some((board, score)) = word.strip_prefix('=').and_then(|jump| jump.split_once(':')) {
        return Some(Step::Jump(Board::from_digits(board)?, score.parse().ok()?));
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
