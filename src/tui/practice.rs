//! A drill, by the arrow keys.

use super::interactive::{Interactive, Leaving, direction_of};
use super::scene::{Scene, Snapshot};
use anyhow::Result;
use augur::game::{Direction, Position};
use augur::review::drill::{Answer, Drill, Question};
use augur::{ErrorKind, Host};
use crossterm::event::KeyCode;

pub struct Practice<'a> {
    drill: &'a mut Drill,
    host: Host<'static>,
    /// It stays on the screen with its answer, until the user goes on.
    question: Question,
    answer: Option<Answer>,
    /// The last key, if it was an illegal move.
    illegal: Option<Direction>,
}

impl<'a> Practice<'a> {
    /// The drill must have a question.
    pub fn new(drill: &'a mut Drill, host: Host<'static>) -> Self {
        Self {
            question: drill.question().expect("there is a puzzle"),
            drill,
            host,
            answer: None,
            illegal: None,
        }
    }
}

impl Interactive for Practice<'_> {
    fn press(&mut self, key: KeyCode) -> Result<Option<Leaving>> {
        match (key, direction_of(key)) {
            (KeyCode::Char('q') | KeyCode::Esc, _) => return Ok(Some(Leaving::Quit)),
            (KeyCode::Enter | KeyCode::Char(' '), _) if self.answer.is_some() => {
                let Some(question) = self.drill.question() else {
                    return Ok(Some(Leaving::Quit));
                };
                self.question = question;
                self.answer = None;
            }
            (_, Some(direction)) if self.answer.is_none() => {
                self.illegal = None;
                match self.drill.answer(direction, &mut self.host) {
                    Err(error) if error.kind() == ErrorKind::IllegalMove => {
                        self.illegal = Some(direction);
                    }
                    answer => self.answer = Some(answer?),
                }
            }
            _ => {}
        }
        Ok(None)
    }

    fn scene(&self) -> Scene<'_> {
        let position = Position {
            board: self.question.board,
            ..Position::default()
        };
        let note = match (&self.answer, self.illegal) {
            (Some(answer), _) => answer.comment.clone(),
            (None, Some(direction)) => format!("Going {direction} moves no tile. Try another."),
            (None, None) => "You went wrong here. Which move is best?".into(),
        };
        let next_key = match self.answer {
            Some(_) => ("Enter", "go on"),
            None => ("←↑↓→", "answer"),
        };
        Scene {
            title: "",
            snapshot: Snapshot::new(position, self.answer.as_ref().map(|answer| answer.given)),
            status: self.question.to_string(),
            note,
            timeline: (&[], 0),
            keys: vec![("q", "quit"), next_key],
        }
    }
}
