//! What augur sees on a page, for when a site does not work.

use super::frames::Frame;
use super::pace::SETTLE;
use super::turn::STUCK_AFTER;
use super::view::View;
use super::{PageGame, Session, controls, poll, trial};
use crate::game::{Board, Direction, Spawn};
use crate::text::printable;
use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::time::Duration;

const STORAGE_KEYS: &str =
    "Object.keys(localStorage).sort().slice(0, 100).map((key) => key.slice(0, 80).toWellFormed())";
const KEYS: [Direction; 4] = [
    Direction::Left,
    Direction::Up,
    Direction::Right,
    Direction::Down,
];
const MOST_KEYS: usize = 16;
const KEY_PATIENCE: Duration = Duration::from_millis(900);
/// The first images of `Board::images`, as a grid that needs them looks.
const ORIENTATIONS: [&str; 5] = [
    "rows, top to bottom",
    "mirrored left to right",
    "upside down",
    "turned half round",
    "columns, not rows",
];

#[derive(Default, Serialize)]
pub struct Probe {
    pub ok: bool,
    pub reader: Option<&'static str>,
    pub board: Option<Board>,
    pub score: Option<u64>,
    /// The page answered a key.
    pub input: bool,
    pub orientation: Option<String>,
    pub storage_keys: Vec<String>,
    /// What lies over the board.
    pub cover: Option<String>,
    pub problem: Option<String>,
}

/// To try the keys it plays a few moves, in a new game if the page's is over.
pub fn probe(session: &Session) -> Result<Probe> {
    let mut probe = Probe::default();
    let mut frame = Frame::Top;
    let examined = PageGame::find(session).and_then(|mut game| {
        frame = game.view.frame.clone();
        examine(&mut game, &mut probe)
    });
    probe.ok = examined.is_ok();
    probe.problem = examined.err().map(|problem| format!("{problem:#}"));
    let keys = session.tab.run(&frame, "", STORAGE_KEYS)?.value;
    let keys = Vec::<String>::deserialize(keys).unwrap_or_default();
    probe.storage_keys = keys.iter().map(|key| printable(key)).collect();
    Ok(probe)
}

fn examine(game: &mut PageGame, probe: &mut Probe) -> Result<()> {
    probe.reader = Some(game.reader_name());
    probe.board = game.reading.board;
    probe.score = game.reading.score;
    game.next_game()?;
    probe.cover = game.cover()?;

    let mut votes = try_keys(&mut game.view)?;
    if votes.moves == 0 && probe.cover.is_none() && game.reading.loss_messages > 0 {
        game.next_game()?;
        votes = try_keys(&mut game.view)?;
    }
    probe.input = votes.moves > 0;
    if !probe.input {
        match &probe.cover {
            Some(cover) => bail!(
                "the page does not answer the arrow keys. Something covers the board: {cover}"
            ),
            None => bail!("the page does not answer the arrow keys"),
        }
    }
    // Like `run`, it bears with a page that breaks the rules on fewer than half of its moves.
    let [best, ..] = votes.ranking();
    if 2 * votes.explained[best] <= votes.moves {
        probe.orientation = Some("unknown".into());
        bail!("the page's moves do not follow the rules of 2048");
    }
    let orientation = ORIENTATIONS.get(best).unwrap_or(&"turned or mirrored");
    probe.orientation = Some(orientation.to_string());
    ensure!(
        best == 0,
        "the grid is {orientation}; give --read-js an expression that yields rows from the top"
    );
    Ok(())
}

/// For each of the board's 8 images, how many of the page's moves it explains.
#[derive(Default)]
struct Votes {
    moves: u32,
    explained: [u32; 8],
}

impl Votes {
    fn add(&mut self, before: Board, key: Direction, after: Board) {
        self.moves += 1;
        let pairs = before.images().into_iter().zip(after.images());
        for (count, (before, after)) in self.explained.iter_mut().zip(pairs) {
            *count += u32::from(trial::explain(before, key, after).is_some());
        }
    }

    /// The images, the likeliest first.
    fn ranking(&self) -> [usize; 8] {
        let mut images = std::array::from_fn(|image| image);
        images.sort_by_key(|&image| Reverse(self.explained[image]));
        images
    }

    fn are_clear(&self) -> bool {
        let [best, second, ..] = self.ranking().map(|image| self.explained[image]);
        best > second && 2 * best > self.moves && best >= 2
    }
}

fn try_keys(view: &mut View) -> Result<Votes> {
    let cancel = view.tab.cancel().clone();
    let steady = |view: &mut View| {
        let reading = view.steady_reading(SETTLE, STUCK_AFTER)?;
        reading.context("the page shows no steady board")
    };
    let mut votes = Votes::default();
    let mut reading = steady(view)?;
    let mut ignored_in_a_row = 0;
    for key in KEYS.into_iter().cycle().take(MOST_KEYS) {
        let Some(before) = reading.board else { break };
        if reading.is_finished() || votes.are_clear() || ignored_in_a_row > KEYS.len() {
            break;
        }
        view.tab.press(key)?;
        let has_changed = || Ok((view.read()?.board != Some(before)).then_some(()));
        if poll(&cancel, KEY_PATIENCE, has_changed)?.is_none() {
            ignored_in_a_row += 1;
            controls::unblock(view, reading)?;
            continue;
        }
        ignored_in_a_row = 0;
        reading = steady(view)?;
        // Some pages add a tile for a key that moves nothing. `run` never presses such a key.
        if let Some(after) = reading.board
            && !(before.slide(key).is_none() && Spawn::between(before, after).is_some())
        {
            votes.add(before, key, after);
        }
    }
    Ok(votes)
}
