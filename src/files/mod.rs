//! The one place that writes users' files, by this rule:
//!
//! 1. Without `--force`, an output never replaces an input, a strategy, another kind of augur's files,
//!    or what cannot be made again.
//! 2. A file is written whole or not at all, and keeps its owner, its mode and its links.
//! 3. If someone changes it while the command runs, their version stays and the result goes beside it.
//!
//! A command tells [`Outputs`] what it reads, and claims an [`OutputFile`] for each file that it
//! will write, before it does any work. That is then written whole, or piece by piece as a [`Log`].
//! Whether games or a checkpoint can be made again is for the owner of that format to say.

mod draft;
mod kind;
mod lines;
mod log;
mod output_file;
mod outputs;
mod store;
#[cfg(test)]
mod tests;

pub use kind::Kind;
pub use lines::{Line, lines};
pub use log::Log;
pub use output_file::{OutputFile, create_new, rewrite};
pub use outputs::{Outputs, WAY_OUT, is_same_file};

use std::path::Path;

pub fn cannot_read(path: &Path) -> String {
    format!("cannot read {}", path.display())
}

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
