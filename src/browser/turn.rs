//! The game on a page, one turn at a time: press, then wait until the page shows that move.

use super::readers::{Reader, Reading};
use super::session::{GAME_PATIENCE, Session};
use super::tab::Tab;
use super::{controls, poll};
use crate::game::{Board, Direction, Position, Spawn, Step};
use anyhow::{Context, Result, bail};
use std::fmt;
use std::time::{Duration, Instant};

/// With no progress for this long, the page is stuck.
const STUCK_AFTER: Duration = Duration::from_secs(7);
/// An unexpected board must stay this long to be believed: it may be an animation's middle.
const SETTLE: Duration = Duration::from_millis(350);
/// The least wait before a key counts as lost.
const LEAST_PATIENCE: Duration = Duration::from_millis(120);
/// A page has other rules if this many of its last 16 turns were surprises.
const MOST_SURPRISES: u32 = 8;
/// Two tiles, or the few more that blind presses add.
const FRESH_TILE_SUM: u32 = 20;

/// The page ignores keys. A person may be able to clear the obstacle.
#[derive(Debug)]
pub struct Stuck(Direction);

impl fmt::Display for Stuck {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "the page is stuck: it has not answered the {} key for {} s. Something may cover the game",
            self.0,
            STUCK_AFTER.as_secs()
        )
    }
}

impl std::error::Error for Stuck {}

pub struct Table {
    tab: Tab,
    pub reader: Reader,
    /// The page says that the game has ended.
    pub is_over: bool,
    is_won: bool,
    /// About the longest that the page has lately taken to show a move.
    latency: Duration,
    /// A bit for each recent turn that broke our rules.
    surprises: u16,
}

impl Table {
    pub fn new(session: &Session) -> Result<Self> {
        let reader = session.detect()?;
        controls::focus(&session.tab)?;
        Ok(Self {
            tab: session.tab.clone(),
            reader,
            is_over: false,
            is_won: false,
            latency: Duration::from_millis(400),
            surprises: 0,
        })
    }

    /// The board and score to start from. A new game is started if the page still has the one that
    /// ended on `finished`, or one that was over when we came.
    pub fn next_game(&mut self, finished: Option<Board>) -> Result<(Board, u64)> {
        let shown = if finished.is_some() {
            self.read()?
        } else {
            self.steady_reading()?
        };
        let is_unplayed = |board: Board| {
            !board.is_lost()
                && finished.is_none_or(|finished| {
                    board.tile_sum() < finished.tile_sum().min(FRESH_TILE_SUM)
                })
        };
        if shown.over || !shown.board.is_some_and(is_unplayed) {
            self.restart(shown.board)?;
        }
        let reading = self.steady_reading()?;
        Ok((
            reading.board.context("the page shows no board")?,
            reading.score.unwrap_or(0),
        ))
    }

    /// What the page shows once two reads a little apart agree.
    pub fn steady_reading(&mut self) -> Result<Reading> {
        let mut watch = Watch::default();
        let steady = poll(STUCK_AFTER, || {
            let reading = self.read()?;
            Ok((watch.unchanged_for(reading) > LEAST_PATIENCE
                && (reading.board.is_some() || reading.over))
                .then_some(reading))
        })?;
        steady.context("the page shows no steady board")
    }

    fn read(&mut self) -> Result<Reading> {
        let reading = self.reader.read(&self.tab)?;
        (self.is_over, self.is_won) = (reading.over, reading.won);
        Ok(reading)
    }

