//! Completion, hover, navigation, the outline and colours.

use super::client::{Editor, apply, slice};
use serde_json::{Value, json};

fn strings<'a>(items: &'a Value, field: &str) -> Vec<&'a str> {
    let items = items.as_array().unwrap().iter();
    items.map(|item| item[field].as_str().unwrap()).collect()
}

#[test]
fn completion_offers_what_is_valid_there_in_half_written_files() {
    let mut editor = Editor::start();
    editor.write(
        "base.strat",
        "PARAMS { gain: 1 } DEFINE { slope: a - b, twice: 2 * slope, room: count }",
    );
    for (text, offered, withheld) in [
        ("COMP|\n\nSEARCH {}", "COMPONENT IMPORT", "count"),
        (
            "IMPORT any-|",
            "any-corner \"base.strat\"",
            "SEARCH \"a.strat\"",
        ),
        ("IMPORT \"ba|", "\"base.strat\"", "snake"),
        (
            "SEARCH {\n}\nCOMPONENT |\n\nMOVES {}",
            "lines board",
            "SEARCH",
        ),
        ("COMPONENT lines |", "as", "lines"),
        ("COMPONENT lines {\n  |", "formula over when", "path a"),
        (
            "COMPONENT lines {\n  formula: (a\n  ov|\n}",
            "over",
            "formula a",
        ),
        (
            "COMPONENT lines { /* 🐍 */ formula: max(a, |",
            "merges sqrt",
            "over cell value",
        ),
        (
            "COMPONENT lines {\r\n  formula: a +\r\n    |\r\n}",
            "b",
            "over",
        ),
        (
            "COMPONENT lines { when: | formula: a }",
            "cell max_rank",
            "a",
        ),
        ("COMPONENT lines { over: |", "rows", "a sqrt"),
        ("MOVES { avoid: [up, |] }", "down", "sqrt"),
        ("SEARCH { max_time: 5ms, |", "max_depth", "max_time"),
        (
            "IMPORT 'base.strat'\nSEARCH { max_depth: |",
            "margin gain room",
            "slope twice",
        ),
        ("IMPORT 'base.strat'\nPARAMS { | }", "gain", "slope"),
        ("PARAMS { p: 1, q: |, r: 2 }", "p", "q r count"),
        ("DEFINE { f(x): 2 * |, g: f(1) }", "x value cell", "f g"),
        (
            "COMPONENT lines as mine {} SCORE { formula: |",
            "mine count",
            "a",
        ),
        ("TABLE t { cells: [[wall, |", "wall", "count"),
        ("TABLE t { goal: |", "cell", "wall"),
        ("SEARCH { // |", "", "max_depth"),
    ] {
        editor.open("a.strat", &text.replace('|', ""));
        let place = editor.place("a.strat", text.find('|').unwrap());
        let items = editor.request("textDocument/completion", place);
        let labels = strings(&items, "label");
        assert!(
            offered
                .split_whitespace()
                .all(|word| labels.contains(&word)),
            "{text}: {labels:?}"
        );
        assert!(
            !withheld
                .split_whitespace()
                .any(|word| labels.contains(&word)),
            "{text}: {labels:?}"
        );
    }
}

#[test]
fn a_completion_replaces_the_word_that_is_being_typed() {
    let mut editor = Editor::start();
    for (text, cursor, label, completed) in [
        ("IMPORT any-c", 12, "any-corner", "IMPORT any-corner"),
        ("SEARCH { lo }", 11, "loss", "SEARCH { loss:  }"),
        ("SEARCH { lose: 1 }", 11, "loss", "SEARCH { loss: 1 }"),
    ] {
        editor.open("a.strat", text);
        let items = editor.request("textDocument/completion", editor.place("a.strat", cursor));
        let item = items
            .as_array()
            .unwrap()
            .iter()
            .find(|item| item["label"] == label);
        assert_eq!(apply(text, &json!([item.unwrap()["textEdit"]])), completed);
    }
}

#[test]
fn hover_gives_meanings_and_values() {
    let mut editor = Editor::start();
    let text = "IMPORT champion\nPARAMS {\n  // Why.\n  gain: 2 * 3 in 0..10\n}\nCOMPONENT lines { formula: gain * sqrt(merges) + death }";
    editor.open("a.strat", text);
    for (word, parts) in [
        ("gain", &["// Why.", "A parameter, 6.", "from 0 to 10"][..]),
        ("death", &["9000 in 6000..30000", "<champion>"]),
        ("merges", &["an equal tile next to them"]),
        ("sqrt", &["sqrt(x)"]),
        ("lines", &["each row and column", "`over`"]),
        ("formula", &["`index`"]),
        ("champion", &["Line formulas"]),
    ] {
        let hover = editor.ask("hover", "a.strat", word);
        let shown = hover["contents"]["value"].as_str().unwrap();
        assert!(parts.iter().all(|part| shown.contains(part)), "{shown}");
    }
}

#[test]
fn hover_gives_a_tables_size_without_solving_it() {
    let mut editor = Editor::start();
    let walls = "[wall, wall, wall, wall]";
    let cells = format!("[{walls}, {walls}, [5, 5, 4, 4], [4, 4, 4, 4]]");
    let table = format!("TABLE last_rows {{ cells: {cells}, goal: cell(2, 0) == 5 }}");
    editor.open("a.strat", &format!("IMPORT champion\n{table}"));
    for word in ["TABLE", "last_rows"] {
        let hover = editor.ask("hover", "a.strat", word);
        let shown = hover["contents"]["value"].as_str().unwrap();
        // Two cells with 6 choices, and six with 5.
        assert!(shown.contains("562,500 boards"), "{shown}");
    }
    assert!(!editor.folder().join("cache").exists());
}

