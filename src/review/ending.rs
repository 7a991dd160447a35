//! Whether a game was lost to bad play or to bad luck.

use super::{Grade, Judged, RISK_TILES, Review};
use crate::advice::chance_text;
use crate::text::thousands;
use std::fmt;

/// A board that is still alive this many moves after a mistake has mostly got over it.
const LAST_MOVES: usize = 100;

/// Why a game was lost. It prints as a sentence or two.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CauseOfLoss {
    /// The last position has a legal move.
    Unfinished,
    /// The costliest mistake or blunder among the last moves.
    BadPlay(Judged),
    /// The last moves have none.
    BadLuck {
        /// The new tile after this move raised the risk most.
        before: Judged,
        /// What it raised it to.
        risk: f64,
    },
}

impl CauseOfLoss {
    pub(super) fn of(review: &Review) -> Self {
        let last_moves = &review.moves[review.moves.len().saturating_sub(LAST_MOVES)..];
        if !review.last.board.is_lost() {
            return Self::Unfinished;
        }
        let costliest = last_moves
            .iter()
            .filter(|one| one.grade() >= Grade::Mistake)
            .max_by(|one, other| one.cost().total_cmp(&other.cost()));
        if let Some(&costliest) = costliest {
            return Self::BadPlay(costliest);
        }
        let mut unluckiest = Self::Unfinished;
        let mut largest_rise = f64::NEG_INFINITY;
        for (index, &before) in last_moves.iter().enumerate() {
            let next = last_moves.get(index + 1);
            let risk = next.map_or(1.0, |next| next.opinion.least_risk());
            if risk - before.risk() > largest_rise {
                largest_rise = risk - before.risk();
                unluckiest = Self::BadLuck { before, risk };
            }
        }
        unluckiest
    }

    /// As JSON has it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Unfinished => "unfinished",
            Self::BadPlay(_) => "bad_play",
            Self::BadLuck { .. } => "bad_luck",
        }
    }

    /// The number of the move to look at.
    pub fn turning_point(&self) -> Option<u64> {
        match self {
            Self::Unfinished => None,
            Self::BadPlay(one) | Self::BadLuck { before: one, .. } => Some(one.number()),
        }
    }
}

impl fmt::Display for CauseOfLoss {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Unfinished => f.write_str("The game stopped before it was lost."),
            Self::BadPlay(one) => write!(
                f,
                "Lost to bad play: move {} was a {} that cost {}. It went {}, and {} was better.",
                thousands(one.number() as f64),
                one.grade().name(),
                chance_text(one.cost()),
                one.played,
                one.opinion.best
            ),
            Self::BadLuck { before, risk } => write!(
                f,
                "Lost to bad luck: there was no mistake near the end. The new tile after \
                 move {} raised the risk of dying within {RISK_TILES} tiles from {} to {}.",
                thousands(before.number() as f64),
                chance_text(before.risk()),
                chance_text(*risk)
            ),
        }
    }
}
