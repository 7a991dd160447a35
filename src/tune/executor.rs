//! Plays the candidates' games, on the host's threads or through a launcher.

use crate::error::{Context, Result};
use crate::game::{End, GameResult};
use crate::lab::pool::{GameId, GamePool};
use crate::lab::{Entrant, Settings};
use crate::load::Strategy;
use crate::play::PlayerBuilder;
use crate::source::Sources;
use crate::work::{Cancel, Host, Observer, Preparing, in_parallel};
use std::collections::BTreeMap;
use std::sync::Mutex;

/// Plays batches of games somewhere else, such as on a cluster.
pub trait Launcher: Sync {
    /// How many batches may be in flight at once; `None` is one for each candidate.
    fn jobs(&self) -> Option<usize>;

    /// Plays a strategy, whose `text` has no imports, on consecutive `seeds`.
    fn launch(
        &self,
        text: &str,
        settings: &Settings,
        seeds: &[u64],
        cancel: &Cancel,
    ) -> Result<Batch>;
}

/// What came back from a [`Launcher`].
#[derive(Debug)]
pub struct Batch {
    /// The games that were finished, by seed, even if the launcher then failed.
    pub games: BTreeMap<u64, GameResult>,
    /// An error unless all were finished, or the work was cancelled.
    pub outcome: Result<()>,
}

pub enum Executor<'a> {
    Local(Box<Local>),
    Remote(&'a dyn Launcher, &'a Settings),
}

pub struct Local {
    player: PlayerBuilder,
    threads: usize,
    pool: GamePool,
}

/// A candidate, by its place in the generation, and the seeds that it is still to play.
pub struct Job<'a> {
    pub slot: usize,
    pub sources: &'a Sources,
    pub seeds: Vec<u64>,
}

impl<'a> Executor<'a> {
    pub fn new(
        player: &PlayerBuilder,
        settings: &'a Settings,
        launcher: Option<&'a dyn Launcher>,
        host: &mut Host,
    ) -> Result<Self> {
        Ok(match launcher {
            Some(launcher) => Self::Remote(launcher, settings),
            None => Self::Local(Box::new(Local {
                // Its tables are solved now, so that the candidates find them in the cache.
                player: player.hosted(host)?,
                threads: host.threads.max(1),
                pool: GamePool::new(settings.game, host),
            })),
        })
    }

    /// Hands over the games that are finished. A candidate that does not pass `check` plays none.
    pub fn play(
        &mut self,
        jobs: &[Job],
        cancel: &Cancel,
        observer: &mut dyn Observer,
        mut finished: impl FnMut(GameId, GameResult) -> Result<()> + Send,
    ) -> Result<()> {
        let mut hand_over = |observer: &mut dyn Observer, id, result| {
            observer.advanced(1);
            finished(id, result)
        };
        match self {
            Self::Local(local) => {
                let (jobs, entrants) = local.prepare_all(jobs, cancel, observer)?;
                local.play(&jobs, &entrants, |id, result| {
                    hand_over(observer, id, result)
                })
            }
            Self::Remote(launcher, settings) => {
                play_remotely(*launcher, settings, jobs, cancel, |id, result| {
                    hand_over(observer, id, result)
                })
            }
        }
    }
}

impl Job<'_> {
    fn strategy(&self) -> Option<Strategy> {
        Strategy::new(self.sources.clone(), &[]).ok()
    }
}

/// Passes on only that a candidate needs a table of its own, from any thread.
struct CandidateObserver<'a, 'b>(&'a Mutex<&'b mut dyn Observer>);

impl Observer for CandidateObserver<'_, '_> {
    fn preparing(&mut self, step: Preparing) {
        if let (Preparing::Solving { label, .. }, Ok(mut observer)) = (step, self.0.lock()) {
            observer.note(&format!("solving a candidate's table `{label}`"));
        }
    }
}

impl Local {
    fn prepare_all<'a>(
        &self,
        jobs: &'a [Job<'a>],
        cancel: &Cancel,
        observer: &mut dyn Observer,
    ) -> Result<(Vec<&'a Job<'a>>, Vec<Entrant>)> {
        let observer: Mutex<&mut dyn Observer> = Mutex::new(observer);
        let original = &self.player;
        let prepare = |strategy| {
            let candidate = original.with_strategy(strategy);
            candidate.prepare(&mut CandidateObserver(&observer))
        };
        let mut prepared = (Vec::new(), Vec::new());
        let outcome = in_parallel(
            &mut vec![(); jobs.len().clamp(1, self.threads)],
            jobs.iter(),
            cancel,
            |(), job, _| Ok((job, job.strategy().map(&prepare).transpose()?)),
            |(job, player)| {
                prepared.extend(player.map(|player| (job, Entrant::from(player))));
                Ok(())
            },
        );
        // A cancel ends the solving of a table with an error, which is no failure of the tuning.
        if !cancel.is_cancelled() {
            outcome?;
        }
        Ok(prepared)
    }

    /// There is an entrant for each job.
    fn play(
        &mut self,
        jobs: &[&Job],
        entrants: &[Entrant],
        mut finished: impl FnMut(GameId, GameResult) -> Result<()> + Send,
    ) -> Result<()> {
        // The pool's slots are places in `jobs`.
        let ids = jobs
            .iter()
            .enumerate()
            .flat_map(|(slot, job)| job.seeds.iter().map(move |&seed| GameId { slot, seed }));
        self.pool.play(entrants, ids, |id, record| {
            if record.result.end == End::Interrupted {
                return Ok(());
            }
            let slot = jobs[id.slot].slot;
            finished(GameId { slot, ..id }, record.result)
        })
    }
}

fn play_remotely(
    launcher: &dyn Launcher,
    settings: &Settings,
    jobs: &[Job],
    cancel: &Cancel,
    mut finished: impl FnMut(GameId, GameResult) -> Result<()> + Send,
) -> Result<()> {
    let mut batches = Vec::new();
    for job in jobs.iter().filter(|job| job.strategy().is_some()) {
        let runs = job
            .seeds
            .chunk_by(|seed, next| seed.wrapping_add(1) == *next);
        batches.extend(runs.map(|seeds| (job, seeds)));
    }
    in_parallel(
        &mut vec![(); launcher.jobs().unwrap_or(jobs.len()).max(1)],
        batches.into_iter(),
        cancel,
        |(), (job, seeds), _| {
            let batch = launcher.launch(&job.sources.flat_text(), settings, seeds, cancel)?;
            Ok((job.slot, batch))
        },
        |(slot, batch)| {
            for (seed, result) in batch.games {
                finished(GameId { slot, seed }, result)?;
            }
            let advice = "finished games are in the checkpoint, and --resume goes on from them";
            batch.outcome.context(advice)
        },
    )
}
