//! `train`, and strategies with a `learned` component.

use crate::harness::{Desk, finish, project, timeless, wait_until};
use std::fs;

/// A tiny network: the rows and columns alone.
const TINY: &str = "SEARCH { max_time: none\n max_depth: 1\n loss: 0 }
COMPONENT learned as net {
  weights: \"net.weights\"
  patterns: [
    [[3,0], [3,1], [3,2], [3,3]], [[2,0], [2,1], [2,2], [2,3]], [[1,0], [1,1], [1,2], [1,3]],
    [[0,0], [0,1], [0,2], [0,3]], [[0,0], [1,0], [2,0], [3,0]], [[0,1], [1,1], [2,1], [3,1]],
    [[0,2], [1,2], [2,2], [3,2]], [[0,3], [1,3], [2,3], [3,3]]
  ]
}
";
const BRIEFLY: &str = "train net.strat --threads 1 --test-games 2 --moves 500";
const BOARD: &str = "0000001000120135";

fn untrained() -> Desk {
    let desk = Desk::new();
    desk.write("net.strat", TINY);
    desk
}

fn trained() -> Desk {
    let desk = untrained();
    desk.run(BRIEFLY).succeeded();
    desk
}

fn weights(desk: &Desk) -> Vec<u8> {
    fs::read(desk.path("net.weights")).unwrap()
}

#[test]
fn a_few_seconds_of_training_make_a_far_better_player() {
    let desk = trained();
    let before = desk.json("bench net.strat --games 50").remove(0);
    let lines = desk.json("train net.strat --force --moves 5e5 --threads 2 --test-games 50");
    let (last, curve) = lines.split_last().unwrap();
    let [before, after] = [&before, &last["test"]].map(|test| test["mean"].as_f64().unwrap());
    assert!(
        after > 4.0 * before && after > 6000.0,
        "{before} to {after}"
    );
    assert!(curve.len() >= 3 && curve[0]["moves"] == 0, "{curve:?}");
    assert_eq!(last["moves"], 500_224);
    assert_eq!(last["weights"], "net.weights");
    assert_eq!(
        timeless(vec![last["test"].clone()]),
        timeless(desk.json("bench net.strat --games 50"))
    );
}

#[test]
fn the_starter_says_what_to_do_and_then_plays() {
    let desk = Desk::new();
    fs::create_dir(desk.path("sub")).unwrap();
    desk.run("new --learned 'sub/my net'").succeeded();
    let file = "'sub/my net.strat'";
    desk.run(&format!("run {file}")).failed(1, "augur train");
    let train = format!("train {file} --moves 500 --test-games 2 --report page.html");
    desk.run(&train).succeeded();
    assert!(desk.path("sub/my net.weights").is_file());
    let page = desk.read("page.html");
    assert!(page.contains("<svg") && page.contains("mean outcome"));
    let checked = desk.run(&format!("check {file}")).succeeded();
    assert!(!checked.stderr.contains("warning"), "{}", checked.stderr);
    let hint = |depth: u32| timeless(desk.json(&format!("hint {file} {BOARD} --depth {depth}")));
    assert_eq!(hint(4), hint(3));
    assert_ne!(hint(3), hint(1));
}

#[test]
fn the_search_scores_a_mixed_strategy_as_eval_does() {
    let desk = trained();
    fs::create_dir(desk.path("sub")).unwrap();
    desk.write(
        "sub/mixed.strat",
        "IMPORT \"../net.strat\"\nCOMPONENT empty_cells as room { formula: count }\n\
         SCORE { formula: 100 * net + net * room }",
    );
    let hint = desk.json("hint sub/mixed.strat 1100000000000000").remove(0);
    let after_left = "2000000000000000";
    let total = |file: &str| desk.json(&format!("eval {file} {after_left}"))[0]["total"].as_f64();
    let chance = total("net.strat").unwrap();
    assert!(0.0 < chance && chance < 1.0, "{chance}");
    for value in [total("sub/mixed.strat"), hint["values"]["left"].as_f64()] {
        assert!((value.unwrap() - 115.0 * chance).abs() < 1e-9);
    }
}

