//! Simulations of how often each interval and verdict is wrong.

use super::shares::binomial;
use super::*;
use crate::game::Dice;

const TRIALS: usize = 1000;
/// `WEAK` is more skewed than the shipped players. Its intervals of 5 to 20 games cover 92 to 94% of
/// the time, and the trials add their noise. Student's interval alone covers 73% with 2 games.
const LEAST_COVERAGE: f64 = 0.90;

/// A simulated player: the peaks of its scores, each with its chance in 100. A score lies within 5%
/// of its peak.
#[derive(Clone, Copy, Debug)]
struct Scores(&'static [(usize, f64)]);

/// Its rare long games carry much of its mean.
const WEAK: Scores = Scores(&[(25, 12e3), (45, 32e3), (26, 70e3), (4, 140e3)]);
/// Most of its games end in one place, and a few far earlier.
const STRONG: Scores = Scores(&[(4, 160e3), (20, 380e3), (74, 780e3), (2, 1400e3)]);
/// As with `--until-tile`.
const CAPPED: Scores = Scores(&[(10, 8e3), (90, 20e3)]);

impl Scores {
    fn mean(self) -> f64 {
        let parts = self.0.iter().map(|&(chance, peak)| chance as f64 * peak);
        parts.sum::<f64>() / 100.0
    }

    fn draw(self, dice: &mut Dice) -> f64 {
        let mut lot = dice.below(100);
        for &(chance, peak) in self.0 {
            if lot < chance {
                return peak * (0.95 + dice.below(1001) as f64 / 1e4);
            }
            lot -= chance;
        }
        unreachable!("the chances add up to 100")
    }
}

fn share_of_trials(mut trial: impl FnMut(&mut Dice) -> bool) -> f64 {
    let mut dice = Dice::new(1, 0.0);
    (0..TRIALS).filter(|_| trial(&mut dice)).count() as f64 / TRIALS as f64
}

fn covers(interval: Option<[f64; 2]>, truth: f64) -> bool {
    interval.is_none_or(|[low, high]| (low..=high).contains(&truth))
}

fn paired(dice: &mut Dice, [first, second]: [Scores; 2], gain: f64, games: usize) -> Difference {
    let pair = |_| [first.draw(dice), second.draw(dice) + gain];
    difference(&(0..games).map(pair).collect::<Vec<_>>())
}

#[test]
fn intervals_cover_a_known_mean_with_few_games_and_with_many() {
    for player in [WEAK, STRONG] {
        for games in [2, 3, 5, 10, 20, 100] {
            let covered = share_of_trials(|dice| {
                let scores: Vec<f64> = (0..games).map(|_| player.draw(dice)).collect();
                covers(mean_interval(&scores), player.mean())
            });
            let most = if games < 20 { 1.0 } else { 0.97 };
            assert!(
                (LEAST_COVERAGE..=most).contains(&covered),
                "{player:?}, {games} games: {covered}"
            );
        }
    }
}

#[test]
fn intervals_cover_a_known_difference_with_few_games() {
    for players in [[WEAK, STRONG], [STRONG, STRONG], [CAPPED, WEAK]] {
        let truth = players[1].mean() - players[0].mean();
        for games in [2, 3, 5, 10] {
            let covered =
                share_of_trials(|dice| covers(paired(dice, players, 0.0, games).ci95, truth));
            assert!(
                covered > LEAST_COVERAGE,
                "{players:?}, {games} games: {covered}"
            );
        }
    }
}

#[test]
fn share_intervals_cover_every_share() {
    for count in [1, 2, 5, 10, 19, 30, 100] {
        let intervals: Vec<_> = (0..=count)
            .map(|hits| share_interval(hits, count))
            .collect();
        for chance in (0..=500).map(|step| f64::from(step) / 500.0) {
            let right = (0..=count).filter(|&hits| covers(Some(intervals[hits]), chance));
            let covered: f64 = right.map(|hits| binomial(hits, count, chance)).sum();
            let least = if count < 20 { 0.95 } else { 0.93 };
            assert!(covered >= least, "{chance} of {count}: {covered}");
        }
    }
}

#[test]
fn equal_players_are_called_different_5_times_in_100() {
    let called =
        share_of_trials(|dice| paired(dice, [WEAK; 2], 0.0, 30).verdict != Verdict::Unclear);
    assert!((0.03..0.07).contains(&called), "{called}");
}

#[test]
fn the_games_said_to_settle_a_difference_usually_do() {
    // The differences of two weak players deviate by about 41,000.
    let pilot = [[0.0, 51e3], [31e3, 0.0]].repeat(20);
    let games = difference(&pilot).games_to_settle.unwrap() as usize;
    let settled =
        share_of_trials(|dice| paired(dice, [WEAK; 2], 10e3, games).verdict == Verdict::Better);
    assert!((0.72..0.88).contains(&settled), "{games} games: {settled}");
}

/// Runs sequential tests of players whose scores on one seed come from `seed`, and whose means are
/// `means`. Gives the share of tests with a false verdict or a false interval at the stop, and the
/// median number of games.
fn stop_early<const N: usize>(
    means: [f64; N],
    margin: f64,
    seed: impl Fn(&mut Dice) -> [f64; N],
) -> (f64, f64) {
    let rule = StoppingRule {
        margin,
        players: N,
        most_games: u64::MAX,
    };
    let mut lengths = Vec::new();
    let wrong = share_of_trials(|dice| {
        let mut test = SequentialTest::new(rule);
        while !test.is_over() {
            test.add(&seed(dice));
        }
        lengths.push(test.games() as f64);
        let differences = test.interim().differences;
        differences.iter().zip(&means[1..]).any(|(found, mean)| {
            let truth = mean - means[0];
            let is_right = match found.verdict {
                Verdict::Better => truth > 0.0,
                Verdict::Worse => truth < 0.0,
                Verdict::NoDifference => truth.abs() < margin * means[0],
                Verdict::Unclear => false,
            };
            !is_right || !covers(found.ci95, truth)
        })
    });
    (wrong, median(&lengths))
}

#[test]
fn a_sequential_verdict_is_wrong_at_most_5_times_in_100() {
    // The hardest cases are no difference, and one just over the margin.
    for player in [WEAK, STRONG, CAPPED] {
        for factor in [1.0, 1.101, 0.899, 1.04] {
            let means = [player.mean(), factor * player.mean()];
            let (wrong, _) = stop_early(means, 0.1, |dice| {
                [player.draw(dice), factor * player.draw(dice)]
            });
            assert!(wrong <= ERROR_RATE, "{player:?} times {factor}: {wrong}");
        }
    }
}

#[test]
fn equal_means_with_opposite_skews_are_seldom_called_different() {
    let factor = WEAK.mean() / CAPPED.mean();
    let (wrong, _) = stop_early([WEAK.mean(); 2], 0.1, |dice| {
        [WEAK.draw(dice), factor * CAPPED.draw(dice)]
    });
    assert!(wrong <= ERROR_RATE, "{wrong}");
}

#[test]
fn a_large_difference_is_decided_in_few_games() {
    let (wrong, games) = stop_early([STRONG.mean(), WEAK.mean()], 0.05, |dice| {
        [STRONG.draw(dice), WEAK.draw(dice)]
    });
    assert!(wrong <= ERROR_RATE && games <= 12.0, "{wrong}, {games}");
}

#[test]
fn identical_games_end_in_no_difference() {
    let (wrong, games) = stop_early([WEAK.mean(); 2], 0.05, |dice| [WEAK.draw(dice); 2]);
    assert!(wrong == 0.0 && games < 300.0, "{wrong}, {games}");
    assert_eq!(stop_early([1.0; 2], 0.05, |_| [0.0; 2]), (0.0, 7.0));
}

#[test]
fn a_run_of_identical_games_does_not_hide_a_rare_large_difference() {
    // The second player plays as the first, but loses one game in 16 at once.
    for player in [WEAK, STRONG, CAPPED] {
        let means = [player.mean(), player.mean() * 15.0 / 16.0];
        let (wrong, _) = stop_early(means, 0.05, |dice| {
            let score = player.draw(dice);
            [score, if dice.below(16) == 0 { 0.0 } else { score }]
        });
        assert!(wrong <= ERROR_RATE, "{player:?}: {wrong}");
    }
}

#[test]
fn the_verdicts_on_many_players_are_right_together() {
    let factors = [1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.201, 0.5];
    let means = factors.map(|factor| factor * WEAK.mean());
    let (wrong, _) = stop_early(means, 0.2, |dice| {
        factors.map(|factor| factor * WEAK.draw(dice))
    });
    assert!(wrong <= ERROR_RATE, "{wrong}");
}

#[test]
fn a_mean_stays_within_its_sequence_after_every_game() {
    for player in [WEAK, STRONG, CAPPED] {
        let always = share_of_trials(|dice| {
            let scores: Vec<f64> = (0..150).map(|_| player.draw(dice)).collect();
            (1..=150).all(|games| covers(mean_sequence(&scores[..games]), player.mean()))
        });
        assert!(always >= 1.0 - ERROR_RATE, "{player:?}: {always}");
    }
}

#[test]
fn a_sequence_ends_where_the_t_test_rules_a_mean_out() {
    for count in [8, 40, 3000] {
        let scores: Vec<f64> = (0..count).map(|game| [90.0, 110.0][game % 2]).collect();
        let n = count as f64;
        let deviation = (100.0 + 110.0 * 110.0 / n).sqrt();
        let z = (mean_sequence(&scores).unwrap()[1] - 100.0) / deviation;
        let explained = n / (n + 4.0) * z * z / (1.0 + z * z);
        let evidence = (4.0 / (n + 4.0)).sqrt() * (1.0 - explained).powf(-n / 2.0);
        assert!((evidence - 20.0).abs() < 1e-6, "{count}: {evidence}");
    }
}

#[test]
fn a_share_stays_within_its_sequence_after_every_game() {
    let after = |count: usize| (0..=count).map(move |hits| share_sequence(hits, count));
    let intervals: Vec<Vec<[f64; 2]>> = (1..=100).map(|count| after(count).collect()).collect();
    for percent in [1, 20, 50, 95] {
        let always = share_of_trials(|dice| {
            let mut hits = 0;
            intervals.iter().all(|by_hits| {
                hits += usize::from(dice.below(100) < percent);
                covers(Some(by_hits[hits]), percent as f64 / 100.0)
            })
        });
        assert!(always >= 1.0 - ERROR_RATE, "{percent}%: {always}");
    }
}

#[test]
fn the_forecast_is_near_the_games_that_a_test_takes() {
    let mut test = SequentialTest::new(StoppingRule {
        margin: 0.05,
        players: 2,
        most_games: u64::MAX,
    });
    let mut forecasts = Vec::new();
    while !test.is_over() {
        let gain = if test.games().is_multiple_of(2) {
            50.0
        } else {
            -30.0
        };
        test.add(&[100.0, 100.0 + gain]);
        forecasts.push(test.interim());
    }
    let early = &forecasts[19];
    assert!(early.games_expected.abs_diff(test.games()) < test.games() / 10);
    assert!(early.games_at_most > 10 * test.games() && !early.is_decided());
    assert_eq!(early.means, [100.0, 110.0]);
    assert!(forecasts.last().unwrap().is_decided());
}

#[test]
fn an_interval_that_just_leaves_0_out_shows_that() {
    let found = Difference {
        ci95: Some([-2000.0, -0.27]),
        ..difference(&[[1000.0, 0.0]; 20])
    };
    let words = "worse, -1,000 points a game (95%: -2,000 to -0.3)";
    assert_eq!(found.to_string(), words);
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
    let is_near = |found: [f64; 2], expected: [f64; 2]| {
        (found[0] - expected[0]).abs() < 1e-4 && (found[1] - expected[1]).abs() < 1e-4
    };
    let student = estimate(&[1.0, 2.0, 3.0, 4.0, 5.0]).ci95.unwrap();
    assert!(is_near(student, [1.0368, 4.9632]));
    assert!(is_near(share_interval(0, 10), [0.0, 0.3085]));
    assert!(is_near(share_interval(17, 20), [0.6211, 0.9679]));
    assert!(is_near(share_interval(50, 100), [0.4038, 0.5962]));
    assert_eq!(estimate(&[7.0]).ci95, None);
    assert_eq!(median(&[4.0, 1.0, 9.0, 2.0]), 3.0);
}
