//! The values that the language's first implementation, kenfehling/auto-2048, computes.
//!
//! Each line of `tests/reference/NAME.jsonl` has a board, its scores under `NAME.strat`, each move's
//! value at depths 1 to 5, and a `scale`: the largest sum of absolute terms met on the way.

use crate::harness::{Desk, project, timeless};
use serde_json::Value;

fn check_values(file: &str, name: &str) {
    let (desk, text) = (
        Desk::new(),
        std::fs::read_to_string(project(&format!("tests/reference/{name}.jsonl"))).unwrap(),
    );
    let cases: Vec<Value> = text
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    desk.write("boards", text);
    std::fs::copy(
        project(&format!("tests/reference/{name}.strat")),
        desk.path("reference.strat"),
    )
    .unwrap();
    let answers = |command: &str| {
        Some(desk.json(&format!("{command} {file} --boards boards")))
            .filter(|answers| answers.len() == 40)
            .unwrap()
    };
    let assert_close = |case: &Value, found: &Value, expected: &Value| match found
        .as_f64()
        .zip(expected.as_f64())
    {
        Some((found, expected)) => assert!(
            (found - expected).abs() <= 1e-9 * expected.abs().max(case["scale"].as_f64().unwrap()),
            "{name} on {}",
            case["board"]
        ),
        None => assert_eq!(found, expected, "{name} on {}", case["board"]),
    };
    for (case, answer) in cases.iter().zip(answers("eval")) {
        assert_close(case, &answer["total"], &case["total"]);
        for (position, expected) in case["components"].as_array().unwrap().iter().enumerate() {
            assert_close(case, &answer["components"][position]["score"], expected);
        }
    }
    for depth in 1..=5 {
        for (case, answer) in cases.iter().zip(answers(&format!("hint --depth {depth}"))) {
            for direction in ["up", "right", "down", "left"] {
                assert_close(
                    case,
                    &answer["values"][direction],
                    &case["search"][depth.to_string()][direction],
                );
            }
        }
    }
}

#[test]
fn reference_files_give_the_reference_values() {
    ["snake", "corner", "merge", "irregular"]
        .into_iter()
        .for_each(|name| check_values("reference.strat", name));
}

#[test]
fn the_shipped_base_strategies_give_them_too() {
    ["snake", "corner", "merge"]
        .into_iter()
        .for_each(|name| check_values(name, name));
}

/// A change to this number is a change to what the search visits.
#[test]
fn the_search_has_its_signature() {
    let desk = Desk::new();
    std::fs::copy(project("data/positions.txt"), desk.path("boards")).unwrap();
    let nodes = desk
        .json("hint nneonneo --depth 7 --boards boards")
        .iter()
        .map(|answer| answer["nodes"].as_u64().unwrap())
        .sum::<u64>();
    assert_eq!(nodes, 6_337_200);
}

#[test]
fn games_are_the_same_on_any_threads_and_instruction_set() {
    let desk = Desk::new();
    let play = |simd: &str, threads: u32| {
        let arguments = format!(
            "run nneonneo --depth 9 --board c331b42152002100 --seed 5 --max-moves 12 --threads {threads} --json"
        );
        timeless(
            crate::harness::finish(
                desk.command(&arguments)
                    .env("AUGUR_SIMD", simd)
                    .spawn()
                    .unwrap(),
            )
            .succeeded()
            .lines(),
        )
    };
    let expected = play("scalar", 1);
    for simd in augur::unstable::Simd::to_test() {
        assert_eq!(
            [play(simd.name(), 2), play(simd.name(), 8)],
            [expected.clone(), expected.clone()]
        );
        let version = desk
            .command("--version --verbose")
            .env("AUGUR_SIMD", simd.name())
            .output()
            .unwrap();
        assert!(
            String::from_utf8(version.stdout)
                .unwrap()
                .contains(&format!("simd: {}", simd.name()))
        );
    }
    crate::harness::finish(
        desk.command("run snake")
            .env("AUGUR_SIMD", "mmx")
            .spawn()
            .unwrap(),
    )
    .failed(1, "offers only: scalar");
}
