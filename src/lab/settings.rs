//! The flags that bear on play, as they are stored with results.

use crate::game::rank_of;
use crate::play::{GameSettings, SearchOptions, check_four_chance};
use crate::source::Sources;
use crate::strategy::Strategy;
use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;

/// Everything besides the strategy and the seed that decides how a game goes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    depth: Option<u32>,
    budget_ms: Option<f64>,
    nodes: Option<u64>,
    pruning: Option<String>,
    /// Given on the command line, so that it binds the search too.
    four_chance: Option<f64>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    orient: bool,
    memory_mb: usize,
    set: BTreeMap<String, f64>,
    pub game: GameSettings,
}

impl Settings {
    pub fn new(search: SearchOptions, game: GameSettings, overrides: &[(String, f64)]) -> Self {
        Self {
            depth: search.depth,
            budget_ms: search.time.map(|time| time.as_nanos() as f64 / 1e6),
            nodes: search.nodes,
            pruning: search.pruning.map(|pruning| pruning.to_string()),
            four_chance: search.four_chance,
            orient: search.orient,
            memory_mb: search.memory_mb,
            set: overrides.iter().cloned().collect(),
            game,
        }
    }

    /// Refuses stored settings that no flags can give.
    pub fn check(&self) -> Result<()> {
        check_four_chance(self.game.four_chance)?;
        self.four_chance.map_or(Ok(()), check_four_chance)?;
        for (name, amount) in [
            ("depth", self.depth.map(f64::from)),
            ("budget_ms", self.budget_ms),
            ("nodes", self.nodes.map(|nodes| nodes as f64)),
            ("memory_mb", Some(self.memory_mb as f64)),
        ] {
            ensure!(
                amount.is_none_or(|amount| amount > 0.0),
                "its `{name}` is not above 0"
            );
        }
        let is_tile = |tile: u32| tile > 0 && rank_of(tile.into()).is_some();
        ensure!(
            self.game.limits.until_tile.is_none_or(is_tile),
            "its `until_tile` is not a tile"
        );
        Ok(())
    }

    /// Whether moves have a time limit. `None` if no budget was given, so that the file decides.
    pub fn is_timed(&self) -> Option<bool> {
        if self.budget_ms.is_some() {
            Some(true)
        } else if self.depth.is_some() || self.nodes.is_some() {
            Some(false)
        } else {
            None
        }
    }

    /// The command-line flags that give these settings.
    pub fn flags(&self) -> Vec<String> {
        fn flag(name: &str, value: Option<impl ToString>) -> Option<String> {
            Some(format!("--{name}={}", value?.to_string()))
        }
        let has_own_memory = self.memory_mb != SearchOptions::DEFAULT_MEMORY_MB;
        let flags = [
            flag("depth", self.depth),
            flag("budget-ms", self.budget_ms),
            flag("nodes", self.nodes),
            flag("pruning", self.pruning.as_ref()),
            flag("four-chance", self.four_chance),
            self.orient.then(|| "--orient".into()),
            flag("memory-mb", has_own_memory.then_some(self.memory_mb)),
            flag("board", self.game.board),
            flag("max-moves", self.game.limits.max_moves),
            flag("until-tile", self.game.limits.until_tile),
        ];
        let mut flags: Vec<String> = flags.into_iter().flatten().collect();
        for (name, value) in &self.set {
            flags.push(format!("--set={name}={value}"));
        }
        flags
    }

    pub fn describe(&self) -> String {
        let flags = self.flags().join(" ");
        if flags.is_empty() {
            "the file's own settings".into()
        } else {
            flags
        }
    }
}

/// Names a strategy, with all that it imports and the weights that it reads.
pub fn hash_of(sources: &Sources, strategy: &Strategy) -> String {
    let mut whole = sources.text().to_string();
    for file in strategy.stored_files() {
        whole += &format!("\0{:016x}", file.checksum);
    }
    hash(&whole)
}

/// Names a text: the first 16 hex digits of its SHA-256.
pub fn hash(text: &str) -> String {
    Sha256::digest(text)[..8]
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}
