//! The loop that plays one game, wherever the game is and whoever picks the moves.

use super::stopwatch::Stopwatch;
use super::{Chooser, Decision, Environment, Game, GameSettings, Record};
use crate::error::{Error, Result};
use crate::game::{End, GameResult, Limits, Position, Step};
use std::time::Duration;
use web_time::Instant;

/// Room for this many moves is made at once. Most games at depth 1 need no more.
const SHORT_GAME: usize = 512;

/// What there is to show of a game after a move.
#[derive(Clone, Copy, Debug, Default)]
pub struct Frame<'a> {
    /// After the move.
    pub position: Position,
    /// What led to this position. There is none at the start, and it has no values for a forced move.
    pub decision: Option<&'a Decision>,
    /// Of the last search.
    pub depth: u32,
    /// Of the whole game so far.
    pub nodes: u64,
    /// The chooser's time in the whole game so far.
    pub thinking: Duration,
}

impl Frame<'_> {
    /// A copy that can be kept.
    pub fn without_decision(&self) -> Frame<'static> {
        Frame {
            decision: None,
            ..*self
        }
    }
}

/// A game as far as it got. One that an error cut short is recorded as interrupted.
#[derive(Debug)]
#[must_use]
pub struct Played {
    /// Every step that was made.
    pub record: Record,
    /// What cut it short.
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
    game: &mut (impl Environment + ?Sized),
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

/// [`play`], on the built-in game with this seed.
pub fn play_game(
    chooser: &mut (impl Chooser + ?Sized),
    seed: u64,
    settings: GameSettings,
    watch: impl FnMut(&Frame) -> bool,
) -> Result<Record> {
    let mut game = Game::with_settings(seed, settings);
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
    fn add(&mut self, step: Step, decision: &Decision) {
        self.steps.push(step);
        if let (Step::Move(..), &Some((table, _))) = (step, &decision.table) {
            if self.table_moves.len() <= table {
                self.table_moves.resize(table + 1, 0);
            }
            self.table_moves[table] += 1;
        }
    }
}

fn play_moves(
    game: &mut (impl Environment + ?Sized),
    chooser: &mut (impl Chooser + ?Sized),
    limits: Limits,
    mut watch: impl FnMut(&Frame) -> bool,
    log: &mut Log,
) -> Result<End> {
    let is_instant = chooser.is_instant();
    let mut position = game.position();
    let mut goes_on = watch(&Frame {
        position,
        ..Frame::default()
    });
    let mut depth = 0;
    let mut nodes = 0;
    loop {
        let declared = game.is_over().then_some(End::Lost);
        if let Some(end) = limits.end_of(position).or(declared) {
            log.steps.extend(game.finish()?);
            return Ok(end);
        }
        if !goes_on {
            return Ok(End::Interrupted);
        }

        let started = log.stopwatch.start(is_instant);
        let decided = chooser.next_move(position.board);
        log.stopwatch.stop(started);
        // It stays where it is, since moving it would cost a few percent of a move at depth 1.
        let decision = decided.as_ref().map_err(Error::clone)?;
        nodes += decision.nodes();
        if decision.depth() > 0 {
            depth = decision.depth();
        }

        let direction = match decision.best {
            Some(direction) if !chooser.is_cancelled() => direction,
            _ => return Ok(End::Interrupted),
        };
        if let Some(step) = game.act(direction)? {
            log.add(step, decision);
        }
        position = game.position();
        goes_on = watch(&Frame {
            position,
            decision: Some(decision),
            depth,
            nodes,
            thinking: log.stopwatch.total,
        });
    }
}
