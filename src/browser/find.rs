//! Looks for the game on a page: with every reader, in every frame.

use super::connection::Failure;
use super::controls::Nudger;
use super::frames::Frame;
use super::readers::{Reader, Reading};
use super::tab::{GLANCE, Tab};
use super::trial::{self, Candidate};
use super::view::View;
use super::{poll, sleep};
use crate::game::Board;
use anyhow::{Error, Result, bail};
use std::time::{Duration, Instant};

/// For a game to appear on a page that has loaded.
pub const GAME_PATIENCE: Duration = Duration::from_secs(5);
/// For a playable game to appear beside one that is not.
const REFUSAL_PATIENCE: Duration = Duration::from_secs(1);
/// For a page that has begun to show boards to show them all.
const SECOND_LOOK: Duration = Duration::from_millis(120);

/// Waits for a game, and gives the board that answers the keys.
pub fn game(tab: &Tab, readers: &[Reader]) -> Result<Candidate> {
    tab.bring_to_front()?;
    let start = Instant::now();
    let mut nudger = Nudger::new();
    let mut survey = Survey::default();
    poll(tab.cancel(), GAME_PATIENCE, || {
        survey = Survey::of(tab, readers)?;
        if !survey.boards.is_empty() {
            sleep(tab.cancel(), SECOND_LOOK)?;
            survey = Survey::of(tab, readers)?;
        } else if survey.refusal.is_none() {
            nudger.nudge(tab, &tab.frames())?;
        }
        let is_refused = survey.refusal.is_some() && start.elapsed() > REFUSAL_PATIENCE;
        Ok((is_refused || !survey.boards.is_empty()).then_some(()))
    })?;
    if !survey.boards.is_empty() {
        return trial::choose(survey.boards);
    }
    if let Some(refusal) = survey.refusal {
        return Err(refusal);
    }
    bail!(
        "no 2048 game was found on the page. Tried:\n  {}\n`augur probe` shows more, and --read-js EXPR reads any other page",
        survey.excuses.join("\n  ")
    )
}

pub fn shows_a_board(tab: &Tab, readers: &[Reader]) -> Result<bool> {
    let boards = Survey::of(tab, readers)?.boards;
    Ok(boards.iter().any(|found| found.start.board.is_some()))
}

/// Points a view that has lost its board, as when its frame is replaced, at one that `is_wanted`.
pub fn again(view: &mut View, is_wanted: &dyn Fn(Board) -> bool) -> Result<()> {
    let mut boards = Survey::of(&view.tab, std::slice::from_ref(&view.reader))?.boards;
    boards.retain(|found| found.start.board.is_some_and(is_wanted));
    if let Some(found) = boards.into_iter().next() {
        *view = found.view;
    }
    Ok(())
}

/// One look at the whole page.
#[derive(Default)]
struct Survey {
    boards: Vec<Candidate>,
    /// Why the first board that cannot be played was turned down.
    refusal: Option<Error>,
    /// Why each reader saw nothing in the top frame.
    excuses: Vec<String>,
}

impl Survey {
    fn of(tab: &Tab, readers: &[Reader]) -> Result<Self> {
        let mut survey = Self::default();
        for reader in readers {
            survey.add(tab, tab, &Frame::Top, reader)?;
        }
        // The user's expression may give the same board in any frame.
        if !survey.boards.is_empty() && readers.iter().any(Reader::is_users_own) {
            return Ok(survey);
        }
        let brief = tab.with_patience(GLANCE);
        for frame in &tab.frames()[1..] {
            let mut readers = readers.iter();
            // An advert that hangs or has crashed is no reason to give up.
            if let Err(error) =
                readers.try_for_each(|reader| survey.add(tab, &brief, frame, reader))
                && !Failure::Silent.is_cause_of(&error)
                && !Failure::TabCrashed.is_cause_of(&error)
            {
                return Err(error);
            }
        }
        Ok(survey)
    }

    /// Reads through `asked`, which is `tab` with the patience that the frame deserves.
    fn add(&mut self, tab: &Tab, asked: &Tab, frame: &Frame, reader: &Reader) -> Result<()> {
        let answer = reader.read(asked, frame, None)?;
        let listed = answer.value.as_array().map_or(&[][..], Vec::as_slice);
        for (index, board) in listed.iter().enumerate() {
            let view = View::new(tab, frame, reader, listed, index);
            match reader.interpret(board) {
                Ok(reading) if reading.shows_a_game() && !self.has_twin(&view, &reading) => {
                    self.boards.push(Candidate::new(view, reading));
                }
                Ok(_) => {}
                Err(why) => _ = self.refusal.get_or_insert(why),
            }
        }
        if *frame == Frame::Top {
            let why = answer
                .excuse
                .unwrap_or(format!("found no {}", reader.needs));
            self.excuses.push(format!("{}: {why}", reader.name));
        }
        Ok(())
    }

    /// Whether a more specific reader has seen the same game.
    fn has_twin(&self, view: &View, reading: &Reading) -> bool {
        self.boards.iter().any(|known| {
            known.view.frame == view.frame
                && known.view.reader.name != view.reader.name
                && known.start.board == reading.board
        })
    }
}
