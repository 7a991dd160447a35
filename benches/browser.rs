//! `cargo bench --bench browser -- [URL]` times play at depth 1 beside a bare loop that only presses
//! a key and reads the board. The URL is of the original game, served on loopback; without one, the
//! bundled page is used.

mod common;

use anyhow::{Result, ensure};
use augur::game::Limits;
use augur::play::{SearchOptions, play};
use augur::unstable::{Options, PageGame, Session, Site};
use augur::{Cancel, Direction};
use common::{Targets, builder, text_of, timed};
use std::process::ExitCode;

const ROUNDS: u64 = 10;
/// Few enough that neither loop loses its game.
const MOVES: u64 = 60;

fn main() -> Result<ExitCode> {
    let options = Options {
        site: common::arguments().pop().map_or(Site::Bundled, Site::Url),
        headless: true,
        chrome: None,
        read_js: None,
        loopback_only: true,
        cancel: Cancel::new(),
    };
    let session = Session::open(&options, &|_| {})?;
    let mut page = PageGame::find(&session)?;
    let search = SearchOptions {
        depth: Some(1),
        ..SearchOptions::default()
    };
    let mut player = builder(text_of("snake"), search).build()?;
    let limits = Limits {
        max_moves: Some(MOVES),
        ..Limits::default()
    };

    let mut bare_seconds = 0.0;
    let mut played_seconds = 0.0;
    page.next_game()?;
    for _ in 0..ROUNDS {
        let (played, seconds) = timed(|| play(&mut page, &mut player, limits, |_| true));
        let moves = played.into_result()?.result.moves;
        ensure!(moves == MOVES, "the game ended after {moves} moves");
        played_seconds += seconds;
        page.next_game()?;

        let (outcome, seconds) = timed(|| bare_loop(&session));
        outcome?;
        bare_seconds += seconds;
        page.next_game()?;
    }

    let moves = (ROUNDS * MOVES) as f64;
    println!(
        "bare loop: {:.0} moves a second; augur: {:.0}",
        moves / bare_seconds,
        moves / played_seconds
    );
    let mut targets = Targets::default();
    targets.at_least(
        "augur's rate, % of the bare loop's",
        100.0 * bare_seconds / played_seconds,
        50.0,
    );
    Ok(targets.exit_code())
}

fn bare_loop(session: &Session) -> Result<()> {
    for direction in Direction::ALL.into_iter().cycle().take(MOVES as usize) {
        session.press(direction)?;
        session.evaluate("localStorage.getItem('gameState')")?;
    }
    Ok(())
}