    /// Plays a legal move. Gives what happened, or `None` if the game ended without it.
    pub fn play(&mut self, position: Position, direction: Direction) -> Result<Option<Step>> {
        let (slid, points) = position
            .board
            .slide(direction)
            .context("the move is not legal")?;
        if self.is_won {
            controls::keep_playing(&self.tab, &self.reader)?;
        }
        let dialogs = self.tab.dialogs_seen();
        self.tab.press(direction)?;
        let (start, mut watch) = (Instant::now(), Watch::default());
        let (mut pressed, mut patience) = (start, LEAST_PATIENCE + 2 * self.latency);
        let outcome = poll(STUCK_AFTER, || {
            let reading = self.read()?;
            if let Some(spawn) = reading.board.and_then(|board| Spawn::between(slid, board)) {
                self.latency = pressed.elapsed().max(self.latency.mul_f64(0.9));
                self.surprises <<= 1;
                return Ok(Some(Some(Step::Move(direction, spawn))));
            }
            let waited = watch.unchanged_for(reading);
            let is_settled = waited > SETTLE.max(2 * self.latency).min(STUCK_AFTER / 2);
            // At game over a page may drop its board, or alert and start again, before we see the last tile.
            let has_moved_on = match reading.board {
                Some(board) => {
                    board.tile_sum() <= FRESH_TILE_SUM || (reading.over && board == position.board)
                }
                None => reading.over || self.tab.dialogs_seen() > dialogs || waited > 4 * SETTLE,
            };
            if let Some(spawn) = losing_spawn(slid).filter(|_| is_settled && has_moved_on) {
                self.is_over = true;
                return Ok(Some(Some(Step::Move(direction, spawn))));
            }
            match reading.board {
                // The move without its new tile is most likely an animation that has stalled.
                Some(board)
                    if board != position.board
                        && is_settled
                        && (board != slid || waited > 3 * SETTLE) =>
                {
                    self.note_surprise(direction, slid, board, pressed != start)?;
                    return Ok(Some(Some(Step::Jump(
                        board,
                        reading.score.unwrap_or(position.score + u64::from(points)),
                    ))));
                }
                _ if reading.over && is_settled => return Ok(Some(None)),
                Some(board) if board == position.board && pressed.elapsed() > patience => {
                    controls::keep_playing(&self.tab, &self.reader)?;
                    controls::focus(&self.tab)?;
                    // The move may have arrived in the meantime.
                    if self.read()?.board == reading.board {
                        self.tab.press(direction)?;
                        (pressed, patience) = (Instant::now(), patience.mul_f64(1.3));
                    }
                }
                None if pressed.elapsed() > patience => {
                    controls::keep_playing(&self.tab, &self.reader)?;
                }
                _ => {}
            }
            Ok(None)
        })?;
        Ok(outcome.ok_or(Stuck(direction))?)
    }

    fn note_surprise(
        &mut self,
        direction: Direction,
        expected: Board,
        shown: Board,
        was_resent: bool,
    ) -> Result<()> {
        self.surprises = self.surprises << 1 | 1;
        if was_resent {
            // The page was slow, not deaf, and took both keys.
            self.latency = (2 * self.latency + LEAST_PATIENCE).min(STUCK_AFTER / 4);
        }
        if self.surprises.count_ones() >= MOST_SURPRISES {
            bail!(
                "the page's rules keep differing from ours. After {direction}, augur expected this and one new 2 or 4 ({expected}):\n{}\nbut the page shows ({shown}):\n{}",
                expected.grid(),
                shown.grid()
            );
        }
        Ok(())
    }

    /// The page's score for this position, if it differs from ours. It may lag behind the board.
    pub fn other_score(&self, position: Position) -> Result<Option<u64>> {
        let mut shown = None;
        poll(Duration::from_secs(1), || {
            let reading = self.reader.read(&self.tab)?;
            shown = reading.score.filter(|&score| {
                score != position.score && reading.board.is_none_or(|board| board == position.board)
            });
            Ok(shown.is_none().then_some(()))
        })?;
        Ok(shown)
    }

    /// Starts a new game by its button, or else by a reload, and waits until `stale` is gone.
    pub fn restart(&mut self, stale: Option<Board>) -> Result<()> {
        if controls::restart(&self.tab, &self.reader)? && self.await_fresh(stale)? {
            return Ok(());
        }
        _ = self.tab.run(
            "",
            "['gameState', 'phaser2048_game_state'].forEach((key) => localStorage.removeItem(key))",
        )?;
        _ = self.tab.run("", "location.reload()")?;
        anyhow::ensure!(
            self.await_fresh(stale)?,
            "cannot start a new game: neither a button nor a reload gave a fresh board"
        );
        Ok(())
    }

    fn await_fresh(&mut self, stale: Option<Board>) -> Result<bool> {
        let follows_stale = |board: Board| {
            stale.is_some_and(|stale| {
                stale == board
                    || stale
                        .moves()
                        .any(|(_, slid)| Spawn::between(slid, board).is_some())
            })
        };
        let mut nudger = controls::Nudger::new();
        let fresh = poll(GAME_PATIENCE, || {
            let reading = self.read()?;
            if reading
                .board
                .is_some_and(|board| board.tile_sum() <= FRESH_TILE_SUM && !follows_stale(board))
                && !reading.over
            {
                return controls::focus(&self.tab).map(Some);
            }
            nudger.nudge(&self.tab).map(|()| None)
        })?;
        Ok(fresh.is_some())
    }
}

/// A new tile that would end the game, the likelier first.
fn losing_spawn(slid: Board) -> Option<Spawn> {
    let cell = slid.empty_cells().next()?;
    [1, 2]
        .map(|rank| Spawn { cell, rank })
        .into_iter()
        .find(|&spawn| slid.with(spawn).is_lost())
}

#[derive(Default)]
struct Watch(Option<(Reading, Instant)>);

impl Watch {
    fn unchanged_for(&mut self, reading: Reading) -> Duration {
        self.0
            .take_if(|(last, _)| (last.board, last.over) != (reading.board, reading.over));
        self.0
            .get_or_insert_with(|| (reading, Instant::now()))
            .1
            .elapsed()
    }
}
