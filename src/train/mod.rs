//! Teaches a `learned` network by self-play. `docs/learning.md` states the method.
//!
//! A `run` asks the `trainer` for one short epoch after another, as the `schedule` says. In an epoch,
//! each thread's `worker` plays rounds of moves in its `games` (`self_play`, `replies`), and updates
//! the shared `model`.

mod calibration;
mod checkpoint;
mod evaluation;
mod files;
mod games;
mod model;
mod random;
mod replies;
mod report;
mod run;
mod schedule;
mod self_play;
mod stages;
mod starts;
#[cfg(test)]
mod tests;
mod trainer;
mod vary;
mod worker;

pub use files::Files;
pub use report::training_page;
pub use run::{Goal, Point, Run};
pub use starts::{Starts, open_weights};
pub use trainer::{Config, Trainer};
