//! Strategies of several files, and the ways in which reading and formatting one can fail.

use crate::harness::{Desk, finish};
use serde_json::json;

const WHOLE: &str = "SEARCH { pruning: none } COMPONENT empty_cells { formula: count }";

#[test]
fn an_error_points_into_the_imported_file_with_its_chain() {
    let desk = Desk::new();
    desk.write("main.strat", "// Mine.\nIMPORT \"middle.strat\"");
    desk.write("middle.strat", "IMPORT \"base.strat\"");
    desk.write(
        "base.strat",
        "SEARCH {}\r\nCOMPONENT empty_cells { formula: cont }",
    );
    desk.run("run main.strat")
        .failed(1, "--> base.strat:2:34")
        .failed(1, "imported at middle.strat:1:1")
        .failed(1, "imported at main.strat:2:1");
    let found = &desk.run("check main.strat --json").lines()[0]["diagnostics"][0];
    let place = ["path", "line", "column", "end_line", "end_column"].map(|field| &found[field]);
    assert_eq!(json!(place), json!(["base.strat", 2, 34, 2, 38]));
    assert_eq!(found["fix"][0]["path"], "base.strat");
    assert_eq!(found["imported_at"][1]["path"], "main.strat");
}

#[test]
fn a_file_that_is_only_imported_is_checked_through_its_importer() {
    let desk = Desk::new();
    desk.write(
        "main.strat",
        format!("IMPORT 'part.strat' PARAMS {{ gain: 2 }} {WHOLE}"),
    );
    desk.write(
        "part.strat",
        "PARAMS { spare: 1 } DEFINE { room: gain * count }",
    );
    desk.run("check part.strat")
        .failed(1, "also name a file that imports it");
    let both = "check part.strat main.strat --deny-warnings";
    assert_eq!(
        desk.run(both).succeeded().stdout,
        "part.strat: ok, as part of main.strat\nmain.strat: ok\n"
    );
    desk.write("part.strat", "DEFINE { room: gain * cont }");
    let outcome = desk.run(both).failed(1, "part.strat:1:23");
    assert!(outcome.stdout.starts_with("part.strat: failed, 1 error"));
}

#[test]
fn a_warning_in_a_shipped_import_is_fixed_and_silenced_in_the_importing_file() {
    let desk = Desk::new();
    let lines = "COMPONENT lines { formula: merges * 1e12 }";
    let pruned = |comment: &str| {
        desk.write("main.strat", format!("IMPORT snake {comment}\n{lines}"));
        let verdict = desk.json("check main.strat").remove(0);
        let mut all = verdict["diagnostics"].as_array().unwrap().iter();
        all.find(|found| found["code"] == "pruned-lines").cloned()
    };
    let warning = pruned("").unwrap();
    assert_eq!(warning["path"], "<snake>");
    assert_eq!(warning["fix"][0]["path"], "main.strat");
    assert_eq!(pruned("// allow(pruned-lines)"), None);
}

#[cfg(unix)]
#[test]
fn watch_sees_an_import_appear_and_change() {
    use crate::harness::{read_until, send};
    let desk = Desk::new();
    desk.write("main", "IMPORT 'base'");
    let mut child = desk.start("check main --watch");
    read_until(&mut child.stdout, "main: failed");
    desk.write("base", WHOLE);
    read_until(&mut child.stdout, "main: ok");
    desk.write("base", "SEARCH {");
    read_until(&mut child.stdout, "main: failed");
    send(child.id(), rustix::process::Signal::INT);
    finish(child).failed(130, "cannot find `base`");
}

#[test]
fn fmt_rewrites_only_the_named_file_and_keeps_its_ranges() {
    let desk = Desk::new();
    desk.write("main", "import 'base' params{p: .2 in .1 .. .9}");
    desk.write("base", WHOLE);
    desk.run("fmt main").succeeded();
    assert_eq!(
        desk.read("main"),
        "IMPORT \"base\"\n\nPARAMS {\n  p: .2 in .1..0.9\n}\n"
    );
    assert_eq!(desk.read("base"), WHOLE);
}

#[test]
fn fmt_refuses_a_read_only_file_and_goes_on() {
    let desk = Desk::new();
    desk.write("locked", WHOLE);
    desk.write("free", WHOLE);
    let mut permissions = desk.path("locked").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(desk.path("locked"), permissions).unwrap();
    desk.run("fmt locked free").failed(1, "locked");
    assert_eq!(desk.read("locked"), WHOLE);
    desk.run("fmt --check free").succeeded();
}

#[test]
fn a_closed_pipe_does_not_change_the_verdict() {
    let desk = Desk::new();
    desk.write("good", WHOLE);
    desk.write("bad", "SEARCH{}");
    for (arguments, code) in [
        ("check good", 0),
        ("check good bad", 1),
        ("check good bad --json", 1),
        ("fmt --check bad", 1),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let child = desk.command(arguments).stdout(writer).spawn().unwrap();
        assert_eq!(finish(child).code, code, "{arguments}");
    }
}

#[test]
fn a_board_in_place_of_the_strategy_is_named_as_such() {
    let desk = Desk::new();
    let cells = "2048 512 0 0 0 0 0 0 0 0 0 0 0 0 0 2";
    for board in [&format!("'{cells}'"), cells, "b900000000000001"] {
        desk.run(&format!("eval {board} 1100000000000000"))
            .failed(1, "the strategy comes first");
    }
}

#[test]
fn escape_codes_in_names_are_shown_as_text() {
    let desk = Desk::new();
    desk.write("main", "IMPORT \"a\x1b[31m\"");
    for arguments in [
        "check main",
        "check \x1b[31m",
        "fmt \x1b[31m",
        "eval \x1b[31m 1",
    ] {
        let outcome = desk.run(arguments).failed(1, "[31m");
        assert!(!outcome.stdout.contains('\x1b') && !outcome.stderr.contains('\x1b'));
    }
}
