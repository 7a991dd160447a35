//! Files of games: which may be replaced, how large they may be, and what they may say.

use crate::harness::Desk;
use serde_json::{Value, json};
use std::fs::File;

const RUN: &str = "run corner --max-moves 9 --seed 1";

/// The file's only line, with the value at each JSON pointer replaced.
fn changed(desk: &Desk, name: &str, changes: &[(&str, Value)]) -> String {
    let mut line: Value = serde_json::from_str(&desk.read(name)).unwrap();
    for (pointer, value) in changes {
        *line.pointer_mut(pointer).unwrap() = value.clone();
    }
    format!("{line}\n")
}

#[test]
fn only_force_replaces_a_game_that_cannot_be_played_again() {
    let desk = Desk::new();
    desk.json(&format!("{RUN} --budget-ms 0.01 --record timed"));
    desk.json(&format!("{RUN} --depth 1 --record fixed"));
    let persons = changed(&desk, "fixed", &[("/strategy", json!(null))]);
    let pages = changed(&desk, "fixed", &[("/result/seed", json!(null))]);
    let commands = [
        "run corner --depth 1 --max-moves 5 --record games",
        "bench corner --depth 1 --max-moves 5 --games 1 --record games",
    ];
    for game in [desk.read("timed"), persons, pages] {
        let games = desk.read("fixed") + &game;
        for command in commands {
            desk.write("games", &games);
            for command in [command, "play --record games"] {
                desk.run(command).failed(1, "played again (line 2)");
            }
            assert_eq!(desk.read("games"), games);
            desk.json(&format!("{command} --force"));
            desk.json(command);
            assert_eq!(desk.json("replay games").len(), 1);
        }
    }
}

#[test]
fn a_resumed_bench_keeps_a_timed_game_of_another_run_in_its_record() {
    let desk = Desk::new();
    let bench = "bench corner --depth 1 --max-moves 5 --out o";
    desk.json(&format!("{bench} --games 1"));
    desk.json(&format!("{RUN} --budget-ms 0.01 --record games"));
    let timed = desk.read("games");
    desk.json(&format!("{bench} --games 2 --record games"));
    assert!(desk.read("games").starts_with(&timed));
    assert_eq!(desk.json("replay games").len(), 3);
}

#[test]
fn a_record_is_read_a_game_at_a_time() {
    let desk = Desk::new();
    let games = desk.json(&format!("{RUN} --depth 1 --games 2 --record many"));
    // What follows is a hole, which takes no space on the disk.
    let file = File::options().write(true).open(desk.path("many")).unwrap();
    file.set_len(400 << 20).unwrap();
    assert_eq!(desk.json("replay many --game 2"), games[1..]);
    assert_eq!(desk.json("review many --game 1 --depth 1")[0]["moves"], 9);
    let all = desk.run("replay many --json").failed(1, "line 3 is larger");
    assert_eq!(all.lines(), games);
}

#[test]
fn an_impossible_field_is_an_error_that_names_it() {
    let desk = Desk::new();
    desk.json("bench corner --depth 1 --max-moves 9 --games 1 --out results --record record");
    desk.json("tune merge --auto --depth 1 --max-moves 9 --games 1 --generations 1 --out tuned");
    let resume = "tune merge --auto --depth 1 --max-moves 9 --games 1 --out tuned --resume";
    let checkpoint = "tuned.checkpoint";
    let cases = [
        ("record", "/four_chance", json!(2.5), "`four_chance` is 2.5"),
        ("record", "/four_chance", json!(-1), "`four_chance` is -1"),
        ("record", "/four_chance", json!(null), "no `four_chance`"),
        ("record", "/result/seconds", json!(-1), "`seconds`"),
        ("record", "/result/max_tile", json!(3), "`max_tile`"),
        (
            "results",
            "/settings/game/four_chance",
            json!(2),
            "`four_chance`",
        ),
        (
            "results",
            "/settings/game/until_tile",
            json!(3),
            "`until_tile`",
        ),
        ("results", "/settings/budget_ms", json!(-1), "`budget_ms`"),
        ("results", "/max_tile", json!(65536), "`max_tile`"),
        ("results", "/end", json!("lost"), "has a legal move"),
        (
            checkpoint,
            "/setup/settings/four_chance",
            json!(2),
            "`four_chance`",
        ),
        (
            checkpoint,
            "/generations/0/median",
            json!(-1),
            "`generations`",
        ),
        (checkpoint, "/optimiser/step_size", json!(0), "is damaged"),
        (
            checkpoint,
            "/optimiser/covariance/0/0",
            json!(-1),
            "is damaged",
        ),
    ];
    for (name, pointer, value, message) in cases {
        let sound = desk.read(name);
        desk.write(name, changed(&desk, name, &[(pointer, value)]));
        let commands = match name {
            "record" => vec!["replay record", "review record"],
            "results" => vec!["merge results"],
            _ => vec![resume],
        };
        for command in commands {
            desk.run(command).failed(1, message);
        }
        desk.write(name, sound);
    }
}
