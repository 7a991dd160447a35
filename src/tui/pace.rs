//! How quickly a game is shown.

use std::time::Duration;

/// Level `n` is 2ⁿ moves a second.
const FIRST_LEVEL: u32 = 2;
/// This level does not wait at all.
const FULL_SPEED: u32 = 11;
const TIME_ON_A_LEVEL: Duration = Duration::from_millis(1500);

/// It starts slowly enough to follow, and quickens so that the game ends, until the user sets it.
#[derive(Clone, Copy, Debug)]
pub struct Pace {
    level: u32,
    is_set: bool,
    time_on_level: Duration,
}

impl Default for Pace {
    fn default() -> Self {
        Self {
            level: FIRST_LEVEL,
            is_set: false,
            time_on_level: Duration::ZERO,
        }
    }
}

impl Pace {
    /// The time that the next move takes.
    pub(super) fn next_wait(&mut self) -> Duration {
        if self.level == FULL_SPEED {
            return Duration::ZERO;
        }
        let wait = Duration::from_secs(1) / (1 << self.level);
        self.time_on_level += wait;
        if !self.is_set && self.time_on_level >= TIME_ON_A_LEVEL {
            self.level += 1;
            self.time_on_level = Duration::ZERO;
        }
        wait
    }

    /// Doubles the speed for 1, halves it for −1, and holds it for 0.
    pub(super) fn change(&mut self, by: i32) {
        self.level = self.level.saturating_add_signed(by).min(FULL_SPEED);
        self.is_set = true;
    }

    pub(super) fn describe(&self) -> String {
        match self.level {
            FULL_SPEED => "full speed".into(),
            level => format!("{} moves/s", 1 << level),
        }
    }
}
