//! What a set of games says about a strategy.

use super::stage::{Losses, Stage};
use crate::game::{End, GameResult};
use crate::play::Record;
use crate::statistics::{self, Difference, StoppingRule};
use crate::text::thousands;
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

/// A finished game, as the lab stores it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FinishedGame {
    #[serde(flatten)]
    pub result: GameResult,
    /// How many moves each table made, up to the last table that made one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub table_moves: Vec<u64>,
}

impl FinishedGame {
    pub fn of(record: &Record) -> Self {
        Self {
            result: record.result,
            table_moves: record.table_moves.clone(),
        }
    }
}

/// The part of a game that statistics need. It is small, since every game's is kept.
#[derive(Clone, Copy, Debug)]
struct Figures {
    score: u64,
    moves: u64,
    seconds: f64,
    max_tile: u32,
    stage: Stage,
    cut_short: bool,
}

/// One strategy's games by seed, so that the order in which they ended cannot change a figure.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    /// Whose games they are.
    pub name: String,
    /// The tile at which the games stop. Its share is shown even if no game got there.
    pub until_tile: Option<u32>,
    /// Of the sequential test that the games are part of. Every interval must then allow for it.
    pub(super) stopping_rule: Option<StoppingRule>,
    games: BTreeMap<u64, Figures>,
    /// Each table's label, and the moves that it made.
    tables: Vec<(String, u64)>,
}

/// How many games ended at one stage, and how many of those were lost.
#[derive(Clone, Copy, Debug, Default)]
struct Endings {
    games: usize,
    lost: usize,
}

/// One entrant's statistics, as `augur bench --json` has them.
#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    /// Its name.
    pub strategy: String,
    /// How many were finished.
    pub games: usize,
    /// Of the scores.
    pub mean: f64,
    /// The mean's 95% interval. One game gives none, and nor do the first few of a sequential test.
    pub ci95: Option<[f64; 2]>,
    /// Of the scores.
    pub median: f64,
    /// The highest score.
    pub best: u64,
    /// The lowest score.
    pub worst: u64,
    /// The game that had it.
    pub worst_seed: u64,
    /// By tile, the share of the games that reached it.
    pub reached: BTreeMap<u32, f64>,
    /// The 95% interval of each such share.
    pub reached_ci95: BTreeMap<u32, [f64; 2]>,
    /// For one game on its thread.
    pub moves_per_second: f64,
    /// Games that a limit stopped before they were lost.
    pub cut_short: usize,
    /// The share of all moves that each table made, by its label.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub tables: BTreeMap<String, f64>,
    /// Each stage at which a game was lost, in the order of a game.
    pub stages: Vec<Losses>,
    #[serde(skip)]
    until_tile: Option<u32>,
    #[serde(skip)]
    endings: BTreeMap<Stage, Endings>,
    #[serde(skip)]
    is_sequential: bool,
}

/// Two entrants on the same seeds.
#[derive(Clone, Debug, Serialize)]
pub struct Comparison {
    /// The name of the first.
    pub a: String,
    /// The name of the second.
    pub b: String,
    /// The second's score minus the first's.
    #[serde(flatten)]
    pub difference: Difference,
}

