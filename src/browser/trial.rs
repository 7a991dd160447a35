//! Tells the game from the other boards of a page (a picture of the rules, a demonstration, another
//! game's saved state) by pressing keys and seeing which board follows them.

use super::readers::Reading;
use super::view::BoardView;
use super::{controls, sleep};
use anyhow::Result;
use augur::game::{Board, Direction, Spawn, Step, face_value};
use std::cmp::Reverse;
use std::time::Duration;

/// For a page of unknown speed to finish showing a move.
const MOVE_TIME: Duration = Duration::from_millis(1200);
/// Each round presses one key in each frame that has a board.
const MOST_ROUNDS: usize = 4;

/// A board that may be the game's.
pub struct Candidate {
    pub view: BoardView,
    /// Less specific readers' views of the same board, for when `view` proves wrong.
    pub fallbacks: Vec<BoardView>,
    /// The game as it was before `moves`.
    pub start: Reading,
    /// The keys that it has followed. They belong in the game's record.
    pub moves: Vec<Step>,
    now: Reading,
    has_changed: bool,
}

impl Candidate {
    pub fn new(view: BoardView, reading: Reading) -> Self {
        Self {
            view,
            fallbacks: Vec::new(),
            start: reading,
            moves: Vec::new(),
            now: reading,
            has_changed: false,
        }
    }

    /// Reads the board again. `key` was pressed in its frame, if any was.
    fn update(&mut self, key: Option<Direction>) -> Result<()> {
        let before = self.now;
        self.now = self.view.read()?;
        if let Some(step) = key.and_then(|key| explain(before.board?, key, self.now.board?)) {
            self.moves.push(step);
        } else if self.now.board != before.board {
            self.has_changed = true;
            self.start = self.now;
            self.moves.clear();
        }
        Ok(())
    }

    /// If no board follows the keys, the game may have other rules, or be over.
    fn evidence(&self) -> impl Ord + use<> {
        (self.moves.len(), self.has_changed, self.now.is_finished())
    }
}

/// The move that turns one board into the other by this key, if the rules allow one.
pub fn explain(before: Board, key: Direction, after: Board) -> Option<Step> {
    let (slid, _) = before.slide(key)?;
    Some(Step::Move(key, Spawn::between(slid, after)?))
}

/// The likeliest of one or more candidates, or of equals the first. One alone is not tried.
pub fn choose(mut candidates: Vec<Candidate>) -> Result<Candidate> {
    let mut frames: Vec<_> = candidates.iter().map(|it| it.view.frame.clone()).collect();
    frames.dedup();
    for round in 0..MOST_ROUNDS {
        let [first, second, ..] = &candidates[..] else {
            break;
        };
        if first.moves.len() > second.moves.len() {
            break;
        }
        let is_unanswered = round > 0 && first.moves.is_empty();
        for frame in &frames {
            let in_frame = candidates.iter().filter(|it| it.view.frame == *frame);
            let in_frame: Vec<&Candidate> = in_frame.collect();
            let key = least_moving_keys(&in_frame)[if is_unanswered { round } else { 0 }];
            let view = &in_frame[round % in_frame.len()].view;
            if is_unanswered {
                controls::unblock(view, in_frame[round % in_frame.len()].now)?;
            } else {
                controls::focus(view)?;
            }
            view.tab.press(key)?;
            sleep(view.tab.cancel(), MOVE_TIME)?;
            for candidate in &mut candidates {
                let was_pressed = candidate.view.frame == *frame;
                candidate.update(was_pressed.then_some(key))?;
            }
        }
        candidates.sort_by_key(|candidate| Reverse(candidate.evidence()));
    }
    Ok(candidates.swap_remove(0))
}

/// The keys, first those that are legal on the most boards, and of those the ones that shift the
/// least. No strategy chooses these moves, and one of the boards may be a long game in progress.
fn least_moving_keys(candidates: &[&Candidate]) -> [Direction; 4] {
    let mut keys = Direction::ALL;
    keys.sort_by_key(|&key| {
        let mut illegal = 0;
        let mut shifted = 0;
        for board in candidates.iter().filter_map(|it| it.now.board) {
            let Some((slid, _)) = board.slide(key) else {
                illegal += 1;
                continue;
            };
            shifted += shifted_sum(board, slid);
        }
        (illegal, shifted)
    });
    keys
}

/// The sum of the tiles that a move shifts or merges.
pub fn shifted_sum(board: Board, slid: Board) -> u32 {
    let changed = (0..16).filter(|&cell| board.ranks()[cell] != slid.ranks()[cell]);
    changed.map(|cell| face_value(board.ranks()[cell])).sum()
}
