//! The one place that writes users' files.
//!
//! A command tells [`Outputs`] what it reads, and claims a [`Target`] for each file that it will
//! write, before it does any work. A target is then written whole, or piece by piece as a [`Log`].

mod kind;
mod log;
mod outputs;
mod store;
mod target;
#[cfg(test)]
mod tests;

pub use kind::Kind;
pub use log::Log;
pub use outputs::{Outputs, is_same_file};
pub use target::{Target, create_new, rewrite};

use std::path::Path;

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
