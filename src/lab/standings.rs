//! The results of one or more entrants on the same seeds.

use super::results::EntrantRun;
use super::{Comparison, Identity, Summary, Tally};
use serde::{Serialize, Serializer};

/// The results of one or more entrants on the same seeds. It serialises as `augur bench --json` or,
/// for a comparison, as `augur compare --json` has it.
#[derive(Clone, Debug)]
pub struct Standings {
    /// Who played.
    pub identities: Vec<Identity>,
    /// The games of each.
    pub tallies: Vec<Tally>,
    /// Where the seeds start.
    pub first_seed: u64,
    /// Whether several were to play, even if merged files have the games of only one.
    pub is_comparison: bool,
}

impl Standings {
    pub(super) fn of_runs(runs: Vec<EntrantRun>, tallies: Vec<Tally>) -> Self {
        Self {
            first_seed: runs.first().map_or(0, |run| run.first_seed),
            is_comparison: runs.iter().any(|run| run.slots > 1),
            identities: runs.into_iter().map(|run| run.identity).collect(),
            tallies,
        }
    }

    /// Whether the games were to stop as soon as the comparison was decided.
    pub fn is_sequential(&self) -> bool {
        self.tallies
            .iter()
            .any(|tally| tally.stopping_rule.is_some())
    }

    /// One for each entrant that finished a game.
    pub fn summaries(&self) -> Vec<Summary> {
        self.tallies.iter().filter_map(Tally::summary).collect()
    }

    /// Each later entrant against the first.
    pub fn comparisons(&self) -> Vec<Comparison> {
        let later = self.tallies.iter().skip(1);
        later
            .filter_map(|other| self.tallies[0].compare(other))
            .collect()
    }
}

impl Serialize for Standings {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let results = self.summaries();
        if !self.is_comparison {
            return results.first().serialize(serializer);
        }
        serde_json::json!({"results": results, "differences": self.comparisons()})
            .serialize(serializer)
    }
}
