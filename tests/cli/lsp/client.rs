//! A small editor, which speaks the protocol to the real server. The benchmark uses it too.

use serde_json::{Value, json};
use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

pub struct Editor {
    pub server: Child,
    folder: tempfile::TempDir,
    messages: Receiver<Value>,
    /// The last version of each open file, and its text.
    open: HashMap<String, (i64, String)>,
    /// The last `publishDiagnostics` for each URI.
    published: HashMap<String, Value>,
}

fn read_message(stream: &mut BufReader<ChildStdout>) -> Option<Value> {
    let mut header = String::new();
    stream.read_line(&mut header).ok()?;
    let length = header.strip_prefix("Content-Length: ")?.trim();
    let mut body = vec![0; "\r\n".len() + length.parse::<usize>().unwrap()];
    stream.read_exact(&mut body).ok()?;
    Some(serde_json::from_slice(&body).unwrap())
}

/// The protocol's position of an offset, worked out the slow way.
pub fn position(text: &str, offset: usize) -> Value {
    let before = text[..offset].replace("\r\n", "\n").replace('\r', "\n");
    let line = before.rsplit('\n').next().unwrap();
    json!({"line": before.matches('\n').count(), "character": line.encode_utf16().count()})
}

fn offset(text: &str, wanted: &Value) -> usize {
    let mut offsets = (0..=text.len()).filter(|&offset| text.is_char_boundary(offset));
    let found =
        offsets.rfind(|&offset| !splits_crlf(text, offset) && position(text, offset) == *wanted);
    found.unwrap_or_else(|| panic!("{wanted} is not in {text}"))
}

pub fn splits_crlf(text: &str, offset: usize) -> bool {
    text[..offset].ends_with('\r') && text[offset..].starts_with('\n')
}

pub fn slice<'a>(text: &'a str, range: &Value) -> &'a str {
    &text[offset(text, &range["start"])..offset(text, &range["end"])]
}

/// `edits` are in the order of their places.
pub fn apply(text: &str, edits: &Value) -> String {
    let mut edited = text.to_string();
    for edit in edits.as_array().unwrap().iter().rev() {
        let [start, end] = ["start", "end"].map(|side| offset(text, &edit["range"][side]));
        edited.replace_range(start..end, edit["newText"].as_str().unwrap());
    }
    edited
}

/// Those of an editor that takes every form of answer, and watches no files.
pub fn rich_capabilities() -> Value {
    let kinds = json!({"valueSet": (1..=25).collect::<Vec<_>>()});
    json!({"textDocument": {
        "codeAction": {
            "codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}},
            "isPreferredSupport": true,
        },
        "completion": {"completionItemKind": kinds},
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": true, "symbolKind": kinds},
        "hover": {"contentFormat": ["markdown", "plaintext"]},
        "publishDiagnostics": {"relatedInformation": true, "tagSupport": {"valueSet": [1]}},
        "rename": {"prepareSupport": true},
    }})
}

impl Editor {
    /// A server that has not been initialized.
    pub fn spawn() -> Self {
        // The space and the accent must survive being a URI.
        let folder = tempfile::Builder::new().prefix("my é").tempdir().unwrap();
        let mut server = Command::new(env!("CARGO_BIN_EXE_augur"))
            .args(["lsp", "--stdio"])
            .env("TMPDIR", folder.path())
            .env("AUGUR_CACHE", folder.path().join("cache"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut stream = BufReader::new(server.stdout.take().unwrap());
        let (sender, messages) = mpsc::channel();
        std::thread::spawn(move || {
            while let Some(message) = read_message(&mut stream) {
                _ = sender.send(message);
            }
        });
        Self {
            server,
            folder,
            messages,
            open: HashMap::new(),
            published: HashMap::new(),
        }
    }

    pub fn start() -> Self {
        let mut editor = Self::spawn();
        editor.initialize("", rich_capabilities());
        editor
    }

    /// Gives the server's capabilities. `root` is the workspace's folder.
    pub fn initialize(&mut self, root: &str, capabilities: Value) -> Value {
        let params = json!({"rootUri": self.uri(root), "capabilities": capabilities});
        let mut answer = self.request("initialize", params);
        self.notify("initialized", json!({}));
        answer["capabilities"].take()
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn uri(&self, name: &str) -> String {
        let path = self.folder().canonicalize().unwrap().join(name);
        url::Url::from_file_path(path).unwrap().into()
    }

    pub fn write(&self, name: &str, text: &str) {
        let path = self.folder().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }

    pub fn text(&self, name: &str) -> &str {
        &self.open[name].1
    }

    pub fn send_raw(&mut self, bytes: &[u8]) {
        self.server
            .stdin
            .as_mut()
            .unwrap()
            .write_all(bytes)
            .unwrap();
    }

    pub fn send(&mut self, body: &str) {
        self.send_raw(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes());
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(&json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string());
    }

    pub fn receive(&mut self) -> Value {
        let message = self.messages.recv_timeout(Duration::from_secs(60));
        let message = message.expect("the server is silent");
        if message["method"] == "textDocument/publishDiagnostics" {
            let uri = message["params"]["uri"].as_str().unwrap();
            self.published.insert(uri.into(), message["params"].clone());
        }
        message
    }

    pub fn next_response(&mut self) -> Value {
        loop {
            let message = self.receive();
            if message.get("method").is_none() {
                return message;
            }
        }
    }

    /// The whole response, which may be an error.
    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.send(
            &json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).to_string(),
        );
        self.next_response()
    }

    #[track_caller]
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let mut response = self.call(method, params);
        assert_eq!(response.get("error"), None);
        response["result"].take()
    }

