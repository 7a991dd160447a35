//! The two files that tuning writes: the tuned strategy, and the checkpoint beside it.

use super::checkpoint::{Checkpoint, Setup, Stored};
use super::imports;
use super::subject::Subject;
use crate::error::{Context, Result, ensure};
use crate::files::{Disk, Files, Kind, OutputFile, Outputs, WAY_OUT, is_same_file};
use crate::source::Sources;
use crate::text;
use crate::text::hash;
use crate::work::Observer;
use std::path::{Path, PathBuf};

/// Where the tuned strategy goes.
#[derive(Clone, Debug)]
pub enum Destination {
    /// Over the file that is tuned.
    InPlace(PathBuf),
    /// Another file. Unless forced, a strategy there is replaced only if tuning wrote it.
    Other(PathBuf),
}

impl Destination {
    /// Of the tuned strategy.
    pub fn path(&self) -> &Path {
        match self {
            Self::InPlace(path) | Self::Other(path) => path,
        }
    }

    /// Of the checkpoint, which lies beside it.
    pub fn checkpoint_path(&self) -> PathBuf {
        self.path().with_added_extension("checkpoint")
    }
}

pub struct TuningFiles {
    strategy: OutputFile,
    is_in_place: bool,
    /// The hash of the text that is in the strategy's place now.
    present: Option<String>,
    checkpoint: OutputFile,
    resumed: Option<Checkpoint<Stored>>,
}

impl TuningFiles {
    /// Without `--force`, another strategy is replaced only if tuning wrote it, and it is unchanged.
    pub fn claim(
        outputs: &mut Outputs,
        destination: &Destination,
        sources: &Sources,
        resume: bool,
    ) -> Result<Self> {
        let path = destination.path();
        let mut imported = sources.files()[1..]
            .iter()
            .filter_map(|file| file.origin.path());
        ensure!(
            !imported.any(|import| is_same_file(import, path)),
            WouldOverwrite,
            "{} is imported by the strategy that is tuned, and would be overwritten; choose another name",
            path.display()
        );
        let checkpoint_path = destination.checkpoint_path();
        let earlier = earlier_checkpoint(&checkpoint_path, resume, outputs.is_forced())?;
        let present = sources
            .read_from()
            .read_strategy(path)
            .ok()
            .map(|text| hash(&text));

        let is_in_place = matches!(destination, Destination::InPlace(_));
        let is_earlier_output = match (&earlier, &present) {
            (Some(earlier), Some(present)) => {
                earlier.replaceable.contains(present) && !outputs.is_input(path)
            }
            _ => false,
        };
        let strategy = if is_in_place || is_earlier_output {
            outputs.claim_own(path)?
        } else {
            outputs.claim(path, Kind::Strategy)?
        };
        if let Some(earlier) = earlier.as_ref().filter(|_| !resume && !is_in_place) {
            ensure!(
                !earlier.finished || (is_earlier_output && !earlier.has_time_budget()),
                WouldOverwrite,
                "{} holds finished tuning, and would be overwritten; add --resume to tune on, {WAY_OUT}",
                checkpoint_path.display()
            );
        }
        ensure!(
            !is_in_place || present == Some(hash(sources.root_text())),
            WouldOverwrite,
            "{} was changed while augur read it",
            path.display()
        );
        Ok(Self {
            strategy,
            is_in_place,
            present,
            checkpoint: outputs.claim(&checkpoint_path, Kind::Checkpoint)?,
            resumed: if resume { earlier } else { None },
        })
    }

    /// The strategy as it was before tuning in place wrote over it.
    pub(super) fn original(&self, sources: &Sources) -> Sources {
        if self.is_in_place
            && let Some(checkpoint) = &self.resumed
            && let Some(original) = &checkpoint.original
            && checkpoint.replaceable.contains(&hash(sources.root_text()))
        {
            return sources.with_root_text(original);
        }
        sources.clone()
    }

    /// The checkpoint to go on from.
    pub(super) fn begin(
        &mut self,
        setup: Setup,
        subject: &Subject,
        original: &Sources,
        observer: &mut dyn Observer,
    ) -> Result<Checkpoint> {
        let start = subject.knobs.start();
        let mut checkpoint = match self.resumed.take() {
            Some(stored) => stored
                .resume(&setup, &start, observer)
                .context("cannot resume")?,
            None => Checkpoint::new(setup, &start),
        };
        if self.is_in_place {
            checkpoint.original = Some(original.root_text().into());
        }
        checkpoint.replaceable.extend(self.present.take());
        Ok(checkpoint)
    }

    pub(super) fn save(&mut self, checkpoint: &Checkpoint) -> Result<()> {
        self.checkpoint.write(checkpoint.to_line().as_bytes())
    }

    pub(super) fn finish(&mut self, checkpoint: &mut Checkpoint, tuned: &Sources) -> Result<()> {
        let path = Disk.resolve(self.strategy.path());
        let text = imports::moved_to(tuned, path.parent().unwrap_or(&path));
        let bytes = tuned.text_format().encode(&text);
        // Noted before it is written, so that a kill between the two can still be resumed.
        let as_read_back = text::decode(&bytes).0;
        checkpoint.replaceable.insert(hash(&as_read_back));
        self.save(checkpoint)?;
        self.strategy.write(&bytes)?;
        checkpoint.finished = true;
        self.save(checkpoint)
    }
}

fn earlier_checkpoint(
    path: &Path,
    resume: bool,
    force: bool,
) -> Result<Option<Checkpoint<Stored>>> {
    if !resume && (force || !path.exists()) {
        return Ok(None);
    }
    let earlier = Checkpoint::load(path)?;
    ensure!(
        resume || !earlier.holds_unfinished_work(),
        WouldOverwrite,
        "{} holds unfinished tuning; add --resume to go on, or --force to start anew",
        path.display()
    );
    Ok(Some(earlier))
}
