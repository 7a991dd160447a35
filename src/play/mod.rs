//! A player, the loop that plays a game, and records of games.

mod built_in;
mod chooser;
mod engine;
mod floor;
mod game;
mod player;
mod preference;
mod record;
mod stopwatch;
#[cfg(test)]
mod tests;
pub mod verse;

pub use built_in::{BuiltIn, GameSettings, Seeding};
pub use chooser::{Chooser, DecidedBy, Decision};
pub use engine::{Engine, SearchOptions};
pub use game::{Frame, Game, play, play_game};
pub use player::{NoFiniteScore, Player};
pub use record::{Record, check_four_chance, check_result};
