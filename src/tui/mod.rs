//! The terminal app of `run`, `replay`, `review` and `play`.
//!
//! A `Viewer` steps through a game that a strategy plays or has played, and a `Session` is a game that
//! a person plays. Each takes keys and gives a `Scene`, which `view` draws. Only `screen` touches the
//! terminal, so the rest is tested without one.

mod pace;
mod scene;
mod screen;
mod session;
#[cfg(test)]
mod tests;
mod view;
mod viewer;

pub use pace::Pace;
pub use scene::Snapshot;
pub use screen::Screen;
pub use session::{Leaving, Session};
pub use view::{Look, TILE_COLOURS, tile_label};
pub use viewer::Viewer;
