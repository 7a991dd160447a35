//! Errors, warnings and their fixes.

use super::WHOLE;
use super::client::{Editor, apply, slice, splits_crlf};
use crate::harness::Desk;
use augur::source::shipped::SHIPPED;
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use serde_json::{Value, json};

#[test]
fn an_error_and_its_fix_are_placed_through_crlf_and_wide_characters() {
    let mut editor = Editor::start();
    let text = "SEARCH {} // 🐍\r\nCOMPONENT empty_cells {\r\n  /* é🐍 */ formula: cont\r\n}\r\n";
    editor.open("a.strat", text);
    let error = &editor.wait_for_codes("a.strat", &["unknown-name"])[0];
    assert_eq!(error["range"]["start"], json!({"line": 2, "character": 21}));
    assert_eq!(slice(text, &error["range"]), "cont");
    let action = &editor.ask("codeAction", "a.strat", "cont")[0];
    assert_eq!(action["title"], "Replace `cont` with `count`");
    let edits = &action["edit"]["changes"][editor.uri("a.strat")];
    assert_eq!(apply(text, edits), text.replace("cont", "count"));
    editor.replace("a.strat", "cont", "count");
    editor.wait_for_codes("a.strat", &[]);
}

#[test]
fn warnings_come_on_save_and_stay_until_an_edit_touches_them() {
    let mut editor = Editor::start();
    editor.open("a.strat", &format!("{WHOLE}PARAMS {{ spare: 1 }}"));
    editor.wait_for_codes("a.strat", &["unused-parameter"]);
    editor.splice("a.strat", 0, 0, "COMPONENT max_tile { formula: 7 }\n");
    let kept = editor.diagnostics("a.strat");
    assert_eq!(kept.len(), 1);
    assert_eq!(slice(editor.text("a.strat"), &kept[0]["range"]), "spare");
    editor.replace("a.strat", "spare: 1", "");
    assert_eq!(editor.diagnostics("a.strat"), [] as [Value; 0]);
    editor.tell("didSave", "a.strat");
    editor.wait_for_codes("a.strat", &["constant-component"]);
}

#[test]
fn an_unsaved_import_takes_the_place_of_its_file() {
    let mut editor = Editor::start();
    let part = "DEFINE { room: count * gain }";
    editor.write("lib/part.strat", part);
    let main = "IMPORT \"lib/part.strat\"\nPARAMS { gain: 2 } SEARCH {} COMPONENT empty_cells { formula: room }";
    editor.open("main.strat", main);
    editor.open("lib/part.strat", part);
    assert_eq!(editor.diagnostics("lib/part.strat"), [] as [Value; 0]);

    editor.replace("lib/part.strat", "count", "cont");
    let own = editor.wait_for_codes("lib/part.strat", &["unknown-name"]);
    assert_eq!(
        slice(editor.text("lib/part.strat"), &own[0]["range"]),
        "cont"
    );
    let mirrored = &editor.wait_for_codes("main.strat", &["unknown-name"])[0];
    assert_eq!(slice(main, &mirrored["range"]), "IMPORT \"lib/part.strat\"");
    assert_eq!(
        mirrored["relatedInformation"][0]["location"]["uri"],
        editor.uri("lib/part.strat")
    );

    editor.tell("didClose", "lib/part.strat");
    editor.wait_for_codes("main.strat", &[]);
}

#[test]
fn an_error_in_a_closed_import_goes_when_the_disk_changes() {
    let mut editor = Editor::start();
    editor.write("base.strat", &WHOLE.replace("count", "cont"));
    editor.open("main.strat", "IMPORT \"base.strat\"");
    editor.wait_for_codes("base.strat", &["unknown-name"]);
    editor.write("base.strat", WHOLE);
    editor.notify("workspace/didChangeWatchedFiles", json!({"changes": []}));
    editor.wait_for_codes("base.strat", &[]);
    editor.wait_for_codes("main.strat", &[]);
}

