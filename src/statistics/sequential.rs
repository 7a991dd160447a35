//! Confidence sequences: intervals that hold after every game at once, so that the games may stop
//! as soon as an interval decides.

use super::{Difference, ERROR_RATE, Verdict, boundary};
use serde::Serialize;

/// The sequence expects a true mean of about 1/√4 of a game's deviation. Any value is valid; this
/// one decides a large difference in few games, and costs little for a small one.
const PRIOR_PRECISION: f64 = 4.0;
/// No forecast is of more games.
const LONGEST_FORECAST: f64 = 1e12;

/// What an interval needs to know of some scores, or of their differences.
#[derive(Clone, Copy, Debug, Default)]
struct Sums {
    count: f64,
    total: f64,
    squares: f64,
    best_score: f64,
}

impl Sums {
    fn add(&mut self, sample: f64, score: f64) {
        self.count += 1.0;
        self.total += sample;
        self.squares += sample * sample;
        self.best_score = self.best_score.max(score);
    }

    fn mean(&self) -> f64 {
        self.total / self.count
    }

    fn variance(&self) -> f64 {
        (self.squares / self.count - self.mean().powi(2)).max(0.0)
    }

    fn interval(&self, error_rate: f64) -> Option<[f64; 2]> {
        let half = self.half_width(self.count, self.variance(), error_rate)?;
        Some([self.mean() - half, self.mean() + half])
    }

    /// Half the interval of `count` samples with this variance, by the sequential t-test with a
    /// normal prior, as `docs/lab.md` gives it. The first few samples rule nothing out.
    fn half_width(&self, count: f64, variance: f64, error_rate: f64) -> Option<f64> {
        // Two players may differ in one game of 20, and by a great deal. So the spread is taken to
        // include one more game that is off by the best score: 20 equal games then prove little.
        let variance = variance + self.best_score.powi(2) / count;
        let weight = count + PRIOR_PRECISION;
        let level = libm::pow(error_rate.powi(2) * PRIOR_PRECISION / weight, 1.0 / count);
        let divisor = level * weight - PRIOR_PRECISION;
        (divisor > 0.0).then(|| (variance * weight * (1.0 - level) / divisor).sqrt())
    }

    /// The number of samples with this variance at which half the interval is at most `points`.
    fn count_for(&self, points: f64, variance: f64, error_rate: f64) -> u64 {
        let is_enough = |count: f64| {
            let half = self.half_width(count, variance, error_rate);
            half.is_some_and(|half| half <= points)
        };
        boundary(self.count, LONGEST_FORECAST, is_enough).ceil() as u64
    }
}

/// An interval of the mean score that holds whenever the games stop.
pub fn mean_sequence(scores: &[f64]) -> Option<[f64; 2]> {
    let mut sums = Sums::default();
    for &score in scores {
        sums.add(score, score);
    }
    let [low, high] = sums.interval(ERROR_RATE)?;
    Some([low.max(0.0), high])
}

/// When a sequential test stops.
#[derive(Clone, Copy, Debug)]
pub struct StoppingRule {
    /// The difference that is too small to matter, as a share of the first player's mean.
    pub margin: f64,
    /// Each later one is compared with the first.
    pub players: usize,
    /// It stops here, decided or not.
    pub most_games: u64,
}

impl StoppingRule {
    /// Of one comparison. The comparisons share the rate, so that all verdicts are right together.
    fn error_rate(self) -> f64 {
        ERROR_RATE / (self.players - 1) as f64
    }

    /// From the two scores of each seed.
    pub fn difference(self, pairs: &[[f64; 2]]) -> Difference {
        let mut pairing = Pairing::new(self);
        for &[first, second] in pairs {
            pairing.add(first, second);
        }
        pairing.difference()
    }
}

/// A later player against the first.
#[derive(Clone, Debug)]
struct Pairing {
    rule: StoppingRule,
    differences: Sums,
    first_total: f64,
}

impl Pairing {
    fn new(rule: StoppingRule) -> Self {
        Self {
            rule,
            differences: Sums::default(),
            first_total: 0.0,
        }
    }

    fn add(&mut self, first: f64, second: f64) {
        self.differences.add(second - first, first.max(second));
        self.first_total += first;
    }

