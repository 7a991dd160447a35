//! How long to wait for a page, learned from how it has behaved.

use super::view::LONGEST_ANIMATION;
use std::time::Duration;

/// The least wait before a key counts as lost, or a board as steady.
const LEAST_WAIT: Duration = Duration::from_millis(120);
/// The least that an unexpected board must stay to be believed: it may be an animation's middle.
pub const SETTLE: Duration = Duration::from_millis(350);
const LONGEST_LATENCY: Duration = Duration::from_millis(1750);

pub struct Timing {
    /// About the longest that the page has lately taken to show a move.
    latency: Duration,
    /// The same, of the moves that it showed in stages. It is forgotten more slowly, because a page
    /// may animate only some of its moves.
    animation: Duration,
    /// The wait for an animation that we have not seen yet. It halves each time that it is used.
    first_wait: Duration,
}

impl Timing {
    pub fn new() -> Self {
        Self {
            latency: Duration::from_millis(400),
            animation: Duration::ZERO,
            first_wait: Duration::from_secs(1),
        }
    }

    /// Before a key is pressed again.
    pub fn key_timeout(&self) -> Duration {
        LEAST_WAIT + 2 * self.latency
    }

    /// Before a board at rest is believed.
    pub fn rest(&self) -> Duration {
        LEAST_WAIT.max(self.animation)
    }

    /// Before a board that the rules do not explain is believed.
    pub fn settle(&self) -> Duration {
        SETTLE.max(2 * self.latency).max(self.animation)
    }

    /// From the key until the tiles that a move takes away are surely gone.
    pub fn departure(&self, is_drawn: bool) -> Duration {
        let seen = self.animation.mul_f64(1.25);
        if is_drawn {
            seen.max(self.first_wait)
        } else {
            seen
        }
    }

    pub fn note_move(&mut self, shown_after: Duration, was_staged: bool) {
        self.latency = self.latency.mul_f64(0.9);
        self.latency = self.latency.max(shown_after.min(LONGEST_LATENCY));
        self.animation = self.animation.mul_f64(0.97);
        if was_staged {
            self.animation = self.animation.max(shown_after.min(LONGEST_ANIMATION));
        }
    }

    pub fn note_departure_awaited(&mut self) {
        self.first_wait /= 2;
    }

    /// The page was only slow, and took a key twice.
    pub fn note_double_move(&mut self) {
        self.latency = self.key_timeout().min(LONGEST_LATENCY);
    }
}