    /// Parameters that suit every request about a place in a file.
    pub fn place(&self, name: &str, offset: usize) -> Value {
        let position = position(self.text(name), offset);
        json!({
            "textDocument": {"uri": self.uri(name)},
            "position": position,
            "range": {"start": position, "end": position},
            "context": {"includeDeclaration": true, "diagnostics": []},
            "options": {"tabSize": 2, "insertSpaces": true},
            "newName": "renamed",
        })
    }

    /// Asks `textDocument/{method}` at the start of the last `word` in a file.
    #[track_caller]
    pub fn ask(&mut self, method: &str, name: &str, word: &str) -> Value {
        let params = self.place(name, self.text(name).rfind(word).unwrap());
        self.request(&format!("textDocument/{method}"), params)
    }

    pub fn open(&mut self, name: &str, text: &str) {
        // Never a version that was used before, so that no old answer passes for a new one.
        let version = self.open.get(name).map_or(0, |(version, _)| version + 1);
        self.open.insert(name.into(), (version, text.into()));
        let item =
            json!({"uri": self.uri(name), "languageId": "strat", "version": version, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": item}));
    }

    /// Sends `textDocument/{method}`, as for a save.
    pub fn tell(&mut self, method: &str, name: &str) {
        let params = json!({"textDocument": {"uri": self.uri(name)}});
        self.notify(&format!("textDocument/{method}"), params);
    }

    pub fn splice(&mut self, name: &str, start: usize, end: usize, new: &str) {
        let uri = self.uri(name);
        let (version, text) = self.open.get_mut(name).unwrap();
        let range = json!({"start": position(text, start), "end": position(text, end)});
        text.replace_range(start..end, new);
        *version += 1;
        let params = json!({
            "textDocument": {"uri": uri, "version": version},
            "contentChanges": [{"range": range, "text": new}],
        });
        self.notify("textDocument/didChange", params);
    }

    pub fn replace(&mut self, name: &str, old: &str, new: &str) {
        let start = self.text(name).find(old).unwrap();
        self.splice(name, start, start + old.len(), new);
    }

    /// Waits for diagnostics of the file's last version that `accept` takes.
    fn wait_for(&mut self, name: &str, accept: impl Fn(&[Value]) -> bool) -> Vec<Value> {
        let uri = self.uri(name);
        let version = self.open.get(name).map(|&(version, _)| version);
        loop {
            if let Some(published) = self.published.get(&uri) {
                let diagnostics = published["diagnostics"].as_array().unwrap();
                if published["version"].as_i64() == version && accept(diagnostics) {
                    return diagnostics.clone();
                }
            }
            self.receive();
        }
    }

    pub fn diagnostics(&mut self, name: &str) -> Vec<Value> {
        self.wait_for(name, |_| true)
    }

    /// Waits until the file's errors and warnings have just these codes.
    pub fn wait_for_codes(&mut self, name: &str, codes: &[&str]) -> Vec<Value> {
        self.wait_for(name, |diagnostics| {
            let serious = diagnostics.iter().filter(|found| found["severity"] != 3);
            serious
                .map(|found| found["code"].as_str().unwrap())
                .eq(codes.iter().copied())
        })
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}
