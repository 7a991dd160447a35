//! Searches for better numbers for a strategy by CMA-ES, as `augur tune` does. A candidate is the
//! strategy's text with those numbers changed.

mod checkpoint;
mod executor;
mod imports;
mod knobs;
mod optimiser;
mod output;
mod report;
mod subject;
mod tuner;
mod version_1;

pub use executor::{Batch, Launcher};
pub use knobs::Change;
pub use output::Destination;

use crate::error::{Error, Result, check_range, ensure, error};
use crate::files::Outputs;
use crate::lab::{Identity, Settings, Standings};
use crate::load::Strategy;
use crate::play::{GameSettings, PlayerBuilder};
use crate::statistics::median;
use crate::text::thousands;
use crate::work::Host;
use checkpoint::Setup;
use executor::Executor;
use output::TuningFiles;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Map, Value, json};
use std::path::PathBuf;
use subject::Subject;
use tuner::{Saver, Tuner};

/// How to [`tune`]. The default is that of `augur tune`.
pub struct Options<'a> {
    /// Tune a multiplier for each component, in place of the parameters.
    pub auto: bool,
    /// For each candidate.
    pub games: u64,
    /// Rounds of candidates.
    pub generations: usize,
    /// Candidates in a generation, at least 4. By default, it follows from how many numbers are tuned.
    pub population: Option<usize>,
    /// How widely the first generation is spread, as a share of each range.
    pub step: f64,
    /// For the test of before and after. By default, four times `games`.
    pub test_games: Option<u64>,
    /// The test's first seed. It also decides the seeds that are tuned on.
    pub seed: u64,
    /// How each game starts, spawns and stops.
    pub game: GameSettings,
    /// Go on from the [checkpoint](Destination::checkpoint_path).
    pub resume: bool,
    /// Plays the games elsewhere, in place of the host's threads.
    pub launcher: Option<&'a dyn Launcher>,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self {
            auto: false,
            games: 50,
            generations: 30,
            population: None,
            step: 0.15,
            test_games: None,
            seed: 1,
            game: GameSettings::default(),
            resume: false,
            launcher: None,
        }
    }
}

/// What tuning came to. It serialises as `augur tune --json` has it.
#[derive(Clone, Debug)]
pub struct Tuned {
    /// The strategy's.
    pub name: String,
    /// What was tuned: "parameter" or "multiplier".
    pub noun: &'static str,
    /// One for each number.
    pub changes: Vec<Change>,
    /// One for each generation.
    pub history: Vec<Generation>,
    /// Before and after, on seeds that tuning never used.
    pub test: Standings,
    /// Where the tuned strategy is, or why it is not where it was meant to go.
    pub written: Result<PathBuf, Error>,
}

/// The mean scores of one generation's candidates.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Generation {
    /// The middle one.
    pub median: f64,
    /// The highest.
    pub best: f64,
}

impl Generation {
    fn of(scores: &[f64]) -> Self {
        Self {
            median: median(scores),
            best: scores.iter().copied().fold(0.0, f64::max),
        }
    }
}

