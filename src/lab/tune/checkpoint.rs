//! What `tune --resume` goes on from. `docs/formats.md` describes it.

use crate::game::GameResult;
use crate::lab::settings::Settings;
use crate::{files, versioned};
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, path::Path, time::Duration};

const FORMAT: &str = "augur-checkpoint";
const VERSION: u32 = 1;

/// A kill that cannot be caught loses at most this much play.
pub const SAVE_INTERVAL: Duration = Duration::from_secs(2);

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
}

impl Checkpoint {
    pub fn new(setup: Setup) -> Self {
        Self {
            setup,
            generations: Vec::new(),
            unfinished: BTreeMap::new(),
            finished: false,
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

    pub fn save(&self, path: &Path) -> Result<()> {
        files::replace(
            path,
            (versioned::to_line(FORMAT, VERSION, self) + "\n").as_bytes(),
        )
    }
}
