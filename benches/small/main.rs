//! `cargo bench --bench small` plays whole games at small depths on one thread, beside a plain
//! recursion that plays the same games.

#[path = "../common/mod.rs"]
mod common;
mod plain;

use anyhow::{Result, ensure};
use augur::play::{Chooser, GameSettings, Pruning, SearchOptions, play_game};
use augur::unstable::{pack, unpack};
use common::{Targets, builder, text_of, timed};
use plain::Plain;
use std::process::ExitCode;

/// The two take turns this often, so that a change in the machine's speed falls on both.
const TURNS: u64 = 8;

/// The depth, the games in a turn, and the least ratio of augur's speed to the recursion's.
const CASES: [(u32, u64, f64); 3] = [(1, 1000, 0.4), (3, 20, 1.4), (5, 1, 3.0)];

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
        let mut player = builder.build()?;
        // The commands hold a player in this form, so it is the one to time.
        let player: &mut dyn Chooser = std::hint::black_box(&mut player);
        let mut play = |seed| {
            let record = play_game(player, seed, GameSettings::default(), |_| true)?;
            Ok(record.result.moves)
        };
        let mut moves = 0;
        let mut our_seconds = 0.0;
        let mut plain_seconds = 0.0;
        for turn in 0..TURNS {
            let seeds = || turn * games..(turn + 1) * games;
            let (our_moves, seconds) = timed(|| seeds().map(&mut play).sum::<Result<u64>>());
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
