//! A game that a person plays, with a judge looking on.

use super::scene::{Figures, Scene, Snapshot};
use anyhow::Result;
use augur::game::Step;
use augur::play::{Environment, Record};
use augur::review::{Grade, Judge, Judged, Opinion, Review};
use augur::{Direction, Game, Host};
use crossterm::event::KeyCode;
use std::time::Instant;

pub struct Session {
    title: String,
    judge: Judge,
    four_chance: f64,
    game: Game,
    /// The judge's, of the position now, once a hint has been asked for.
    hint: Option<Opinion>,
    moves: Vec<PlayedMove>,
    /// One for each move.
    snapshots: Vec<Snapshot>,
    started: Instant,
}

struct PlayedMove {
    /// With its dice, so that undoing a move does not change the tiles to come.
    before: Game,
    step: Step,
    judged: Judged,
}

/// Why a session is over.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Leaving {
    Quit,
    ToReview,
}

impl Session {
    pub fn new(title: String, game: Game, judge: Judge, four_chance: f64) -> Self {
        Self {
            title,
            judge,
            four_chance,
            game,
            hint: None,
            moves: Vec::new(),
            snapshots: Vec::new(),
            started: Instant::now(),
        }
    }

    pub(super) fn press(&mut self, key: KeyCode) -> Result<Option<Leaving>> {
        match key {
            KeyCode::Up | KeyCode::Char('w') => self.play(Direction::Up)?,
            KeyCode::Right | KeyCode::Char('d') => self.play(Direction::Right)?,
            KeyCode::Down | KeyCode::Char('s') => self.play(Direction::Down)?,
            KeyCode::Left | KeyCode::Char('a') => self.play(Direction::Left)?,
            KeyCode::Char('u') | KeyCode::Backspace => self.undo(),
            KeyCode::Char('h' | '?') if !self.is_lost() => self.hint = Some(self.opinion(None)?),
            KeyCode::Char('r') | KeyCode::Enter => return Ok(Some(Leaving::ToReview)),
            KeyCode::Char('q') | KeyCode::Esc => return Ok(Some(Leaving::Quit)),
            _ => {}
        }
        Ok(None)
    }

    fn is_lost(&self) -> bool {
        self.game.board().is_lost()
    }

    fn opinion(&mut self, played: Option<Direction>) -> Result<Opinion> {
        let (board, host) = (self.game.board(), &mut Host::default());
        match self.hint {
            Some(opinion) => Ok(opinion),
            None => Ok(self.judge.opinion(board, played, self.four_chance, host)?),
        }
    }

    /// An illegal move does nothing.
    fn play(&mut self, played: Direction) -> Result<()> {
        let mut after = self.game.clone();
        let Some(step) = after.step(played) else {
            return Ok(());
        };
        let judged = Judged {
            position: self.game.position(),
            played,
            opinion: self.opinion(Some(played))?,
        };
        self.snapshots.push(Snapshot::judged(&judged));
        self.moves.push(PlayedMove {
            before: std::mem::replace(&mut self.game, after),
            step,
            judged,
        });
        self.hint = None;
        Ok(())
    }

    fn undo(&mut self) {
        if let Some(played) = self.moves.pop() {
            self.snapshots.pop();
            self.game = played.before;
            self.hint = None;
        }
    }

    pub(super) fn scene(&self) -> Scene<'_> {
        let mut snapshot = Snapshot::new(self.game.position(), None);
        let mut note = String::new();
        if let Some(last) = self.snapshots.last()
            && last.fault() >= Some(Grade::Mistake)
        {
            note = last.criticism().unwrap_or_default() + " Press u to take it back.";
        }
        if let Some(opinion) = self.hint {
            snapshot.figures = Figures::Opinion(opinion);
            note = format!("hint: play {}.", opinion.best);
        }
        if self.is_lost() {
            note = format!("{} Press Enter for the review.", self.review().ending());
        }
        Scene {
            title: &self.title,
            snapshot,
            state: if self.is_lost() {
                "game over"
            } else {
                "your move"
            }
            .into(),
            note,
            timeline: (&self.snapshots, self.snapshots.len()),
            keys: vec![
                ("q", "quit"),
                ("←↑↓→", "move"),
                ("u", "undo"),
                ("h", "hint"),
                ("Enter", "end and review"),
            ],
        }
    }

    pub fn review(&self) -> Review {
        Review {
            moves: self.moves.iter().map(|played| played.judged).collect(),
            last: self.game.position(),
            judge: self.judge.name(),
            horizon: self.judge.horizon(),
        }
    }

    /// The game without the moves that were undone.
    pub fn record(&self) -> Result<Record> {
        let first = self
            .moves
            .first()
            .map_or(&self.game, |played| &played.before);
        let steps = self.moves.iter().map(|played| played.step).collect();
        let mut record = Record::new(first.position(), steps, self.game.seeding())?;
        record.result.seconds = self.started.elapsed().as_secs_f64();
        Ok(record)
    }
}
