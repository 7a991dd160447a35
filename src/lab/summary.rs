//! What a set of games says about a strategy.

use super::statistics::{self, Difference};
use crate::game::{End, GameResult};
use crate::text::thousands;
use serde::Serialize;
use std::collections::BTreeMap;

/// The part of a result that statistics need. It is small, since every game's is kept.
#[derive(Clone, Copy)]
struct Game {
    score: u64,
    moves: u64,
    seconds: f64,
    max_tile: u32,
    cut_short: bool,
}

/// One strategy's games by seed, so that the order in which they ended cannot change a figure.
#[derive(Clone, Default)]
pub struct Tally {
    pub name: String,
    games: BTreeMap<u64, Game>,
}

#[derive(Serialize)]
pub struct Summary {
    pub strategy: String,
    pub games: usize,
    pub mean: f64,
    pub ci95: Option<[f64; 2]>,
    pub median: f64,
    pub best: u64,
    pub worst: u64,
    pub worst_seed: u64,
    pub reached: BTreeMap<u32, f64>,
    pub reached_ci95: BTreeMap<u32, [f64; 2]>,
    /// For one game on its thread.
    pub moves_per_second: f64,
    /// Games that a limit stopped before they were lost.
    pub cut_short: usize,
}

#[derive(Serialize)]
pub struct Comparison {
    pub a: String,
    pub b: String,
    #[serde(flatten)]
    pub difference: Difference,
}

impl Tally {
    pub fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            games: BTreeMap::new(),
        }
    }

    /// Gives whether the seed is new; if not, the first result stands.
    pub fn add(&mut self, seed: u64, result: &GameResult) -> bool {
        let GameResult {
            score,
            moves,
            seconds,
            max_tile,
            ..
        } = *result;
        let is_new = !self.has(seed);
        self.games.entry(seed).or_insert(Game {
            score,
            moves,
            seconds,
            max_tile,
            cut_short: result.end != End::Lost,
        });
        is_new
    }

    pub fn has(&self, seed: u64) -> bool {
        self.games.contains_key(&seed)
    }

    pub fn len(&self) -> usize {
        self.games.len()
    }

    /// In rising order.
    pub fn seeds(&self) -> Vec<u64> {
        self.games.keys().copied().collect()
    }

    pub fn scores(&self) -> Vec<f64> {
        self.games.values().map(|game| game.score as f64).collect()
    }

    /// `None` if there are no games.
    pub fn summary(&self) -> Option<Summary> {
        let (&worst_seed, worst) = self.games.iter().min_by_key(|(_, game)| game.score)?;
        let (games, scores) = (|| self.games.values(), self.scores());
        let estimate = statistics::estimate(&scores);
        let lowest = games().map(|game| game.max_tile).fold(128, u32::min);
        let highest = games().map(|game| game.max_tile).fold(32768, u32::max);
        let tiles = (1..32)
            .map(|rank| 1_u32 << rank)
            .filter(|tile| (lowest..=highest).contains(tile));
        let hits: Vec<(u32, usize)> = tiles
            .map(|tile| (tile, games().filter(|game| game.max_tile >= tile).count()))
            .collect();
        let seconds: f64 = games().map(|game| game.seconds).sum();
        Some(Summary {
            strategy: self.name.clone(),
            games: self.len(),
            mean: estimate.mean,
            ci95: estimate.ci95,
            median: statistics::median(&scores),
            best: games().map(|game| game.score).max()?,
            worst: worst.score,
            worst_seed,
            reached: hits
                .iter()
                .map(|&(tile, hits)| (tile, hits as f64 / self.len() as f64))
                .collect(),
            reached_ci95: hits
                .iter()
                .map(|&(tile, hits)| (tile, statistics::share_interval(hits, self.len())))
                .collect(),
            moves_per_second: games().map(|game| game.moves as f64).sum::<f64>()
                / seconds.max(1e-6),
            cut_short: games().filter(|game| game.cut_short).count(),
        })
    }

    /// `other` against this one, on the seeds that both have played.
    pub fn compare(&self, other: &Self) -> Option<Comparison> {
        let pairs = self.games.iter().filter_map(|(seed, game)| {
            Some(other.games.get(seed)?.score as f64 - game.score as f64)
        });
        let pairs = Some(pairs.collect::<Vec<f64>>()).filter(|pairs| !pairs.is_empty())?;
        Some(Comparison {
            a: self.name.clone(),
            b: other.name.clone(),
            difference: statistics::difference(&pairs),
        })
    }
}

/// Each later strategy against the first.
pub fn comparisons(tallies: &[Tally]) -> Vec<Comparison> {
    tallies
        .iter()
        .skip(1)
        .filter_map(|other| tallies[0].compare(other))
        .collect()
}

/// The tiles worth showing: from the largest that every game reached, to the largest that any did.
pub fn telling_tiles(summaries: &[Summary]) -> Vec<u32> {
    let largest = |least: f64| {
        summaries.iter().map(move |summary| {
            summary
                .reached
                .iter()
                .rfind(|&(_, &share)| share >= least)
                .map_or(2, |(&tile, _)| tile)
        })
    };
    let range = largest(1.0).min().unwrap_or(2)..=largest(f64::MIN_POSITIVE).max().unwrap_or(2);
    (1..32)
        .map(|rank| 1 << rank)
        .filter(|tile| range.contains(tile))
        .collect()
}

impl Summary {
    /// The mean's 95% interval, as tables show it.
    pub fn interval(&self) -> String {
        self.ci95.map_or("none".into(), |[low, high]| {
            format!("{} to {}", thousands(low), thousands(high))
        })
    }

    pub fn share(&self, tile: u32) -> f64 {
        self.reached
            .range(tile..)
            .next()
            .map_or(0.0, |(_, &share)| share)
    }
}

impl Comparison {
    pub fn sentence(&self) -> String {
        let Difference {
            mean,
            ci95,
            verdict,
            games_to_settle,
        } = self.difference;
        let signed = |number: f64| {
            format!(
                "{}{}",
                if number > 0.0 { "+" } else { "" },
                thousands(number)
            )
        };
        let interval = ci95.map_or("one game gives no interval".into(), |[low, high]| {
            format!("95%: {} to {}", signed(low), signed(high))
        });
        let advice = match (games_to_settle, ci95) {
            (Some(games), _) => format!(
                ". About {} games would settle a difference of this size",
                thousands(games as f64)
            ),
            (None, Some([0.0, 0.0])) => ". They scored the same in every game".into(),
            _ => String::new(),
        };
        let verdict = ["better", "worse", "unclear"][verdict as usize];
        format!(
            "{} against {}: {verdict}, {} points a game ({interval}){advice}",
            self.b,
            self.a,
            signed(mean)
        )
    }
}
