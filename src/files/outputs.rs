//! Deciding, before any work, whether a command may write a file.

use super::{Kind, OutputFile, cannot_write, store};
use crate::error::{Context, Result, bail, ensure};
use same_file::Handle;
use std::path::{Path, PathBuf};

/// What one command reads and writes. The default reads nothing, and is not forced.
#[derive(Debug, Default)]
pub struct Outputs {
    force: bool,
    inputs: Vec<PathBuf>,
    claimed: Vec<PathBuf>,
}

impl Outputs {
    /// `inputs` are the files that the command reads; `-` is stdin. `force` is `--force`.
    pub fn new(inputs: impl IntoIterator<Item = impl AsRef<Path>>, force: bool) -> Self {
        Self {
            force,
            inputs: inputs
                .into_iter()
                .map(|input| input.as_ref().into())
                .collect(),
            claimed: Vec::new(),
        }
    }

    /// For a call that knows best what it reads.
    pub(crate) fn add_inputs(&mut self, inputs: impl IntoIterator<Item = PathBuf>) {
        self.inputs.extend(inputs);
    }

    /// Whether an output may replace anything.
    pub fn is_forced(&self) -> bool {
        self.force
    }

    /// Claims `path` for a file of this kind. Unless forced, it refuses an input, a strategy, and
    /// another kind of augur's files. It always refuses a file that cannot be written.
    pub fn claim(&mut self, path: &Path, kind: Kind) -> Result<OutputFile> {
        let found = Kind::of_file(path).with_context(|| cannot_write(path))?;
        if !self.force {
            ensure!(
                !self.is_input(path),
                WouldOverwrite,
                "{} is an input of this command, and would be overwritten; {WAY_OUT}",
                path.display()
            );
            if let Some(found) = found
                && (found != kind || found == Kind::Strategy)
            {
                bail!(
                    WouldOverwrite,
                    "{} is {found}, and would be overwritten; {WAY_OUT}",
                    path.display()
                );
            }
        }
        let mut output = self.claim_own(path)?;
        output.holds_own_kind = found == Some(kind) && !output.is_stream();
        Ok(output)
    }

    /// As `claim`, for a flag that may not be given.
    pub fn claim_if(&mut self, path: Option<&Path>, kind: Kind) -> Result<Option<OutputFile>> {
        path.map(|path| self.claim(path, kind)).transpose()
    }

    /// Claims a file that the command is meant to replace, whatever is in it: the input of
    /// `--in-place`, or the command's own earlier output.
    pub fn claim_own(&mut self, path: &Path) -> Result<OutputFile> {
        ensure!(
            !self.claimed.iter().any(|other| is_same_file(other, path)),
            WouldOverwrite,
            "{} is named for two outputs, and one would be overwritten",
            path.display()
        );
        let output = OutputFile::new(path, self.force)?;
        if !output.is_stream() {
            self.claimed.push(path.into());
        }
        Ok(output)
    }

    /// By any name: a link counts.
    pub(crate) fn is_input(&self, path: &Path) -> bool {
        path.is_file()
            && self.inputs.iter().any(|input| {
                if input == "-" {
                    store::is_open_as(path, Handle::stdin())
                } else {
                    is_same_file(input, path)
                }
            })
    }
}

pub const WAY_OUT: &str = "choose another name, or add --force";

/// Whether two paths lead to one file, by any name, and whether or not it is there yet.
pub fn is_same_file(first: &Path, second: &Path) -> bool {
    // Only regular files are opened, because opening a pipe would wait for its other end.
    if first.is_file() && second.is_file() {
        return same_file::is_same_file(first, second).unwrap_or(false);
    }
    match (store::resolve(first), store::resolve(second)) {
        (Ok(first), Ok(second)) => first == second,
        _ => false,
    }
}
