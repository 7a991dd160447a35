//! One turn on a page: press a key, then read until the page has settled on what came of it.

use super::readers::Reading;
use super::timing::{SETTLE, Timing};
use super::view::{BoardView, ChangeTimer, LONGEST_ANIMATION, has_settled};
use super::{controls, find, poll, trial};
use anyhow::{Context, Result};
use augur::game::{Board, Direction, Spawn};
use std::time::{Duration, Instant};

/// With no progress for this long, the page is stuck.
pub const STUCK_AFTER: Duration = Duration::from_secs(7);
/// Two tiles, or the few more that blind presses add.
pub const FRESH_TILE_SUM: u32 = 20;

pub enum KeyEffect {
    /// The page shows the move, with this new tile.
    Moved(Spawn),
    /// The page ended the game and dropped its board. This is the new tile that would have lost it.
    LostUnseen(Spawn),
    /// The page shows this board, which the rules do not explain.
    Mismatch(Board),
    /// The page has declared the game lost.
    Lost,
    /// The page has declared the game won, and cannot go on.
    Won,
    Stuck,
}

pub struct KeyPress<'a> {
    view: &'a mut BoardView,
    fallbacks: &'a mut [BoardView],
    timing: &'a mut Timing,
    before: Board,
    direction: Direction,
    /// The board after the move, without its new tile.
    pub slid: Board,
    /// The last reading.
    pub reading: Reading,
    /// The messages of loss that the page shows while it still plays.
    idle_messages: u64,
    dialogs_before: u64,
    /// A dialog of the last turn said that the game is lost.
    was_told_lost: bool,
    pressed: Instant,
    presses: u32,
    key_timeout: Duration,
    change_timer: ChangeTimer,
    /// How many other boards than `before` the page has shown in turn.
    stages: u32,
}

impl<'a> KeyPress<'a> {
    pub fn new(
        view: &'a mut BoardView,
        fallbacks: &'a mut [BoardView],
        timing: &'a mut Timing,
        before: Board,
        direction: Direction,
        idle_messages: u64,
    ) -> Result<Self> {
        let (slid, _) = before.slide(direction).context("the move is not legal")?;
        let dialogs_before = view.tab.dialogs().seen;
        let was_told_lost = std::mem::take(&mut view.tab.dialogs().has_said_lost);
        Ok(Self {
            key_timeout: timing.key_timeout(),
            view,
            fallbacks,
            timing,
            before,
            direction,
            slid,
            reading: Reading::default(),
            idle_messages,
            dialogs_before,
            was_told_lost,
            pressed: Instant::now(),
            presses: 0,
            change_timer: ChangeTimer::default(),
            stages: 0,
        })
    }

    pub fn play(&mut self) -> Result<KeyEffect> {
        let cancel = self.view.tab.cancel().clone();
        self.press()?;
        let outcome = poll(&cancel, STUCK_AFTER, || self.look())?;
        // A move that came late may still be waiting to be believed.
        let late_move = self.new_tile().map(KeyEffect::Moved);
        Ok(outcome.or(late_move).unwrap_or(KeyEffect::Stuck))
    }

    fn press(&mut self) -> Result<()> {
        self.view.tab.press(self.direction)?;
        self.pressed = Instant::now();
        self.presses += 1;
        Ok(())
    }

    /// The one tile that the last reading has besides those of the move, if that is all that differs.
    fn new_tile(&self) -> Option<Spawn> {
        Spawn::between(self.slid, self.reading.board?)
    }

    /// Reads the page once. `None` if it is too soon to tell.
    fn look(&mut self) -> Result<Option<KeyEffect>> {
        let asked = Instant::now();
        let reading = self.view.read()?;
        let is_other = |board| board != self.before && Some(board) != self.reading.board;
        if reading.board.is_some_and(is_other) {
            self.stages += 1;
        }
        self.reading = reading;
        let since_key = asked.duration_since(self.pressed);
        let unchanged_for = self.change_timer.unchanged_for(&reading, asked);

        if let Some(spawn) = self.new_tile() {
            return Ok(self.confirm(spawn, since_key, unchanged_for));
        }
        if has_settled(&reading, unchanged_for, self.timing.settle())
            && let Some(outcome) = self.judge_settled(unchanged_for)
        {
            if matches!(outcome, KeyEffect::Mismatch(_)) && self.change_reader()? {
                return Ok(None);
            }
            return Ok(Some(outcome));
        }
        if since_key < self.key_timeout {
            return Ok(None);
        }
        match reading.board {
            Some(board) if board == self.before => self.press_again(),
            Some(_) => Ok(None),
            None => self.seek_board().map(|()| None),
        }
    }