#[test]
fn tuning_scales_only_the_components_that_have_formulas() {
    let desk = trained();
    let tune = "tune net.strat --auto --games 1 --generations 1 --test-games 2 --max-moves 5";
    desk.run(tune).failed(1, "no component has a formula");
    let room = "COMPONENT empty_cells as room { formula: count * 0.01 }";
    desk.write("net.strat", format!("{TINY}{room}"));
    let tuned = desk.json(tune).remove(0);
    let names: Vec<&String> = tuned["params"].as_object().unwrap().keys().collect();
    assert_eq!(names, ["room"]);
}

#[test]
fn earlier_work_is_replaced_only_on_request() {
    let desk = trained();
    let first = weights(&desk);
    desk.run(BRIEFLY).failed(1, "holds earlier training");
    fs::rename(desk.path("net.weights"), desk.path("best.weights")).unwrap();
    desk.run(BRIEFLY).failed(1, "holds earlier training");
    desk.run(&format!("{BRIEFLY} --resume --seed 2"))
        .failed(1, "begun with --seed 1");
    desk.write("net.weights", "someone's notes");
    desk.run(&format!("{BRIEFLY} --resume"))
        .failed(1, "does not hold this run's weights");
    assert_eq!(desk.read("net.weights"), "someone's notes");
    desk.run(&format!("{BRIEFLY} --resume --force")).succeeded();
    assert!(weights(&desk) == first);

    fs::remove_file(desk.path("net.weights.checkpoint")).unwrap();
    desk.run(BRIEFLY).failed(1, "net.weights exists already");

    desk.write("own.strat", TINY.replace("net.weights", "own.strat"));
    desk.run("train own.strat --force")
        .failed(1, "part of the strategy");
    desk.run("train snake").failed(1, "no `COMPONENT learned`");
}

#[test]
fn a_run_goes_on_whichever_of_its_last_two_writes_was_lost() {
    let desk = trained();
    let older = weights(&desk);
    let longer = "train net.strat --resume --moves 1000 --threads 1 --test-games 1";
    desk.run(longer).succeeded();
    let newer = weights(&desk);
    assert!(newer != older);
    for on_disk in [&older, &newer] {
        desk.write("net.weights", on_disk);
        desk.run(longer).succeeded();
        assert!(weights(&desk) == newer);
    }
}

#[test]
fn a_shape_that_is_not_stated_comes_from_the_weights() {
    let desk = trained();
    let stated = chances(&desk, "net.strat");
    desk.write(
        "net.strat",
        "SEARCH { max_depth: 1 }\nCOMPONENT learned { weights: \"net.weights\" }",
    );
    assert_eq!(chances(&desk, "net.strat"), stated);
    desk.run("train net.strat --resume --moves 1000 --test-games 1")
        .succeeded();
    for keys in ["weights: learner", "weights: learner\n width: 128"] {
        desk.write(
            "own.strat",
            format!("SEARCH {{ max_depth: 1 }}\nCOMPONENT learned {{ {keys} }}"),
        );
        assert_eq!(chances(&desk, "own.strat"), chances(&desk, "learner"));
    }
}

#[test]
fn weights_for_another_game_get_a_warning() {
    const WARNING: &str = "trained for a four_chance of 0.5";
    let desk = untrained();
    let warns = |command: &str| desk.run(command).succeeded().stderr.contains(WARNING);
    assert!(!warns(&format!("{BRIEFLY} --four-chance 0.5")));
    assert!(warns("check net.strat"));
    assert!(warns("bench net.strat --games 2"));
    assert!(warns(&format!("hint net.strat {BOARD}")));
    assert!(!warns("bench net.strat --games 2 --four-chance 0.5"));
    let standard = desk.run("bench learner --depth 1 --games 1 --four-chance 0.5");
    assert!(
        standard
            .succeeded()
            .stderr
            .contains("trained for a four_chance of 0.1")
    );
}

