//! `eval`, `hint` and the coach.

use crate::harness::{Desk, finish, project, read_until};
use serde_json::{Value, json};
use std::io::Write;

const SPACE: &str = "PARAMS { k: 2 in 0..5 }\nSEARCH { max_depth: distinct }\nCOMPONENT empty_cells as room { formula: k * count }\n";

#[test]
fn eval_names_each_component_and_takes_overrides() {
    let desk = Desk::new();
    desk.write("mine", SPACE);
    let expected = json!({"board": "h100000000000000", "total": 42.0, "components": [{"name": "room", "line": 3, "score": 42.0}]});
    assert_eq!(
        desk.json("eval mine 131072 2 0 0 0 0 0 0 0 0 0 0 0 0 0 0 --set k=3"),
        [expected]
    );
    assert_eq!(
        desk.json("eval mine '- - - 2 / - - - - / - - - - / - - - -'")[0]["total"],
        30.0
    );
    desk.run("eval mine h100000000000000 --set k=9")
        .failed(1, "outside its range");
    desk.run("eval mine h10000000000000x")
        .failed(1, "cell [3,3]");
}

#[test]
fn a_bad_line_is_reported_in_its_place() {
    let outcome = Desk::new().feed(
        "hint snake --depth 1 --boards - --json",
        "# two\n1100000000000000\n\nnonsense\n2200000000000000\n",
    );
    let lines = outcome.failed(1, "").lines();
    assert_eq!(
        [&lines[0]["best"], &lines[1]["line"], &lines[2]["best"]],
        [&json!("left"), &json!(4), &json!("left")]
    );
}

#[test]
fn a_finished_board_has_no_legal_move() {
    let desk = Desk::new();
    assert!(
        desk.run("hint snake 1212212112122121")
            .succeeded()
            .stdout
            .contains("no legal move")
    );
    let answer = &desk.json("hint snake 1212212112122121")[0];
    assert_eq!(
        (&answer["best"], &answer["values"]["up"]),
        (&Value::Null, &Value::Null)
    );
}

#[test]
fn ties_follow_the_fallback_order() {
    for (order, best) in [("", "up"), ("MOVES { fallback_order: [down] }", "down")] {
        assert_eq!(
            Desk::new()
                .feed("hint - 0000010000000000 --json", &format!("{SPACE}{order}"))
                .succeeded()
                .lines()[0]["best"],
            best
        );
    }
}

#[test]
fn the_depth_follows_its_formula_unless_a_flag_replaces_it() {
    let desk = Desk::new();
    desk.write("mine", SPACE);
    // `outlook` is 0 until a step has looked past a new tile.
    desk.write(
        "adaptive",
        SPACE.replace("distinct", "if(outlook == 0, 9, 1)"),
    );
    for (arguments, depth) in [
        ("mine", 4),
        ("mine --depth 6", 6),
        ("mine --nodes 5", 3),
        ("mine --depth 5 --budget-ms 60000", 5),
        ("adaptive", 3),
    ] {
        assert_eq!(
            desk.json(&format!("hint {arguments} 1234000000000000"))[0]["depth"],
            depth,
            "{arguments}"
        );
    }
    assert!(
        desk.run("hint mine 1234000000000000 --depth 7")
            .stdout
            .contains("depth 7 (4 moves)")
    );
    let hurried = desk.json("hint mine 1234000000000000 --depth 99 --budget-ms 1")[0]["depth"]
        .as_u64()
        .unwrap();
    assert!((1..99).contains(&hurried));
}

#[test]
fn the_coach_follows_moves_corrections_and_undo() {
    let typed = "2 2 0 0\n. . . .\n0 0 0 0\n0 0 0 0\n3 3\nright 0,0 4\nundo\nup 0 0\nnonsense\nset 1 1 64\nquit\n";
    let outcome = Desk::new()
        .feed("hint snake --depth 1 --json", typed)
        .succeeded();
    let boards: Vec<Value> = outcome
        .lines()
        .iter()
        .map(|line| line["board"].clone())
        .collect();
    assert_eq!(
        boards,
        [
            "1100000000000000",
            "2000000000000001",
            "2002000000000001",
            "2000000000000001",
            "2000060000000001"
        ]
    );
    assert!(
        outcome.stderr.contains("cell [0,0] is taken") && outcome.stderr.contains("`help` lists"),
        "{}",
        outcome.stderr
    );
}

