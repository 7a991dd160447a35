//! The game on a page, as `play` sees it: its position, its moves, and the start of the next game.

use super::find::{self, GAME_TIMEOUT};
use super::key_press::{FRESH_TILE_SUM, KeyEffect, KeyPress, STUCK_AFTER};
use super::readers::Reading;
use super::score::StaleScore;
use super::session::Session;
use super::timing::Timing;
use super::trial::{self, Candidate};
use super::view::{BoardView, LONGEST_ANIMATION};
use super::{controls, poll};
use anyhow::{Context, Result, ensure};
use augur::game::{Board, Direction, Position, Step};
use augur::play::Environment;
use std::collections::VecDeque;
use std::fmt;
use std::time::Duration;

/// A page has other rules if this many of its last 16 turns were mismatches.
const MOST_MISMATCHES: u32 = 8;
/// For a page's score to catch up with its board.
const SCORE_TIMEOUT: Duration = Duration::from_secs(1);

/// The page ignores keys. A person may be able to clear the obstacle.
#[derive(Debug)]
pub struct Stuck {
    key: Direction,
    cover: Option<String>,
}

impl fmt::Display for Stuck {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { key, cover } = self;
        let seconds = STUCK_AFTER.as_secs();
        write!(
            f,
            "the page is stuck: it has not answered the {key} key for {seconds} s. "
        )?;
        match cover {
            Some(cover) => write!(
                f,
                "Something covers the board, and augur presses only the game's own buttons: {cover}"
            ),
            None => f.write_str("Something may cover the game"),
        }
    }
}

impl std::error::Error for Stuck {}

#[derive(Clone, Copy, PartialEq)]
enum State {
    /// The board was found, and no game has been started on it.
    Found,
    Playing,
    Lost,
    Won,
    /// The board was not the game's, and another has been found.
    WrongBoard,
}

pub struct PageGame<'a> {
    session: &'a Session,
    pub(super) view: BoardView,
    /// Other readers' views of the same board.
    fallbacks: Vec<BoardView>,
    timing: Timing,
    state: State,
    position: Position,
    stale_score: StaleScore,
    pub(super) reading: Reading,
    /// Moves that were made to find the board, and that `play` has yet to report.
    trial_moves: VecDeque<Step>,
    /// The board has answered a key, or there is no other to try.
    is_confirmed: bool,
    /// The messages of loss that the page shows while it still plays.
    idle_messages: u64,
    /// A bit for each recent turn that broke our rules.
    mismatches: u16,
}

impl<'a> PageGame<'a> {
    /// Finds the board. `next_game` comes before each game.
    pub fn find(session: &'a Session) -> Result<Self> {
        Self::on(session, find::game(&session.tab, &session.readers)?)
    }

    fn on(session: &'a Session, found: Candidate) -> Result<Self> {
        controls::focus(&found.view)?;
        let mut game = Self {
            session,
            view: found.view,
            fallbacks: found.fallbacks,
            timing: Timing::new(),
            state: State::Found,
            position: Position::default(),
            stale_score: StaleScore::default(),
            reading: found.start,
            is_confirmed: !found.moves.is_empty(),
            trial_moves: found.moves.into(),
            idle_messages: 0,
            mismatches: 0,
        };
        if game.trial_moves.is_empty() {
            game.read_steady()?;
        }
        Ok(game)
    }

