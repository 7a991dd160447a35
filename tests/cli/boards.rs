//! `eval`, `hint` and the coach.

use crate::harness::Desk;
use serde_json::{Value, json};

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
