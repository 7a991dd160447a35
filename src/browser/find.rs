//! Looks for the game on a page: with every reader, in every frame.

use super::connection::Failure;
use super::controls::CanvasStarter;
use super::frames::Frame;
use super::readers::{Reader, Reading};
use super::tab::{SHORT_TIMEOUT, Tab};
use super::trial::{self, Candidate};
use super::view::BoardView;
use super::{poll, sleep};
use anyhow::{Error, Result, bail};
use augur::game::Board;
use std::time::{Duration, Instant};

/// For a game to appear on a page that has loaded.
pub const GAME_TIMEOUT: Duration = Duration::from_secs(5);
/// For a playable game to appear beside one that is not.
const REFUSAL_TIMEOUT: Duration = Duration::from_secs(1);
/// For a page that has begun to show boards to show them all.
const RESCAN_DELAY: Duration = Duration::from_millis(120);

/// Waits for a game, and gives the board that answers the keys.
pub fn game(tab: &Tab, readers: &[Reader]) -> Result<Candidate> {
    tab.bring_to_front()?;
    let start = Instant::now();
    let mut starter = CanvasStarter::new();
    let mut scan = Scan::default();
    poll(tab.cancel(), GAME_TIMEOUT, || {
        scan = Scan::of(tab, readers)?;
        if !scan.boards.is_empty() {
            sleep(tab.cancel(), RESCAN_DELAY)?;
            scan = Scan::of(tab, readers)?;
        } else if scan.refusal.is_none() {
            starter.press_if_due(tab, &tab.frames())?;
        }
        let is_refused = scan.refusal.is_some() && start.elapsed() > REFUSAL_TIMEOUT;
        Ok((is_refused || !scan.boards.is_empty()).then_some(()))
    })?;
    if !scan.boards.is_empty() {
        return trial::choose(scan.boards);
    }
    if let Some(refusal) = scan.refusal {
        return Err(refusal);
    }
    bail!(
        "no 2048 game was found on the page. Tried:\n  {}\n`augur probe` shows more, and --read-js EXPR reads any other page",
        scan.failures.join("\n  ")
    )
}

pub fn shows_a_board(tab: &Tab, readers: &[Reader]) -> Result<bool> {
    let boards = Scan::of(tab, readers)?.boards;
    Ok(boards.iter().any(|found| found.start.board.is_some()))
}

/// Points a view that has lost its board, as when its frame is replaced, at one that `is_wanted`.
pub fn again(view: &mut BoardView, is_wanted: &dyn Fn(Board) -> bool) -> Result<()> {
    let mut boards = Scan::of(&view.tab, std::slice::from_ref(&view.reader))?.boards;
    boards.retain(|found| found.start.board.is_some_and(is_wanted));
    if let Some(found) = boards.into_iter().next() {
        *view = found.view;
    }
    Ok(())
}

/// One look at the whole page.
#[derive(Default)]
struct Scan {
    boards: Vec<Candidate>,
    /// Why the first board that cannot be played was turned down.
    refusal: Option<Error>,
    /// Why each reader saw nothing in the top frame.
    failures: Vec<String>,
}

impl Scan {
    fn of(tab: &Tab, readers: &[Reader]) -> Result<Self> {
        let mut scan = Self::default();
        for reader in readers {
            scan.add(tab, tab, &Frame::Top, reader)?;
        }
        // The user's expression may give the same board in any frame.
        if !scan.boards.is_empty() && readers.iter().any(Reader::is_users_own) {
            return Ok(scan);
        }
        let brief = tab.with_timeout(SHORT_TIMEOUT);
        for frame in &tab.frames()[1..] {
            let mut readers = readers.iter();
            // An advert that hangs or has crashed is no reason to give up.
            if let Err(error) = readers.try_for_each(|reader| scan.add(tab, &brief, frame, reader))
                && !Failure::Silent.is_cause_of(&error)
                && !Failure::TabCrashed.is_cause_of(&error)
            {
                return Err(error);
            }
        }
        Ok(scan)
    }

    /// Reads through `asked`, which is `tab` with the timeout for this frame.
    fn add(&mut self, tab: &Tab, asked: &Tab, frame: &Frame, reader: &Reader) -> Result<()> {
        let answer = reader.read(asked, frame, None)?;
        let listed = answer.value.as_array().map_or(&[][..], Vec::as_slice);
        for (index, board) in listed.iter().enumerate() {
            let view = BoardView::new(tab, frame, reader, listed, index);
            match reader.interpret(board) {
                Ok(reading) if reading.shows_a_game() => self.add_board(view, reading),
                Ok(_) => {}
                Err(why) => _ = self.refusal.get_or_insert(why),
            }
        }
        if *frame == Frame::Top {
            let why = answer
                .failure
                .unwrap_or(format!("found no {}", reader.needs));
            self.failures.push(format!("{}: {why}", reader.name));
        }
        Ok(())
    }

    /// If a more specific reader has seen the same game, this view is only a fallback for that one.
    fn add_board(&mut self, view: BoardView, reading: Reading) {
        let mut is_new = true;
        for known in &mut self.boards {
            if known.view.frame == view.frame
                && known.view.reader.name != view.reader.name
                && known.start.board == reading.board
            {
                known.fallbacks.push(view.clone());
                is_new = false;
            }
        }
        if is_new {
            self.boards.push(Candidate::new(view, reading));
        }
    }
}
