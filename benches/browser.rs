//! `cargo bench --bench browser -- [URL]` times play at depth 1 beside a bare loop that only presses
//! a key and reads the board. The URL is of the original game, served on loopback; without one, the
//! bundled page is used.

mod common;

use anyhow::{Context, Result};
use augur::unstable::{Direction, Options, Position, SearchOptions, Session, Site, Table};
use common::{Targets, engine, text_of, timed};
use std::process::ExitCode;

const ROUNDS: usize = 10;
/// Few enough that neither loop loses its game.
const MOVES: usize = 60;

fn main() -> Result<ExitCode> {
    let site = common::arguments().pop().map_or(Site::Bundled, Site::Url);
    let session = Session::open(
        &Options {
            site,
            headless: true,
            chrome: None,
            read_js: None,
            loopback_only: true,
        },
        &|_| {},
    )?;
    let mut table = Table::new(&session)?;
    let mut player = engine(
        text_of("snake"),
        SearchOptions {
            depth: Some(1),
            ..SearchOptions::default()
        },
    )
    .player(1, augur::Cancel::new())?;
    let (mut bare, mut played) = (0.0, 0.0);
    for _ in 0..ROUNDS {
        let (outcome, seconds) = timed(|| {
            Direction::ALL
                .into_iter()
                .cycle()
                .take(MOVES)
                .try_for_each(|direction| {
                    session.tab.press(direction)?;
                    session
                        .tab
                        .run("", "localStorage.getItem('gameState')")
                        .map(drop)
                })
        });
        outcome?;
        bare += seconds;
        table.restart(None)?;
        let start = Position {
            board: table.steady_reading()?.board.context("no board")?,
            ..Position::default()
        };
        let (outcome, seconds) = timed(|| {
            (0..MOVES).try_fold(start, |position, _| {
                let direction = player
                    .choose(position.board)?
                    .best
                    .context("the game was lost")?;
                position
                    .after(table.play(position, direction)?.context("the game ended")?)
                    .map_err(anyhow::Error::msg)
            })
        });
        outcome?;
        played += seconds;
        table.restart(None)?;
    }
    let moves = (ROUNDS * MOVES) as f64;
    println!(
        "bare loop: {:.0} moves a second; augur: {:.0}",
        moves / bare,
        moves / played
    );
    let mut targets = Targets::default();
    targets.at_least(
        "augur's rate, % of the bare loop's",
        100.0 * bare / played,
        50.0,
    );
    Ok(targets.exit_code())
}
