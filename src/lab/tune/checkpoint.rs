//! What `tune --resume` goes on from. `docs/formats.md` describes it.

use crate::game::GameResult;
use crate::lab::settings::Settings;
use crate::lab::summary::Tally;
use crate::versioned;
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

const FORMAT: &str = "augur-checkpoint";
const VERSION: u32 = 1;

/// What must stay the same when tuning resumes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    pub hash: String,
    pub settings: Settings,
    pub knobs: Vec<String>,
    pub seed: u64,
    pub games: u64,
    pub population: usize,
    pub step: f64,
}

#[derive(Serialize, Deserialize)]
pub struct Generation {
    /// Shows that replaying the scores leads to the same candidates.
    pub first_candidate: Vec<f64>,
    pub scores: Vec<f64>,
}

#[derive(Serialize, Deserialize)]
pub struct Checkpoint {
    pub setup: Setup,
    pub generations: Vec<Generation>,
    /// The games of the generation or the test in progress, by the hash of the text that played.
    pub unfinished: BTreeMap<String, Vec<GameResult>>,
    pub finished: bool,
    /// The text that tuning in place began with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub original: Option<String>,
    /// Hashes of the texts that may be written over: what was in the output's place at the start,
    /// and each output since. Release 0.1.0 kept none, and wrote over any.
    pub replaceable: Option<BTreeSet<String>>,
}

impl Checkpoint {
    pub fn new(setup: Setup) -> Self {
        Self {
            setup,
            generations: Vec::new(),
            unfinished: BTreeMap::new(),
            finished: false,
            original: None,
            replaceable: None,
        }
    }

    pub fn load(path: &Path) -> Result<Self> {
        let read = || versioned::from_line(FORMAT, VERSION, &std::fs::read_to_string(path)?);
        read().with_context(|| format!("cannot read the checkpoint {}", path.display()))
    }

    pub fn check_matches(&self, setup: &Setup) -> Result<()> {
        let own = &self.setup;
        ensure!(
            own.hash == setup.hash,
            "the strategy has changed since the checkpoint was made"
        );
        ensure!(
            own.knobs == setup.knobs,
            "the checkpoint tunes other numbers: {}",
            own.knobs.join(", ")
        );
        ensure!(
            own == setup,
            "the checkpoint was made with --seed={} --games={} --population={} --step={} and {}",
            own.seed,
            own.games,
            own.population,
            own.step,
            own.settings.describe()
        );
        Ok(())
    }

    pub fn may_replace(&self, hash: &str) -> bool {
        self.replaceable
            .as_ref()
            .is_none_or(|hashes| hashes.contains(hash))
    }

    pub fn holds_unfinished_work(&self) -> bool {
        !self.finished && self.generations.len() + self.unfinished.len() > 0
    }

    /// What the candidate with this hash has played already, of `games` seeds from `first_seed`.
    pub fn games_of(&self, hash: &str, first_seed: u64, games: u64) -> Tally {
        let mut tally = Tally::default();
        for result in self.unfinished.get(hash).into_iter().flatten() {
            if let Some(seed) = result.seed
                && seed.wrapping_sub(first_seed) < games
            {
                tally.add(seed, result);
            }
        }
        tally
    }

    pub fn to_line(&self) -> String {
        versioned::to_line(FORMAT, VERSION, self) + "\n"
    }
}
