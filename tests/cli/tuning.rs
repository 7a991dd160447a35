//! `tune`.

use crate::harness::{Desk, timeless};
use serde_json::{Value, json};

const UNTUNED: &str = "// Mine.\r\nPARAMS {\r\n  space: 1 in 0..400  // room\r\n  fixed: 2\r\n}\r\nSEARCH { max_depth: 1 }\r\n\
    COMPONENT empty_cells { formula: space * count }\r\nCOMPONENT corner_bonus { formula: fixed * value }\r\n";
const TUNE: &str = "tune mine.strat --games 6 --generations 4";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("mine.strat", UNTUNED);
    desk
}

#[test]
fn only_the_numbers_change_and_the_input_is_kept() {
    let desk = desk();
    let outcome = desk.json(TUNE).pop().unwrap();
    let space = outcome["params"]["space"].as_f64().unwrap();
    assert_eq!(
        desk.read("mine.tuned.strat"),
        UNTUNED.replace("space: 1 in", &format!("space: {space} in"))
    );
    assert_eq!(desk.read("mine.strat"), UNTUNED);
    for (stage, file) in [("before", "mine.strat"), ("after", "mine.tuned.strat")] {
        assert_eq!(
            outcome[stage]["mean"],
            desk.json(&format!("bench {file} --games 24"))[0]["mean"]
        );
    }
    desk.run(TUNE).failed(1, "exists already");
    desk.run("tune merge").failed(1, "--auto");
}

#[test]
fn auto_lifts_merge_by_70_percent() {
    let outcome = Desk::new()
        .json("tune merge --auto --depth 3 --games 20 --generations 20 --test-games 200")
        .pop()
        .unwrap();
    assert!(
        outcome["after"]["mean"].as_f64().unwrap()
            > 1.7 * outcome["before"]["mean"].as_f64().unwrap(),
        "{outcome}"
    );
}

#[test]
fn it_says_so_when_there_is_no_gain() {
    let text = "PARAMS { k: 2 in 1..3 } SEARCH { max_depth: 1 } COMPONENT empty_cells { formula: k * count }";
    let outcome = Desk::new().feed("tune - --games 2 --generations 1", text);
    assert!(outcome.succeeded().stderr.contains("no gain"));
}

#[test]
#[cfg(unix)]
fn a_stopped_run_resumes_to_the_same_result() {
    use crate::harness::{finish, read_until, send};
    let desk = desk();
    let command = "tune mine.strat --games 6 --out tuned";
    let mut child = desk.start(&format!("{command} --generations 100000"));
    read_until(&mut child.stderr, "generation 2 ");
    send(child.id(), rustix::process::Signal::INT);
    finish(child).failed(130, "--resume");
    let done = desk.read("tuned.checkpoint").matches("median").count();
    let command = format!("{command} --generations {}", done + 2);
    desk.run(&command).failed(1, "unfinished tuning");
    desk.run(&format!("{command} --resume --seed 2"))
        .failed(1, "--seed=1");
    assert_eq!(
        timeless(desk.json(&format!("{command} --resume"))),
        timeless(desk.json(&command))
    );
}

#[test]
fn tuning_in_place_resumes_with_more_generations() {
    let desk = desk();
    desk.json(&format!("{TUNE} --out expected"));
    desk.json("tune mine.strat --games 6 --in-place --generations 2");
    desk.json("tune mine.strat --games 6 --in-place --generations 3 --resume");
    desk.json(&format!("{TUNE} --in-place --resume"));
    assert_eq!(desk.read("mine.strat"), desk.read("expected"));
    desk.write("mine.strat", UNTUNED.replace("fixed: 2", "fixed: 3"));
    desk.run(&format!("{TUNE} --in-place --resume"))
        .failed(1, "has changed");
}

#[test]
fn an_earlier_output_is_replaced_only_while_it_is_unchanged() {
    let desk = desk();
    let tune = "tune mine.strat --games 1 --generations 1 --out tuned";
    desk.json(tune);
    desk.json(&format!("{tune} --seed 2"));
    desk.write("tuned", desk.read("tuned") + "// Mine too.");
    desk.run(tune).failed(1, "is a strategy");
}

#[test]
fn finished_tuning_is_kept_if_it_was_timed_or_its_output_has_moved() {
    let desk = desk();
    let tune = "tune mine.strat --games 1 --generations 1 --max-moves 5 --out";
    desk.json(&format!("{tune} timed --budget-ms 0.01"));
    desk.json(&format!("{tune} moved"));
    std::fs::rename(desk.path("moved"), desk.path("best")).unwrap();
    for name in ["timed", "moved"] {
        desk.run(&format!("{tune} {name}"))
            .failed(1, "holds finished tuning");
        desk.json(&format!("{tune} {name} --force"));
    }
}

