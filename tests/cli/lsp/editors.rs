//! The VS Code extension's files against the language. `npm test` there runs the tokenizer.

use crate::harness::project;
use augur::unstable::{Code, catalog, check};
use serde_json::Value;

fn read(name: &str) -> Value {
    let text = std::fs::read_to_string(project("editors/vscode").join(name));
    serde_json::from_str(&text.unwrap()).unwrap()
}

/// Keys and kinds of component are known by their place, so the grammar need not list them.
#[test]
fn the_textmate_grammar_lists_every_word_of_the_language() {
    let grammar = read("strat.tmLanguage.json");
    let assert_listed = |rules: &[&str], word: &str| {
        let lists = |rule: &&str| {
            let pattern = grammar["repository"][rule]["match"].as_str().unwrap();
            pattern.split(['(', ')', '|', ':']).any(|part| part == word)
        };
        assert!(
            rules.iter().any(lists),
            "add `{word}` to the rule `{}`",
            rules[0]
        );
    };
    for block in catalog::BLOCKS {
        assert_listed(&["block", "component", "table"], block.name);
    }
    for function in catalog::FUNCTIONS {
        assert_listed(&["function"], function.name);
    }
    for variable in catalog::all_variables() {
        assert_listed(&["variable"], variable);
    }
    for word in catalog::all_keys().flat_map(|(_, key)| key.words()) {
        assert_listed(&["word", "function", "variable"], word);
    }
    // The parser's keywords are the words that it matches in any letter case.
    let parser = std::fs::read_to_string(project("grammar/strategy.pest")).unwrap();
    for rest in parser.split("^\"").skip(1) {
        let word = rest.split('"').next().unwrap();
        if word.len() > 1 && word.chars().all(|c| c.is_ascii_alphabetic()) {
            assert_listed(
                &[
                    "block",
                    "component",
                    "table",
                    "import",
                    "logic",
                    "number",
                    "file",
                ],
                word,
            );
        }
    }
}

#[test]
fn every_snippet_is_valid_as_it_is_inserted() {
    for (name, snippet) in read("snippets.json").as_object().unwrap() {
        let lines = snippet["body"].as_array().unwrap().iter();
        let body: Vec<&str> = lines.map(|line| line.as_str().unwrap()).collect();
        let body = body.join("\n");
        let mut pieces = body.split("${");
        let mut text = pieces.next().unwrap().to_string();
        for placeholder in pieces {
            text += &placeholder["0:".len()..].replacen('}', "", 1);
        }
        let mut errors = check(&text, &[]).diagnostics;
        errors.retain(|error| error.code != Code::MissingBlock);
        assert_eq!(errors, [], "{name}");
    }
}
