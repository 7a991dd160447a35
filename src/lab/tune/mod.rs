//! CMA-ES over a strategy's numbers. A candidate is the strategy's text with those numbers changed.

mod checkpoint;
mod executor;
mod imports;
mod knobs;
mod optimiser;
mod output;
mod runner;
mod subject;
mod tuner;
mod version_1;

pub use executor::Executor;
pub use knobs::Change;
pub use output::{Destination, Files};
pub use runner::Runner;

use super::Observer;
use super::contestant::Identity;
use super::settings::{Settings, hash_of};
use super::statistics::median;
use super::summary::Tally;
use crate::cancel::Cancel;
use crate::source::Sources;
use crate::strategy::check_sources;
use crate::text::thousands;
use anyhow::{Result, bail};
use checkpoint::Setup;
use serde::{Deserialize, Serialize};
use subject::Subject;
use tuner::{Saver, Tuner};

pub struct Config<'a> {
    /// A strategy that passes `check` with the `fixed` values.
    pub sources: &'a Sources,
    /// Parameters that are given these values, and not tuned.
    pub fixed: &'a [(String, f64)],
    /// Tune a multiplier for each component, in place of the parameters.
    pub auto: bool,
    /// For each candidate.
    pub games: u64,
    pub generations: usize,
    /// By default, it follows from how many numbers are tuned.
    pub population: Option<usize>,
    pub step: f64,
    pub test_games: u64,
    pub seed: u64,
    pub settings: Settings,
    pub executor: Executor,
    pub cancel: Cancel,
    pub files: Files,
}

pub struct Outcome {
    pub changes: Vec<Change>,
    pub history: Vec<Progress>,
    /// Before and after, as are the tallies.
    pub identities: Vec<Identity>,
    /// On seeds that tuning never used.
    pub tallies: Vec<Tally>,
    /// Whether the tuned strategy went where it was meant to.
    pub written: Result<()>,
}

/// The mean scores of one generation's candidates.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Progress {
    pub median: f64,
    pub best: f64,
}

impl Progress {
    fn of(scores: &[f64]) -> Self {
        Self {
            median: median(scores),
            best: scores.iter().copied().fold(0.0, f64::max),
        }
    }
}

/// `None` if it was cancelled; the checkpoint then holds all that was done.
pub fn run(config: Config, observer: &mut dyn Observer) -> Result<Option<Outcome>> {
    let mut files = config.files;
    let original = files.original(config.sources);
    let subject = Subject::new(&original, config.fixed, config.auto, observer)?;
    let knobs = subject.knobs.names();
    let population = config
        .population
        .unwrap_or_else(|| optimiser::default_population(knobs.len()));
    let setup = Setup {
        hash: subject.hash.clone(),
        settings: config.settings.clone(),
        knobs,
        seed: config.seed,
        games: config.games,
        population,
        step: config.step,
    };
    let mut tuner = Tuner {
        subject: &subject,
        executor: config.executor,
        cancel: config.cancel,
        saver: Saver::new(files.begin(setup, &subject, &original, observer)?, files),
    };

    let done = tuner.saver.checkpoint.search.generations.len();
    let candidates = config.generations.saturating_sub(done) as u64 * population as u64;
    observer.started(candidates * config.games + 2 * config.test_games);
    for number in done + 1..=config.generations {
        let Some(progress) = tuner.next_generation(observer)? else {
            return Ok(None);
        };
        observer.note(&format!(
            "generation {number} of {}: median {}, best {}",
            config.generations,
            thousands(progress.median),
            thousands(progress.best)
        ));
    }

    tuner.saver.save()?;
    let point = tuner.saver.checkpoint.search.optimiser.mean().to_vec();
    let tuned = subject.at(&point);
    let checked = check_sources(&tuned, &[]);
    let Some(strategy) = checked.strategy else {
        bail!(
            "the tuned numbers do not make a valid strategy ({}); narrow the ranges",
            checked.diagnostics[0].message
        );
    };
    let hashes = [subject.hash.clone(), hash_of(&tuned, &strategy)];
    let pair = [subject.sources.clone(), tuned];
    let Some(mut tallies) = tuner.test(&pair, config.test_games, observer)? else {
        return Ok(None);
    };
    let mut identities = Vec::new();
    for (slot, name) in ["before", "after"].into_iter().enumerate() {
        tallies[slot].name = name.into();
        tallies[slot].until_tile = config.settings.game.limits.until_tile;
        identities.push(Identity {
            strategy: name.into(),
            hash: hashes[slot].clone(),
            settings: config.settings.clone(),
        });
    }
    let Saver {
        mut checkpoint,
        mut files,
        ..
    } = tuner.saver;
    Ok(Some(Outcome {
        changes: subject.knobs.changes_at(&point),
        history: checkpoint.search.generations.clone(),
        identities,
        tallies,
        written: files.finish(&mut checkpoint, &pair[1]),
    }))
}
