//! From a strategy's text to its tested weights.

use super::Band;
use super::files::TrainingFiles;
use super::run::{Goal, Point, Run};
use super::starts::{Starts, open_weights};
use super::trainer::{Config, Trainer};
use crate::error::{Context, Result, bail, check_range, ensure};
use crate::files::Outputs;
use crate::lab::{BenchFiles, Games, Summary, bench};
use crate::learned::corrections::MAX_CORRECTIONS;
use crate::learned::envelope::Contents;
use crate::learned::shape::Shape;
use crate::load::{Strategy, checked_model};
use crate::paste::Numbers;
use crate::play::{Player, SearchOptions};
use crate::simd::Simd;
use crate::source::Sources;
use crate::strategy::{Purpose, StrategyModel, components::Learned};
use crate::work::Host;
use serde::Serialize;
use std::path::{Path, PathBuf};

/// How to [`train`]. The default is that of `augur train`.
#[derive(Clone, Debug)]
pub struct Options {
    /// The label of the learned component to train, if there are several.
    pub component: Option<String>,
    /// Values in place of those parameters' own.
    pub overrides: Vec<(String, f64)>,
    /// Train for this many moves in all.
    pub moves: Option<u64>,
    /// Train for this long in all. With neither limit it is five minutes, or a resumed run's own goal.
    pub seconds: Option<f64>,
    /// Keep only this many of the patterns' rows, for a smaller file.
    pub rows: Option<usize>,
    /// Make room for corrections to this many boards. By default it is as many as the run or its first
    /// weights have, and else none.
    pub corrections: Option<usize>,
    /// On one thread and with `moves`, a seed always gives the same weights.
    pub seed: u64,
    /// Go on from the checkpoint beside the weights.
    pub resume: bool,
    /// Begin a new run with these weights, and not with random ones: a file, `learner` or `sage`.
    pub from: Option<PathBuf>,
    /// Records or lists of boards, from whose positions a share of the games start.
    pub starts: Vec<PathBuf>,
    /// What the numbers in those lists stand for.
    pub numbers: Numbers,
    /// For the final test.
    pub test_games: u64,
    /// For the final test, which has depth 1 unless these have a budget. Their chance of a 4 is also
    /// the one that is trained for.
    pub search: SearchOptions,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            component: None,
            overrides: Vec::new(),
            moves: None,
            seconds: None,
            rows: None,
            corrections: None,
            seed: 1,
            resume: false,
            from: None,
            starts: Vec::new(),
            numbers: Numbers::default(),
            test_games: 100,
            search: SearchOptions::default(),
        }
    }
}

/// How training goes. Each `effort` is the training so far, in words: "1,048,576 moves in 0:02".
#[derive(Clone, Debug)]
pub enum Event<'a> {
    /// All input is read, and self-play begins.
    Began,
    /// It comes many times a second.
    Advanced {
        /// Of the goal, from 0. It can pass 1.
        share: f64,
        /// So far.
        effort: String,
        /// A new point of the learning curve, if there is one.
        point: Option<Point>,
    },
    /// It was cancelled. This is the last event.
    Stopped {
        /// What it can be resumed from.
        checkpoint: &'a Path,
    },
    /// The weights are stored, and the final test begins. This is the last event.
    Written {
        /// Their file.
        weights: &'a Path,
        /// In all.
        effort: String,
    },
}

/// What training came to. It serialises as the last line of `augur train --json`.
#[derive(Serialize)]
pub struct Trained {
    /// Of training, in all.
    pub moves: u64,
    /// Of training, in all.
    pub seconds: f64,
    /// The path of their file.
    pub weights: String,
    /// The whole strategy with the weights as they were stored, on the seeds from 1.
    pub test: Summary,
    /// What to call that test, which says if it had no search.
    #[serde(skip)]
    pub test_title: &'static str,
    #[serde(skip)]
    pub(super) run: Run,
}

impl Trained {
    /// Plays games with no search, and says how well the predicted chances matched what happened.
    pub fn calibration(&self, games: usize) -> Vec<Band> {
        self.run.trainer.evaluate(games).calibration.bands()
    }
}

