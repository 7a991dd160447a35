//! The docs' examples are run, and their tables are held to the code.

use crate::harness::{Desk, project};
use augur::unstable::Code;
use regex_lite::Regex;

fn page(name: &str) -> String {
    std::fs::read_to_string(project(name)).unwrap()
}

fn pages() -> Vec<String> {
    let docs = std::fs::read_dir(project("docs"))
        .unwrap()
        .map(|entry| format!("docs/{}", entry.unwrap().file_name().display()));
    let pages = docs.filter(|name| name.ends_with(".md"));
    pages.chain(["README.md".into()]).collect()
}

/// Each fenced block's first line and body.
fn blocks(text: &str) -> Vec<(&str, &str)> {
    text.split("```")
        .skip(1)
        .step_by(2)
        .map(|block| block.split_once('\n').unwrap())
        .collect()
}

/// Whether `shown` is the whole of `printed`, line for line. A `…` stands for any text within its
/// line, or if it is alone, for any number of lines. An example must show something of what is printed.
fn shows(shown: &str, printed: &str) -> bool {
    let (shown, printed) = (shown.trim_end(), printed.trim_end());
    if shown.chars().all(|c| c == '…' || c.is_whitespace()) {
        return shown.is_empty() && printed.is_empty();
    }
    let mut pattern = String::new();
    for line in shown.lines() {
        if line == "…" {
            pattern += "(?:.*\n)*";
        } else {
            pattern += &regex_lite::escape(line).replace('…', ".*");
            pattern += "\n";
        }
    }
    let whole = Regex::new(&format!("^{pattern}$")).unwrap();
    whole.is_match(&format!("{printed}\n"))
}

#[test]
fn an_example_shows_whole_lines_in_order() {
    let printed = "games 20\nmean 1.5 (2 s)\n\nbest 9\n\n";
    for right in [
        printed,
        "games 20\n…\n",
        "…\nbest 9\n",
        "…\ngames 20\nmean 1.5 (… s)\n…\nbest …\n…\n",
    ] {
        assert!(shows(right, printed), "{right}");
    }
    for wrong in [
        "",
        "…\n",
        "games 20\n",
        "best 9\n",
        "games 2\n…\n",
        "…\nest 9\n",
        "games … 9\n",
        "games ..\n…\n",
        "games 20\nbest 9\n",
        "…\nbest 9\n…\ngames 20\n…\n",
    ] {
        assert!(!shows(wrong, printed), "{wrong}");
    }
    assert!(shows("", ""));
    assert!(!shows("games 20\n", ""));
}

/// A `strat` block must pass `check` and becomes `mine.strat`; with `reaches=T`, most of its games
/// must. Each `$ augur` line of a `console` block must succeed, and print the lines under it: on
/// stdout, or on stderr if it has no results.
#[test]
fn every_example_works() {
    let mut examples = 0;
    for name in pages() {
        let (desk, text) = (Desk::new(), page(&name));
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
                let (arguments, shown) = example.split_once('\n').unwrap();
                let outcome = desk.run(arguments).succeeded();
                let printed = if outcome.stdout.is_empty() {
                    outcome.stderr
                } else {
                    outcome.stdout
                };
                assert!(
                    shows(shown, &printed),
                    "{name}: `augur {arguments}` shows\n{shown}\nbut prints\n{printed}"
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
