//! Teaches a `learned` network by self-play. `docs/learning.md` states the method.
//!
//! A `session` is a whole run. It asks the `trainer` for one short spell after another, in which each
//! thread's `worker` plays rounds of moves and updates the shared `student`.

mod calibration;
mod checkpoint;
mod exam;
mod files;
mod greedy;
mod random;
mod report;
mod session;
mod starts;
mod student;
#[cfg(test)]
mod tests;
mod trainer;
mod worker;

pub use files::Files;
pub use report::training_page;
pub use session::{Goal, Point, Session};
pub use trainer::Course;
