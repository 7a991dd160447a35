//! Plays 2048 by strategies that are written as small text files. This library is all of augur: the
//! command, the terminal app, the browser driver and the language server use only what is here.
//!
//! ```
//! use augur::{Game, Player, Strategy};
//!
//! let strategy = Strategy::shipped("snake")?;
//! let mut player = Player::builder(&strategy).depth(3).build()?;
//! let mut game = Game::new(1);
//! player.play(&mut game)?;
//! println!("{} points in {} moves", game.score(), game.moves());
//! # Ok::<(), augur::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Hold a board, and apply the rules to it | [`Board`], [`Direction`], [`game`], [`paste`] |
//! | Load a strategy, read its warnings, score a board | [`Strategy`], [`Diagnostic`], [`source`], [`check`] |
//! | Choose a move, value all four, and ask why | [`Player`], [`Decision`], [`explain`] |
//! | Play a game whose new tiles come from a seed | [`Game`], [`Player::play`], [`play`] |
//! | Measure and compare players, your own too | [`lab`] |
//! | Ask for the best move and its chances, or judge a game's moves | [`advice`], [`review`] |
//! | Improve a strategy | `tune`, [`train`], [`tables`] |
//! | Answer an editor | [`ide`] |
//! | Supply files and threads, stop work, hear of its progress | [`files`], [`Host`], [`Cancel`], [`Observer`] |
//! | Tell failures apart | [`Error`], [`ErrorKind`] |
//!
//! The library prints nothing. What a command prints with `--json` is the serde form of what its call
//! returns.
//!
//! | Feature | Adds |
//! |---|---|
//! | `reports` | HTML pages with charts, for the results of the lab and of training |
//! | `tune` | The module `tune`, and `reports` |
//! | `cli` (default) | The `augur` command with its terminal app and language server, and all of the above |
//! | `browser` (default) | The command's driver of web pages |
//!
//! Only the last two bring in a terminal, signal, process or async crate. Without them the library
//! also builds for `wasm32-unknown-unknown`. There it has one thread and no endgame tables, and reads
//! even the built-in weights through [`files::Files`].
#![deny(unsafe_code, missing_docs)]

// The front ends name the library as any other crate would. `tests/front_ends.rs` holds them to that.
#[cfg(feature = "cli")]
extern crate self as augur;

#[cfg(feature = "browser")]
#[allow(missing_docs, reason = "`unstable` shows its insides")]
mod browser;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod lsp;
#[cfg(feature = "cli")]
mod tui;

pub mod advice;
pub mod check;
pub mod explain;
pub mod files;
pub mod game;
pub mod ide;
pub mod lab;
pub mod paste;
pub mod play;
pub mod review;
pub mod source;
pub mod tables;
pub mod text;
pub mod train;
#[cfg(feature = "tune")]
pub mod tune;

mod diagnostic;
mod error;
mod eval;
mod learned;
mod lint;
mod load;
mod page;
mod search;
#[allow(missing_docs, reason = "`unstable` shows its insides")]
mod simd;
mod statistics;
#[allow(missing_docs, reason = "`unstable` shows its insides")]
mod strategy;
mod syntax;
#[cfg(test)]
mod testing;
mod work;

#[cfg(feature = "cli")]
pub use cli::{main, main_as};
pub use diagnostic::{Diagnostic, Severity};
pub use error::{Error, ErrorKind};
pub use game::{Board, Direction};
pub use load::Strategy;
pub use play::{Decision, Game, Player, PlayerBuilder};
pub use work::{Cancel, Host, Observer, Preparing};

/// For this package's benchmarks, tests and fuzz targets, and not for its front ends. It may change
/// in any release.
#[doc(hidden)]
pub mod unstable {
    #[cfg(feature = "browser")]
    pub use crate::browser::{Options, PageGame, Session, Site};
    pub use crate::diagnostic::{Code, apply_edits};
    pub use crate::game::bitboard::{pack, unpack};
    pub use crate::game::positions::for_speed as speed_positions;
    pub use crate::simd::Simd;
    pub use crate::strategy::{catalog, check};
}
