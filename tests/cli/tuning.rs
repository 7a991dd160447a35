use crate::harness::{Desk, finish, read_until, send, timeless};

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
        .json("tune merge --auto --depth 3 --games 20 --generations 15 --test-games 200")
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
    Desk::new()
        .feed("tune - --games 2 --generations 1", text)
        .failed(0, "no gain");
}

#[test]
fn a_stopped_run_resumes_to_the_same_result() {
    let (desk, command) = (
        desk(),
        "tune mine.strat --games 30 --generations 25 --out tuned",
    );
    let mut child = desk.start(command);
    read_until(child.stderr.as_mut().unwrap(), "generation 2 ");
    send(child.id(), rustix::process::Signal::INT);
    finish(child).failed(130, "--resume");
    desk.run(command).failed(1, "unfinished tuning");
    desk.run(&format!("{command} --resume --seed 2"))
        .failed(1, "--seed=1");
    assert_eq!(
        timeless(desk.json(&format!("{command} --resume"))),
        timeless(desk.json(command))
    );
}

#[test]
fn a_runner_gives_the_same_result_and_its_failure_loses_no_game() {
    let (desk, command) = (desk(), format!("{TUNE} --out tuned"));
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
