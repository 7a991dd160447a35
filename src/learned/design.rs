//! The choices in a network that an author does not make. Weights carry their own, so that a better
//! default never changes how existing ones play.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Design {
    /// Patterns see every rank, and a lane's bend is sharp. Files of version 1 have this one.
    #[default]
    Plain,
    /// Patterns see the big tiles as walls, and a lane's bend is smooth. New networks have this one.
    Walled,
}

/// A smooth bend ends at 2 to this power: a quarter of a weight of 1.
pub const KNEE_BITS: u32 = 9;

impl Design {
    /// Where a lane's slope reaches 1. It rises evenly from 0 to there.
    #[inline(always)]
    pub fn knee(self) -> i16 {
        match self {
            Self::Plain => 0,
            Self::Walled => 1 << KNEE_BITS,
        }
    }
}
