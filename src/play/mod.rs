//! Plays a game, whoever picks the moves and wherever the game is; and records.
//!
//! ```
//! use augur::play::{GameSettings, play_game};
//! use augur::{Player, Strategy};
//!
//! let mut player = Player::builder(&Strategy::shipped("snake")?).depth(1).build()?;
//! let record = play_game(&mut player, 1, GameSettings::default(), |frame| {
//!     println!("{}", frame.position.board);
//!     frame.position.moves < 10
//! })?;
//! assert_eq!(record.steps.len(), 10);
//! # Ok::<(), augur::Error>(())
//! ```

mod builder;
mod chooser;
mod floor;
mod game;
mod game_loop;
mod lockstep;
mod options;
mod player;
mod preference;
mod record;
mod records;
mod stopwatch;
#[cfg(test)]
mod tests;
mod verse;

pub use crate::search::{MAX_DEPTH, Pruning};
pub use builder::{PlayerBuilder, instruction_set, instruction_sets};
pub use chooser::{Chooser, Decision};
pub use game::{Environment, Game, GameSettings, Seeding};
pub use game_loop::{Frame, Played, play, play_game};
pub use options::SearchOptions;
pub use player::Player;
pub use record::Record;
pub use records::Records;

pub(crate) use lockstep::Lockstep;
pub(crate) use record::{check_four_chance, check_result};