    pub fn reader_name(&self) -> &'static str {
        self.view.reader.name
    }

    /// What lies over the board, in words.
    pub fn cover(&self) -> Result<Option<String>> {
        controls::cover(&self.view)
    }

    /// The page ended the game because it was won.
    pub fn has_ended_at_win(&self) -> bool {
        self.state == State::Won
    }

    /// The game that has just ended was none: its board never moved, and another board does.
    pub fn was_wrong_board(&self) -> bool {
        self.state == State::WrongBoard
    }

    /// Goes on from the game that was found, unless it is over. After that, starts a new one.
    pub fn next_game(&mut self) -> Result<()> {
        let mut earlier_scores = Vec::new();
        if matches!(self.state, State::Found | State::WrongBoard) {
            if self.reading.is_finished() {
                earlier_scores.extend(self.reading.score);
                self.restart(self.reading.board)?;
            }
        } else {
            earlier_scores.push(self.position.score);
            // Some pages start again by themselves.
            let shown = self.view.read()?;
            let played = self.position.board.tile_sum().min(FRESH_TILE_SUM);
            if shown.is_finished() || shown.board.is_none_or(|board| board.tile_sum() >= played) {
                self.restart(shown.board)?;
            }
            self.trial_moves.clear();
            self.read_steady()?;
        }
        let board = self.reading.board.context("the page shows no board")?;
        self.stale_score = StaleScore::at_start(board, self.reading.score, &earlier_scores);
        self.position = Position {
            board,
            score: self.stale_score.correct(self.reading.score, 0),
            moves: 0,
        };
        self.state = State::Playing;
        if self.reading.won {
            controls::keep_playing(&self.view, self.reading)?;
        }
        self.view.tab.dialogs().has_said_lost = false;
        // Beside a full board, a message of loss may be meant.
        let is_full = board.empty_cells().next().is_none();
        self.idle_messages = if is_full {
            0
        } else {
            self.reading.loss_messages
        };
        Ok(())
    }

    fn read_steady(&mut self) -> Result<()> {
        let steady = self.view.steady_reading(self.timing.rest(), STUCK_AFTER)?;
        self.reading = steady.context("the page shows no steady board")?;
        Ok(())
    }

    /// Starts a new game by its button, or else by a reload, and waits until `stale` is gone.
    fn restart(&mut self, stale: Option<Board>) -> Result<()> {
        self.view.tab.dialogs().is_restarting = true;
        if !(controls::restart(&self.view)? && self.await_fresh(stale)?) {
            controls::reload(&self.view)?;
            ensure!(
                self.await_fresh(stale)?,
                "cannot start a new game: neither a button nor a reload gave a fresh board"
            );
        }
        self.view.tab.dialogs().is_restarting = false;
        controls::focus(&self.view)?;
        self.read_steady()
    }

    fn await_fresh(&mut self, stale: Option<Board>) -> Result<bool> {
        let is_fresh = |board: Board| {
            let is_old = stale.is_some_and(|stale| {
                let mut keys = Direction::ALL.into_iter();
                stale == board || keys.any(|key| trial::explain(stale, key, board).is_some())
            });
            board.tile_sum() <= FRESH_TILE_SUM && !is_old
        };
        let tab = &self.session.tab;
        let mut starter = controls::CanvasStarter::new();
        let fresh = poll(tab.cancel(), GAME_TIMEOUT, || {
            let reading = self.view.read()?;
            if reading.board.is_some_and(is_fresh) && !reading.over {
                return Ok(Some(()));
            }
            if reading.board.is_none() {
                self.seek_fresh(&is_fresh)?;
            }
            starter.press_if_due(tab, std::slice::from_ref(&self.view.frame))?;
            Ok(None)
        })?;
        Ok(fresh.is_some())
    }

    /// Looks for the new game elsewhere on the page. Its keys have yet to confirm it.
    fn seek_fresh(&mut self, is_fresh: &dyn Fn(Board) -> bool) -> Result<()> {
        self.is_confirmed = false;
        find::again(&mut self.view, is_fresh)
    }

    fn make_move(&mut self, direction: Direction) -> Result<Option<Step>> {
        let before = self.reading;
        if before.won {
            controls::keep_playing(&self.view, before)?;
        }
        let mut press = KeyPress::new(
            &mut self.view,
            &mut self.fallbacks,
            &mut self.timing,
            self.position.board,
            direction,
            self.idle_messages,
        )?;
        let mut outcome = press.play()?;
        let expected = press.slid;
        self.reading = press.reading;
        if matches!(outcome, KeyEffect::Mismatch(_) | KeyEffect::Stuck)
            && let Some(board) = self.change_to_disagreeing_reader()
        {
            outcome = KeyEffect::Mismatch(board);
        }
        let step = match outcome {
            KeyEffect::Moved(spawn) => {
                self.mismatches <<= 1;
                Step::Move(direction, spawn)
            }
            KeyEffect::Mismatch(shown) => self.accept_mismatch(direction, expected, shown)?,
            KeyEffect::LostUnseen(spawn) => {
                self.state = State::Lost;
                Step::Move(direction, spawn)
            }
            KeyEffect::Lost => return self.end(State::Lost),
            KeyEffect::Won => return self.end(State::Won),
            KeyEffect::Stuck => return self.try_another_board(direction),
        };
        self.is_confirmed = true;
        self.idle_messages = before.loss_messages;
        if self.reading.over {
            self.state = State::Lost;
        }
        Ok(Some(step))
    }

    /// Our reader may have been wrong for some turns, so that no reader can see the move that we
    /// expect. Goes over to one that sees another board than ours does, and gives that board.
    fn change_to_disagreeing_reader(&mut self) -> Option<Board> {
        let rest = self.timing.rest();
        let ours = self.view.read().ok()?.board;
        // A game's sum never falls, so a reader that sees less has missed a tile.
        let least_sum = self.position.board.tile_sum();
        for fallback in &mut self.fallbacks {
            if let Ok(Some(reading)) = fallback.steady_reading(rest, LONGEST_ANIMATION)
                && reading
                    .board
                    .is_some_and(|board| board.tile_sum() >= least_sum)
                && self.view.read().is_ok_and(|now| now.board == ours)
                && reading.board != ours
            {
                std::mem::swap(&mut self.view, fallback);
                self.reading = reading;
                return reading.board;
            }
        }
        None
    }

    fn end(&mut self, state: State) -> Result<Option<Step>> {
        self.state = state;
        Ok(None)
    }

    fn accept_mismatch(&mut self, key: Direction, expected: Board, shown: Board) -> Result<Step> {
        self.mismatches = self.mismatches << 1 | 1;
        ensure!(
            self.mismatches.count_ones() < MOST_MISMATCHES,
            "the page's rules keep differing from ours. After {key}, augur expected this and one new 2 or 4 ({expected}):\n{}\nbut the page shows ({shown}):\n{}",
            expected.grid(),
            shown.grid()
        );
        let points = self
            .position
            .board
            .slide(key)
            .map_or(0, |(_, points)| points);
        let our_score = self.position.score + u64::from(points);
        let score = self.stale_score.correct(self.reading.score, our_score);
        Ok(Step::Jump(shown, score))
    }

    /// The game may have appeared after a board that is only for show. Otherwise the page is stuck.
    fn try_another_board(&mut self, key: Direction) -> Result<Option<Step>> {
        if !self.is_confirmed {
            self.is_confirmed = true;
            if let Ok(found) = find::game(&self.session.tab, &self.session.readers)
                && found.start.board != Some(self.position.board)
            {
                *self = Self::on(self.session, found)?;
                self.is_confirmed = true;
                return self.end(State::WrongBoard);
            }
        }
        let cover = self.cover()?;
        Err(Stuck { key, cover }.into())
    }

    fn apply(&mut self, step: Option<Step>) -> Result<Option<Step>> {
        if let Some(step) = step {
            self.position = self.position.after(step)?;
        }
        Ok(step)
    }

    /// As [`Environment::act`]. The error may be [`Stuck`].
    pub fn play(&mut self, direction: Direction) -> Result<Option<Step>> {
        let step = match self.trial_moves.pop_front() {
            Some(made) => Some(made),
            None => self.make_move(direction)?,
        };
        self.apply(step)
    }

    /// Takes the page's score, if it goes on differing from ours.
    fn settle_score(&mut self) -> Result<Option<Step>> {
        let Position { board, score, .. } = self.position;
        let mut other_score = None;
        poll(self.session.tab.cancel(), SCORE_TIMEOUT, || {
            let reading = self.view.read()?;
            let is_this_game = reading.board.is_none_or(|shown| shown == board);
            let shown = self.stale_score.correct(reading.score, score);
            other_score = (is_this_game && shown != score).then_some(shown);
            Ok(other_score.is_none().then_some(()))
        })?;
        self.apply(other_score.map(|score| Step::Jump(board, score)))
    }
}

impl Environment for PageGame<'_> {
    fn position(&self) -> Position {
        self.position
    }

    fn act(&mut self, direction: Direction) -> Result<Option<Step>, augur::Error> {
        self.play(direction).map_err(augur::Error::external)
    }

    fn is_over(&self) -> bool {
        self.state != State::Playing
    }

    fn finish(&mut self) -> Result<Option<Step>, augur::Error> {
        self.settle_score().map_err(augur::Error::external)
    }
}
