//! The one loop that plays a game, wherever the game is and whoever picks the moves.

use super::stopwatch::Stopwatch;
use super::{BuiltIn, Chooser, DecidedBy, Decision, GameSettings, Record, Seeding};
use crate::game::{Direction, End, GameResult, Limits, Position, Step};
use anyhow::{Error, Result};
use std::time::{Duration, Instant};

/// Room for this many moves is made at once. Most games at depth 1 need no more.
const SHORT_GAME: usize = 512;

/// A game in progress: the built-in one, or one on a web page.
pub trait Game {
    /// Where the game stands. Each step that the game reports has been applied to it.
    fn position(&self) -> Position;

    /// Makes a legal move, and says what came of it: `None` if nothing did.
    fn play(&mut self, direction: Direction) -> Result<Option<Step>>;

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

/// What there is to show of a game after a move.
#[derive(Clone, Copy, Debug, Default)]
pub struct Frame {
    pub position: Position,
    /// What led to this position. It has no move at the start, and no values for a forced move.
    pub decision: Decision,
    /// Of the last search.
    pub depth: u32,
    /// Of the whole game so far.
    pub nodes: u64,
    /// The chooser's time in the whole game so far.
    pub thinking: Duration,
}

/// A game as far as it got. One that an error cut short is recorded as interrupted.
#[must_use]
pub struct Played {
    pub record: Record,
    pub error: Option<Error>,
}

impl Played {
    /// For a caller that has no use for a game that failed.
    pub fn into_result(self) -> Result<Record> {
        match self.error {
            Some(error) => Err(error),
            None => Ok(self.record),
        }
    }
}

/// Plays a game to its end. `watch` sees the start and every move, and gives whether to go on.
pub fn play(
    game: &mut (impl Game + ?Sized),
    chooser: &mut (impl Chooser + ?Sized),
    limits: Limits,
    watch: impl FnMut(&Frame) -> bool,
) -> Played {
    let started = Instant::now();
    let start = game.position();
    let seeding = game.seeding();
    let seed = seeding.map(|seeding| seeding.seed);
    chooser.start_game(seed);

    let mut log = Log::default();
    log.steps.reserve(SHORT_GAME);
    let (end, error) = match play_moves(game, chooser, limits, watch, &mut log) {
        Ok(end) => (end, None),
        Err(error) => (End::Interrupted, Some(error)),
    };

    let result = GameResult {
        seconds: started.elapsed().as_micros() as f64 / 1e6,
        slowest_move_ms: log.stopwatch.slowest.as_micros() as f64 / 1e3,
        ..GameResult::untimed(seed, game.position(), end)
    };
    let record = Record {
        start,
        steps: log.steps,
        four_chance: seeding.map(|seeding| seeding.four_chance),
        result,
        table_moves: log.table_moves,
    };
    Played { record, error }
}

/// Plays the built-in game with this seed.
pub fn play_game(
    chooser: &mut (impl Chooser + ?Sized),
    seed: u64,
    settings: GameSettings,
    watch: impl FnMut(&Frame) -> bool,
) -> Result<Record> {
    let mut game = BuiltIn::new(seed, settings);
    play(&mut game, chooser, settings.limits, watch).into_result()
}

/// What is kept of a game's moves.
#[derive(Default)]
struct Log {
    steps: Vec<Step>,
    table_moves: Vec<u64>,
    stopwatch: Stopwatch,
}

impl Log {
    #[inline(always)]
    fn add(&mut self, step: Step, decided_by: DecidedBy) {
        self.steps.push(step);
        if let (Step::Move(..), DecidedBy::Table(table)) = (step, decided_by) {
            if self.table_moves.len() <= table {
                self.table_moves.resize(table + 1, 0);
            }
            self.table_moves[table] += 1;
        }
    }
}

fn play_moves(
    game: &mut (impl Game + ?Sized),
    chooser: &mut (impl Chooser + ?Sized),
    limits: Limits,
    mut watch: impl FnMut(&Frame) -> bool,
    log: &mut Log,
) -> Result<End> {
    let is_instant = chooser.is_instant();
    let mut frame = Frame::default();
    loop {
        frame.position = game.position();
        let goes_on = watch(&frame);
        let declared = game.is_over().then_some(End::Lost);
        if let Some(end) = limits.end_of(frame.position).or(declared) {
            log.steps.extend(game.finish()?);
            return Ok(end);
        }
        if !goes_on {
            return Ok(End::Interrupted);
        }

        let board = frame.position.board;
        frame.decision = log.stopwatch.time(is_instant, || chooser.choose(board))?;
        frame.thinking = log.stopwatch.total;
        frame.nodes += frame.decision.analysis.nodes;
        if frame.decision.analysis.depth > 0 {
            frame.depth = frame.decision.analysis.depth;
        }

        let direction = match frame.decision.best {
            Some(direction) if !chooser.is_cancelled() => direction,
            _ => return Ok(End::Interrupted),
        };
        if let Some(step) = game.play(direction)? {
            log.add(step, frame.decision.decided_by);
        }
    }
}
