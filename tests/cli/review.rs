//! `review`, `replay --steps`, and 2048verse replays.

use crate::harness::{Desk, finish};
use serde_json::json;

/// A 2048verse replay with these entries: the move's number in "up, down, left, right", the new
/// tile's row and column, and whether it is a 4.
fn verse(entries: &[(usize, usize, usize, bool)]) -> String {
    let digits = ('0'..='9')
        .chain('a'..='z')
        .chain('A'..='Z')
        .chain('À'..='ÿ');
    let digits: Vec<char> = digits.chain(['¤', '¾']).collect();
    let mut text = String::from("4x4-1_");
    for &(direction, row, column, is_four) in entries {
        let time = 2040;
        let bits = direction | usize::from(is_four) << 2 | column << 4 | row << 7 | time << 10;
        text.extend([14, 7, 0].map(|shift| digits[bits >> shift & 127]));
    }
    text
}

const ENTRIES: [(usize, usize, usize, bool); 4] = [
    (0, 0, 1, false),
    (0, 0, 3, false),
    (2, 2, 3, true),
    (1, 0, 2, false),
];

#[test]
fn a_2048verse_replay_opens_in_either_encoding() {
    let desk = Desk::new();
    let text = verse(&ENTRIES) + "\r\n";
    desk.write("utf8.txt", &text);
    desk.write(
        "latin1.vrs",
        text.chars().map(|c| c as u8).collect::<Vec<_>>(),
    );
    for name in ["utf8.txt", "latin1.vrs"] {
        assert_eq!(
            desk.json(&format!("replay {name} --steps")),
            [
                json!({"move": 1, "board": "0101000000000000", "played": "left", "score": 4, "game": 1}),
                json!({"move": 2, "board": "2000000000020000", "played": "down", "score": 4, "game": 1}),
            ]
        );
        assert_eq!(
            desk.json(&format!("replay {name}"))[0]["board"],
            "0010000000002002"
        );
    }
    assert_eq!(desk.json("review latin1.vrs --depth 1")[0]["moves"], 2);
}

#[test]
fn a_bad_replay_names_the_move_and_the_cause() {
    let mut cut = verse(&ENTRIES);
    cut.pop();
    let with = |last| verse(&[ENTRIES[0], ENTRIES[1], last]);
    for (text, message) in [
        (cut, "move 2: the replay is cut off"),
        (
            verse(&ENTRIES[..1]),
            "opening tile 2: the replay is cut off",
        ),
        (verse(&ENTRIES).replace("4x4", "3x4"), "the header says 3x4"),
        (with((0, 3, 3, false)), "move 1: up is not a legal move"),
        (
            with((2, 0, 0, false)),
            "move 1: the new tile's cell [0,0] is taken",
        ),
        (
            with((2, 0, 5, false)),
            "move 1: the new tile's cell [0,5] is outside",
        ),
        (verse(&ENTRIES) + "0?0", "move 3: `?`"),
    ] {
        Desk::new().feed("review -", &text).failed(1, message);
    }
}

#[test]
fn careless_play_gets_a_low_accuracy_and_its_mistakes_by_cost() {
    let desk = Desk::new();
    desk.run("run random --seed 1 --games 2 --record careless")
        .succeeded();
    desk.run("run champion --depth 3 --seed 1 --max-moves 150 --record careful")
        .succeeded();
    let careless = desk.json("review careless --game 2 --depth 3");
    let careful = desk.json("review careful --depth 3");
    assert_eq!((careless.len(), &careless[0]["game"]), (1, &json!(2)));
    assert!(careless[0]["accuracy"].as_f64().unwrap() < 0.5);
    assert!(careful[0]["accuracy"].as_f64().unwrap() > 0.7);
    assert_eq!(careless[0]["ending"], "bad_play");
    assert_eq!(careful[0]["ending"], "unfinished");

    let steps = desk.json("replay careless --game 2 --steps");
    let mistakes = careless[0]["mistakes"].as_array().unwrap();
    assert!(
        mistakes
            .iter()
            .map(|one| -one["cost"].as_f64().unwrap())
            .is_sorted()
    );
    for mistake in mistakes {
        let step = &steps[mistake["move"].as_u64().unwrap() as usize - 1];
        assert_eq!(
            [&step["board"], &step["played"]],
            [&mistake["board"], &mistake["played"]]
        );
        assert_ne!(mistake["played"], mistake["best"]);
        let [low, cost, high] = [&mistake["ci95"][0], &mistake["cost"], &mistake["ci95"][1]]
            .map(|number| number.as_f64().unwrap());
        assert!(0.0 < low && low <= cost && cost <= high, "{mistake}");
    }
    desk.run("review careless --game 3")
        .failed(1, "the last in careless is 2");
    desk.run("review careless --report careful")
        .failed(1, "--force");
}

#[test]
fn a_closed_pipe_does_not_cost_the_report() {
    let desk = Desk::new();
    desk.run("run random --seed 1 --record game").succeeded();
    let mut child = desk.start("review game --depth 1 --report page.html");
    drop(child.stdout.take());
    finish(child).succeeded();
    assert!(desk.read("page.html").contains("Review of game"));
}

#[test]
fn bench_prints_the_commands_that_review_its_worst_game() {
    for record in ["", "--record games"] {
        let desk = Desk::new();
        let bench = format!("bench greedy --depth 1 --games 5 --seed 9 {record}");
        let worst = desk.json(&bench)[0]["worst"].clone();
        let printed = desk.run(&bench).succeeded().stdout;
        let line = printed
            .lines()
            .find(|line| line.contains("augur review"))
            .unwrap();
        let mut commands: Vec<&str> = line.split("augur ").skip(1).collect();
        let review = commands.pop().unwrap();
        for command in commands {
            desk.run(command.trim_end_matches([' ', '&'])).succeeded();
        }
        assert_eq!(desk.json(&format!("{review} --depth 1"))[0]["score"], worst);
    }
}
