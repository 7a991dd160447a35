//! What the board words and `when` cost a search: `cargo bench --bench language`.
//!
//! Each figure is a ratio of two strategies that search the same positions to depth 5 by turns,
//! and is the median over the rounds.

mod common;

use augur::play::{Pruning, SearchOptions};
use augur::unstable::speed_positions;
use common::{Targets, builder, median, timed};
use std::process::ExitCode;

const ROUNDS: usize = 41;
const SCATTERED: &str = "formula: 1e12 * (cell(0, 0) > cell(1, 2) and cell(2, 1) == cell(3, 3))";
const TOP_ROW: &str = "formula: 1e12 * (cell(0, 0) >= cell(0, 1))";

/// How many times as fast as `base` a search with `other` is.
fn speed(other: &str, base: &str, pruning: Option<Pruning>) -> f64 {
    let options = SearchOptions {
        depth: Some(5),
        pruning,
        ..SearchOptions::default()
    };
    let boards = speed_positions();
    let mut players = [other, base].map(|text| {
        let player = builder(text, options).build();
        player.expect("a player starts")
    });
    let mut ratios = Vec::new();
    for _ in 0..ROUNDS {
        let [other, base] = players.each_mut().map(|player| {
            let search_all = || {
                for &board in &boards {
                    player.choose(board).expect("a search ends");
                }
            };
            timed(search_all).1
        });
        ratios.push(base / other);
    }
    median(ratios)
}

fn snake_with(entries: &str) -> String {
    format!("IMPORT snake\nCOMPONENT board {{ {entries} }}")
}

fn main() -> ExitCode {
    let mut targets = Targets::default();
    let with_words = include_str!("strategies/switches.strat");
    let by_labels = include_str!("strategies/switches-by-labels.strat");
    let ratio = speed(with_words, by_labels, None);
    targets.at_least("switches.strat, against the same by labels", ratio, 2.0);

    // Without pruning, scoring is a larger share of the search.
    for (name, pruning) in [
        ("its pruning", None),
        ("no pruning", Some(Pruning::default())),
    ] {
        let ratio = speed(&snake_with(SCATTERED), "IMPORT snake", pruning);
        let what = format!("snake with a term of four scattered cells, {name}");
        targets.at_least(&what, ratio, 0.75);

        let switched = snake_with(&format!("when: max_rank >= 9 and count < 8 {TOP_ROW}"));
        let ratio = speed(&switched, &snake_with(TOP_ROW), pruning);
        targets.at_least(
            &format!("a component with a `when`, against without, {name}"),
            ratio,
            0.95,
        );
    }
    targets.exit_code()
}