    fn first_mean(&self) -> f64 {
        self.first_total / self.differences.count
    }

    fn margin_in_points(&self) -> f64 {
        self.rule.margin * self.first_mean()
    }

    fn ci95(&self) -> Option<[f64; 2]> {
        self.differences.interval(self.rule.error_rate())
    }

    fn verdict(&self) -> Verdict {
        Verdict::of(self.ci95(), Some(self.margin_in_points()))
    }

    fn difference(&self) -> Difference {
        let verdict = self.verdict();
        Difference {
            mean: self.differences.mean(),
            ci95: self.ci95(),
            verdict,
            games_to_settle: (verdict == Verdict::Unclear).then(|| self.games_expected()),
            games: self.differences.count as u64,
            margin: Some(self.rule.margin),
        }
    }

    /// When an interval around the present mean will leave out 0, or fit within the margin.
    fn games_expected(&self) -> u64 {
        let sums = &self.differences;
        let size = sums.mean().abs();
        let half = size.max(self.margin_in_points() - size);
        sums.count_for(half, sums.variance(), self.rule.error_rate())
    }

    /// When any interval will do one or the other: once it is no wider than the margin.
    fn games_at_most(&self) -> u64 {
        let sums = &self.differences;
        // The first games show too little of the spread.
        let variance = sums.variance() + self.first_mean().powi(2) / sums.count;
        let half = self.margin_in_points() / 2.0;
        sums.count_for(half, variance, self.rule.error_rate())
    }
}

/// Where a sequential comparison stands.
#[derive(Clone, Debug, Serialize)]
pub struct Interim {
    /// How many each entrant has had.
    pub games: u64,
    /// Each entrant's mean score.
    pub means: Vec<f64>,
    /// Each later entrant against the first.
    pub differences: Vec<Difference>,
    /// About how many games each will have had at the end, if the differences so far hold.
    pub games_expected: u64,
    /// About how many at most, whatever the differences turn out to be.
    pub games_at_most: u64,
}

impl Interim {
    /// Whether no verdict is unclear, so that the games stop.
    pub fn is_decided(&self) -> bool {
        let mut differences = self.differences.iter();
        differences.all(|difference| difference.verdict != Verdict::Unclear)
    }
}

/// Compares each later player with the first, a seed at a time.
#[derive(Clone, Debug)]
pub struct SequentialTest {
    rule: StoppingRule,
    pairings: Vec<Pairing>,
    games: u64,
}

impl SequentialTest {
    /// The rule must have at least two players.
    pub fn new(rule: StoppingRule) -> Self {
        Self {
            rule,
            pairings: vec![Pairing::new(rule); rule.players - 1],
            games: 0,
        }
    }

    /// Adds each player's score on the next seed.
    pub fn add(&mut self, scores: &[f64]) {
        for (pairing, &score) in self.pairings.iter_mut().zip(&scores[1..]) {
            pairing.add(scores[0], score);
        }
        self.games += 1;
    }

    /// How many each player has had.
    pub fn games(&self) -> u64 {
        self.games
    }

    /// Whether it is decided, or has had its most games.
    pub fn is_over(&self) -> bool {
        let is_clear = |pairing: &Pairing| pairing.verdict() != Verdict::Unclear;
        self.games >= self.rule.most_games || (self.games > 0 && self.pairings.iter().all(is_clear))
    }

    /// There must have been a game.
    pub fn interim(&self) -> Interim {
        let first_mean = self.pairings[0].first_mean();
        let mut interim = Interim {
            games: self.games,
            means: vec![first_mean],
            differences: Vec::new(),
            games_expected: self.games,
            games_at_most: self.games,
        };
        for pairing in &self.pairings {
            let difference = pairing.difference();
            if let Some(expected) = difference.games_to_settle {
                let at_most = pairing.games_at_most().max(expected);
                interim.games_expected = interim.games_expected.max(expected);
                interim.games_at_most = interim.games_at_most.max(at_most);
            }
            interim.means.push(first_mean + difference.mean);
            interim.differences.push(difference);
        }
        interim.games_expected = interim.games_expected.min(self.rule.most_games);
        interim.games_at_most = interim.games_at_most.min(self.rule.most_games);
        interim
    }
}
