//! What augur sees on a page, for when a site does not work.

use super::frames::Frame;
use super::key_press::{FRESH_TILE_SUM, STUCK_AFTER, losing_spawn};
use super::timing::SETTLE;
use super::view::BoardView;
use super::{PageGame, Session, controls, poll, trial};
use anyhow::{Context, Result, bail, ensure};
use augur::game::{Board, Direction, Spawn};
use augur::text::printable;
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::time::Duration;

const STORAGE_KEYS: &str =
    "Object.keys(localStorage).sort().slice(0, 100).map((key) => key.slice(0, 80).toWellFormed())";
const MOST_KEYS: usize = 16;
const KEY_TIMEOUT: Duration = Duration::from_millis(900);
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

    let mut counts = try_keys(&mut game.view)?;
    // Beside a board with room on it, words of loss only explain the rules.
    let is_full = game
        .reading
        .board
        .is_some_and(|board| board.empty_cells().count() == 0);
    if counts.moves == 0 && probe.cover.is_none() && game.reading.loss_messages > 0 && is_full {
        game.next_game()?;
        counts = try_keys(&mut game.view)?;
    }
    probe.input = counts.moves > 0;
    if !probe.input {
        match &probe.cover {
            Some(cover) => bail!(
                "the page does not answer the arrow keys. Something covers the board: {cover}"
            ),
            None => bail!("the page does not answer the arrow keys"),
        }
    }
    // Like `run`, it bears with a page that breaks the rules on fewer than half of its moves.
    let [best, ..] = counts.ranking();
    if 2 * counts.explained[best] <= counts.moves {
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
struct OrientationCounts {
    moves: u32,
    explained: [u32; 8],
}

impl OrientationCounts {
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

fn try_keys(view: &mut BoardView) -> Result<OrientationCounts> {
    let cancel = view.tab.cancel().clone();
    let steady = |view: &mut BoardView| {
        let reading = view.steady_reading(SETTLE, STUCK_AFTER)?;
        reading.context("the page shows no steady board")
    };
    let mut counts = OrientationCounts::default();
    let mut reading = steady(view)?;
    let mut ignored_in_a_row: usize = 0;
    let mut last_move = None;
    for _ in 0..MOST_KEYS {
        let Some(before) = reading.board else { break };
        if reading.is_finished() || counts.are_clear() || ignored_in_a_row > 4 {
            break;
        }
        // A win message or a lack of focus may have taken the first press.
        let key = safest_keys(before, last_move)[ignored_in_a_row.saturating_sub(1)];
        view.tab.press(key)?;
        let has_changed = || Ok((view.read()?.board != Some(before)).then_some(()));
        if poll(&cancel, KEY_TIMEOUT, has_changed)?.is_none() {
            ignored_in_a_row += 1;
            controls::unblock(view, reading)?;
            continue;
        }
        ignored_in_a_row = 0;
        last_move = Some(key);
        reading = steady(view)?;
        // Some pages add a tile for a key that moves nothing. `run` never presses such a key.
        if let Some(after) = reading.board
            && !(before.slide(key).is_none() && Spawn::between(before, after).is_some())
        {
            counts.add(before, key, after);
        }
    }
    Ok(counts)
}

/// The keys, first those that harm a game the least, since it may be a person's. Of the harmless,
/// one across the last move says the most about the grid's orientation.
fn safest_keys(board: Board, last_move: Option<Direction>) -> [Direction; 4] {
    let is_vertical = |key| matches!(key, Direction::Up | Direction::Down);
    let mut keys = Direction::ALL;
    keys.sort_by_key(|&key| {
        let harm = board.slide(key).map(|(slid, _)| {
            let shifted = trial::shifted_sum(board, slid);
            let shifts_big_tiles = shifted > FRESH_TILE_SUM.max(board.max_tile() / 2);
            let is_along = last_move.map(is_vertical) == Some(is_vertical(key));
            (
                losing_spawn(slid).is_some(),
                shifts_big_tiles,
                is_along,
                shifted,
            )
        });
        (harm.is_none(), harm)
    });
    keys
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::board;

    #[test]
    fn a_probe_leaves_the_big_tiles_where_they_are() {
        let game = board("000000010012789b");
        for last_move in [None, Some(Direction::Left), Some(Direction::Down)] {
            assert_eq!(safest_keys(game, last_move)[0], Direction::Left);
        }
        let opening = board("0000010000100000");
        let next = safest_keys(opening, Some(Direction::Up))[0];
        assert!(matches!(next, Direction::Left | Direction::Right));
    }
}
