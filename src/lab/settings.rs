use crate::play::{GameSettings, SearchOptions};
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
            memory_mb: search.memory_mb,
            set: overrides.iter().cloned().collect(),
            game,
        }
    }

    /// The command-line flags that give these settings.
    pub fn flags(&self) -> Vec<String> {
        fn flag(name: &str, value: Option<impl ToString>) -> Option<String> {
            Some(format!("--{name}={}", value?.to_string()))
        }
        let flags = [
            flag("depth", self.depth),
            flag("budget-ms", self.budget_ms),
            flag("nodes", self.nodes),
            flag("pruning", self.pruning.as_ref()),
            flag("four-chance", self.four_chance),
            flag(
                "memory-mb",
                Some(self.memory_mb).filter(|&cap| cap != SearchOptions::DEFAULT_MEMORY_MB),
            ),
            flag("board", self.game.board),
            flag("max-moves", self.game.limits.max_moves),
            flag("until-tile", self.game.limits.until_tile),
        ];
        flags
            .into_iter()
            .flatten()
            .chain(
                self.set
                    .iter()
                    .map(|(name, value)| format!("--set={name}={value}")),
            )
            .collect()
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

/// Names a strategy's text: the first 16 hex digits of its SHA-256.
pub fn hash(text: &str) -> String {
    Sha256::digest(text)[..8]
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}
