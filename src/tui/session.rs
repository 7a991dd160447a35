//! A game that a person plays, with a judge looking on.

use super::interactive::{Interactive, Leaving, direction_of};
use super::scene::{Figures, Scene, Snapshot, status};
use anyhow::Result;
use augur::game::Step;
use augur::play::{Environment, GameSettings, Record};
use augur::review::{Grade, Judge, Judged, Opinion, Review};
use augur::{Direction, Game, Host};
use crossterm::event::KeyCode;
use std::time::Instant;

pub struct Session {
    title: String,
    judge: Judge,
    host: Host<'static>,
    four_chance: f64,
    game: Game,
    /// The judge's, of the position now, once a hint has been asked for.
    hint: Option<Opinion>,
    moves: Vec<PlayedMove>,
    /// One for each move that has been judged. The last move is drawn before it is.
    snapshots: Vec<Snapshot>,
    started: Instant,
}

struct PlayedMove {
    /// With its dice, so that undoing a move does not change the tiles to come.
    before: Game,
    direction: Direction,
    step: Step,
    /// If one was asked for. The move is judged by it, so that following a hint is never a mistake.
    hint: Option<Opinion>,
}

impl Session {
    pub fn new(seed: u64, settings: GameSettings, judge: Judge, host: Host<'static>) -> Self {
        Self {
            title: format!("seed {seed}"),
            judge,
            host,
            four_chance: settings.four_chance,
            game: Game::with_settings(seed, settings),
            hint: None,
            moves: Vec::new(),
            snapshots: Vec::new(),
            started: Instant::now(),
        }
    }

    fn is_lost(&self) -> bool {
        self.game.board().is_lost()
    }

    fn ask_for_hint(&mut self) -> Result<()> {
        if self.hint.is_none() && !self.is_lost() {
            let (board, host) = (self.game.board(), &mut self.host);
            self.hint = Some(self.judge.opinion(board, None, self.four_chance, host)?);
        }
        Ok(())
    }

    /// An illegal move does nothing.
    fn play(&mut self, direction: Direction) {
        let mut after = self.game.clone();
        if let Some(step) = after.step(direction) {
            self.moves.push(PlayedMove {
                before: std::mem::replace(&mut self.game, after),
                direction,
                step,
                hint: self.hint.take(),
            });
        }
    }

    fn undo(&mut self) {
        if let Some(played) = self.moves.pop() {
            self.snapshots.truncate(self.moves.len());
            self.game = played.before;
            self.hint = None;
        }
    }

    fn note(&self) -> String {
        if self.snapshots.len() < self.moves.len() {
            return String::new();
        }
        if self.is_lost() {
            return format!("{} Press Enter for the review.", self.review().ending());
        }
        if let Some(opinion) = self.hint {
            return format!("Hint: play {}.", opinion.best);
        }
        match self.snapshots.last() {
            Some(last) if last.fault() >= Some(Grade::Mistake) => {
                last.criticism().unwrap_or_default() + " Press u to take it back."
            }
            _ => String::new(),
        }
    }

    /// Of the moves that have been judged, which is all unless a signal came.
    pub fn review(&self) -> Review {
        let unjudged = self.moves.get(self.snapshots.len());
        let last = unjudged.map_or(&self.game, |played| &played.before);
        Review {
            moves: self.snapshots.iter().filter_map(Snapshot::judged).collect(),
            last: last.position(),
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

impl Interactive for Session {
    fn press(&mut self, key: KeyCode) -> Result<Option<Leaving>> {
        if let Some(direction) = direction_of(key) {
            self.play(direction);
        }
        match key {
            KeyCode::Char('u') | KeyCode::Backspace => self.undo(),
            KeyCode::Char('h' | '?') => self.ask_for_hint()?,
            KeyCode::Char('r') | KeyCode::Enter => return Ok(Some(Leaving::ToReview)),
            KeyCode::Char('q') | KeyCode::Esc => return Ok(Some(Leaving::Quit)),
            _ => {}
        }
        Ok(None)
    }

    /// Judges the last move, which on a crowded board takes a moment.
    fn catch_up(&mut self) -> Result<()> {
        for one in &self.moves[self.snapshots.len()..] {
            let (position, played) = (one.before.position(), one.direction);
            let (judge, host) = (&mut self.judge, &mut self.host);
            let opinion = match one.hint {
                Some(opinion) => opinion,
                None => judge.opinion(position.board, Some(played), self.four_chance, host)?,
            };
            self.snapshots.push(Snapshot::from(&Judged {
                position,
                played,
                opinion,
            }));
        }
        Ok(())
    }

    fn scene(&self) -> Scene<'_> {
        let mut snapshot = Snapshot::new(self.game.position(), None);
        if let Some(opinion) = self.hint {
            snapshot.figures = Figures::Opinion(opinion);
        }
        let state = if self.is_lost() {
            "game over"
        } else {
            "your move"
        };
        Scene {
            title: &self.title,
            snapshot,
            status: status(snapshot.position, self.is_lost(), state),
            note: self.note(),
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
}
