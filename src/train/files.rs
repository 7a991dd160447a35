//! A run's two files, and the rules that keep it from destroying earlier work.

use super::checkpoint::{self, Checkpoint};
use super::run::{Goal, History, Run};
use super::trainer::{Config, Trainer};
use crate::error::{Context, Result, bail, ensure};
use crate::files::{Kind, OutputFile, Outputs};
use crate::learned::envelope::Contents;
use crate::learned::weights::{FORMAT, Head, checksum_of, network_of};
use crate::simd::Simd;
use std::path::Path;

pub struct TrainingFiles {
    weights: OutputFile,
    checkpoint: OutputFile,
    is_forced: bool,
}

impl TrainingFiles {
    /// The checkpoint lies beside the weights.
    pub fn claim(weights: &Path, outputs: &mut Outputs) -> Result<Self> {
        // `--force` is the usual way to train anew, so here it must not reach as far as elsewhere.
        ensure!(
            !outputs.is_input(weights),
            InvalidSetting,
            "`weights` names {}, which is part of the strategy",
            weights.display()
        );
        ensure!(
            weights.is_file() || !weights.exists(),
            InvalidSetting,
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

    /// A new run. `trained` has the weights to begin with; without it they are random.
    pub fn begin(&self, mut trainer: Trainer, trained: Option<&Contents<Head>>) -> Result<Run> {
        let (weights, checkpoint) = (self.weights.path(), self.checkpoint());
        if !self.is_forced {
            ensure!(
                !checkpoint.exists(),
                WouldOverwrite,
                "{} holds earlier training; add --resume to go on with it, or --force to start anew",
                checkpoint.display()
            );
            ensure!(
                !weights.exists(),
                WouldOverwrite,
                "{} exists already; add --force to replace it",
                weights.display()
            );
        }
        if let Some(trained) = trained {
            if let Some(difference) = trained.head.shape.difference(&trainer.config().shape) {
                bail!(
                    InvalidSetting,
                    "the weights to begin with do not match: their network has {difference}"
                );
            }
            trainer.begin_with(&network_of(trained)?, trained.head.training);
        }
        Ok(Run {
            trainer,
            history: History::new(Goal::DEFAULT, checksum_of(weights)),
        })
    }

    pub fn open_checkpoint(&self) -> Result<Checkpoint> {
        let path = self.checkpoint();
        ensure!(
            path.exists(),
            InvalidSetting,
            "there is nothing to resume: the checkpoint {} does not exist",
            path.display()
        );
        Checkpoint::open(path)
    }

    /// The run in the checkpoint.
    pub fn resume(
        &self,
        checkpoint: Checkpoint,
        config: Config,
        threads: usize,
        simd: Simd,
    ) -> Result<Run> {
        let resumed = checkpoint.resume(config, threads, simd);
        let cannot_resume = || format!("cannot resume from {}", self.checkpoint().display());
        let mut run = resumed.with_context(cannot_resume)?;

        let weights = self.weights.path();
        let found = checksum_of(weights);
        let history = &mut run.history;
        let is_own = found.is_some() && [history.replaceable, history.pending].contains(&found);
        ensure!(
            is_own || self.is_forced || !weights.exists(),
            WouldOverwrite,
            "{} does not hold this run's weights; add --force to replace it",
            weights.display()
        );
        history.replaceable = found;
        Ok(run)
    }

    pub fn save_checkpoint(&mut self, run: &Run) -> Result<()> {
        self.checkpoint.write(&checkpoint::encode(run))
    }

    /// Writes a last checkpoint, from which the run can be made longer, and then the weights. The
    /// checkpoint knows both the old weights and the new, so the run goes on if either write fails.
    pub fn finish(&mut self, run: &mut Run) -> Result<()> {
        let weights = run.trainer.weights(run.history.goal.rows);
        let written = FORMAT.read::<Head>(&weights[..], weights.len() as u64)?;
        run.history.pending = Some(written.checksum);
        self.save_checkpoint(run)?;
        self.weights.write(&weights)
    }
}
