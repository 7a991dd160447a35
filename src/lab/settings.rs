//! The flags that bear on play, as they are stored with results.

use crate::error::{Context, ErrorKind, Result, ensure};
use crate::game::rank_of;
use crate::play::{GameSettings, SearchOptions, check_four_chance};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Everything besides the strategy and the seed that decides how a game goes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// The changes to the strategy's search.
    #[serde(flatten)]
    pub search: SearchOptions,
    /// The values that parameters were given.
    pub set: BTreeMap<String, f64>,
    /// How each game started, spawned and stopped.
    pub game: GameSettings,
}

impl Settings {
    pub(crate) fn new(search: SearchOptions, game: GameSettings, set: &[(String, f64)]) -> Self {
        let set = set.iter().cloned().collect();
        Self { search, set, game }
    }

    /// Refuses stored settings that no flags can give.
    pub(crate) fn check(&self) -> Result<()> {
        let search = &self.search;
        check_four_chance(self.game.four_chance)?;
        search.four_chance.map_or(Ok(()), check_four_chance)?;
        for (name, amount) in [
            ("depth", search.depth.map(f64::from)),
            ("budget_ms", search.budget_ms()),
            ("nodes", search.nodes.map(|nodes| nodes as f64)),
            ("memory_mb", Some(search.memory_mb as f64)),
        ] {
            ensure!(
                amount.is_none_or(|amount| amount > 0.0),
                InvalidFile,
                "its `{name}` is not above 0"
            );
        }
        let is_tile = |tile: u32| tile > 0 && rank_of(tile.into()).is_some();
        ensure!(
            self.game.limits.until_tile.is_none_or(is_tile),
            InvalidFile,
            "its `until_tile` is not a tile"
        );
        search.check().with_kind(ErrorKind::InvalidFile)
    }

    /// The command-line flags that give these settings.
    pub fn flags(&self) -> Vec<String> {
        fn flag(name: &str, value: Option<impl ToString>) -> Option<String> {
            Some(format!("--{name}={}", value?.to_string()))
        }
        let search = &self.search;
        let has_own_memory = search.memory_mb != SearchOptions::default().memory_mb;
        let flags = [
            flag("depth", search.depth),
            flag("budget-ms", search.budget_ms()),
            flag("nodes", search.nodes),
            flag("pruning", search.pruning.as_ref()),
            flag("four-chance", search.four_chance),
            search.orient.then(|| "--orient".into()),
            flag("memory-mb", has_own_memory.then_some(search.memory_mb)),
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

    /// The same flags, for a sentence.
    pub fn describe(&self) -> String {
        let flags = self.flags().join(" ");
        if flags.is_empty() {
            "the file's own settings".into()
        } else {
            flags
        }
    }
}
