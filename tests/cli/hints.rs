//! What `hint` adds to the values: reasons, risks, and a word on the board's corner.

use crate::harness::Desk;
use serde_json::{Value, json};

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
