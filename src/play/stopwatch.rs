//! The time that a game's decisions take.

use std::time::Duration;
use web_time::Instant;

/// Of a run of instant decisions, one in this many is timed, and stands for the others.
const SAMPLE: u32 = 64;

#[derive(Default)]
pub struct Stopwatch {
    pub total: Duration,
    pub slowest: Duration,
    /// The last decision that was timed.
    last: Duration,
    untimed_left: u32,
}

impl Stopwatch {
    /// Reading the clock twice costs a third of a move at depth 1, so instant ones are sampled.
    #[inline]
    pub fn start(&self, is_instant: bool) -> Option<Instant> {
        (!is_instant || self.untimed_left == 0).then(Instant::now)
    }

    #[inline]
    pub fn stop(&mut self, started: Option<Instant>) {
        if let Some(started) = started {
            self.last = started.elapsed();
            self.slowest = self.slowest.max(self.last);
            self.untimed_left = SAMPLE;
        }
        self.untimed_left -= 1;
        self.total += self.last;
    }
}
