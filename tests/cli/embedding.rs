//! The Python programs of `docs/embedding.md`.

use crate::harness::{AUGUR, Desk, finish, project, timeless};
use std::path::Path;
use std::process::{Command, Stdio};

const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

#[test]
fn the_python_client_gets_an_answer_for_each_line() {
    let inherited = std::env::var_os("PATH").unwrap();
    let folders = [Path::new(AUGUR).parent().unwrap().to_path_buf()];
    let path = std::env::join_paths(folders.into_iter().chain(std::env::split_paths(&inherited)));
    let client = Command::new(PYTHON)
        .arg(project("examples/client.py"))
        .args(["1234000000000000", "junk", "1000200030004000"])
        .env("PATH", path.unwrap())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn();
    let printed = finish(client.unwrap()).succeeded().stdout;
    let answers: Vec<&str> = printed.lines().collect();
    assert_eq!([answers[0], answers[2]], ["down", "right"]);
    assert!(answers[1].starts_with("this is not a board"), "{printed}");
}

#[test]
fn the_python_bot_plays_as_a_strategy_with_the_same_order_does() {
    let desk = Desk::new();
    desk.write("bot.py", std::fs::read(project("examples/bot.py")).unwrap());
    desk.write(
        "same",
        "SEARCH { max_depth: 1 }
         COMPONENT empty_cells { formula: 0 }
         MOVES { fallback_order: [up, left, right, down] }",
    );
    let games = |player: &str| timeless(desk.json(&format!("run {player} --seed 1 --games 3")));
    assert_eq!(games(&format!("'cmd:{PYTHON} bot.py'")), games("same"));
}