/// Trains a strategy's learned component on the host's threads, writes the weights to the file that
/// the component names, and tests them. A checkpoint lies beside that file.
///
/// It gives `None` if it was cancelled before the goal was reached.
///
/// # Errors
/// [`InvalidStrategy`](crate::ErrorKind::InvalidStrategy);
/// [`InvalidSetting`](crate::ErrorKind::InvalidSetting) if it has no such component;
/// [`WouldOverwrite`](crate::ErrorKind::WouldOverwrite) for earlier training; those of reading and
/// writing; or [`Cancelled`](crate::ErrorKind::Cancelled) before the test's first game ends.
pub fn train(
    sources: &Sources,
    options: &Options,
    outputs: &mut Outputs,
    host: &mut Host,
    mut on_event: impl FnMut(Event),
) -> Result<Option<Trained>> {
    options.check()?;
    let model = checked_model(Purpose::Training, sources, &options.overrides)?;
    let cannot_train = format!("cannot train {}", sources.name());
    let learned = learned_component(&model, options.component.as_deref()).context(&cannot_train)?;
    let Some(weights) = &learned.path else {
        bail!(
            InvalidSetting,
            "{cannot_train}: its weights are built in; `augur new --learned NAME` writes a strategy with weights of its own"
        );
    };
    outputs.add_inputs([sources.inputs(), options.starts.clone()].concat());
    let mut files = TrainingFiles::claim(weights, outputs)?;
    let four_chance = options
        .search
        .four_chance
        .unwrap_or(model.search.rules.four_chance);
    let mut run = open_run(&files, learned, four_chance, options, host)?;

    on_event(Event::Began);
    let observe = |run: &Run, point| {
        let (share, effort) = (run.progress(), run.effort());
        on_event(Event::Advanced {
            share,
            effort,
            point,
        });
    };
    run.run(&host.cancel, |run| files.save_checkpoint(run), observe)?;
    if run.progress() < 1.0 {
        files.save_checkpoint(&run)?;
        let checkpoint = files.checkpoint();
        on_event(Event::Stopped { checkpoint });
        return Ok(None);
    }
    files.finish(&mut run)?;
    let effort = run.effort();
    on_event(Event::Written { weights, effort });

    Ok(Some(Trained {
        moves: run.trainer.moves(),
        seconds: run.history.seconds,
        weights: weights.display().to_string(),
        test: final_test(sources, four_chance, options, host)?,
        test_title: if options.search.has_budget() {
            "The final test"
        } else {
            "The final test, with no search"
        },
        run,
    }))
}

impl Options {
    fn check(&self) -> Result<()> {
        check_range("moves", self.moves.unwrap_or(1), 1..=u64::MAX)?;
        check_range(
            "seconds",
            self.seconds.unwrap_or(1.0),
            f64::MIN_POSITIVE..=f64::MAX,
        )?;
        check_range(
            "corrections",
            self.corrections.unwrap_or(0),
            0..=MAX_CORRECTIONS,
        )?;
        check_range("test_games", self.test_games, 1..=u64::MAX)?;
        self.search.check()
    }

    /// `standing`, with what these options change.
    fn goal(&self, mut standing: Goal) -> Goal {
        if self.moves.is_some() || self.seconds.is_some() {
            standing.moves = self.moves;
            standing.seconds = self.seconds;
        }
        standing.rows = self.rows.unwrap_or(standing.rows);
        standing
    }
}

/// A new run, or the one in the checkpoint.
fn open_run(
    files: &TrainingFiles,
    learned: &Learned,
    four_chance: f64,
    options: &Options,
    host: &mut Host,
) -> Result<Run> {
    let config = |shape: &Shape, corrections: usize| Config {
        shape: learned.stated_shape.or(shape),
        corrections: options.corrections.unwrap_or(corrections),
        four_chance,
        seed: options.seed,
    };
    let threads = host.threads.max(1);
    let simd = Simd::from_environment()?;
    let starts = Starts::read(&options.starts, options.numbers)?;
    let mut run = if options.resume {
        let checkpoint = files.open_checkpoint()?;
        let begun = checkpoint.config();
        let config = config(&begun.shape, begun.corrections);
        files.resume(checkpoint, config, threads, simd)?
    } else {
        let trained = options.from.as_deref().map(open_weights).transpose()?;
        let config = match &trained {
            // A count past the limit is reported when the weights are read.
            Some(Contents { head, .. }) => {
                config(&head.shape, head.corrections.min(MAX_CORRECTIONS))
            }
            None => config(&Shape::default(), 0),
        };
        files.begin(Trainer::new(config, threads, simd)?, trained.as_ref())?
    };
    if !options.starts.is_empty() {
        host.observer.note(&starts.to_string());
        run.trainer.set_starts(starts.positions);
    }
    if run.trainer.moves() > 0 {
        host.observer
            .note(&format!("resuming after {}", run.effort()));
    }
    run.history.goal = options.goal(run.history.goal);
    Ok(run)
}

fn final_test(
    sources: &Sources,
    four_chance: f64,
    options: &Options,
    host: &mut Host,
) -> Result<Summary> {
    let strategy = Strategy::new(sources.clone(), &options.overrides)?;
    let player = Player::builder(&strategy).options(options.search.or_depth(1));
    let mut games = Games::new(options.test_games);
    games.settings.four_chance = four_chance;
    let outcome = bench(&[player.into()], games, BenchFiles::default(), host)?;
    outcome.error.map_or(Ok(()), Err)?;
    match outcome.standings.summaries().pop() {
        Some(summary) => Ok(summary),
        None => bail!(Cancelled, "no test game was finished"),
    }
}

fn learned_component<'a>(strategy: &'a StrategyModel, label: Option<&str>) -> Result<&'a Learned> {
    let mut names = Vec::new();
    let mut chosen = Vec::new();
    for component in &strategy.components {
        if let Some(learned) = component.terms_as::<Learned>() {
            names.push(component.name());
            if label.is_none_or(|label| label.eq_ignore_ascii_case(component.name())) {
                chosen.push(learned);
            }
        }
    }
    ensure!(
        !names.is_empty(),
        InvalidSetting,
        "it has no `COMPONENT learned`; `augur new --learned NAME` writes a strategy that has one"
    );
    match chosen[..] {
        [only] => Ok(only),
        _ => bail!(
            InvalidSetting,
            "--component must be the label of one of its learned components: {}",
            names.join(", ")
        ),
    }
}
