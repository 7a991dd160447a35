//! A run's two files, and the rules that keep it from destroying earlier work.

use super::checkpoint::{self, Checkpoint};
use super::session::{Goal, History, Session};
use super::trainer::{Course, Trainer};
use crate::files::{Kind, OutputFile, Outputs};
use crate::learned::weights::checksum_of;
use crate::simd::Simd;
use anyhow::{Context, Result, ensure};
use std::path::Path;

pub struct Files {
    weights: OutputFile,
    checkpoint: OutputFile,
    is_forced: bool,
}

impl Files {
    /// The checkpoint lies beside the weights.
    pub fn claim(weights: &Path, outputs: &mut Outputs) -> Result<Self> {
        // `--force` is the usual way to train anew, so here it must not reach as far as elsewhere.
        ensure!(
            !outputs.is_input(weights),
            "`weights` names {}, which is part of the strategy",
            weights.display()
        );
        ensure!(
            weights.is_file() || !weights.exists(),
            "`weights` names {}, which is not a regular file",
            weights.display()
        );
        let checkpoint = weights.with_added_extension("checkpoint");
        Ok(Self {
            weights: outputs.claim(weights, Kind::Weights)?,
            checkpoint: outputs.claim(&checkpoint, Kind::Checkpoint)?,
            is_forced: outputs.is_forced(),
        })
    }

    pub fn checkpoint(&self) -> &Path {
        self.checkpoint.path()
    }

    /// A run from nothing.
    pub fn begin(&self, course: Course, goal: Goal, threads: usize, simd: Simd) -> Result<Session> {
        let checkpoint = self.checkpoint();
        if !self.is_forced {
            let further = if checkpoint.exists() {
                "--resume to train on, or "
            } else {
                ""
            };
            ensure!(
                !self.weights.path().exists(),
                "{} exists already; add {further}--force to replace it",
                self.weights.path().display()
            );
            let is_finished =
                || Checkpoint::open(checkpoint).is_ok_and(|old| old.history().finished);
            ensure!(
                !checkpoint.exists() || is_finished(),
                "{} holds unfinished training; add --resume to go on, or --force to start anew",
                checkpoint.display()
            );
        }
        Ok(Session {
            trainer: Trainer::new(course, threads, simd)?,
            history: History::new(goal, checksum_of(self.weights.path())),
        })
    }

    /// The run in the checkpoint.
    pub fn resume(&self, course: Course, threads: usize, simd: Simd) -> Result<Session> {
        let path = self.checkpoint();
        ensure!(
            path.exists(),
            "there is nothing to resume: the checkpoint {} does not exist",
            path.display()
        );
        let resumed = Checkpoint::open(path)?.resume(course, threads, simd);
        let mut session =
            resumed.with_context(|| format!("cannot resume from {}", path.display()))?;

        let weights = self.weights.path();
        let found = checksum_of(weights);
        let is_own = found.is_some() && found == session.history.replaceable;
        ensure!(
            is_own || self.is_forced || !weights.exists(),
            "{} does not hold this run's weights; add --force to replace it",
            weights.display()
        );
        session.history.replaceable = found;
        Ok(session)
    }

    pub fn save_checkpoint(&mut self, session: &Session) -> Result<()> {
        self.checkpoint.write(&checkpoint::encode(session))
    }

    /// Writes the weights, and a last checkpoint from which the run can be made longer.
    pub fn finish(&mut self, session: &mut Session) -> Result<()> {
        let weights = session.trainer.weights(session.history.goal.rows);
        self.weights.write(&weights)?;
        session.history.replaceable = checksum_of(self.weights.path());
        session.history.finished = true;
        self.save_checkpoint(session)
    }
}
