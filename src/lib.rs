//! A workbench for 2048 strategies. The product is the `augur` command; see the README.
#![deny(unsafe_code)]

#[cfg(feature = "browser")]
mod browser;
mod cli;
mod diagnostic;
mod eval;
mod files;
mod game;
mod interrupt;
mod lab;
mod play;
mod search;
mod simd;
mod strategy;
mod syntax;
#[cfg(test)]
mod testing;
mod text;
mod versioned;

pub use cli::main;

/// For this package's benchmarks, tests and fuzz targets. It may change in any release.
#[doc(hidden)]
pub mod unstable {
    #[cfg(feature = "browser")]
    pub use crate::browser::{Options, Session, Site, Table};
    pub use crate::diagnostic::{Code, Diagnostic, Severity, apply_edits, render};
    pub use crate::game::{
        Board, Direction, Numbers, Position, bitboard, parse_board, parse_board_list,
    };
    pub use crate::lab::{lint::review, positions};
    pub use crate::play::{Engine, GameSettings, Player, Record, SearchOptions, play_game};
    pub use crate::search::Pruning;
    pub use crate::simd::Simd;
    pub use crate::strategy::{catalog, check, formula::FUNCTIONS, shipped};
    pub use crate::{syntax::format, text::decode};
}