/// Tunes the player's strategy, tests the result against the original, and writes it. Parameters that
/// the strategy has [overrides](Strategy::overrides) for keep those values.
///
/// It gives `None` if it was cancelled; the checkpoint then holds all that was done.
///
/// # Errors
/// [`InvalidSetting`](crate::ErrorKind::InvalidSetting) if there is nothing to tune, those of the
/// destination and its checkpoint, and those of playing.
pub fn tune(
    player: &PlayerBuilder,
    options: &Options,
    destination: &Destination,
    outputs: &mut Outputs,
    host: &mut Host,
) -> Result<Option<Tuned>> {
    let test_games = options
        .test_games
        .unwrap_or(options.games.saturating_mul(4));
    check_range("games", options.games, 1..=1_000_000)?;
    check_range("test_games", test_games, 1..=4_000_000)?;
    check_range("generations", options.generations, 0..=100_000)?;
    check_range("population", options.population.unwrap_or(4), 4..=1000)?;
    ensure!(options.step > 0.0, InvalidSetting, "--step must be above 0");
    let strategy = &player.strategy;
    outputs.add_inputs(strategy.inputs());
    let mut files = TuningFiles::claim(outputs, destination, strategy.sources(), options.resume)?;
    // The candidates' texts hold the overrides.
    let settings = Settings::new(player.options, options.game, &[]);
    let executor = Executor::new(player, &settings, options.launcher, host)?;
    let observer = &mut *host.observer;

    let original = files.original(strategy.sources());
    let subject = Subject::new(&original, strategy.overrides(), options.auto, observer)?;
    let knobs = subject.knobs.names();
    let population = options
        .population
        .unwrap_or_else(|| optimiser::default_population(knobs.len()));
    let setup = Setup {
        hash: subject.hash.clone(),
        settings: settings.clone(),
        knobs,
        seed: options.seed,
        games: options.games,
        population,
        step: options.step,
    };
    let mut tuner = Tuner {
        subject: &subject,
        executor,
        cancel: host.cancel.clone(),
        saver: Saver::new(files.begin(setup, &subject, &original, observer)?, files),
    };

    let done = tuner.saver.checkpoint.search.generations.len();
    let candidates = options.generations.saturating_sub(done) as u64 * population as u64;
    observer.started(candidates * options.games + 2 * test_games);
    for number in done + 1..=options.generations {
        let Some(progress) = tuner.next_generation(observer)? else {
            return Ok(None);
        };
        observer.note(&format!(
            "generation {number} of {}: median {}, best {}",
            options.generations,
            thousands(progress.median),
            thousands(progress.best)
        ));
    }

    tuner.saver.save()?;
    let point = tuner.saver.checkpoint.search.optimiser.mean().to_vec();
    let tuned = subject.at(&point);
    let checked = Strategy::new(tuned.clone(), &[]).map_err(|mistakes| {
        let why = mistakes.diagnostics()[0].message();
        error!(
            InvalidSetting,
            "the tuned numbers do not make a valid strategy ({why}); narrow the ranges"
        )
    });
    let hashes = [subject.hash.clone(), checked?.hash()];
    let pair = [subject.sources.clone(), tuned];
    let Some(mut tallies) = tuner.play(&pair, options.seed, test_games, observer)? else {
        return Ok(None);
    };
    let mut identities = Vec::new();
    for (slot, name) in ["before", "after"].into_iter().enumerate() {
        tallies[slot].name = name.into();
        tallies[slot].until_tile = options.game.limits.until_tile;
        identities.push(Identity {
            strategy: name.into(),
            hash: hashes[slot].clone(),
            settings: settings.clone(),
        });
    }
    let saver = &mut tuner.saver;
    let written = saver.files.finish(&mut saver.checkpoint, &pair[1]);
    Ok(Some(Tuned {
        name: strategy.sources().name().into(),
        noun: if options.auto {
            "multiplier"
        } else {
            "parameter"
        },
        changes: subject.knobs.changes_at(&point),
        history: saver.checkpoint.search.generations.clone(),
        test: Standings {
            identities,
            tallies,
            first_seed: options.seed,
            is_comparison: true,
        },
        written: written.map(|()| destination.path().into()),
    }))
}

impl Serialize for Tuned {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let changes = self.changes.iter();
        let params: Map<String, Value> = changes
            .map(|change| (change.name.clone(), change.after.into()))
            .collect();
        let summaries = self.test.summaries();
        let fields = json!({
            "params": params,
            "before": summaries.first(),
            "after": summaries.get(1),
            "difference": self.test.comparisons().first(),
            "out": self.written.as_ref().ok().map(|path| path.display().to_string()),
        });
        fields.serialize(serializer)
    }
}
