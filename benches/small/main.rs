//! `cargo bench --bench small` plays whole games at small depths on one thread, beside a plain
//! recursion that plays the same games.

#[path = "../common/mod.rs"]
mod common;
mod plain;

use anyhow::{Result, ensure};
use augur::Host;
use augur::lab::{Entrant, Games, play_games};
use augur::play::{Chooser, Pruning, SearchOptions};
use augur::unstable::{pack, unpack};
use common::{Targets, builder, text_of, timed};
use plain::Plain;
use std::process::ExitCode;

/// The two take turns this often, so that a change in the machine's speed falls on both.
const TURNS: u64 = 8;

/// The depth, the games in a turn, and the least ratio of augur's speed to the recursion's.
const CASES: [(u32, u64, f64); 3] = [(1, 2000, 1.0), (3, 20, 1.4), (5, 1, 3.0)];

fn main() -> Result<ExitCode> {
    let mut targets = Targets::default();
    let plain = Plain::new();
    for (depth, games, target) in CASES {
        let options = SearchOptions {
            depth: Some(depth),
            pruning: Some(Pruning::default()),
            ..SearchOptions::default()
        };
        let builder = builder(text_of("macroxue"), options);
        let mut tie_breaker = builder.clone().build()?;
        let mut on_floor = |bits| {
            let board = unpack(bits);
            let best = tie_breaker
                .next_move(board)
                .ok()
                .and_then(|decision| decision.best());
            let (after, _) = best
                .and_then(|best| board.slide(best))
                .expect("it has a legal move");
            pack(after)
        };
        let entrant = Entrant::from(builder.prepare(&mut ())?);
        // As the commands do, with a record of each game.
        let play = |first_seed: u64| -> Result<u64> {
            let games = Games {
                first_seed,
                ..Games::new(games)
            };
            let mut moves = 0;
            play_games(&entrant, games, &mut Host::default(), |record| {
                moves += record.result.moves;
                Ok(())
            })?;
            Ok(moves)
        };
        let mut moves = 0;
        let mut our_seconds = 0.0;
        let mut plain_seconds = 0.0;
        for turn in 0..TURNS {
            let seeds = || turn * games..(turn + 1) * games;
            let (our_moves, seconds) = timed(|| play(turn * games));
            our_seconds += seconds;
            let (plain_moves, seconds) = timed(|| {
                seeds()
                    .map(|seed| plain.play(seed, depth, &mut on_floor))
                    .sum::<u64>()
            });
            plain_seconds += seconds;
            ensure!(our_moves? == plain_moves, "the two played different games");
            moves += plain_moves;
        }
        println!(
            "depth {depth}: augur makes {:.0} moves a second, and the recursion {:.0}",
            moves as f64 / our_seconds,
            moves as f64 / plain_seconds
        );
        let what = format!("speed of whole games at depth {depth}, over the recursion's");
        targets.at_least(&what, plain_seconds / our_seconds, target);
    }
    Ok(targets.exit_code())
}
