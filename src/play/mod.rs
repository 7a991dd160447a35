//! A player, the loop that plays a game, and records of games.

mod built_in;
mod chooser;
mod game;
mod player;
mod record;
mod stopwatch;

pub use built_in::{BuiltIn, GameSettings, Seeding};
pub use chooser::{Chooser, DecidedBy, Decision};
pub use game::{Frame, Game, Played, play, play_game};
pub use player::{Engine, Player, SearchOptions};
pub use record::{Record, RecordFile};
