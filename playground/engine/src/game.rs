//! Boards and seeded games.

use anyhow::{Context, Result};
use augur::game::{Position, Step};
use augur::paste::{FirstCell, Numbers, parse_board};
use augur::play::{Environment, Record};
use augur::{Board, Direction};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// What a pasted board's numbers stand for, as the flags of `hint` say it.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Notation {
    FaceValues,
    Ranks,
    FirstCellHigh,
    FirstCellLow,
}

impl Notation {
    pub fn read(self, text: &str) -> Result<Board> {
        let numbers = match self {
            Self::FaceValues => Numbers::FaceValues,
            Self::Ranks => Numbers::Ranks,
            Self::FirstCellHigh => Numbers::Bitboard(FirstCell::High),
            Self::FirstCellLow => Numbers::Bitboard(FirstCell::Low),
        };
        Ok(parse_board(text, numbers)?)
    }
}

/// The board that each legal move leaves, by the move's name.
pub fn slides(board: Board) -> Value {
    let named = |(way, after): (Direction, Board)| (way.name(), after.to_string());
    board.moves().map(named).collect()
}

/// A game as the page keeps it. Playing even the longest again takes about a millisecond.
#[derive(Deserialize)]
pub struct Game {
    /// As text, since a JavaScript number has only 53 bits.
    seed: String,
    /// The first letter of each.
    moves: String,
}

impl Game {
    pub fn replay(&self) -> Result<Replayed> {
        let seed = self.seed.parse().ok();
        let seed =
            seed.with_context(|| format!("a seed is a whole number from 0 to {}", u64::MAX))?;
        let game = augur::Game::new(seed);
        let mut replayed = Replayed {
            seed,
            start: game.position(),
            previous: game.board(),
            steps: Vec::new(),
            game,
        };
        for letter in self.moves.chars() {
            let direction = Direction::from_letter(letter);
            replayed.play(direction.with_context(|| format!("`{letter}` is no move"))?)?;
        }
        Ok(replayed)
    }
}

pub struct Replayed {
    pub seed: u64,
    pub game: augur::Game,
    start: Position,
    /// The board before the last move.
    previous: Board,
    steps: Vec<Step>,
}

/// What the page draws of a game.
#[derive(Serialize)]
pub struct Frame {
    board: Board,
    score: u64,
    moves: u64,
    legal: Vec<Direction>,
    /// Where the last move took each tile.
    destinations: Option<[Option<usize>; 16]>,
}

impl Replayed {
    pub fn play(&mut self, direction: Direction) -> Result<()> {
        self.previous = self.game.board();
        self.steps.extend(self.game.act(direction)?);
        Ok(())
    }

    pub fn frame(&self) -> Frame {
        let board = self.game.board();
        Frame {
            board,
            score: self.game.score(),
            moves: self.game.moves(),
            legal: board.legal_moves().collect(),
            destinations: match self.steps.last() {
                Some(&Step::Move(direction, _)) => Some(self.previous.destinations(direction)),
                _ => None,
            },
        }
    }

    pub fn record(self) -> Result<Record> {
        Ok(Record::new(self.start, self.steps, self.game.seeding())?)
    }
}
