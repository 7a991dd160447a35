//! How quickly a game is shown.

use std::time::Duration;

/// Level `n` is 2ⁿ moves a second.
const FIRST_LEVEL: u32 = 2;
/// This level does not wait at all.
const TOP_LEVEL: u32 = 11;

/// By default, slow enough to follow. Only the user changes it.
#[derive(Clone, Copy, Debug)]
pub struct Pace {
    level: u32,
}

impl Default for Pace {
    fn default() -> Self {
        Self { level: FIRST_LEVEL }
    }
}

impl Pace {
    pub(super) const FULL_SPEED: Self = Self { level: TOP_LEVEL };

    /// The time that a move takes.
    pub(super) fn wait(self) -> Duration {
        match self.level {
            TOP_LEVEL => Duration::ZERO,
            level => Duration::from_secs(1) / (1 << level),
        }
    }

    /// Doubles the speed for 1, and halves it for −1.
    pub(super) fn change(&mut self, by: i32) {
        self.level = self.level.saturating_add_signed(by).min(TOP_LEVEL);
    }

    pub(super) fn describe(self) -> String {
        match self.level {
            TOP_LEVEL => "full speed".into(),
            level => format!("{} moves/s", 1 << level),
        }
    }
}
