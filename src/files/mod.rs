//! Where the library reads strategies from, and the one place that writes users' files.
//!
//! Imports and weights are read through [`Files`]: from the [`Disk`], or from [`MemoryFiles`].
//!
//! Writing follows this rule:
//!
//! 1. Unless forced, an output never replaces an input, a strategy, another kind of augur's files,
//!    or what cannot be made again.
//! 2. A file is written whole or not at all, and keeps its owner, its mode and its links.
//! 3. If someone changes it while the work runs, their version stays and the result goes beside it.
//!
//! A caller tells [`Outputs`] what it reads, and claims an [`OutputFile`] for each file that it will
//! write, before any work. Whether games or a checkpoint can be made again is for the owner of that
//! format to say.

mod disk;
mod draft;
mod input;
mod kind;
mod log;
mod output_file;
mod outputs;
mod store;
#[cfg(test)]
mod tests;
pub(crate) mod versioned;

pub use disk::Disk;
pub use input::{Files, FolderEntry, MemoryFiles};
pub use kind::Kind;
pub use output_file::{OutputFile, create_new, rewrite};
pub use outputs::{Outputs, is_same_file};

pub(crate) use input::{normalised, read_at_most, strategies_in};
pub(crate) use kind::REPLAY_HEADER;
pub(crate) use log::Log;
pub(crate) use outputs::WAY_OUT;
pub(crate) use store::is_open_as;

use std::path::Path;

pub(crate) fn cannot_read(path: &Path) -> String {
    format!("cannot read {}", path.display())
}

pub(crate) fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
