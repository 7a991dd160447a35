//! Intervals for the share of games in which something happened.

use super::{ERROR_RATE, Z_95, boundary};
use libm::{exp, lgamma, log, log1p};

/// With fewer hits or misses than this, Wilson's interval can miss one time in five.
const FEW: usize = 10;

/// For a number of games that was fixed beforehand: Wilson's interval or, with few hits or few
/// misses, the exact one of Clopper and Pearson.
pub fn share_interval(hits: usize, count: usize) -> [f64; 2] {
    let misses = count - hits;
    if hits < FEW {
        exact_interval(hits, count)
    } else if misses < FEW {
        let [low, high] = exact_interval(misses, count);
        [1.0 - high, 1.0 - low]
    } else {
        wilson_interval(hits, count)
    }
}

fn wilson_interval(hits: usize, count: usize) -> [f64; 2] {
    let share = hits as f64 / count as f64;
    let weight = Z_95 * Z_95 / count as f64;
    let centre = (share + weight / 2.0) / (1.0 + weight);
    let half = (weight * share * (1.0 - share) + weight * weight / 4.0).sqrt() / (1.0 + weight);
    [centre - half, centre + half]
}

fn exact_interval(hits: usize, count: usize) -> [f64; 2] {
    let fewer_than = |limit: usize, chance: f64| -> f64 {
        (0..limit).map(|hits| binomial(hits, count, chance)).sum()
    };
    let share = hits as f64 / count as f64;
    let tail = ERROR_RATE / 2.0;
    [
        boundary(share, 0.0, |chance| 1.0 - fewer_than(hits, chance) < tail),
        boundary(share, 1.0, |chance| fewer_than(hits + 1, chance) < tail),
    ]
}

/// An interval that holds whenever the games stop: Robbins's confidence sequence. It has the chances
/// under which these hits are at least a twentieth as likely as under a chance drawn at random.
pub fn share_sequence(hits: usize, count: usize) -> [f64; 2] {
    let is_ruled_out = |chance| binomial(hits, count, chance) < ERROR_RATE / (count + 1) as f64;
    let share = hits as f64 / count as f64;
    [0.0, 1.0].map(|end| boundary(share, end, is_ruled_out))
}

/// The chance of exactly this many hits.
pub(super) fn binomial(hits: usize, count: usize, chance: f64) -> f64 {
    let (hits, misses) = (hits as f64, (count - hits) as f64);
    let orders = lgamma(hits + misses + 1.0) - lgamma(hits + 1.0) - lgamma(misses + 1.0);
    // With no hits a chance of 0 is possible, though it has no logarithm; and so for misses and 1.
    let times = |count: f64, logarithm: f64| if count == 0.0 { 0.0 } else { count * logarithm };
    exp(orders + times(hits, log(chance)) + times(misses, log1p(-chance)))
}
