//! The native part of the Python package `augur2048`. Its Python files check the arguments and hold
//! the documentation, and these files call the library.
#![forbid(unsafe_code)]

mod adviser;
mod agent;
mod arrays;
mod episode;
mod episodes;
mod errors;
mod lab;
mod player;
mod review;
mod rules;
mod snapshot;
mod strategy;
mod work;

use pyo3::prelude::*;
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;

/// Runs the `augur` command, and gives its exit code.
#[pyfunction]
fn run_command(py: Python<'_>, program: PathBuf, arguments: Vec<OsString>) -> u8 {
    let code = py.detach(|| augur::main_as(program, arguments));
    // Python knows nothing of Rust's buffer. As at the end of a Rust program, a failure is ignored.
    _ = io::stdout().flush();
    code
}

#[pymodule]
mod native {
    #[pymodule_export]
    use super::{
        adviser::advise,
        episodes::Episodes,
        lab::bench,
        player::Player,
        review::review,
        rules::{afterstates, board_text, cell_images, legal_moves, move_images, parse_board},
        run_command,
        strategy::{Strategy, shipped_strategies},
    };

    #[pymodule_export]
    const HORIZON: u32 = augur::advice::HORIZON;

    #[pymodule_export]
    const RISK_TILES: u32 = augur::advice::RISK_TILES;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