    /// Believes a reading that fits the move, unless its new tile may be an old one that has not left.
    fn confirm(
        &mut self,
        spawn: Spawn,
        since_key: Duration,
        unchanged_for: Duration,
    ) -> Option<KeyEffect> {
        let reading = self.reading;
        let is_doubtful = may_be_departing(self.before, self.direction, spawn);
        let has_left = !reading.is_moving && since_key >= self.timing.departure(reading.is_drawn);
        let must_wait = reading.stacked[spawn.cell] || (is_doubtful && !has_left);
        if must_wait && unchanged_for < LONGEST_ANIMATION {
            return None;
        }
        if is_doubtful {
            self.timing.note_departure_awaited();
        }
        let shown_after = self.pressed.elapsed().saturating_sub(unchanged_for);
        self.timing.note_move(shown_after, self.stages > 1);
        Some(KeyEffect::Moved(spawn))
    }

    /// Makes sense of a page that has come to rest on something other than the move.
    fn judge_settled(&mut self, unchanged_for: Duration) -> Option<KeyEffect> {
        let reading = self.reading;
        // At game over a page may drop its board, or start again, before we see the last tile.
        let has_moved_on = match reading.board {
            Some(board) if board == self.before => reading.over,
            Some(board) => board.tile_sum() <= FRESH_TILE_SUM.min(self.before.tile_sum()),
            None => {
                let saw_dialog = self.view.tab.dialogs().seen > self.dialogs_before;
                reading.over || saw_dialog || unchanged_for > 4 * SETTLE
            }
        };
        if has_moved_on && let Some(spawn) = losing_spawn(self.slid) {
            return Some(KeyEffect::LostUnseen(spawn));
        }
        if has_moved_on && self.is_told_lost() {
            return Some(KeyEffect::Lost);
        }
        // The move without its new tile is most likely an animation that has stalled.
        let may_go_on = reading.board == Some(self.slid) && unchanged_for < 3 * SETTLE;
        match reading.board {
            Some(board) if board != self.before && !may_go_on => {
                if self.presses > 1 {
                    self.timing.note_double_move();
                }
                Some(KeyEffect::Mismatch(board))
            }
            _ if reading.over => Some(KeyEffect::Lost),
            _ => None,
        }
    }

    /// Goes over to a reader that sees the move, if ours still does not. Gives whether it did.
    fn change_reader(&mut self) -> Result<bool> {
        let slid = self.slid;
        let sees_move = |reading: Reading| {
            let spawn = reading.board.and_then(|board| Spawn::between(slid, board));
            spawn.is_some()
        };
        for fallback in self.fallbacks.iter_mut() {
            if fallback.read().is_ok_and(sees_move) && !sees_move(self.view.read()?) {
                std::mem::swap(self.view, fallback);
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn is_told_lost(&self) -> bool {
        self.was_told_lost
            || self.view.tab.dialogs().has_said_lost
            || self.reading.loss_messages > self.idle_messages
    }

    /// The key has had no effect. Presses it again, or, if that too was in vain, takes the page's
    /// word that the game has ended.
    fn press_again(&mut self) -> Result<Option<KeyEffect>> {
        if self.presses > 1 {
            if self.is_told_lost() {
                return Ok(Some(KeyEffect::Lost));
            }
            if controls::ends_at_win(self.view, self.reading)? {
                return Ok(Some(KeyEffect::Won));
            }
        }
        controls::unblock(self.view, self.reading)?;
        // The move may have been made, and not yet drawn.
        controls::await_drawing(self.view)?;
        if !self.change_reader()? && self.view.read()?.board == Some(self.before) {
            self.press()?;
            self.key_timeout = self.key_timeout.mul_f64(1.3);
        }
        Ok(None)
    }

    /// The board is gone: a win message may have taken its place, or the page was rebuilt.
    fn seek_board(&mut self) -> Result<()> {
        let last_seen = Reading {
            board: Some(self.slid),
            ..self.reading
        };
        controls::keep_playing(self.view, last_seen)?;
        let before = self.before;
        let direction = self.direction;
        find::again(self.view, &|board| {
            board == before || trial::explain(before, direction, board).is_some()
        })
    }
}

/// Whether what looks like the new tile could be one that the move takes out of that cell or
/// through it, either as it was or already merged.
fn may_be_departing(before: Board, direction: Direction, spawn: Spawn) -> bool {
    let lines = (0..4).map(|line| direction.line_cells(line));
    let mut passing =
        lines.flat_map(|line| line.into_iter().skip_while(|&cell| cell != spawn.cell));
    passing.any(|cell| (1..=spawn.rank).contains(&before.ranks()[cell]))
}

/// A new tile that would end the game, the likelier first.
pub fn losing_spawn(slid: Board) -> Option<Spawn> {
    let cell = slid.empty_cells().next()?;
    [1, 2]
        .map(|rank| Spawn { cell, rank })
        .into_iter()
        .find(|&spawn| slid.with(spawn).is_lost())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_cell_that_a_like_tile_leaves_or_crosses_is_doubtful() {
        let before = Board([3, 0, 2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0]);
        let doubtful = |rank| -> Vec<usize> {
            let (slid, _) = before.slide(Direction::Left).unwrap();
            let cells = slid.empty_cells();
            cells
                .filter(|&cell| may_be_departing(before, Direction::Left, Spawn { cell, rank }))
                .collect()
        };
        assert_eq!(doubtful(1), [5, 6, 7]);
        assert_eq!(doubtful(2), [2, 5, 6, 7]);
    }
}
