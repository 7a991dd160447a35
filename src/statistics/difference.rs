//! How much better one player is than another, and the words for it.

use super::{Estimate, Z_95, estimate_with, mean, unseen_squares};
use crate::text::{compact, thousands};
use serde::Serialize;
use std::fmt;

/// Four tests in five detect a difference that lies this many standard errors beyond `Z_95`.
const Z_POWER: f64 = 0.841_621_233_572_914;

/// What the interval of a [`Difference`] says of the second player.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// It lies above 0.
    Better,
    /// It lies below 0.
    Worse,
    /// It includes 0, and lies within the [margin](Difference::margin).
    NoDifference,
    /// None of these, or there is no interval.
    Unclear,
}

impl Verdict {
    /// For an interval, and a margin in points.
    pub(super) fn of(ci95: Option<[f64; 2]>, margin: Option<f64>) -> Self {
        match (ci95, margin) {
            (Some([low, _]), _) if low > 0.0 => Self::Better,
            (Some([_, high]), _) if high < 0.0 => Self::Worse,
            (Some([low, high]), Some(margin)) if high.max(-low) <= margin => Self::NoDifference,
            _ => Self::Unclear,
        }
    }
}

/// The second player's score minus the first's, over the same seeds. It prints as
/// "worse, -9,352 points a game (95%: -12,606 to -6,099)".
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Difference {
    /// In points a game.
    pub mean: f64,
    /// Its 95% interval. One game gives none, and nor do the first few of a sequential test.
    pub ci95: Option<[f64; 2]>,
    /// What that interval says.
    pub verdict: Verdict,
    /// If unclear: about how many games would settle a true difference of this size.
    pub games_to_settle: Option<u64>,
    /// How many each player had.
    pub games: u64,
    /// In a sequential test: the difference that is too small to matter, as a share of the first
    /// player's mean.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub margin: Option<f64>,
}

/// From the two scores of each seed, for a number of games that was fixed beforehand.
pub fn difference(pairs: &[[f64; 2]]) -> Difference {
    let differences: Vec<f64> = pairs.iter().map(|[a, b]| b - a).collect();
    // Players whose every game was the same have no spread to widen.
    let unseen = if differences.iter().all(|&points| points == 0.0) {
        0.0
    } else {
        let (first, second): (Vec<f64>, Vec<f64>) = pairs.iter().map(|&[a, b]| (a, b)).unzip();
        unseen_squares(pairs.len(), mean(&first).max(mean(&second)))
    };
    let Estimate {
        mean,
        ci95,
        deviation,
    } = estimate_with(&differences, unseen);
    let games = pairs.len() as u64;
    let verdict = Verdict::of(ci95, None);
    let needed = ((Z_95 + Z_POWER) * deviation / mean).powi(2);
    let games_to_settle = (verdict == Verdict::Unclear && needed.is_finite())
        .then(|| (needed.ceil() as u64).max(2 * games));
    Difference {
        mean,
        ci95,
        verdict,
        games_to_settle,
        games,
        margin: None,
    }
}

impl Difference {
    /// "better", "worse", "no difference above 5%" or "unclear".
    pub fn verdict_words(&self) -> String {
        match self.verdict {
            Verdict::Better => "better".into(),
            Verdict::Worse => "worse".into(),
            Verdict::NoDifference => {
                let percent = 100.0 * self.margin.unwrap_or_default();
                format!("no difference above {}%", compact(percent, 6))
            }
            Verdict::Unclear => "unclear".into(),
        }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let signed = |points: f64| {
            let sign = if points > 0.0 { "+" } else { "" };
            // A test stops just as its interval leaves 0 out, so that end must not print as 0.
            if points.abs() < 1.0 {
                format!("{sign}{}", compact(points, 1))
            } else {
                format!("{sign}{}", thousands(points))
            }
        };
        let interval = match self.ci95 {
            Some([low, high]) => format!("95%: {} to {}", signed(low), signed(high)),
            None if self.games == 1 => "one game gives no interval".into(),
            None => "too few games for an interval".into(),
        };
        let (verdict, mean) = (self.verdict_words(), signed(self.mean));
        write!(f, "{verdict}, {mean} points a game ({interval})")
    }
}
