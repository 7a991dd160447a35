//! A player, the built-in game's loop, and records of games.

mod game;
mod player;
mod record;

#[cfg(feature = "browser")]
pub use game::Tracker;
pub use game::{Frame, GameSettings, play_game};
pub use player::{Decision, Engine, Player, SearchOptions};
pub use record::{Record, RecordFile};
