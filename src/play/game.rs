use super::{Decision, Player, Record};
use crate::game::{Board, Dice, Direction, End, FOUR_CHANCE, GameResult, Limits, Position, Step};
use anyhow::{Context, Error, Result};
use serde::{Deserialize, Serialize};
use std::time::{Duration, Instant};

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

/// What there is to show of a game after a move.
#[derive(Clone, Copy, Default)]
pub struct Frame {
    pub position: Position,
    /// Of the last search.
    pub depth: u32,
    pub nodes: u64,
    pub thinking: Duration,
}

/// Follows one game, wherever it is played: its steps, its score and its timing.
pub struct Tracker {
    pub frame: Frame,
    start: Position,
    steps: Vec<Step>,
    started: Instant,
    slowest: Duration,
}

impl Tracker {
    pub fn new(board: Board, score: u64) -> Self {
        let start = Position {
            board,
            score,
            moves: 0,
        };
        let frame = Frame {
            position: start,
            ..Frame::default()
        };
        Self {
            frame,
            start,
            steps: Vec::new(),
            started: Instant::now(),
            slowest: Duration::ZERO,
        }
    }

    /// The player's move, timed. `None` if the player is cancelled.
    pub fn choose(&mut self, player: &mut Player) -> Result<Option<Direction>> {
        let start = Instant::now();
        let Decision { best, analysis } = player.choose(self.frame.position.board)?;
        let time = start.elapsed();
        self.slowest = self.slowest.max(time);
        self.frame.thinking += time;
        self.frame.nodes += analysis.nodes;
        if analysis.depth > 0 {
            self.frame.depth = analysis.depth;
        }
        Ok(best.filter(|_| !player.is_cancelled()))
    }

    pub fn step(&mut self, step: Step) -> Result<()> {
        self.frame.position = self.frame.position.after(step).map_err(Error::msg)?;
        self.steps.push(step);
        Ok(())
    }

    /// `dice` is the seed and the chance of a 4, for the built-in game.
    pub fn finish(self, end: End, dice: Option<(u64, f64)>) -> Record {
        let Position {
            board,
            score,
            moves,
        } = self.frame.position;
        let result = GameResult {
            seed: dice.map(|(seed, _)| seed),
            score,
            max_tile: board.max_tile(),
            moves,
            board,
            end,
            seconds: self.started.elapsed().as_micros() as f64 / 1e6,
            slowest_move_ms: self.slowest.as_micros() as f64 / 1e3,
        };
        Record {
            start: self.start,
            steps: self.steps,
            four_chance: dice.map(|(_, chance)| chance),
            result,
        }
    }
}

/// Plays the built-in game, and shows `watch` the start and every move. It gives whether to go on.
pub fn play_game(
    player: &mut Player,
    seed: u64,
    settings: GameSettings,
    mut watch: impl FnMut(&Frame) -> bool,
) -> Result<Record> {
    let mut dice = Dice::new(seed, settings.four_chance);
    // The opening is always drawn, so that a record need not say whether it was used.
    let opening = dice.opening();
    let mut tracker = Tracker::new(settings.board.unwrap_or(opening), 0);
    let end = loop {
        let (goes_on, position) = (watch(&tracker.frame), tracker.frame.position);
        if let Some(end) = settings.limits.end_of(position) {
            break end;
        }
        let Some(direction) = tracker.choose(player)?.filter(|_| goes_on) else {
            break End::Interrupted;
        };
        let spawn = position
            .board
            .slide(direction)
            .and_then(|(after, _)| dice.spawn(after));
        tracker.step(Step::Move(
            direction,
            spawn.context("the search chose an illegal move")?,
        ))?;
    };
    Ok(tracker.finish(end, Some((seed, settings.four_chance))))
}