impl Tally {
    /// A tally with no games.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            ..Self::default()
        }
    }

    pub(crate) fn with_tables(mut self, labels: &[String]) -> Self {
        self.tables = labels.iter().map(|label| (label.clone(), 0)).collect();
        self
    }

    /// Counts a finished game, and gives whether its seed is new; if not, the first result stands.
    pub fn add(&mut self, seed: u64, result: &GameResult) -> bool {
        if self.has(seed) {
            return false;
        }
        let figures = Figures {
            score: result.score,
            moves: result.moves,
            seconds: result.seconds,
            max_tile: result.max_tile,
            stage: Stage::of(result.board),
            cut_short: result.end != End::Lost,
        };
        self.games.insert(seed, figures);
        true
    }

    /// As `add`, and counts the tables' moves too.
    pub(crate) fn add_game(&mut self, seed: u64, game: &FinishedGame) {
        if self.add(seed, &game.result) {
            for ((_, total), &moves) in self.tables.iter_mut().zip(&game.table_moves) {
                *total = total.saturating_add(moves);
            }
        }
    }

    pub(crate) fn has(&self, seed: u64) -> bool {
        self.games.contains_key(&seed)
    }

    /// How many games it has.
    pub fn len(&self) -> usize {
        self.games.len()
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.games.is_empty()
    }

    /// How many games ended at each stage.
    fn endings(&self) -> BTreeMap<Stage, Endings> {
        let mut stages = BTreeMap::<Stage, Endings>::new();
        for game in self.games.values() {
            let endings = stages.entry(game.stage).or_default();
            endings.games += 1;
            endings.lost += usize::from(!game.cut_short);
        }
        stages
    }

    /// In the order of their seeds.
    pub fn scores(&self) -> Vec<f64> {
        self.games.values().map(|game| game.score as f64).collect()
    }

    /// `None` if there are no games.
    pub fn summary(&self) -> Option<Summary> {
        let (&worst_seed, worst) = self.games.iter().min_by_key(|(_, game)| game.score)?;
        let games = || self.games.values();
        let scores = self.scores();
        let is_sequential = self.stopping_rule.is_some();
        let named = || games().map(|game| game.max_tile).chain(self.until_tile);
        let lowest = named().fold(128, u32::min);
        let highest = named().fold(32768, u32::max);
        let tiles = (1..32)
            .map(|rank| 1_u32 << rank)
            .filter(|tile| (lowest..=highest).contains(tile));
        let hits: Vec<(u32, usize)> = tiles
            .map(|tile| (tile, games().filter(|game| game.max_tile >= tile).count()))
            .collect();
        let seconds: f64 = games().map(|game| game.seconds).sum();
        let moves: f64 = games().map(|game| game.moves as f64).sum();
        let share_of_moves =
            |(label, made): &(String, u64)| (label.clone(), *made as f64 / moves.max(1.0));
        let mut summary = Summary {
            strategy: self.name.clone(),
            games: self.len(),
            mean: statistics::mean(&scores),
            ci95: if is_sequential {
                statistics::mean_sequence(&scores)
            } else {
                statistics::mean_interval(&scores)
            },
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
                .map(|&(tile, hits)| (tile, share_interval(hits, self.len(), is_sequential)))
                .collect(),
            moves_per_second: moves / seconds.max(1e-6),
            tables: self.tables.iter().map(share_of_moves).collect(),
            until_tile: self.until_tile,
            cut_short: games().filter(|game| game.cut_short).count(),
            stages: Vec::new(),
            endings: self.endings(),
            is_sequential,
        };
        let stages = summary.endings.keys();
        let losses = stages.filter_map(|&stage| summary.losses(stage));
        summary.stages = losses.filter(|losses| losses.lost > 0).collect();
        Some(summary)
    }

    /// `other` against this one, on the seeds that both have played.
    pub fn compare(&self, other: &Self) -> Option<Comparison> {
        let pairs = self.games.iter().filter_map(|(seed, game)| {
            Some([game.score as f64, other.games.get(seed)?.score as f64])
        });
        let pairs: Vec<[f64; 2]> = pairs.collect();
        if pairs.is_empty() {
            return None;
        }
        Some(Comparison {
            a: self.name.clone(),
            b: other.name.clone(),
            difference: match self.stopping_rule {
                Some(rule) => rule.difference(&pairs),
                None => statistics::difference(&pairs),
            },
        })
    }
}

fn share_interval(hits: usize, count: usize, is_sequential: bool) -> [f64; 2] {
    if is_sequential {
        statistics::share_sequence(hits, count)
    } else {
        statistics::share_interval(hits, count)
    }
}