#[test]
fn starts_come_from_records_and_lists_and_survive_a_resume() {
    let desk = untrained();
    desk.run("run greedy --games 3 --seed 1 --record games.jsonl")
        .succeeded();
    let list = "\u{feff}# late\r\nedc0b00000001000\r\n\r\n2 4 8 16 0 0 0 0 0 0 0 0 0 0 0 2\r\n1212212112122121\r\n";
    desk.write("boards.txt", list);
    let train = "train net.strat --threads 1 --test-games 1 --force";
    let starts = "--starts games.jsonl --starts boards.txt";
    let said = desk
        .run(&format!("{train} --moves 500 --starts boards.txt"))
        .succeeded();
    assert!(
        said.stderr
            .contains("read 2 positions to start from, and left out 1"),
        "{}",
        said.stderr
    );

    let after_resume = |first: &str, second: &str| {
        desk.run(&format!("{train} --moves 500 {first}"))
            .succeeded();
        desk.run(&format!("{train} --moves 2e4 --resume {second}"))
            .succeeded();
        weights(&desk)
    };
    let kept = after_resume(starts, "");
    assert!(kept == after_resume(starts, starts));
    assert!(kept != after_resume(starts, "--starts boards.txt"));
    assert!(kept != after_resume("", ""));
}

#[test]
fn a_bad_start_is_named_by_its_line() {
    let desk = untrained();
    desk.run("run greedy --seed 1 --record game.jsonl")
        .succeeded();
    let record = desk.read("game.jsonl");
    let good = "edc0b00000001000\n";
    for (text, fault) in [
        (
            format!("{good}{good}edc0b0000000100\n"),
            "starts.txt, line 3",
        ),
        (
            format!("{good}0000000000000000\n"),
            "line 2: the board has no tiles",
        ),
        (
            format!("{record}{}", &record[..record.len() / 2]),
            "starts.txt, line 2",
        ),
        (
            "1212212112122121\ng100000000000000\n".into(),
            "has no position to start from",
        ),
        (String::new(), "has no position to start from"),
    ] {
        desk.write("starts.txt", text);
        desk.run(&format!("{BRIEFLY} --starts starts.txt"))
            .failed(1, fault);
    }
    desk.run(&format!("{BRIEFLY} --starts nowhere"))
        .failed(1, "cannot read nowhere");
    assert!(!desk.path("net.weights.checkpoint").exists());
}

#[test]
fn training_can_begin_with_trained_weights() {
    let desk = untrained();
    desk.run(&format!("{BRIEFLY} --from sage"))
        .failed(1, "17 patterns, not 8");
    desk.run(&format!("{BRIEFLY} --from nowhere"))
        .failed(1, "cannot read the weights file");
    desk.run("new --learned mine").succeeded();
    let train = "train mine.strat --from sage --moves 500 --test-games 10 --quiet";
    let last = desk.json(train).remove(0);
    assert!(last["test"]["mean"].as_f64().unwrap() > 150_000.0, "{last}");
}

