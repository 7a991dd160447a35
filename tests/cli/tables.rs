//! `augur solve`, and tables in the other commands. Only small tables are solved here.

use crate::harness::Desk;

const LAST_ROWS: &str = include_str!("../tables/last_rows.strat");
const FITTING: &str = "fedc89ab21020000";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("rows.strat", LAST_ROWS);
    desk
}

#[test]
fn solve_fills_the_cache_which_can_be_listed_and_cleared() {
    let desk = desk();
    let outcome = desk.run("solve rows.strat --json").succeeded();
    assert!(
        outcome.stderr.contains("of memory and"),
        "{}",
        outcome.stderr
    );
    let first = &outcome.lines()[0];
    assert_eq!(first["table"], "last_rows");
    assert_eq!(first["boards"], 6 * 6 * 5_u64.pow(6));
    assert_eq!(first["cached"], false);
    assert_eq!(desk.json("solve rows.strat")[0]["cached"], true);

    let listed = desk.json("solve --list");
    assert_eq!(listed.len(), 1);
    assert_eq!(listed[0]["bytes"], first["bytes"]);
    assert!(
        desk.run("solve --clear")
            .succeeded()
            .stdout
            .contains("Deleted 1 table")
    );
    assert!(desk.json("solve --list").is_empty());
}

#[test]
fn a_command_that_plays_solves_what_is_missing_once() {
    let desk = desk();
    let play = || {
        let arguments = format!("run rows.strat --board {FITTING} --max-moves 3 --seed 1 --json");
        desk.run(&arguments).succeeded().stderr
    };
    assert!(play().contains("solving the table `last_rows`"));
    assert!(!play().contains("solving"));
}

#[test]
fn check_and_explain_solve_nothing() {
    let desk = Desk::new();
    desk.write("rows.strat", LAST_ROWS);
    desk.write("mine.strat", "IMPORT \"rows.strat\"");
    desk.run("check mine.strat").succeeded();
    let drawing = desk.run("explain mine.strat").succeeded().stdout;
    assert!(
        drawing.contains("wall   wall   wall   wall     562,500 boards"),
        "{drawing}"
    );
    assert!(drawing.contains("32*    32     16     16"), "{drawing}");
    assert!(desk.json("solve --list").is_empty());
}

#[test]
fn the_grandmasters_tables_fit_in_a_gigabyte_of_disk() {
    let report = &Desk::new().json("explain grandmaster")[0];
    let tables = report["tables"].as_array().unwrap();
    let disk: u64 = tables
        .iter()
        .map(|table| table["disk"].as_u64().unwrap())
        .sum();
    assert!((1..=1_000_000_000).contains(&disk), "{disk}");
}

#[test]
fn a_table_past_the_limit_is_refused_with_its_size() {
    let desk = Desk::new();
    desk.write("huge.strat", LAST_ROWS.replace("wall", "9"));
    desk.run("solve huge.strat")
        .failed(1, "e13 boards, and the limit is 2.5e10");
}

/// A table whose walls may move, beside a score that is 0 everywhere.
const LOOSE: &str = "SEARCH { max_depth: 1 }
COMPONENT empty_cells { formula: 0 * count }
TABLE corner {
  cells: [[wall, wall, wall, wall], [wall, wall, wall, wall], [wall, wall, 4, 4], [4, 4, 4, 4]]
  goal: cell(2, 2) == 4
  loose: 1
  bonus: 10
}";

#[test]
fn explain_counts_the_layouts_of_loose_walls() {
    let desk = Desk::new();
    desk.write("loose.strat", LOOSE);
    let drawing = desk.run("explain loose.strat").succeeded().stdout;
    assert!(
        drawing.contains("Up to 1 wall may stand elsewhere, which makes 61 layouts"),
        "{drawing}"
    );
    assert!(drawing.contains("The search adds 10 times"), "{drawing}");
}

#[test]
fn the_search_sees_a_table_with_a_bonus_at_its_leaves() {
    let desk = Desk::new();
    desk.write("moves.strat", LOOSE);
    desk.write("silent.strat", LOOSE.replace("bonus", "trust: 1\n  bonus"));
    let hint = |file: &str| {
        desk.json(&format!("hint {file} fedc89ab76211000"))
            .remove(0)
    };
    let (by_table, by_search) = (hint("moves.strat"), hint("silent.strat"));
    assert_eq!(by_table["source"], "table");
    assert_eq!(by_search["source"], "search");
    let best = by_table["best"].as_str().unwrap();
    let chance = by_table["values"][best].as_f64().unwrap();
    let value = by_search["values"][best].as_f64().unwrap();
    assert!(
        chance > 0.01 && (value - 10.0 * chance).abs() < 1e-9,
        "{chance}, {value}"
    );
}
