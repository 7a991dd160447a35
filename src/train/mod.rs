//! Teaches a strategy's `learned` component by self-play, as `augur train` does. `docs/learning.md`
//! states the method.

// `job` opens the files and starts a `run`, which asks the `trainer` for one short epoch after another,
// as the `schedule` says. In an epoch, each thread's `worker` plays rounds of moves in its `games`
// (`self_play`, `replies`), and learns from them (`update`) in the shared `model`: its rows, and its
// corrections (`correcting`).

mod calibration;
mod checkpoint;
mod correcting;
mod evaluation;
mod files;
mod games;
mod job;
mod model;
mod random;
mod replies;
#[cfg(feature = "reports")]
mod report;
mod run;
mod schedule;
mod self_play;
mod stages;
mod starts;
#[cfg(test)]
mod tests;
mod trainer;
mod update;
mod vary;
mod worker;

pub use calibration::Band;
pub use job::{Event, Options, Trained, train};
pub use run::Point;
