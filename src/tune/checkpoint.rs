//! What `tune --resume` goes on from. `docs/formats.md` describes it.

use super::optimiser::Optimiser;
use super::{Generation, version_1};
use crate::error::{Context, Result, ensure};
use crate::files::versioned;
use crate::game::GameResult;
use crate::lab::Settings;
use crate::lab::Tally;
use crate::play::check_result;
use crate::work::Observer;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

const FORMAT: &str = "augur-checkpoint";
const VERSION: u32 = 2;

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

/// `Search` is the part that the versions of the format differ in.
#[derive(Serialize, Deserialize)]
pub struct Checkpoint<Search = State> {
    pub setup: Setup,
    #[serde(flatten)]
    pub search: Search,
    /// The games of the generation or the test in progress, by the hash of the text that played.
    pub unfinished: BTreeMap<String, Vec<GameResult>>,
    pub finished: bool,
    /// The text that tuning in place began with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub original: Option<String>,
    /// Hashes of the texts that may be written over: what was in the output's place at the start,
    /// and each output since.
    #[serde(default)]
    pub replaceable: BTreeSet<String>,
}

#[derive(Serialize, Deserialize)]
pub struct State {
    pub generations: Vec<Generation>,
    pub optimiser: Optimiser,
}

/// The search as a file has it.
#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "its `generations` or its `optimiser` is missing or damaged"
)]
pub enum Stored {
    Version2(State),
    Version1 { generations: Vec<version_1::Scored> },
}

impl Checkpoint<Stored> {
    pub fn load(path: &Path) -> Result<Self> {
        let read = || -> Result<Self> {
            let text = std::fs::read_to_string(path)?;
            let version = match versioned::declared(&text) {
                Some((_, Some(1))) => 1,
                _ => VERSION,
            };
            let checkpoint: Self = versioned::from_line(FORMAT, version, &text)?;
            checkpoint.check()?;
            Ok(checkpoint)
        };
        read().with_context(|| format!("cannot read the checkpoint {}", path.display()))
    }

    /// Refuses what no tuning can have written.
    fn check(&self) -> Result<()> {
        self.setup.settings.check()?;
        for result in self.unfinished.values().flatten() {
            check_result(result).context("one of its games is damaged")?;
        }
        let are_scores_possible = match &self.search {
            Stored::Version2(state) => {
                let mut generations = state.generations.iter();
                generations.all(|scores| (0.0..=scores.best).contains(&scores.median))
            }
            Stored::Version1 { generations } => {
                generations.iter().all(|one| one.is_possible(&self.setup))
            }
        };
        ensure!(
            are_scores_possible,
            InvalidFile,
            "its `generations` are damaged"
        );
        Ok(())
    }

    /// `start` is the point at which the search began.
    pub fn resume(
        self,
        setup: &Setup,
        start: &[f64],
        observer: &mut dyn Observer,
    ) -> Result<Checkpoint> {
        self.check_matches(setup)?;
        let search = match self.search {
            Stored::Version2(state) => state,
            Stored::Version1 { generations } => {
                version_1::restore(start, setup, &generations, observer)?
            }
        };
        search.optimiser.check(start.len(), setup.population)?;
        Ok(Checkpoint {
            setup: self.setup,
            search,
            unfinished: self.unfinished,
            finished: false,
            original: self.original,
            replaceable: self.replaceable,
        })
    }

    fn check_matches(&self, setup: &Setup) -> Result<()> {
        let own = &self.setup;
        ensure!(
            own.hash == setup.hash,
            InvalidFile,
            "the strategy has changed since the checkpoint was made"
        );
        ensure!(
            own.knobs == setup.knobs,
            InvalidFile,
            "the checkpoint tunes other numbers: {}",
            own.knobs.join(", ")
        );
        ensure!(
            own == setup,
            InvalidFile,
            "the checkpoint was made with --seed={} --games={} --population={} --step={} and {}",
            own.seed,
            own.games,
            own.population,
            own.step,
            own.settings.describe()
        );
        Ok(())
    }

    pub fn holds_unfinished_work(&self) -> bool {
        let generations = match &self.search {
            Stored::Version2(state) => state.generations.len(),
            Stored::Version1 { generations } => generations.len(),
        };
        !self.finished && generations + self.unfinished.len() > 0
    }

    pub fn has_time_budget(&self) -> bool {
        self.setup.settings.search.is_timed() == Some(true)
    }
}

impl Checkpoint {
    pub fn new(setup: Setup, start: &[f64]) -> Self {
        Self {
            search: State {
                generations: Vec::new(),
                optimiser: Optimiser::new(start, setup.step, setup.population, setup.seed),
            },
            setup,
            unfinished: BTreeMap::new(),
            finished: false,
            original: None,
            replaceable: BTreeSet::new(),
        }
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