/// Another processor's rounding shows as a stored candidate that the replay does not lead to.
#[test]
fn a_version_1_checkpoint_of_another_processor_resumes() {
    let desk = Desk::new();
    let checkpoint = include_str!("../stored/v1/tuned.strat.checkpoint");
    desk.write("untuned.strat", include_str!("../stored/v1/untuned.strat"));
    desk.write("t.checkpoint", checkpoint.replace("[0.0321", "[0.0421"));
    desk.run("tune untuned.strat --depth 1 --games 2 --generations 3 --out t --resume")
        .remarked("only 1 of the 2 generations")
        .remarked("generation 3 of 3");
    assert!(desk.read("t.checkpoint").contains("\"version\":2"));

    // A long run had settled near 0.7 of the range from 0 to 400.
    let mut long: Value = serde_json::from_str(checkpoint).unwrap();
    let generation = |number: u32| {
        let position = 0.69 + 0.02 * f64::from(number % 2);
        json!({"first_candidate": [position], "scores": vec![1000; 8]})
    };
    long["generations"] = (0..40).map(generation).collect();
    desk.write("u.checkpoint", long.to_string());
    let resumed = desk
        .run("tune untuned.strat --depth 1 --games 2 --generations 41 --out u --resume --json")
        .remarked("generation 41 of 41");
    assert!(!resumed.stderr.contains("generation 40 of"));
    let space = resumed.lines()[0]["params"]["space"].as_f64().unwrap();
    assert!((265.0..295.0).contains(&space), "{space}");
}

/// The runner is the editor, so the edit comes while the tuning runs.
#[test]
#[cfg(unix)]
fn an_edit_while_tuning_in_place_survives_with_the_result() {
    let desk = desk();
    let tune = "tune mine.strat --games 2 --generations 1 --population 4";
    desk.json(&format!("{tune} --out expected"));
    desk.write("editor", "echo '// Edited.' > mine.strat; exec \"$@\"");
    desk.run(&format!("{tune} --in-place --runner 'sh editor'"))
        .failed(1, "mine.new.strat");
    assert_eq!(desk.read("mine.strat"), "// Edited.\n");
    assert_eq!(desk.read("mine.new.strat"), desk.read("expected"));
}

#[test]
fn imported_numbers_are_tuned_in_the_importing_file() {
    let desk = Desk::new();
    let base = UNTUNED.replace("corner_bonus", "corner_bonus as corner");
    desk.write("base.strat", &base);
    desk.write("mine.strat", "IMPORT \"base.strat\"");
    std::fs::create_dir(desk.path("sub")).unwrap();
    let tune = "tune mine.strat --games 2 --generations 2 --population 4";
    for (flags, out, tuned) in [
        ("--set fixed=3", "a.strat", "space"),
        ("--auto", "sub/b.strat", "corner"),
    ] {
        let command = format!("{tune} {flags} --out {out}");
        let outcome = timeless(desk.json(&command)).pop().unwrap();
        let names: Vec<&String> = outcome["params"].as_object().unwrap().keys().collect();
        assert_eq!(names, [tuned]);
        assert!(desk.read(out).starts_with("IMPORT"));
        let alone = desk.json(&format!("bench {out} --games 8"));
        assert_eq!(outcome["after"]["mean"], alone[0]["mean"]);
        if cfg!(unix) {
            // This runner starts augur in a folder that has no base.strat.
            desk.write("away", "cd sub && exec \"$@\"");
            let away = desk.json(&format!("{command} --runner 'sh away'"));
            assert_eq!(timeless(away), [outcome]);
        }
    }
    desk.run(&format!("{tune} --out base.strat --force"))
        .failed(1, "is imported");
    assert_eq!(desk.read("base.strat"), base);
    desk.write("base.strat", UNTUNED);
    desk.run(&format!("{tune} --set fixed=3 --out a.strat --resume"))
        .failed(1, "has changed");
}

#[test]
fn the_report_has_the_tuned_numbers_and_the_verdict() {
    let desk = desk();
    let outcome = desk.json(&format!("{TUNE} --report page")).pop().unwrap();
    let space = outcome["params"]["space"].as_f64().unwrap();
    let page = desk.read("page");
    assert!(page.contains(&format!("<td>space</td><td>1</td><td>{space}</td>")));
    assert!(page.contains("after against before") && page.contains("\ngeneration\n"));
}

#[test]
#[cfg(unix)]
fn a_runner_gives_the_same_result_and_its_failure_loses_no_game() {
    let desk = desk();
    let command = format!("{TUNE} --out tuned");
    let expected = timeless(desk.json(&command));
    desk.write("flaky", "\"$@\" | head -n 2; echo 'node lost' >&2; exit 3");
    desk.write(
        "logged",
        "echo \"$@\" >> batches; echo starting; exec \"$@\"",
    );
    desk.run(&format!("{command} --runner no-such-launcher"))
        .failed(1, "cannot start the runner");
    desk.run(&format!("{command} --runner 'sh flaky'"))
        .failed(1, "returned 2 of 6 games")
        .failed(1, "node lost");
    assert_eq!(
        timeless(desk.json(&format!("{command} --runner 'sh logged' --resume"))),
        expected
    );
    assert!(
        desk.read("batches").contains("--games=4"),
        "finished games were played again"
    );
}