#[test]
fn formatting_keeps_the_line_endings() {
    let mut editor = Editor::start();
    let text = "// 🐍\r\nsearch{loss:0}";
    editor.open("a.strat", text);
    let edits = editor.ask("formatting", "a.strat", "loss");
    assert_eq!(
        apply(text, &edits),
        "// 🐍\r\nSEARCH {\r\n  loss: 0\r\n}\r\n"
    );
}

const SCRAPS: [&str; 16] = [
    "",
    "{",
    "}",
    "(",
    "]",
    ":",
    "\"",
    "🐍",
    "\r\n",
    "/*",
    " in ",
    "%",
    "count",
    "é",
    "\nIMPORT snake\n",
    "\nCOMPONENT ",
];
const REQUESTS: [&str; 10] = [
    "completion",
    "hover",
    "definition",
    "references",
    "prepareRename",
    "rename",
    "codeAction",
    "documentSymbol",
    "formatting",
    "semanticTokens/full",
];

fn random_offset(dice: &mut SplitMix64, text: &str, start: usize, reach: usize) -> usize {
    let offset = text.floor_char_boundary(start + dice.next_u64() as usize % (reach + 1));
    offset + usize::from(splits_crlf(text, offset))
}

/// The code and the place of one of `check`'s errors, as the server must give them.
fn expected(text: &str, name: &str, found: &Value) -> Value {
    let chain = found["imported_at"].as_array().unwrap();
    let place = chain.last().unwrap_or(found);
    assert_eq!(place["path"], name);
    let position = |line: &str, column: &str| {
        let [line, column] =
            [line, column].map(|field| place[field].as_u64().unwrap() as usize - 1);
        let before = text.split('\n').nth(line).unwrap().chars().take(column);
        json!({"line": line, "character": before.map(char::len_utf16).sum::<usize>()})
    };
    let range =
        json!({"start": position("line", "column"), "end": position("end_line", "end_column")});
    json!([found["code"], range])
}

#[test]
fn under_random_edits_every_request_is_answered_and_the_errors_are_those_of_check() {
    let mut editor = Editor::start();
    let desk = Desk::new();
    let mut dice = SplitMix64::seed_from_u64(1);
    let mut states = Vec::new();
    for (number, (_, shipped)) in SHIPPED.iter().enumerate() {
        editor.open(
            "a.strat",
            &shipped.replace('\n', ["\n", "\r\n"][number % 2]),
        );
        for _ in 0..8 {
            let text = editor.text("a.strat");
            let start = random_offset(&mut dice, text, 0, text.len());
            let end = random_offset(&mut dice, text, start, 6);
            editor.splice(
                "a.strat",
                start,
                end,
                SCRAPS[dice.next_u64() as usize % SCRAPS.len()],
            );
            for method in REQUESTS {
                let response = editor.call(
                    &format!("textDocument/{method}"),
                    editor.place("a.strat", start),
                );
                let code = &response["error"]["code"];
                assert!(code.is_null() || *code == -32803, "{method}: {response}");
            }
            let mut errors = editor.diagnostics("a.strat");
            errors.retain(|found| found["severity"] == 1);
            let name = format!("{}.strat", states.len());
            desk.write(&name, editor.text("a.strat"));
            states.push((name, editor.text("a.strat").to_string(), errors));
        }
    }
    let names: Vec<&str> = states.iter().map(|(name, ..)| name.as_str()).collect();
    let verdicts = desk
        .run(&format!("check --json {}", names.join(" ")))
        .lines();
    assert_eq!(verdicts.len(), states.len());
    for ((name, text, errors), verdict) in states.iter().zip(&verdicts) {
        let all = verdict["diagnostics"].as_array().unwrap().iter();
        let checked = all.filter(|found| found["severity"] == "error");
        let checked: Vec<Value> = checked.map(|found| expected(text, name, found)).collect();
        let served: Vec<Value> = errors
            .iter()
            .map(|found| json!([found["code"], found["range"]]))
            .collect();
        assert_eq!(served, checked, "{text}");
    }
    let broken = verdicts
        .iter()
        .filter(|verdict| verdict["ok"] == false)
        .count();
    assert!(
        broken > 10 && broken < verdicts.len(),
        "{broken} have errors"
    );
    assert!(!editor.folder().join("cache").exists());
}
