//! Starting, stopping, and messages that are wrong.

use super::{WHOLE, client::Editor};
use serde_json::{Value, json};

#[test]
fn a_session_starts_and_stops_as_the_protocol_says() {
    let mut editor = Editor::spawn();
    assert_eq!(
        editor.call("shutdown", Value::Null)["error"]["code"],
        -32002
    );
    let answer = editor.request("initialize", json!({"capabilities": {}}));
    assert_eq!(answer["serverInfo"]["name"], "augur");
    assert_eq!(answer["capabilities"]["textDocumentSync"]["change"], 2);
    assert_eq!(editor.request("shutdown", Value::Null), Value::Null);
    assert_eq!(
        editor.call("textDocument/hover", json!({}))["error"]["code"],
        -32600
    );
    editor.notify("exit", Value::Null);
    assert_eq!(editor.server.wait().unwrap().code(), Some(0));

    let mut editor = Editor::start();
    editor.notify("exit", Value::Null);
    assert_eq!(editor.server.wait().unwrap().code(), Some(1));
}

#[test]
fn the_end_of_the_input_ends_the_server_after_its_last_answer() {
    let mut editor = Editor::start();
    editor.open("a.strat", "SEARCH {}");
    drop(editor.server.stdin.take());
    editor.wait_for_codes("a.strat", &["missing-block"]);
    assert_eq!(editor.server.wait().unwrap().code(), Some(0));
}

#[test]
fn a_bad_message_gets_its_error_and_the_server_goes_on() {
    let mut editor = Editor::start();
    editor.open("a.strat", WHOLE);
    let huge = " ".repeat(33 << 20);
    for (body, code, id) in [
        ("{\"id\": 7, ", -32700, Value::Null),
        ("", -32700, Value::Null),
        ("[1, \"shutdown\"]", -32600, Value::Null),
        (r#"{"id": 7}"#, -32600, json!(7)),
        (r#"{"id": [], "method": "shutdown"}"#, -32600, Value::Null),
        (r#"{"id": "x", "method": "no/such"}"#, -32601, json!("x")),
        (
            r#"{"id": 7, "method": "textDocument/hover", "params": 5}"#,
            -32602,
            json!(7),
        ),
        (&huge, -32600, Value::Null),
    ] {
        editor.send(body);
        let response = editor.next_response();
        assert_eq!(
            (&response["error"]["code"], &response["id"]),
            (&json!(code), &id)
        );
    }
    for header in [
        &b"Content-Length: many\r\n\r\n{}"[..],
        b"Content-Length: 1\r\n\r\n\xff",
    ] {
        editor.send_raw(header);
        assert_eq!(editor.next_response()["error"]["code"], -32700);
    }
    editor.notify("no/such", Value::Null);
    editor.notify("textDocument/didChange", json!({"textDocument": 5}));
    assert_eq!(
        editor.ask("documentSymbol", "a.strat", "count")[0]["name"],
        "SEARCH"
    );
}

#[test]
fn a_file_past_the_limit_is_refused_until_it_shrinks() {
    let mut editor = Editor::start();
    let padding = "#".repeat(300_000);
    editor.open("a.strat", &format!("{WHOLE}{padding}"));
    editor.wait_for_codes("a.strat", &["limit"]);
    let response = editor.call("textDocument/formatting", editor.place("a.strat", 0));
    assert_eq!(response["error"]["code"], -32803);
    editor.replace("a.strat", &padding, "");
    editor.wait_for_codes("a.strat", &[]);
}
