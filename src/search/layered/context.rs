//! What every part of the layered search may need to know.

use crate::search::Rules;
use crate::search::chance::Spawns;
use crate::search::{Iteration, Scoring};
use crate::simd::Simd;

/// Why a search has no result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stop {
    OutOfTime,
    /// It would store more replies than its capacity.
    OutOfMemory,
    /// The arena must grow first.
    ArenaFull,
}

/// What stays the same throughout one iteration.
pub struct Context<'a> {
    pub(super) iteration: Iteration<'a>,
    pub simd: Simd,
    pub rules: Rules,
    pub spawns: &'a Spawns,
}

impl Context<'_> {
    pub fn is_wide(&self) -> bool {
        matches!(self.iteration.scoring, Scoring::Wide(_))
    }

    pub fn check_time(&self) -> Result<(), Stop> {
        if (self.iteration.is_late)() {
            return Err(Stop::OutOfTime);
        }
        Ok(())
    }
}
