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
    desk.run(BRIEFLY).failed(1, "net.weights exists already");
    desk.run(&format!("{BRIEFLY} --resume --seed 2"))
        .failed(1, "begun with --seed 1");
    desk.write("net.weights", "someone's notes");
    desk.run(&format!("{BRIEFLY} --resume"))
        .failed(1, "does not hold this run's weights");
    assert_eq!(desk.read("net.weights"), "someone's notes");
    desk.run(&format!("{BRIEFLY} --resume --force")).succeeded();
    assert!(weights(&desk) == first);

    desk.write("own.strat", TINY.replace("net.weights", "own.strat"));
    desk.run("train own.strat --force")
        .failed(1, "part of the strategy");
    desk.run("train snake").failed(1, "no `COMPONENT learned`");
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
    killed.run(BRIEFLY).failed(1, "holds unfinished training");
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
fn files_of_every_version_keep_their_meaning() {
    for (version, expected) in [
        ("v1", [0.667_039_237_596_674_5, 0.840_127_855_124_309_4]),
        ("v2", [0.784_071_144_536_896_3, 0.861_538_209_426_281_3]),
    ] {
        let desk = Desk::new();
        let folder = project("tests/learned").join(version);
        for name in ["net.strat", "net.weights", "net.weights.checkpoint"] {
            fs::copy(folder.join(name), desk.path(name)).unwrap();
        }
        assert_eq!(chances(&desk, "net.strat"), expected);
        fs::remove_file(desk.path("net.weights")).unwrap();
        desk.run("train net.strat --resume --test-games 1")
            .succeeded();
        assert_eq!(chances(&desk, "net.strat"), expected);
    }
}

#[test]
fn the_built_in_weights_never_change() {
    let desk = Desk::new();
    let learner = [0.998_292_632_478_796_6, 0.861_887_322_181_005_6];
    let sage = [0.991_843_751_332_369_1, 0.837_287_627_158_103_7];
    assert_eq!(chances(&desk, "learner"), learner);
    assert_eq!(chances(&desk, "sage"), sage);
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
    desk.write("copy.strat", text.replace("width: 128", "width: 64"));
    desk.run("check copy.strat")
        .failed(1, "a width of 128, not 64");
}
