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
