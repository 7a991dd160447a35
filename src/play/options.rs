//! The one shape of a search's settings: as flags give them, players take them and results store them.

use crate::error::{Result, check_range};
use crate::search::{MAX_DEPTH, Pruning};
use crate::strategy::{SearchSettings, formula::Formula};
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// What a caller changes about a strategy's SEARCH block. The default changes nothing.
///
/// `depth`, `time` and `nodes` are its *budget*. Any of them replaces all three of the strategy's
/// own limits. Given together, whichever ends first applies.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SearchOptions {
    /// In plies, from 1 to 99.
    pub depth: Option<u32>,
    /// For each move; at most a day.
    #[serde(rename = "budget_ms", default, with = "milliseconds")]
    pub time: Option<Duration>,
    /// Each search deepens until it has simulated more than this many moves.
    pub nodes: Option<u64>,
    /// Which lines of play are left out.
    #[serde(default, with = "pruning")]
    pub pruning: Option<Pruning>,
    /// The chance of a 4 that the search assumes.
    pub four_chance: Option<f64>,
    /// As `orient: best`. `false` leaves it to the strategy.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub orient: bool,
    /// The most megabytes that a search may use, from 1 to 16384.
    pub memory_mb: usize,
}

impl Default for SearchOptions {
    fn default() -> Self {
        Self {
            depth: None,
            time: None,
            nodes: None,
            pruning: None,
            four_chance: None,
            orient: false,
            memory_mb: 160,
        }
    }
}

impl SearchOptions {
    /// Whether a depth, a time or a number of nodes is given.
    pub fn has_budget(&self) -> bool {
        self.depth.is_some() || self.time.is_some() || self.nodes.is_some()
    }

    /// These options, with this depth if they have no budget.
    pub(crate) fn or_depth(mut self, plies: u32) -> Self {
        if !self.has_budget() {
            self.depth = Some(plies);
        }
        self
    }

    /// Whether moves have a time limit. `None` if there is no budget, so that the strategy decides.
    pub(crate) fn is_timed(&self) -> Option<bool> {
        self.has_budget().then_some(self.time.is_some())
    }

    pub(crate) fn check(&self) -> Result<()> {
        let day = Duration::from_secs(86_400);
        check_range("depth", self.depth.unwrap_or(1), 1..=MAX_DEPTH)?;
        check_range("time", self.time.unwrap_or(day), Duration::ZERO..=day)?;
        let least_chance = self.pruning.unwrap_or_default().probability;
        check_range("pruning's probability", least_chance, 0.0..=1.0)?;
        check_range("four_chance", self.four_chance.unwrap_or(0.0), 0.0..=1.0)?;
        check_range("memory_mb", self.memory_mb, 1..=16384)
    }

    /// A strategy's SEARCH block, with these changes.
    pub(super) fn applied_to(&self, block: &SearchSettings) -> SearchSettings {
        let mut search = block.clone();
        if self.has_budget() {
            search.max_depth = Formula::number(self.depth.unwrap_or(MAX_DEPTH).into());
            search.max_time = self.time;
            search.max_nodes = self.nodes.map(|nodes| Formula::number(nodes as f64));
        }
        search.rules.pruning = self.pruning.unwrap_or(search.rules.pruning);
        search.rules.four_chance = self.four_chance.unwrap_or(search.rules.four_chance);
        search.orient |= self.orient;
        search
    }

    /// `time`, as flags and files have it.
    pub(crate) fn budget_ms(&self) -> Option<f64> {
        self.time.map(milliseconds::of)
    }
}

mod milliseconds {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};
    use std::time::Duration;

    pub fn of(time: Duration) -> f64 {
        time.as_nanos() as f64 / 1e6
    }

    pub fn serialize<S: Serializer>(time: &Option<Duration>, to: S) -> Result<S::Ok, S::Error> {
        time.map(of).serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Duration>, D::Error> {
        let stored = Option::<f64>::deserialize(from)?;
        Ok(stored.map(|milliseconds| Duration::from_nanos((milliseconds * 1e6).round() as u64)))
    }
}

mod pruning {
    use crate::search::Pruning;
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

    pub fn serialize<S: Serializer>(pruning: &Option<Pruning>, to: S) -> Result<S::Ok, S::Error> {
        pruning.map(|pruning| pruning.to_string()).serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Pruning>, D::Error> {
        let stored = Option::<String>::deserialize(from)?;
        stored
            .map(|text| text.parse().map_err(D::Error::custom))
            .transpose()
    }
}