/// "41.5% (35 to 48)".
fn share_text(share: f64, interval: [f64; 2]) -> String {
    let [low, high] = interval.map(|end| 100.0 * end);
    // Enough decimals for the ends to differ, however many games there are.
    let decimals = (-(high - low).log10()).ceil().max(0.0) as usize;
    format!(
        "{:.*}% ({low:.decimals$} to {high:.decimals$})",
        decimals.max(1),
        100.0 * share
    )
}

/// For each of the summaries, the `count` stages at which it lost the most games; in the order of a
/// game.
pub fn costliest_stages(summaries: &[Summary], count: usize) -> BTreeSet<Stage> {
    let mut stages = BTreeSet::new();
    for summary in summaries {
        let mut by_cost = summary.stages.clone();
        by_cost.sort_by_key(|losses| Reverse(losses.lost));
        stages.extend(by_cost.iter().take(count).map(|losses| losses.stage));
    }
    stages
}

/// The tiles worth showing: from the largest that every game reached, to the largest that any did,
/// and the one at which the games stop.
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
    let is_goal = |tile| summaries.iter().any(|one| one.until_tile == Some(tile));
    (1..32)
        .map(|rank| 1 << rank)
        .filter(|&tile| range.contains(&tile) || is_goal(tile))
        .collect()
}

/// The label of every table in any of the summaries, once.
pub fn table_labels(summaries: &[Summary]) -> BTreeSet<&str> {
    let labels = summaries.iter().flat_map(|summary| summary.tables.keys());
    labels.map(String::as_str).collect()
}

impl Summary {
    /// The share of moves that a table made, as tables show it; blank if it has no such table.
    pub fn table_share(&self, label: &str) -> String {
        match self.tables.get(label) {
            Some(share) => format!("{:.1}%", 100.0 * share),
            None => String::new(),
        }
    }

    /// The mean's 95% interval, as tables show it.
    pub fn interval(&self) -> String {
        self.ci95.map_or("none".into(), |[low, high]| {
            format!("{} to {}", thousands(low), thousands(high))
        })
    }

    /// Of the games that reached this tile.
    pub fn share(&self, tile: u32) -> f64 {
        self.reached
            .range(tile..)
            .next()
            .map_or(0.0, |(_, &share)| share)
    }

    /// The 95% interval of `share`, for a tile of any size.
    pub fn share_interval(&self, tile: u32) -> [f64; 2] {
        let hits = (self.share(tile) * self.games as f64).round();
        share_interval(hits as usize, self.games, self.is_sequential)
    }

    /// `share` with its interval, as tables show them: "41.5% (35 to 48)".
    pub fn share_text(&self, tile: u32) -> String {
        share_text(self.share(tile), self.share_interval(tile))
    }

    /// At any stage. `None` if no game got there.
    pub fn losses(&self, stage: Stage) -> Option<Losses> {
        let here_or_later = self.endings.range(stage..);
        let games = here_or_later.map(|(_, ended)| ended.games).sum();
        let lost = self.endings.get(&stage).map_or(0, |ended| ended.lost);
        (games > 0).then(|| Losses {
            stage,
            games,
            lost,
            share: lost as f64 / games as f64,
            ci95: share_interval(lost, games, self.is_sequential),
        })
    }
}

impl Losses {
    /// The share that was lost with its interval, as tables show them: "41.5% (35 to 48)".
    pub fn share_text(&self) -> String {
        share_text(self.share, self.ci95)
    }

    /// "83 of 200".
    pub fn count_text(&self) -> String {
        let [lost, games] = [self.lost, self.games].map(|count| thousands(count as f64));
        format!("{lost} of {games}")
    }
}

impl Comparison {
    /// The verdict in words, with no full stop.
    pub fn sentence(&self) -> String {
        let Self { a, b, difference } = self;
        let advice = match (difference.games_to_settle, difference.ci95) {
            (Some(games), _) => format!(
                ". About {} games would settle a difference of this size",
                thousands(games as f64)
            ),
            (None, Some([0.0, 0.0])) => ". They scored the same in every game".into(),
            _ => String::new(),
        };
        format!("{b} against {a}: {difference}{advice}")
    }
}
