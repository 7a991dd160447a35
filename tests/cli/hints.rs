//! `hint`: the adviser's, and what it adds to a strategy's values.

use crate::harness::Desk;
use serde_json::{Value, json};

/// The adviser is quick on so roomy a board.
const ROOMY: &str = "0b10000020000000";

#[test]
fn with_no_strategy_the_adviser_draws_the_board_and_says_why() {
    let desk = Desk::new();
    let board: augur::Board = "ea62f951d832b711".parse().unwrap();
    let advice = &desk.json(&format!("hint {board}"))[0];
    assert_eq!(advice["best"], "right");
    let printed = desk.run(&format!("hint {board}")).succeeded().stdout;
    let reason = advice["reason"].as_str().unwrap();
    let opening = format!("{board:#}\n\nPlay right.\n{reason}\n");
    assert!(printed.starts_with(&opening), "{printed}");
}

#[test]
fn the_adviser_gets_a_board_however_it_is_given() {
    let desk = Desk::new();
    desk.write("0", "a stray file");
    desk.write("list", ROOMY);
    let grid = ". 2048 2 .\n. . . .\n4 . . .\n. . . .\n";
    for (arguments, input) in [
        (ROOMY, ""),
        ("0b10 0000 2000 0000", ""),
        ("0 2048 2 0 0 0 0 0 4 0 0 0 0 0 0 0", ""),
        (". 2048 2 . / . . . . / 4 . . . / . . . .", ""),
        ("- 2048 2 - - - - - 4 - - - - - - -", ""),
        ("'- 2048 2 - / - - - - / 4 - - - / - - - -'", ""),
        ("--ranks 0,11,1,0,0,0,0,0,2,0,0,0,0,0,0,0", ""),
        ("0x0b10000020000000 --first-cell-high", ""),
        (
            r#"'{"board": [[0,2048,2,0],[0,0,0,0],[4,0,0,0],[0,0,0,0]]}'"#,
            "",
        ),
        ("-", grid),
        ("--boards list", ""),
        ("--boards -", ROOMY),
        // The coach.
        ("", grid),
    ] {
        let outcome = desk.feed(&format!("hint {arguments} --json"), input);
        let advice = &outcome.succeeded().lines()[0];
        assert_eq!(advice["board"], ROOMY, "{arguments}");
        assert!(advice["horizon"].is_u64(), "{arguments}");
    }
}

#[test]
fn a_slip_in_a_name_is_told_from_a_slip_in_a_board() {
    let desk = Desk::new();
    desk.write("board.txt", ROOMY);
    for (arguments, message) in [
        ("snak", "`snake`"),
        ("snak 0b10000020000000", "`snake`"),
        ("v2 0b10000020000000", "cannot read"),
        ("mine.strat", "cannot read"),
        ("0b10000020000000 snake", "the strategy comes first"),
        ("snake 0b1000002000000", "bad board"),
        ("ea62f951d832b71", "bad board"),
        ("ea62f951d832b7l1", "bad board"),
        ("2 4 8", "bad board"),
        ("2 0 2048 2 0 0 0 0 0 4 0 0 0 0 0 0 0", "bad board"),
        ("'3 0 0 0 / 0 0 0 0 / 0 0 0 0 / 0 0 0 0'", "bad board"),
        ("board.txt", "augur hint - < board.txt"),
    ] {
        desk.run(&format!("hint {arguments}")).failed(1, message);
    }
    desk.run("hint --jsn").failed(2, "no such flag");
}

#[test]
fn at_depth_one_the_components_add_up_to_the_value() {
    let desk = Desk::new();
    desk.write(
        "mine",
        "IMPORT snake\nCOMPONENT board { when: count == 8 formula: 7 * cell(3, 0) }",
    );
    for flags in ["", "--orient"] {
        let answer = &desk.json(&format!(
            "hint mine 000000110042379b --depth 1 --why {flags}"
        ))[0];
        let mut legal = 0;
        for (direction, value) in answer["values"].as_object().unwrap() {
            let Some(components) = answer["why"][direction].as_array() else {
                assert_eq!(value, &Value::Null);
                continue;
            };
            let sum: f64 = components
                .iter()
                .map(|one| one["score"].as_f64().unwrap())
                .sum();
            assert!(
                (sum / value.as_f64().unwrap() - 1.0).abs() < 1e-9,
                "{answer}"
            );
            legal += 1;
        }
        assert_eq!(legal, 3);
    }
}

#[test]
fn why_names_the_component_that_sets_the_best_move_apart() {
    let desk = Desk::new();
    desk.write(
        "mine",
        "SEARCH { max_depth: 1 }
         COMPONENT empty_cells as room { formula: count }
         COMPONENT board as anchor { formula: 100 * cell(0, 0) }",
    );
    let printed = desk
        .run("hint mine 0300000000000000 --why")
        .succeeded()
        .stdout;
    assert!(
        printed.contains("left leaves a board that scores 300 more"),
        "{printed}"
    );
    assert!(printed.contains("`anchor` adds the most"), "{printed}");
}

#[test]
fn risk_follows_the_chance_of_a_four() {
    let desk = Desk::new();
    let hint = "hint snake 2340567889abcdef --depth 1 --risk 1";
    assert_eq!(
        desk.json(&format!("{hint} --four-chance 0.25"))[0]["risk"],
        json!({"up": 1.0, "right": 0.75, "down": null, "left": null})
    );
    assert!(desk.run(hint).succeeded().stdout.contains("90.00%"));
}

#[test]
fn hint_suggests_orient_and_the_coach_turns_the_board_itself() {
    let desk = Desk::new();
    let hint = "hint champion 000040105211179b --depth 3 --json";
    let plain = desk.run(hint).succeeded();
    let turned = desk.run(&format!("{hint} --orient")).succeeded();
    let best = turned.lines()[0]["best"].clone();
    assert_ne!(plain.lines()[0]["best"], best);
    let advice = format!("with --orient it would play {}", best.as_str().unwrap());
    assert!(plain.stderr.contains(&advice), "{}", plain.stderr);
    assert_eq!(turned.stderr, "");
    let coach = desk.feed("hint champion --depth 3 --json", "000040105211179b\n");
    assert_eq!(coach.succeeded().lines()[0]["best"], best);
}

#[test]
fn a_long_list_gets_the_answers_that_its_lines_get_alone() {
    let desk = Desk::new();
    // The second board has no finite score.
    desk.write(
        "s.strat",
        "SEARCH { max_depth: 1 } COMPONENT board { formula: 1 / (tile_sum - 1030) + count }",
    );
    let lines = [
        "1200000000000000",
        "a120000000000000",
        "nonsense",
        "gf12000000000000",
        "2211000000000003",
    ];
    let answers = |input: &str| {
        let outcome = desk.feed("hint s.strat --boards - --json", input);
        let answer = |line: &serde_json::Value| (line["values"].clone(), line["error"].clone());
        outcome.lines().iter().map(answer).collect::<Vec<_>>()
    };
    let alone = lines.map(|line| answers(&format!("{}\n{line}\n", lines[0])).remove(1));
    assert_eq!(
        alone.each_ref().map(|(_, error)| error.is_string()),
        [false, true, true, false, false]
    );
    let together = answers(&format!("{}\r\n# a comment\r\n", lines.join("\r\n")).repeat(30));
    assert_eq!(
        together,
        alone.iter().cycle().take(150).cloned().collect::<Vec<_>>()
    );
}
