//! The terminal app of `run`, `replay`, `review`, `play` and `drill`.
//!
//! A `Viewer` steps through a game that a strategy plays or has played, a `Session` is a game that a
//! person plays, and a `Practice` is a drill. Each takes keys and gives a `Scene`, which `view` draws.
//! Only `screen` touches the terminal, so the rest is tested without one.

mod interactive;
mod pace;
mod practice;
mod scene;
mod screen;
mod session;
#[cfg(test)]
mod tests;
mod view;
mod viewer;

pub use interactive::Leaving;
pub use pace::Pace;
pub use practice::Practice;
pub use scene::Snapshot;
pub use screen::Screen;
pub use session::Session;
pub use view::{Look, TILE_COLOURS};
pub use viewer::Viewer;
