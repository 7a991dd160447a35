use serde_json::Value;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

pub const AUGUR: &str = env!("CARGO_BIN_EXE_augur");

/// How long a test waits for something that should come at once.
const PATIENCE: Duration = Duration::from_secs(120);

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// An empty folder to run augur in, which is also its folder for temporary files.
pub struct Desk(tempfile::TempDir);

pub struct Outcome {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Desk {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    /// Empty if the file is missing.
    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(AUGUR);
        command
            .args(shell_words::split(arguments).unwrap())
            .current_dir(&self.0)
            .env("TMPDIR", self.0.path())
            .env("AUGUR_CACHE", self.path("cache"));
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    pub fn start(&self, arguments: &str) -> Child {
        self.command(arguments).spawn().unwrap()
    }

    pub fn run(&self, arguments: &str) -> Outcome {
        self.feed(arguments, "")
    }

    pub fn feed(&self, arguments: &str, input: &str) -> Outcome {
        let mut child = self.start(arguments);
        _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        finish(child)
    }

    /// The lines that a command prints with `--json`, which must succeed.
    pub fn json(&self, arguments: &str) -> Vec<Value> {
        self.run(&format!("{arguments} --json")).succeeded().lines()
    }
}

pub fn finish(child: Child) -> Outcome {
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Outcome {
        code: output.status.code().unwrap_or(-1),
        stdout: text(output.stdout),
        stderr: text(output.stderr),
    }
}

impl Outcome {
    #[track_caller]
    pub fn succeeded(self) -> Self {
        assert_eq!(self.code, 0, "{}", self.stderr);
        self
    }

    /// It succeeded, and said this on the way.
    #[track_caller]
    pub fn remarked(self, note: &str) -> Self {
        assert!(
            self.stderr.contains(note),
            "no `{note}` in: {}",
            self.stderr
        );
        self.succeeded()
    }

    #[track_caller]
    pub fn failed(self, code: i32, message: &str) -> Self {
        assert_ne!(code, 0, "0 is success");
        assert!(
            self.code == code && self.stderr.contains(message),
            "exit {}, and no `{message}` in: {}",
            self.code,
            self.stderr
        );
        assert!(!self.stderr.contains('\x1b'), "{}", self.stderr);
        self
    }

    pub fn lines(&self) -> Vec<Value> {
        self.stdout
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }
}

/// Without the fields that measure time.
pub fn timeless(lines: Vec<Value>) -> Vec<Value> {
    fn strip(value: Value) -> Value {
        match value {
            Value::Array(items) => timeless(items).into(),
            Value::Object(fields) => {
                let kept = fields.into_iter().filter(|(name, _)| {
                    !["seconds", "slowest_move_ms", "moves_per_second", "micros"]
                        .contains(&name.as_str())
                });
                kept.map(|(name, value)| (name, strip(value))).collect()
            }
            other => other,
        }
    }
    lines.into_iter().map(strip).collect()
}

#[track_caller]
pub fn wait_until(mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < PATIENCE, "waited in vain");
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[cfg(unix)]
pub fn send(process: u32, signal: rustix::process::Signal) {
    rustix::process::kill_process(
        rustix::process::Pid::from_raw(process as i32).unwrap(),
        signal,
    )
    .unwrap();
}

/// Reads a stream until a line has `text`, and leaves the rest in it. It fails if that takes too long.
#[track_caller]
pub fn read_until(stream: &mut Option<impl Read + Send + 'static>, text: &str) -> String {
    let mut taken = stream.take().unwrap();
    let wanted = text.to_string();
    let (sender, receiver) = std::sync::mpsc::channel();
    // On a thread, because a read cannot be given a time limit.
    std::thread::spawn(move || {
        let mut seen = Vec::new();
        let mut byte = [0];
        while taken.read_exact(&mut byte).is_ok() {
            seen.push(byte[0]);
            if byte == *b"\n" && String::from_utf8_lossy(&seen).contains(&wanted) {
                break;
            }
        }
        _ = sender.send((taken, String::from_utf8(seen).unwrap()));
    });
    let (taken, seen) = receiver.recv_timeout(PATIENCE).expect("waited in vain");
    assert!(seen.contains(text), "no `{text}` in: {seen}");
    *stream = Some(taken);
    seen
}
