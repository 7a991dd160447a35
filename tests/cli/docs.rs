//! The docs' examples are run, and their tables are held to the code.

use crate::harness::{Desk, project};
use augur::unstable::Code;

fn page(name: &str) -> String {
    std::fs::read_to_string(project(name)).unwrap()
}

fn pages() -> Vec<String> {
    let docs = std::fs::read_dir(project("docs"))
        .unwrap()
        .map(|entry| format!("docs/{}", entry.unwrap().file_name().display()));
    docs.chain(["README.md".into()]).collect()
}

/// Each fenced block's first line and body.
fn blocks(text: &str) -> Vec<(&str, &str)> {
    text.split("```")
        .skip(1)
        .step_by(2)
        .map(|block| block.split_once('\n').unwrap())
        .collect()
}

/// A `strat` block must pass `check` and becomes `mine.strat`; with `reaches=T`, most of its games
/// must. Each `$ augur` line of a `console` block must succeed, and print any lines that follow it.
#[test]
fn every_example_works() {
    let mut examples = 0;
    for name in pages() {
        let (desk, text) = (Desk::new(), page(&name));
        desk.write(
            "mine.strat",
            "SEARCH { max_depth: 1 } COMPONENT empty_cells { formula: count }",
        );
        for (kind, body) in blocks(&text) {
            if kind.starts_with("strat") {
                desk.write("mine.strat", body);
                desk.run("check mine.strat --deny-warnings").succeeded();
                examples += 1;
            }
            if let Some(tile) = kind.strip_prefix("strat reaches=") {
                let share = &desk.json(&format!("bench mine.strat --games 20 --until-tile {tile}"))
                    [0]["reached"][tile];
                assert!(
                    share.as_f64().unwrap() > 0.5,
                    "{name}: {share} reach {tile}"
                );
            }
            for example in body.split("$ augur ").skip(1).filter(|_| kind == "console") {
                let (arguments, expected) = example.split_once('\n').unwrap();
                let outcome = desk.run(arguments).succeeded();
                let printed = outcome.stderr + &outcome.stdout;
                assert!(
                    expected.lines().all(|line| printed.contains(line)),
                    "{name}: {arguments}\n{printed}"
                );
                examples += 1;
            }
        }
    }
    assert!(examples > 20);
}

/// A block marked `file=PATH` shows that file, which CI runs.
#[test]
fn quoted_files_are_quoted_whole() {
    let mut quoted = 0;
    for text in pages().iter().map(|name| page(name)) {
        for (kind, body) in blocks(&text) {
            if let Some((_, path)) = kind.split_once(" file=") {
                assert_eq!(body, page(path));
                quoted += 1;
            }
        }
    }
    assert!(quoted >= 3);
}

/// Shell examples need a browser or a cluster, so only their flags are checked.
#[test]
fn shell_examples_use_flags_that_exist() {
    let desk = Desk::new();
    for text in pages().iter().map(|name| page(name)) {
        let lines = blocks(&text)
            .into_iter()
            .filter(|(kind, _)| *kind == "sh")
            .flat_map(|(_, body)| body.lines());
        for command in
            lines.filter_map(|line| line.trim_start_matches([' ', '\'']).strip_prefix("augur "))
        {
            let help = desk
                .run(&format!("{} --help", command.split(' ').next().unwrap()))
                .succeeded()
                .stdout;
            let mut flags = command
                .split('\'')
                .step_by(2)
                .flat_map(str::split_whitespace)
                .filter(|word| word.starts_with("--"));
            let known: Vec<&str> = help.split([' ', '\n', ',', '=', '[']).collect();
            assert!(flags.all(|flag| known.contains(&flag)), "{command}");
        }
    }
}

#[test]
fn the_checking_page_lists_every_code() {
    let text = page("docs/checking.md");
    Code::ALL.iter().for_each(|code| {
        assert!(
            text.contains(&format!("`{}`", code.name())),
            "missing: {}",
            code.name()
        )
    });
}
