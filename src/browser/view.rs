//! One board of a page, as one reader sees it.

use super::connection::text;
use super::frames::Frame;
use super::poll;
use super::readers::{Reader, Reading};
use super::tab::Tab;
use anyhow::Result;
use serde_json::Value;
use std::time::{Duration, Instant};

#[derive(Clone)]
pub struct BoardView {
    pub tab: Tab,
    pub frame: Frame,
    pub reader: Reader,
    /// The reader's name for this board among the others of its frame: a storage key, or a path
    /// through the page's elements.
    pub place: String,
    /// Its index among the boards that the reader last listed, and their number. They find it
    /// again when the page is rebuilt and the place changes.
    index: usize,
    board_count: usize,
}

impl BoardView {
    /// The view of one of the boards that a reader has listed.
    pub fn new(tab: &Tab, frame: &Frame, reader: &Reader, listed: &[Value], index: usize) -> Self {
        Self {
            tab: tab.clone(),
            frame: frame.clone(),
            reader: reader.clone(),
            place: text(&listed[index]["place"]).into(),
            index,
            board_count: listed.len(),
        }
    }

    /// A script that throws reads nothing, as on a page that is still loading.
    pub fn read(&mut self) -> Result<Reading> {
        let answer = self
            .reader
            .read(&self.tab, &self.frame, Some(&self.place))?;
        let listed = answer.value.as_array().map_or(&[][..], Vec::as_slice);
        let is_ours = |board: &Value| text(&board["place"]) == self.place;
        if let Some(index) = listed.iter().position(is_ours) {
            self.index = index;
            self.board_count = listed.len();
        } else if listed.len() == self.board_count {
            self.place = text(&listed[self.index]["place"]).into();
        } else {
            return Ok(Reading::default());
        }
        self.reader.interpret(&listed[self.index])
    }

    /// What the page shows once it has kept a game still for `time`. `None` if it never does.
    pub fn steady_reading(&mut self, time: Duration, timeout: Duration) -> Result<Option<Reading>> {
        let cancel = self.tab.cancel().clone();
        let mut timer = ChangeTimer::default();
        poll(&cancel, timeout, || {
            let asked = Instant::now();
            let reading = self.read()?;
            let is_steady = has_settled(&reading, timer.unchanged_for(&reading, asked), time);
            Ok((is_steady && reading.shows_a_game()).then_some(reading))
        })
    }
}

/// A reading that stays this long is believed, whatever still moves on the page.
pub const LONGEST_ANIMATION: Duration = Duration::from_secs(2);

pub fn has_settled(reading: &Reading, unchanged_for: Duration, needed: Duration) -> bool {
    unchanged_for > needed && (!reading.is_moving || unchanged_for > LONGEST_ANIMATION)
}

/// Times how long a page has shown the same thing.
#[derive(Default)]
pub struct ChangeTimer {
    first_seen: Option<(Reading, Instant)>,
}

impl ChangeTimer {
    /// The least time for which the page has shown this reading, which was asked for at `asked`.
    pub fn unchanged_for(&mut self, reading: &Reading, asked: Instant) -> Duration {
        match self.first_seen {
            Some((last, since)) if last.board == reading.board && last.over == reading.over => {
                asked.duration_since(since)
            }
            _ => {
                self.first_seen = Some((*reading, Instant::now()));
                Duration::ZERO
            }
        }
    }
}
