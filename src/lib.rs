//! A workbench for 2048 strategies. The product is the `augur` command; see the README.
#![deny(unsafe_code)]
// Much of the core is there for the command line, whose build still finds dead code.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

#[cfg(feature = "browser")]
mod browser;
mod cancel;
#[cfg(feature = "cli")]
mod cli;
mod diagnostic;
mod eval;
#[cfg(feature = "cli")]
mod files;
mod game;
#[cfg(feature = "cli")]
mod interrupt;
#[cfg(feature = "cli")]
mod lab;
mod lint;
#[cfg(feature = "cli")]
mod lsp;
mod median;
mod play;
mod rules;
mod search;
mod simd;
mod source;
mod strategy;
mod syntax;
#[cfg(test)]
mod testing;
mod text;
mod versioned;

pub use cancel::Cancel;
#[cfg(feature = "cli")]
pub use cli::main;

/// For this package's benchmarks, tests and fuzz targets. It may change in any release.
#[doc(hidden)]
pub mod unstable {
    #[cfg(feature = "browser")]
    pub use crate::browser::{Options, Session, Site, Table};
    pub use crate::diagnostic::{Code, Diagnostic, Severity, apply_edits, render};
    pub use crate::game::positions;
    pub use crate::game::{
        Board, Direction, Numbers, Position, bitboard, parse_board, parse_board_list,
    };
    pub use crate::lint::review;
    pub use crate::play::{Engine, GameSettings, Player, Record, SearchOptions, play_game};
    pub use crate::search::Pruning;
    pub use crate::simd::Simd;
    pub use crate::strategy::{catalog, check, formula::FUNCTIONS, shipped};
    pub use crate::{syntax::format, text::decode};
}
