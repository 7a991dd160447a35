//! Each answer has the form that the client has asked for.

use super::WHOLE;
use super::client::{Editor, apply, rich_capabilities};
use serde_json::{Value, json};

/// A server with a file open, and its capabilities.
fn session(capabilities: Value, text: &str) -> (Editor, Value) {
    let mut editor = Editor::spawn();
    let offered = editor.initialize("", capabilities);
    editor.open("a.strat", text);
    (editor, offered)
}

fn highest_kind(items: &Value) -> u64 {
    let items = items.as_array().unwrap().iter();
    items
        .map(|item| item["kind"].as_u64().unwrap())
        .max()
        .unwrap()
}

#[test]
fn only_a_client_that_declares_a_newer_form_gets_it() {
    let text = format!("PARAMS {{ spare: 1 }}\n{WHOLE}");
    for (capabilities, is_rich) in [(json!({}), false), (rich_capabilities(), true)] {
        let (mut editor, offered) = session(capabilities, &text);
        assert_eq!(offered["renameProvider"].is_object(), is_rich);
        assert_eq!(offered["codeActionProvider"].is_object(), is_rich);

        let unused = &editor.wait_for_codes("a.strat", &["unused-parameter"])[0];
        assert_eq!(unused.get("tags").is_some(), is_rich);
        assert_eq!(unused.get("relatedInformation").is_some(), is_rich);

        let hover = &editor.ask("hover", "a.strat", "spare")["contents"];
        assert_eq!(
            hover["kind"],
            if is_rich { "markdown" } else { "plaintext" }
        );
        assert_eq!(hover["value"].as_str().unwrap().contains("```"), is_rich);

        // The first version of the protocol had 18 kinds of each.
        let outline = editor.ask("documentSymbol", "a.strat", "spare");
        assert_eq!(highest_kind(&outline) > 18, is_rich);
        for word in ["count", "none"] {
            let completions = editor.ask("completion", "a.strat", word);
            assert_eq!(highest_kind(&completions) > 18, is_rich);
        }
        if is_rich {
            assert_eq!(outline[0]["children"][0]["name"], "spare");
        } else {
            assert_eq!(outline[1]["containerName"], "PARAMS");
            assert_eq!(outline[1]["location"]["uri"], editor.uri("a.strat"));
        }
    }
}

#[test]
fn a_client_without_code_action_literals_gets_a_fix_as_a_command() {
    let text = WHOLE.replace("count", "cont");
    let (mut editor, _) = session(json!({}), &text);
    assert_eq!(editor.ask("codeAction", "a.strat", "cont"), json!([]));

    let (mut editor, offered) = session(json!({"workspace": {"applyEdit": true}}), &text);
    let command = &editor.ask("codeAction", "a.strat", "cont")[0];
    assert_eq!(
        offered["executeCommandProvider"]["commands"][0],
        command["command"]
    );
    let request = json!({"id": 2, "method": "workspace/executeCommand", "params": command});
    editor.send(&request.to_string());
    let mut messages = std::iter::repeat_with(|| editor.receive());
    let asked = messages.find(|message| message["method"] == "workspace/applyEdit");
    let edits = &asked.unwrap()["params"]["edit"]["changes"][editor.uri("a.strat")];
    assert_eq!(apply(&text, edits), WHOLE);
}

#[test]
fn semantic_tokens_keep_to_the_types_and_modifiers_that_the_client_lists() {
    let known = json!({"tokenTypes": ["variable"], "tokenModifiers": ["readonly"]});
    let capabilities = json!({"textDocument": {"semanticTokens": known}});
    let (mut editor, _) = session(capabilities, "PARAMS {\n gain: 1 }");
    let tokens = editor.ask("semanticTokens/full", "a.strat", "gain");
    assert_eq!(tokens["data"], json!([1, 1, 4, 10, 2]));
}