#[test]
fn each_line_is_answered_before_the_next_is_sent() {
    for command in ["hint snake --depth 1", "eval snake"] {
        let desk = Desk::new();
        let mut child = desk.start(&format!("{command} --boards - --json"));
        let too_long = "2 ".repeat(100_000);
        for (line, expected) in [
            ("x", "\"line\":1"),
            ("1100000000000000", "1100000000000000"),
            (&too_long, "64 KB"),
            ("2200000000000000\r", "2200000000000000"),
            ("0x11", "\"line\":5"),
        ] {
            writeln!(child.stdin.as_mut().unwrap(), "{line}").unwrap();
            let answer = read_until(&mut child.stdout, "{");
            assert!(answer.contains(expected), "{answer}");
        }
        assert_eq!(finish(child).failed(1, "").stdout, "");
    }
}

#[test]
fn a_list_in_utf16_is_answered_as_it_arrives() {
    for mark in ["\u{feff}", ""] {
        for bytes_of in [u16::to_le_bytes, u16::to_be_bytes] {
            let desk = Desk::new();
            let mut child = desk.start("eval snake --boards - --json");
            for (before, board) in [(mark, "1100000000000000"), ("", "2200000000000000")] {
                let line = format!("{before}{board}\r\n");
                let bytes: Vec<u8> = line.encode_utf16().flat_map(bytes_of).collect();
                child.stdin.as_mut().unwrap().write_all(&bytes).unwrap();
                read_until(&mut child.stdout, board);
            }
            assert_eq!(finish(child).succeeded().stdout, "");
        }
    }
}

#[test]
fn a_bitboard_is_read_in_the_order_that_a_flag_gives() {
    let desk = Desk::new();
    desk.run("eval snake 0x10123").failed(1, "ambiguous");
    let board = |arguments: &str| desk.json(arguments)[0]["board"].clone();
    assert_eq!(
        board("eval snake 0x10123 --first-cell-low"),
        "3210100000000000"
    );
    assert_eq!(
        board("run snake --max-moves 0 --board 0x10123 --first-cell-high"),
        "0000000000010123"
    );
}

#[test]
fn the_coach_refuses_an_endless_line() {
    Desk::new()
        .feed("hint snake", &"\0".repeat(1 << 20))
        .failed(1, "at most 64 KB");
}

#[test]
fn the_coach_waits_for_the_whole_of_a_pasted_table() {
    let table =
        "| | | | |\n|---|---|---|---|\n| 8 | 4 | 2 | |\n| 2 | | | |\n| | | | |\n| | | | |\n";
    let outcome = Desk::new().feed(
        "hint snake --depth 1 --json",
        &format!("{table}set 3 3 2\n"),
    );
    let answers = outcome.succeeded().lines();
    assert_eq!(
        [&answers[0]["board"], &answers[1]["board"]],
        ["3210100000000000", "3210100000000001"]
    );
}

#[test]
fn boards_are_read_as_programs_save_and_print_them() {
    for (file, board) in [
        ("cells-alone.json", "6531200000000000"),
        ("hash-rows.txt", "6531200000000000"),
        ("python-dict.txt", "6531200000000000"),
        ("quoted-state.txt", "6531200000000000"),
        ("rows-state.json", "6531200000000000"),
        ("touching.txt", "efd1200000000000"),
        ("wrapped-flat.txt", "a961200000000000"),
    ] {
        let text = std::fs::read_to_string(project(&format!("tests/boards/{file}"))).unwrap();
        // The second is the coach, which reads a line at a time.
        for command in ["eval snake - --json", "hint snake --depth 1 --json"] {
            let answers = Desk::new().feed(command, &text).succeeded().lines();
            assert_eq!(answers[0]["board"], board, "{command} < {file}");
        }
    }
}

#[test]
fn an_error_draws_its_board_with_tile_values() {
    let desk = Desk::new();
    desk.json("bench corner --depth 1 --max-moves 9 --games 1 --board b000000000000000 --out results --record record");
    for name in ["results", "record"] {
        // A 1 before the score's digits makes it one that the moves cannot give.
        desk.write(name, desk.read(name).replace("\"score\":", "\"score\":1"));
    }
    desk.write(
        "s.strat",
        "SEARCH { max_depth: 1 } COMPONENT board { formula: 1 / (tile_sum - 2054) }",
    );
    for command in [
        "merge results",
        "replay record",
        "eval s.strat b120000000000000",
    ] {
        desk.run(command).failed(1, "   2048");
    }
}
