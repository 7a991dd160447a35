//! Steps through a game: one that is being played, a record, or a review.

use super::Pace;
use super::scene::{Figures, Scene, Snapshot, status};
use augur::play::Frame;
use augur::review::{Judged, Review};
use crossterm::event::KeyCode;
use std::time::Duration;

/// How many moves Page Up and Page Down skip.
const PAGE: usize = 50;

pub struct Viewer {
    title: String,
    /// The last one is where the game stands, and has no move.
    snapshots: Vec<Snapshot>,
    /// No more snapshots will come.
    is_complete: bool,
    shown: usize,
    /// What was shown first.
    opening: usize,
    pub pace: Pace,
    is_paused: bool,
    /// The user has stepped past the newest move, which must now be played.
    is_stepping: bool,
    /// Someone who has pressed a key wants to look at the end too.
    is_attended: bool,
    has_quit: bool,
    /// A strategy's values mean something only to its author, so they are shown on request.
    shows_values: bool,
    /// What a review says of the whole game.
    verdict: Option<String>,
}

/// What a viewer needs next.
#[derive(Debug, PartialEq)]
pub(super) enum Need {
    /// It has moved on, and should show that for this long.
    Time(Duration),
    Key,
    /// The game must go on.
    Move,
    Nothing,
}

impl Viewer {
    /// For a game that is being played: see [`add`](Self::add).
    pub fn live(title: String, pace: Pace) -> Self {
        Self {
            title,
            snapshots: Vec::new(),
            is_complete: false,
            shown: 0,
            opening: 0,
            pace,
            is_paused: false,
            is_stepping: false,
            is_attended: false,
            has_quit: false,
            shows_values: false,
            verdict: None,
        }
    }

    /// There must be a snapshot.
    pub fn of_snapshots(title: String, snapshots: Vec<Snapshot>, pace: Pace) -> Self {
        Self {
            snapshots,
            is_complete: true,
            ..Self::live(title, pace)
        }
    }

    /// It opens on the turning point, or else on the verdict at the end.
    pub fn of_review(title: String, review: &Review) -> Self {
        let mut snapshots: Vec<Snapshot> = review.moves.iter().map(Snapshot::from).collect();
        snapshots.push(Snapshot::new(review.last, None));
        let turning_point = review.turning_point();
        let before_it = |one: &&Judged| Some(*one) != turning_point;
        let opening = review.moves.iter().take_while(before_it).count();
        Self {
            shown: opening,
            opening,
            is_paused: true,
            is_attended: true,
            verdict: Some(review.ending().to_string()),
            ..Self::of_snapshots(title, snapshots, Pace::default())
        }
    }

    pub fn add(&mut self, frame: &Frame) {
        if let (Some(last), Some(decision)) = (self.snapshots.last_mut(), frame.decision) {
            *last = Snapshot::decided(last.position, decision);
        }
        self.snapshots.push(Snapshot::new(frame.position, None));
    }

    pub fn complete(&mut self) {
        self.is_complete = true;
    }

    pub fn has_quit(&self) -> bool {
        self.has_quit
    }

    /// While the game goes on, its newest position has no values yet, and so waits.
    fn last_to_show(&self) -> usize {
        let waiting = if self.is_complete { 1 } else { 2 };
        self.snapshots.len().saturating_sub(waiting)
    }

    /// Moves on, if it is playing or stepping.
    pub(super) fn advance(&mut self) -> Need {
        if self.has_quit || self.snapshots.is_empty() {
            return Need::Nothing;
        }
        if self.is_paused && !self.is_stepping {
            return Need::Key;
        }
        if self.shown < self.last_to_show() {
            self.shown += 1;
            if std::mem::take(&mut self.is_stepping) {
                return Need::Key;
            }
            return Need::Time(self.pace.wait());
        }
        if !self.is_complete {
            return Need::Move;
        }
        self.is_stepping = false;
        if self.is_attended {
            Need::Key
        } else {
            Need::Nothing
        }
    }

    pub(super) fn press(&mut self, key: KeyCode) {
        self.is_attended = true;
        let is_fault = |&index: &usize| self.snapshots[index].fault().is_some();
        let target = match key {
            KeyCode::Left => Some(self.shown.saturating_sub(1)),
            KeyCode::Right => {
                self.is_stepping = self.shown == self.last_to_show();
                Some(self.shown + 1)
            }
            KeyCode::PageUp => Some(self.shown.saturating_sub(PAGE)),
            KeyCode::PageDown => Some(self.shown + PAGE),
            KeyCode::Home => Some(0),
            KeyCode::End => Some(self.last_to_show()),
            KeyCode::Char('n') => (self.shown + 1..self.snapshots.len()).find(is_fault),
            KeyCode::Char('p') => (0..self.shown).rfind(is_fault),
            _ => None,
        };
        if let Some(target) = target {
            self.shown = target.min(self.last_to_show());
            self.is_paused = true;
        }
        match key {
            KeyCode::Char(' ') => self.is_paused = !self.is_paused,
            KeyCode::Char('+' | '=') | KeyCode::Up => self.pace.change(1),
            KeyCode::Char('-') | KeyCode::Down => self.pace.change(-1),
            KeyCode::Char('v') => self.shows_values = !self.shows_values,
            KeyCode::Enter if self.verdict.is_none() => self.finish(),
            KeyCode::Char('q') | KeyCode::Esc => self.has_quit = true,
            _ => {}
        }
    }

    /// Plays the rest at full speed, and closes with the game.
    fn finish(&mut self) {
        self.pace = Pace::FULL_SPEED;
        self.is_paused = false;
        self.is_stepping = false;
        self.is_attended = false;
    }

    /// `None` before the first snapshot.
    pub(super) fn scene(&self) -> Option<Scene<'_>> {
        let mut snapshot = *self.snapshots.get(self.shown)?;
        if let Figures::Values(values) | Figures::Chances(values) = snapshot.figures
            && !self.shows_values
        {
            snapshot.figures = Figures::Order(values);
        }
        let is_at_end = self.is_complete && self.shown == self.last_to_show();
        let state = if is_at_end {
            "the end".into()
        } else if self.is_paused {
            format!("paused ({})", self.pace.describe())
        } else {
            self.pace.describe()
        };
        let note = match &self.verdict {
            Some(verdict) if is_at_end => verdict.clone(),
            Some(verdict) if self.shown == self.opening => {
                snapshot.criticism().unwrap_or_else(|| verdict.clone())
            }
            _ => snapshot.criticism().unwrap_or_default(),
        };
        let mut keys = vec![
            ("q", "quit"),
            ("space", if self.is_paused { "play" } else { "pause" }),
        ];
        keys.push(match self.verdict {
            Some(_) => ("n p", "mistakes"),
            None => ("Enter", "skip to the end"),
        });
        keys.extend([("←→", "step"), ("+ -", "speed")]);
        if !matches!(snapshot.figures, Figures::None | Figures::Opinion(_)) {
            keys.push(("v", "values"));
        }
        keys.push(("Home End", "ends"));
        Some(Scene {
            title: &self.title,
            snapshot,
            status: status(snapshot.position, is_at_end, &state),
            note,
            timeline: (&self.snapshots, self.shown),
            keys,
        })
    }
}
