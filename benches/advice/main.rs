//! How far the adviser can be trusted, and how quick it is: `cargo bench --bench advice`. Any of
//! `blunders`, `planted`, `chances`, `following` and `time` as arguments runs just those parts.
//!
//! Its verdicts are checked against *plain play-outs*: ordinary games of `learner` at depth 3, which
//! are only counted, and share no seeds with the adviser's. `docs/advice.md` has the figures.

mod boards;
mod chances;
#[path = "../common/mod.rs"]
mod common;
mod following;
mod games;
mod plain;
mod reviews;
mod time;

use anyhow::Result;
use augur::advice::Adviser;
use common::{Targets, timed};
use std::process::ExitCode;

fn main() -> Result<ExitCode> {
    let chosen = common::arguments();
    let is_chosen = |part: &str| chosen.is_empty() || chosen.iter().any(|name| name == part);
    let targets = &mut Targets::default();
    let (adviser, loading) = timed(Adviser::new);
    let adviser = &adviser?;
    if is_chosen("time") {
        time::measure(adviser, loading, targets)?;
    }
    if is_chosen("chances") {
        chances::measure(adviser, targets)?;
    }
    if is_chosen("following") {
        following::measure(adviser, targets)?;
    }
    if is_chosen("blunders") {
        reviews::blunders(adviser, targets)?;
    }
    if is_chosen("planted") {
        reviews::planted(adviser, targets)?;
    }
    Ok(targets.exit_code())
}