const BASE: &str =
    "PARAMS { /* 🐍 */ gain: 1 }\r\nDEFINE { f(gain): gain, g: gain * 2 } // gain\r\n";
const MAIN: &str = "IMPORT \"lib/base.strat\"\nSEARCH { loss: gain }\nCOMPONENT lines as x { formula: g }\nSCORE { formula: x }";
const OTHER: &str = "IMPORT \"../lib/base.strat\"\nPARAMS { gain: 5 }";

/// `main.strat` is open. The file that it imports is open, and differs from the disk. A file that
/// is not open imports that one too.
fn three_files() -> Editor {
    let mut editor = Editor::start();
    editor.write("lib/base.strat", "");
    editor.write("more/other.strat", OTHER);
    editor.write("stranger.strat", "IMPORT snake PARAMS { gain: 5 }");
    editor.open("lib/base.strat", BASE);
    editor.open("main.strat", MAIN);
    editor
}

#[test]
fn definitions_and_references_cross_imports() {
    let mut editor = three_files();
    let target = editor.ask("definition", "main.strat", "gain");
    assert_eq!(target["uri"], editor.uri("lib/base.strat"));
    assert_eq!(
        target["range"]["start"],
        json!({"line": 0, "character": 18})
    );
    assert_eq!(
        editor.ask("definition", "main.strat", "base")["uri"],
        target["uri"]
    );
    assert_eq!(
        editor.ask("definition", "main.strat", "x")["range"]["start"]["line"],
        2
    );
    let references = editor.ask("references", "main.strat", "gain");
    let files = [
        "main.strat",
        "lib/base.strat",
        "lib/base.strat",
        "more/other.strat",
    ];
    assert_eq!(
        strings(&references, "uri"),
        files.map(|name| editor.uri(name))
    );
}

#[test]
fn rename_changes_every_file_that_shares_the_name_and_nothing_else() {
    let mut editor = three_files();
    let changes = &editor.ask("rename", "main.strat", "gain")["changes"];
    assert_eq!(changes.as_object().unwrap().len(), 3);
    let renamed = |name, text| apply(text, &changes[editor.uri(name)]);
    assert_eq!(renamed("main.strat", MAIN), MAIN.replace("gain", "renamed"));
    assert_eq!(
        renamed("more/other.strat", OTHER),
        OTHER.replace("gain", "renamed")
    );
    assert_eq!(
        renamed("lib/base.strat", BASE),
        "PARAMS { /* 🐍 */ renamed: 1 }\r\nDEFINE { f(gain): gain, g: renamed * 2 } // gain\r\n"
    );
    for taken in ["g", "x", "count", "SQRT", "and", "none", "2x", "a b", ""] {
        let mut params = editor.place("main.strat", MAIN.find("gain").unwrap());
        params["newName"] = taken.into();
        assert_eq!(
            editor.call("textDocument/rename", params)["error"]["code"],
            -32803,
            "{taken}"
        );
    }
}

#[test]
fn a_shipped_name_can_be_visited_but_not_renamed() {
    let mut editor = Editor::start();
    editor.open("a.strat", "IMPORT champion PARAMS { effort: 2 }");
    let target = editor.ask("definition", "a.strat", "effort");
    let url = url::Url::parse(target["uri"].as_str().unwrap()).unwrap();
    let copy = std::fs::read_to_string(url.to_file_path().unwrap()).unwrap();
    assert_eq!(slice(&copy, &target["range"]), "effort");
    let refused = editor.call("textDocument/rename", editor.place("a.strat", 26));
    assert!(
        refused["error"]["message"]
            .as_str()
            .unwrap()
            .contains("shipped")
    );
}

#[test]
fn the_outline_has_blocks_with_their_entries() {
    let outline = three_files().ask("documentSymbol", "main.strat", "x");
    let names = [
        "IMPORT lib/base.strat",
        "SEARCH",
        "COMPONENT lines as x",
        "SCORE",
    ];
    assert_eq!(strings(&outline, "name"), names);
    assert_eq!(
        slice(MAIN, &outline[1]["children"][0]["range"]),
        "loss: gain"
    );
}

#[test]
fn semantic_tokens_say_what_each_word_is() {
    let mut editor = Editor::spawn();
    let answer = editor.request("initialize", json!({"capabilities": {}}));
    let legend = &answer["capabilities"]["semanticTokensProvider"]["legend"]["tokenTypes"];
    let text = "/* 🐍\r\n*/ DEFINE { f(x): abs(x) % 2 }\r\nCOMPONENT lines { over: rows }";
    editor.open("a.strat", text);
    let data = editor.ask("semanticTokens/full", "a.strat", "x")["data"].take();
    let data: Vec<usize> = serde_json::from_value(data).unwrap();
    let mut seen = Vec::new();
    let (mut line, mut start) = (0, 0);
    for token in data.chunks(5) {
        line += token[0];
        start = token[1] + if token[0] == 0 { start } else { 0 };
        let at = |character| json!({"line": line, "character": character});
        let word = slice(
            text,
            &json!({"start": at(start), "end": at(start + token[2])}),
        );
        seen.push(format!("{word}={}", legend[token[3]].as_str().unwrap()));
    }
    assert_eq!(
        seen.join(" "),
        "/* 🐍=comment */=comment DEFINE=keyword f=function x=parameter abs=function x=parameter \
         %=operator 2=number COMPONENT=keyword lines=class over=property rows=enumMember"
    );
}
