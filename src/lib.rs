//! Plays 2048 by strategies that are written as small text files. This is the engine of the `augur`
//! command, as a library.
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
//! | Hold a board, and apply the rules to it | [`Board`], [`Direction`] |
//! | Load a strategy, read its warnings, score a board | [`Strategy`], [`Diagnostic`] |
//! | Choose a move, and value all four | [`Player`], [`Decision`] |
//! | Play a game whose new tiles come from a seed | [`Game`], [`Player::play`] |
//! | Stop a search or a game from another thread | [`Cancel`] |
//! | Tell failures apart | [`Error`], [`ErrorKind`] |
//!
//! The default features build the command too. With `default-features = false`, the crate brings in
//! no terminal, signal or async crate.
#![deny(unsafe_code)]
// Much of the core is there for the command line, whose build still finds dead code.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod api;
#[cfg(feature = "browser")]
mod browser;
mod cancel;
#[cfg(feature = "cli")]
mod cli;
mod diagnostic;
mod eval;
mod explain;
#[cfg(feature = "cli")]
mod files;
mod game;
mod ide;
#[cfg(feature = "cli")]
mod interrupt;
#[cfg(feature = "cli")]
mod lab;
mod learned;
mod lint;
#[cfg(feature = "cli")]
mod lsp;
mod median;
mod paste;
mod play;
#[cfg(feature = "cli")]
mod review;
mod rules;
mod search;
mod shipped;
mod simd;
mod source;
mod strategy;
mod syntax;
mod tables;
#[cfg(test)]
mod testing;
mod text;
#[cfg(feature = "cli")]
mod train;
#[cfg(feature = "cli")]
mod tui;
mod versioned;

pub use api::{
    Board, Cancel, Decision, Diagnostic, Direction, Error, ErrorKind, Game, Player, PlayerBuilder,
    Severity, Strategy,
};
#[cfg(feature = "cli")]
pub use cli::main;

/// For this package's benchmarks, tests and fuzz targets. It may change in any release.
#[doc(hidden)]
pub mod unstable {
    pub use crate::diagnostic::{Code, Diagnostic, Severity, apply_edits, render};
    pub use crate::game::positions;
    pub use crate::game::{Board, Direction, Position, bitboard};
    pub use crate::lint::diagnose;
    pub use crate::paste::{Numbers, parse_board, parse_board_list};
    pub use crate::play::{
        Chooser, Engine, GameSettings, Player, Record, SearchOptions, play_game,
    };
    pub use crate::rules::Pruning;
    pub use crate::simd::Simd;
    pub use crate::source::{MemoryFiles, Sources};
    pub use crate::strategy::{catalog, check, check_sources, formula::FUNCTIONS};
    pub mod shipped {
        pub use crate::shipped::{SHIPPED, text_of};
    }
    #[cfg(feature = "browser")]
    pub use crate::{
        browser::{Options, PageGame, Session, Site},
        game::Limits,
        play::play,
    };
    pub use crate::{syntax::format, text::decode, text::decoded};
}
