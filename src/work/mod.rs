//! How long work runs: on which threads, until when, and who hears how it goes.

mod cancel;
mod parallel;

pub use cancel::Cancel;
#[cfg(feature = "tune")]
pub use parallel::in_parallel;
pub use parallel::{Queue, map_in_parallel, with_queue};

use crate::statistics::Interim;

/// What the caller gives to a long call, such as a bench or a review.
///
/// The default works on the calling thread alone, is never cancelled, and reports to no one.
pub struct Host<'a> {
    /// How many threads may work, the calling one included. 0 counts as 1.
    pub threads: usize,
    /// Stops the work. Each call says what it then gives.
    pub cancel: Cancel,
    /// Hears how the work goes.
    pub observer: Box<dyn Observer + 'a>,
}

impl Default for Host<'_> {
    fn default() -> Self {
        Self {
            threads: 1,
            cancel: Cancel::new(),
            observer: Box::new(()),
        }
    }
}

/// Is told how long work is going, by one thread at a time. Each method does nothing by default,
/// and `()` ignores everything.
pub trait Observer: Send {
    /// A strategy is being made ready to play.
    fn preparing(&mut self, _step: Preparing) {}

    /// This many games are about to be played, or boards about to be searched.
    fn started(&mut self, _total: u64) {}

    /// This many more of them are done.
    fn advanced(&mut self, _count: u64) {}

    /// A comparison that [stops when it is decided](crate::lab::Games::margin) has counted one more
    /// seed. Those of a file that it resumes come before `started`.
    fn compared(&mut self, _interim: &Interim) {}

    /// A line of progress.
    fn note(&mut self, _line: &str) {}

    /// Something that the user should hear of even when progress is hidden.
    fn warn(&mut self, _line: &str) {}
}

impl Observer for () {}

/// A step in making a strategy ready to play. An endgame table that is cached causes none.
#[derive(Clone, Debug)]
pub enum Preparing<'a> {
    /// Its formulas are being compiled, which can take seconds for a large strategy.
    Compiling,
    /// That is done.
    Compiled,
    /// A table's file cannot be used, so the table will be solved again.
    Unusable {
        /// The table's.
        label: &'a str,
        /// What is wrong with the file.
        why: String,
    },
    /// Another process is solving a table.
    Waiting {
        /// The table's.
        label: &'a str,
    },
    /// A table is about to be solved.
    Solving {
        /// The table's.
        label: &'a str,
        /// How many it has.
        boards: u64,
        /// The most bytes that solving it takes.
        memory: u64,
        /// The most bytes of disk that solving it takes.
        disk: u64,
    },
    /// An earlier solve of that table was stopped, and this one goes on from it.
    Resuming {
        /// The table's.
        label: &'a str,
    },
    /// More of that table is solved.
    Advanced {
        /// How much, from 0 to 1.
        share: f64,
    },
    /// The table is solved and stored.
    Solved {
        /// The table's.
        label: &'a str,
        /// The size of its file.
        bytes: u64,
    },
}
