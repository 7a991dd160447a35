//! 95% intervals, and the verdict on a difference.

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, StudentsT};

pub const Z_95: f64 = 1.959_963_984_540_054;
/// Four tests in five detect a difference that lies this many standard errors beyond `Z_95`.
const Z_POWER: f64 = 0.841_621_233_572_914;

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
    let count = samples.len() as f64;
    let mean = mean(samples);
    let deviation = (samples
        .iter()
        .map(|sample| (sample - mean).powi(2))
        .sum::<f64>()
        / (count - 1.0))
        .sqrt();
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

/// Wilson's interval for a share, which stays honest near 0 and 1.
pub fn share_interval(hits: usize, count: usize) -> [f64; 2] {
    let share = hits as f64 / count as f64;
    let weight = Z_95 * Z_95 / count as f64;
    let centre = (share + weight / 2.0) / (1.0 + weight);
    let half = (weight * share * (1.0 - share) + weight * weight / 4.0).sqrt() / (1.0 + weight);
    [
        (centre - half).clamp(0.0, share),
        (centre + half).clamp(share, 1.0),
    ]
}

/// What the interval of a [`Difference`] says of the second player.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// It lies above 0.
    Better,
    /// It lies below 0.
    Worse,
    /// It includes 0, or there is none.
    Unclear,
}

/// The second player's score minus the first's, over the same seeds.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Difference {
    /// In points a game.
    pub mean: f64,
    /// Student's 95% interval. One game gives none.
    pub ci95: Option<[f64; 2]>,
    /// What that interval says.
    pub verdict: Verdict,
    /// If unclear: about how many games would show a true difference of this size.
    pub games_to_settle: Option<u64>,
}

pub fn difference(differences: &[f64]) -> Difference {
    let Estimate {
        mean,
        ci95,
        deviation,
    } = estimate(differences);
    let verdict = match ci95 {
        Some([low, _]) if low > 0.0 => Verdict::Better,
        Some([_, high]) if high < 0.0 => Verdict::Worse,
        _ => Verdict::Unclear,
    };
    let needed = ((Z_95 + Z_POWER) * deviation / mean).powi(2);
    let games_to_settle = (verdict == Verdict::Unclear && needed.is_finite())
        .then(|| (needed.ceil() as u64).max(2 * differences.len() as u64));
    Difference {
        mean,
        ci95,
        verdict,
        games_to_settle,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Dice;

    const TRIALS: usize = 2000;

    /// Skewed and lumpy, as scores are; the mean is 45,000.
    fn scores(dice: &mut Dice, count: usize) -> Vec<f64> {
        let tiers = [
            10_000, 30_000, 30_000, 30_000, 60_000, 60_000, 10_000, 90_000,
        ];
        (0..count)
            .map(|_| (tiers[dice.below(8)] + dice.below(10_001)) as f64)
            .collect()
    }

    fn share_of_trials(mut trial: impl FnMut(&mut Dice) -> bool) -> f64 {
        let mut dice = Dice::new(1, 0.0);
        (0..TRIALS).filter(|_| trial(&mut dice)).count() as f64 / TRIALS as f64
    }

    #[test]
    fn intervals_cover_a_known_mean_95_times_in_100() {
        for games in [20, 100] {
            let covered = share_of_trials(|dice| {
                let [low, high] = estimate(&scores(dice, games)).ci95.unwrap();
                (low..=high).contains(&45_000.0)
            });
            assert!((0.93..0.965).contains(&covered), "{games} games: {covered}");
        }
    }

    #[test]
    fn share_intervals_cover_a_known_share() {
        let covered = share_of_trials(|dice| {
            let [low, high] = share_interval((0..60).filter(|_| dice.below(10) < 8).count(), 60);
            (low..=high).contains(&0.8)
        });
        assert!((0.93..0.975).contains(&covered), "{covered}");
    }

    fn paired(dice: &mut Dice, games: usize, gain: f64) -> Difference {
        let (first, second) = (scores(dice, games), scores(dice, games));
        difference(
            &first
                .iter()
                .zip(second)
                .map(|(a, b)| b + gain - a)
                .collect::<Vec<_>>(),
        )
    }

    #[test]
    fn equal_players_are_called_different_5_times_in_100() {
        let called = share_of_trials(|dice| paired(dice, 30, 0.0).verdict != Verdict::Unclear);
        assert!((0.035..0.065).contains(&called), "{called}");
    }

    #[test]
    fn the_games_said_to_settle_a_difference_usually_do() {
        // The differences of `scores` deviate by about 36,000.
        let games = difference(&[45_000.0, -27_000.0, 45_000.0, -27_000.0].repeat(10))
            .games_to_settle
            .unwrap();
        let settled = share_of_trials(|dice| {
            paired(dice, games as usize, 9_000.0).verdict == Verdict::Better
        });
        assert!((0.72..0.88).contains(&settled), "{games} games: {settled}");
    }

    #[test]
    fn the_quantile_is_right_for_any_number_of_games() {
        for freedom in [999.0, 1000.0, 5000.0] {
            let student = StudentsT::new(0.0, 1.0, freedom).unwrap();
            assert!((student.cdf(t_quantile(freedom).unwrap()) - 0.975).abs() < 1e-10);
        }
        for (freedom, expected) in [(1e7, 1.959_964_222), (1e9, 1.959_963_987), (1e18, Z_95)] {
            assert!((t_quantile(freedom).unwrap() - expected).abs() < 1e-9);
        }
    }

    #[test]
    fn matches_textbook_values() {
        let [low, high] = estimate(&[1.0, 2.0, 3.0, 4.0, 5.0]).ci95.unwrap();
        assert!((low - 1.036_757).abs() < 1e-5 && (high - 4.963_243).abs() < 1e-5);
        assert!((share_interval(0, 10)[1] - 0.277_533).abs() < 1e-5);
        assert_eq!(estimate(&[7.0]).ci95, None);
        assert_eq!(median(&[4.0, 1.0, 9.0, 2.0]), 3.0);
    }
}
