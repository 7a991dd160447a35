//! 95% intervals, and the verdict on a difference. `docs/lab.md` gives the methods.

mod difference;
mod sequential;
mod shares;
#[cfg(test)]
mod tests;

pub use difference::{Difference, Verdict, difference};
pub use sequential::{Interim, SequentialTest, StoppingRule, mean_sequence};
pub use shares::{share_interval, share_sequence};

use statrs::distribution::{ContinuousCDF, StudentsT};

/// How often an interval may miss.
const ERROR_RATE: f64 = 0.05;
pub const Z_95: f64 = 1.959_963_984_540_054;
/// From this many games on, Student's interval holds for scores as it is.
const ENOUGH_GAMES: f64 = 20.0;

#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub mean: f64,
    /// Student's interval. One sample has none.
    pub ci95: Option<[f64; 2]>,
    pub deviation: f64,
}

pub fn mean(samples: &[f64]) -> f64 {
    samples.iter().sum::<f64>() / samples.len() as f64
}

/// The middle sample, or the mean of the middle two. It is 0 if there are none.
pub fn median(samples: &[f64]) -> f64 {
    let mut sorted = samples.to_vec();
    sorted.sort_by(f64::total_cmp);
    if sorted.is_empty() {
        0.0
    } else {
        sorted[(sorted.len() - 1) / 2].midpoint(sorted[sorted.len() / 2])
    }
}

pub fn estimate(samples: &[f64]) -> Estimate {
    estimate_with(samples, 0.0)
}

/// `extra_squares` is added to the sum of the samples' squared deviations.
fn estimate_with(samples: &[f64], extra_squares: f64) -> Estimate {
    let count = samples.len() as f64;
    let mean = mean(samples);
    let squares: f64 = samples.iter().map(|sample| (sample - mean).powi(2)).sum();
    let deviation = ((squares + extra_squares) / (count - 1.0)).sqrt();
    let ci95 = t_quantile(count - 1.0).map(|quantile| {
        let half = quantile * deviation / count.sqrt();
        [mean - half, mean + half]
    });
    Estimate {
        mean,
        ci95,
        deviation,
    }
}

/// The interval of the mean score, for a number of games that was fixed beforehand.
pub fn mean_interval(scores: &[f64]) -> Option<[f64; 2]> {
    let unseen = unseen_squares(scores.len(), mean(scores));
    let [low, high] = estimate_with(scores, unseen).ci95?;
    Some([low.max(0.0), high])
}

/// Scores have a peak for each largest tile, and a few games may all lie in one. So their spread is
/// taken to include half a game that is off by the mean score, and less of it as games are added.
fn unseen_squares(games: usize, mean_score: f64) -> f64 {
    let weight = 1.0 - (games as f64 / ENOUGH_GAMES).powi(2);
    weight.max(0.0) * mean_score.powi(2) / 2.0
}

/// The 97.5% quantile of Student's t with this many degrees of freedom, if there are any.
fn t_quantile(freedom: f64) -> Option<f64> {
    if freedom < 1000.0 {
        return Some(StudentsT::new(0.0, 1.0, freedom).ok()?.inverse_cdf(0.975));
    }
    // statrs loses precision as the freedom grows, and at last never returns. From here on, Fisher's
    // expansion around the normal quantile is right to 11 decimals.
    let z = |power| Z_95.powi(power);
    let first = (z(3) + z(1)) / 4.0;
    let second = (5.0 * z(5) + 16.0 * z(3) + 3.0 * z(1)) / 96.0;
    let third = (3.0 * z(7) + 19.0 * z(5) + 17.0 * z(3) - 15.0 * z(1)) / 384.0;
    Some(Z_95 + (first + (second + third / freedom) / freedom) / freedom)
}

/// Goes from `start` towards `end`, and gives the point from which `is_past` holds, by bisection.
fn boundary(mut start: f64, mut end: f64, is_past: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..50 {
        let middle = start.midpoint(end);
        if is_past(middle) {
            end = middle;
        } else {
            start = middle;
        }
    }
    end
}
