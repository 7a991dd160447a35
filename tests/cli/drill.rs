//! `drill`, through a pipe.

use crate::harness::{Desk, finish, read_until};
use augur::{Board, Direction};
use serde_json::{Value, json};
use std::io::Write;

fn board(value: &Value) -> Board {
    value.as_str().unwrap().parse().unwrap()
}

/// The move on `asked`, an image of the mistake's board, that does what its `field` does.
fn turned(mistake: &Value, field: &str, asked: Board) -> Direction {
    let direction = Direction::from_name(mistake[field].as_str().unwrap()).unwrap();
    let original = board(&mistake["board"]);
    let image = original.images().iter().position(|&one| one == asked);
    let after = original.slide(direction).unwrap().0.images()[image.unwrap()];
    asked.moves().find(|&(_, left)| left == after).unwrap().0
}

#[test]
fn the_mistakes_of_several_records_are_asked_until_each_is_solved() {
    let desk = Desk::new();
    let mut mistakes = Vec::new();
    // The second board mirrors the first, but for one tile.
    for (name, start, wrong_way) in [
        ("one", "ea62f951d832b711", "left"),
        ("two", "26ae159c238d117b", "right"),
    ] {
        let strategy = format!(
            "SEARCH {{ max_depth: 1 }} MOVES {{ fallback_order: [{wrong_way}] }}
             COMPONENT empty_cells {{ formula: count }}"
        );
        let run = format!("run - --board {start} --max-moves 1 --seed 1 --record {name}");
        desk.feed(&run, &strategy).succeeded();
        mistakes.push(desk.json(&format!("review {name}"))[0]["mistakes"][0].clone());
    }

    let mut child = desk.start("drill one two one --seed 1 --json");
    let mut verdicts = Vec::new();
    for (field, is_repeat) in [("played", false), ("best", false), ("best", true)] {
        let line: Value = serde_json::from_str(&read_until(&mut child.stdout, "question")).unwrap();
        assert_eq!(line["question"]["is_repeat"], is_repeat);
        let asked = board(&line["question"]["board"]);
        let is_asked = |mistake: &&Value| board(&mistake["board"]).images().contains(&asked);
        let direction = turned(mistakes.iter().find(is_asked).unwrap(), field, asked);
        let illegal = Direction::ALL[(direction as usize + 1) % 4];
        let typed = format!(
            "sideways\n{illegal}\n{}\r\n",
            direction.name().to_uppercase()
        );
        let stdin = child.stdin.as_mut().unwrap();
        stdin.write_all(typed.as_bytes()).unwrap();
        let line: Value = serde_json::from_str(&read_until(&mut child.stdout, "answer")).unwrap();
        verdicts.push(line["answer"]["is_right"].clone());
    }
    assert_eq!(verdicts, [false, true, true]);
    assert_eq!(
        finish(child).remarked("moves no tile").lines(),
        [json!({"tally": {"puzzles": 2, "solved": 2, "at_first_try": 1}})]
    );

    let printed = desk.feed("drill one", "quit\n").succeeded().stdout;
    let images = board(&mistakes[0]["board"]).images();
    let is_drawn = images.iter().any(|image| printed.contains(&image.grid()));
    assert!(is_drawn && printed.contains("0 of 1 puzzle"), "{printed}");
}

#[test]
fn a_drill_says_why_it_has_nothing_to_ask() {
    let desk = Desk::new();
    desk.run("run --max-moves 3 --record faultless").succeeded();
    let printed = desk.run("drill faultless").succeeded().stdout;
    assert_eq!(printed, "There is no mistake to practise.\n");
    desk.run("drill faultless missing")
        .failed(1, "cannot read missing");
    desk.run("drill -").failed(2, "stdin");
}
