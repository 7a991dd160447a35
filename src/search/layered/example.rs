//! Checks the worked example of `docs/search.md` against the search.

use super::Layered;
use super::context::Context;
use super::outbox::Ahead;
use super::pass::{Job, Pass, Root};
use crate::game::bitboard::{Bits, count_empty, rank_at};
use crate::game::wide::SplitBoard;
use crate::search::Rules;
use crate::search::plain::UNPRUNED;
use crate::search::{Iteration, Scoring};
use crate::simd::Simd;
use crate::testing::board;
use std::collections::BTreeSet;

const POSITION: &str = "a987765634652112";

fn count_empty_cells(boards: &[Bits], scores: &mut [f64]) {
    for (score, &board) in scores.iter_mut().zip(boards) {
        *score = count_empty(board) as f64;
    }
}

/// As the page writes it, such as `8 4 2 .`.
fn bottom_row(board: Bits) -> String {
    let face = |cell| match rank_at(board, cell) {
        0 => ".".to_string(),
        rank => (1 << rank).to_string(),
    };
    format!("`{}`", [12, 13, 14, 15].map(face).join(" "))
}

fn with_value(root: &Root) -> [String; 2] {
    [bottom_row(root.board.bits), format!("{:.2}", root.value)]
}

/// The first and last cell of each row of the table whose heading starts so.
fn table(text: &str, heading: &str) -> BTreeSet<[String; 2]> {
    let lines = text.lines().skip_while(|line| !line.starts_with(heading));
    let rows = lines.skip(2).take_while(|line| line.starts_with('|'));
    let ends = |row: &str| {
        let cells: Vec<&str> = row.trim_matches('|').split('|').map(str::trim).collect();
        [cells[0], cells[cells.len() - 1]].map(String::from)
    };
    rows.map(ends).collect()
}

#[test]
fn the_manual_has_the_numbers_that_the_search_finds() {
    let page = include_str!("../../../docs/search.md");
    let prose = page.split_whitespace().collect::<Vec<_>>().join(" ");
    let says = |words: String| assert!(prose.contains(&words), "the page lacks: {words}");
    says(POSITION.into());

    let rules = Rules {
        loss: Some(0.0),
        ..UNPRUNED
    };
    let mut layered = Layered::new(rules, Simd::Scalar, 1, 1 << 30).unwrap();
    let context = Context {
        iteration: Iteration {
            is_slow: false,
            scoring: Scoring::Packed(&count_empty_cells),
            is_late: &|| false,
            plies: 4,
            least_score: f64::NEG_INFINITY,
        },
        simd: Simd::Scalar,
        rules,
        spawns: &layered.spawns,
    };
    let job = Job {
        context: &context,
        plies: 4,
        capacity: 1000,
    };
    let root = |(_, after)| Root::certain(SplitBoard::of(after));
    let mut roots: Vec<Root> = board(POSITION).moves().map(root).collect();

    // The whole search gives the values of layer 0.
    let work = Pass::new(&mut layered.workspace, job)
        .run(&mut roots)
        .unwrap();
    assert_eq!(
        table(page, "| Layer 0, backwards"),
        roots.iter().map(with_value).collect()
    );
    says(format!("counts {} nodes", 4 + work.nodes));

    // Stopping after layer 0 shows layer 1.
    let mut pass = Pass::new(&mut layered.workspace, job);
    pass.start(&roots).unwrap();
    pass.expand_next_layer().unwrap();
    let stored = pass.workspace().queued(Ahead::Next);
    let [mut layer, _] = pass.take_frontiers().unwrap();
    says(format!("{stored} replies are stored"));
    says(format!("leaves {} originals", layer.roots.len()));
    let job = Job {
        plies: layer.plies,
        ..job
    };
    Pass::new(pass.workspace(), job)
        .run(&mut layer.roots)
        .unwrap();
    assert_eq!(
        table(page, "| Layer 1"),
        layer.roots.iter().map(with_value).collect()
    );
}