#[test]
fn corrections_stay_with_the_weights_and_with_the_run() {
    let desk = untrained();
    let train = "train net.strat --threads 1 --test-games 1 --moves 3e5";
    let has_corrections =
        || String::from_utf8_lossy(&weights(&desk)).contains(r#""corrections":500000,"#);
    desk.run(&format!("{train} --corrections 5e5")).succeeded();
    assert!(has_corrections());
    desk.run(&format!("{train} --resume --corrections 8"))
        .failed(1, "begun with --corrections 500000, not 8");
    desk.run(&format!("{train} --resume")).succeeded();
    assert!(has_corrections());
    desk.write("first.weights", weights(&desk));
    let anew = format!("{BRIEFLY} --force --from first.weights");
    desk.run(&anew).succeeded();
    assert!(has_corrections());
    desk.run(&format!("{anew} --corrections 0")).succeeded();
    assert!(!has_corrections());
    desk.run(&format!("{anew} --corrections 1e9"))
        .failed(1, "50000000");
}

#[test]
fn results_know_which_weights_played() {
    let desk = trained();
    let bench = "bench net.strat --games 2 --out results.jsonl";
    desk.run(bench).succeeded();
    desk.run("train net.strat --resume --moves 1000 --test-games 1")
        .succeeded();
    desk.run(bench).failed(1, "results.jsonl");
}

#[test]
fn a_killed_run_keeps_its_work() {
    let killed = untrained();
    let mut child = killed.start("train net.strat --threads 1 --moves 1e12 -q");
    wait_until(|| killed.path("net.weights.checkpoint").exists());
    child.kill().unwrap();
    finish(child);
    killed.run(BRIEFLY).failed(1, "holds earlier training");
    // A goal that is already passed only writes the weights.
    let last = killed.json(&format!("{BRIEFLY} --resume")).remove(0);
    assert!(last["moves"].as_u64().unwrap() >= 65_536);
    assert!(!weights(&killed).is_empty());
}

#[test]
fn bad_weights_are_named_with_their_fault() {
    let desk = trained();
    let good = weights(&desk);
    let eval = format!("eval net.strat {BOARD}");
    for (key, fault) in [
        ("width: 128", "a width of 64, not 128"),
        ("horizon: 99", "a horizon of 500, not 99"),
        ("width: 65", "the width must be"),
        ("horizon: 99.5", "whole number"),
    ] {
        let changed = TINY.replace("  patterns", &format!("  {key}\n  patterns"));
        desk.write("net.strat", changed);
        desk.run(&eval).failed(1, fault);
    }
    for (patterns, fault) in [
        ("[[[0,0], [0,1]]]", "8 patterns, not 1"),
        ("[[0,0], [0,1]]", "expected a pattern"),
        ("[]", "from 1 to 48 patterns"),
        ("[[[0,0], [0,1]], [[0,1], [0,0]]]", "appears twice"),
        (
            "[[[0,0], [0,1], [0,2], [0,3], [1,0], [1,1], [1,2]]]",
            "6 cells",
        ),
    ] {
        let block =
            format!("COMPONENT learned {{ weights: \"net.weights\"\n patterns: {patterns} }}");
        desk.write("net.strat", block);
        desk.run(&eval).failed(1, fault);
    }
    desk.write("net.strat", TINY);
    desk.write("net.weights", &good[..good.len() / 2]);
    desk.run(&eval).failed(1, "it is cut off");
    fs::remove_file(desk.path("net.weights")).unwrap();
    desk.run(&eval).failed(1, "does not exist");
}

/// The chances that a strategy gives an early board and a late one.
fn chances(desk: &Desk, file: &str) -> [f64; 2] {
    [BOARD, "edc0b00000001000"].map(|board| {
        let scored = desk.json(&format!("eval {file} {board}"));
        scored[0]["total"].as_f64().unwrap()
    })
}

#[test]
fn released_weights_and_checkpoints_keep_their_meaning() {
    let expected = [0.784_071_144_536_896_3, 0.861_538_209_426_281_3];
    let desk = Desk::new();
    for name in ["net.strat", "net.weights", "net.weights.checkpoint"] {
        fs::copy(project("tests/stored/v2").join(name), desk.path(name)).unwrap();
    }
    assert_eq!(chances(&desk, "net.strat"), expected);
    let stored = weights(&desk);
    fs::remove_file(desk.path("net.weights")).unwrap();
    let resume = "train net.strat --resume --test-games 1";
    desk.run(resume).succeeded();
    assert!(weights(&desk) == stored);
    let longer = desk
        .json(&format!("{resume} --moves 4096 --quiet"))
        .remove(0);
    assert_eq!(longer["moves"], 4096);
}

#[test]
fn the_learner_plays_well_with_no_file_and_no_search() {
    let desk = Desk::new();
    let summary = desk.json("bench learner --depth 1 --games 20").remove(0);
    assert!(summary["mean"].as_f64().unwrap() > 250_000.0, "{summary}");
}

#[test]
fn the_sages_network_plays_well_without_its_tables() {
    let desk = Desk::new();
    let component = "COMPONENT learned { weights: sage }";
    desk.write("net.strat", format!("SEARCH {{ loss: 0 }}\n{component}"));
    let summary = desk.json("bench net.strat --depth 1 --games 20").remove(0);
    assert!(summary["mean"].as_f64().unwrap() > 180_000.0, "{summary}");
}

#[test]
fn a_copy_of_the_learner_has_its_weights_and_cannot_be_trained() {
    let desk = Desk::new();
    let text = desk.run("show learner").succeeded().stdout;
    desk.write("copy.strat", &text);
    desk.write("importer.strat", "IMPORT learner");
    let hint = |file: &str| desk.json(&format!("hint {file} {BOARD}"))[0]["values"].clone();
    assert_eq!(hint("copy.strat"), hint("learner"));
    assert_eq!(hint("importer.strat"), hint("learner"));
    for file in ["learner", "copy.strat"] {
        desk.run(&format!("train {file}")).failed(1, "built in");
    }
    desk.write(
        "copy.strat",
        text.replace("  weights:", "  width: 64\n  weights:"),
    );
    desk.run("check copy.strat")
        .failed(1, "a width of 128, not 64");
}
