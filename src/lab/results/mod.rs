//! Results files: one line for each game, each naming its run. `docs/formats.md` describes them.

mod check;
mod file;
mod gathered;

pub use file::ResultsFile;
pub use gathered::{Gathered, is_same_game};

use super::entrant::Identity;
use super::summary::{FinishedGame, Tally};
use crate::error::{Result, ensure};
use crate::statistics::StoppingRule;
use serde::{Deserialize, Serialize};

/// The most entrants that a results file can compare.
pub const MAX_STRATEGIES: usize = 256;

/// One strategy's part in a `bench` or a `compare`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct EntrantRun {
    #[serde(flatten)]
    pub identity: Identity,
    pub first_seed: u64,
    /// With a margin, it is the most.
    pub games: u64,
    /// Of a comparison that stops when it is decided.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub margin: Option<f64>,
    /// Its place among the strategies compared, from 0, and their number.
    pub slot: usize,
    pub slots: usize,
    /// Whether a seed always gives the same game. A file need not say.
    pub repeats: Option<bool>,
    /// The labels of the strategy's tables.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tables: Vec<String>,
}

/// A line of a results file. Its parts are owned when read, and borrowed when written.
#[derive(Serialize, Deserialize)]
struct Line<R = EntrantRun, G = FinishedGame> {
    #[serde(flatten)]
    run: R,
    #[serde(flatten)]
    game: G,
}

impl EntrantRun {
    /// Refuses a run whose games must not be counted with this one's. A file's name may change, and
    /// a run may be extended with more games.
    pub fn check_matches(&self, other: &Self) -> Result<()> {
        ensure!(
            self.slots == other.slots,
            InvalidFile,
            "it compares {} strategies, not {}",
            other.slots,
            self.slots
        );
        ensure!(
            self.first_seed == other.first_seed,
            InvalidFile,
            "it starts at seed {}, not {}",
            other.first_seed,
            self.first_seed
        );
        let own = &self.identity;
        let theirs = &other.identity;
        // Strategies that are compared play the same game, but may each search in their own way.
        let is_alike = if self.slot == other.slot {
            own.settings == theirs.settings
        } else {
            own.settings.game == theirs.settings.game
        };
        ensure!(
            is_alike,
            InvalidFile,
            "it was played with {}, not {}",
            theirs.settings.describe(),
            own.settings.describe()
        );
        ensure!(
            self.slot != other.slot || own.hash == theirs.hash,
            InvalidFile,
            "it is of another strategy: {} ({}), not {} ({})",
            theirs.strategy,
            theirs.hash,
            own.strategy,
            own.hash
        );
        Ok(())
    }

    /// Whether two games with one seed can differ only through a fault.
    pub fn must_repeat(&self) -> bool {
        match self.identity.settings.search.is_timed() {
            Some(true) => false,
            Some(false) => self.repeats.unwrap_or(true),
            None => self.repeats.unwrap_or(false),
        }
    }

    pub fn stopping_rule(&self) -> Option<StoppingRule> {
        Some(StoppingRule {
            margin: self.margin?,
            players: self.slots,
            most_games: self.games,
        })
    }

    pub fn new_tally(&self) -> Tally {
        let mut tally = Tally::new(&self.identity.strategy).with_tables(&self.tables);
        tally.until_tile = self.identity.settings.game.limits.until_tile;
        tally.stopping_rule = self.stopping_rule();
        tally
    }
}
