//! Finds, starts and ends Chromium. augur starts it itself, in a process group of its own, so that
//! Ctrl-C does not reach it first and so that all its processes can be ended together.

use super::poll;
use crate::text::printable;
use anyhow::{Context, Result, bail};
use chromiumoxide::detection::{DetectionOptions, default_executable};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::{env, fs, time::Duration};
use tempfile::TempDir;

const START_PATIENCE: Duration = Duration::from_secs(20);
/// Chromium's socket lies 46 bytes below its temporary folder, and such a path ends at 103 or 107.
const LONGEST_SOCKET_FOLDER: usize = 56;
const INSTALL_HELP: &str = "\
no Chrome or Chromium was found. Install one, or name it with --chrome PATH:
  Debian:  sudo apt install chromium
  Ubuntu:  sudo snap install chromium
  Fedora:  sudo dnf install chromium
  macOS:   brew install --cask google-chrome";

const FLAGS: [&str; 15] = [
    "--remote-debugging-port=0",
    "--window-size=900,960",
    "--no-first-run",
    "--no-default-browser-check",
    "--password-store=basic",
    "--use-mock-keychain",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--disable-breakpad",
    "--disable-dev-shm-usage",
    // A covered window must go on drawing.
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disable-background-timer-throttling",
];
/// Chromium contacts outside hosts by itself, whatever the flags above say.
const LOOPBACK_ONLY: &str =
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost";

pub fn find(chosen: Option<&Path>) -> Result<PathBuf> {
    chosen
        .map(PathBuf::from)
        .or_else(|| default_executable(DetectionOptions::default()).ok())
        .context(INSTALL_HELP)
}

pub fn has_display() -> bool {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(target_os = "macos", windows)) || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

/// Chromium refuses to start as root with its sandbox on. Everyone else keeps it.
fn sandbox_flag() -> Option<&'static str> {
    #[cfg(unix)]
    return rustix::process::geteuid()
        .is_root()
        .then_some("--no-sandbox");
    #[cfg(not(unix))]
    None
}

/// A command that starts a browser for `--attach`. Chrome opens no port on its default profile.
pub fn attachable_command(chosen: Option<&Path>, port: &str) -> String {
    let program = find(chosen).map_or("chromium".into(), |path| path.display().to_string());
    let (port, profile) = (
        format!("--remote-debugging-port={port}"),
        "--user-data-dir=\"$HOME/augur-browser\"",
    );
    let words = [
        Some(&*shell_words::quote(&program)),
        Some(&port),
        Some(profile),
        sandbox_flag(),
        (!has_display()).then_some("--headless"),
    ]
    .map(|word| word.map(String::from));
    words.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// A running browser with a fresh profile. Dropping it ends the one and removes the other.
pub struct Chrome {
    process: Child,
    profile: TempDir,
    pub address: String,
}

impl Chrome {
    pub fn launch(program: &Path, headless: bool, loopback_only: bool) -> Result<Self> {
        let profile = TempDir::with_prefix("augur-").context("cannot make a browser profile")?;
        let log_path = profile.path().join("log");
        let mut command = Command::new(program);
        command
            .args(FLAGS)
            .args(sandbox_flag())
            .args(headless.then_some("--headless"))
            .args(loopback_only.then_some(LOOPBACK_ONLY));
        command
            .arg(format!("--user-data-dir={}", profile.path().display()))
            .arg("about:blank");
        command.env("BREAKPAD_DUMP_LOCATION", profile.path());
        // Killing Chromium can strand a temporary file, so those go into the profile.
        if profile.path().as_os_str().len() <= LONGEST_SOCKET_FOLDER {
            command.env("TMPDIR", profile.path());
        }
        command
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(fs::File::create(&log_path)?);
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let process = command
            .spawn()
            .with_context(|| format!("cannot start the browser {}", program.display()))?;
        let mut chrome = Self {
            process,
            profile,
            address: String::new(),
        };
        let address = poll(START_PATIENCE, || {
            let has_ended = !chrome.is_running();
            let log = String::from_utf8_lossy(&fs::read(&log_path)?).into_owned();
            let address = log
                .split_once("DevTools listening on ")
                .and_then(|(_, rest)| rest.split_once('\n'));
            if address.is_none() && has_ended {
                bail!(
                    "the browser {} ended as it started. {}",
                    program.display(),
                    printable(log.lines().last().unwrap_or_default())
                );
            }
            Ok(address.map(|(address, _)| address.trim().to_string()))
        })?;
        chrome.address =
            address.with_context(|| format!("the browser {} did not start", program.display()))?;
        Ok(chrome)
    }

    pub fn is_running(&mut self) -> bool {
        matches!(self.process.try_wait(), Ok(None))
    }
}

impl Drop for Chrome {
    fn drop(&mut self) {
        #[cfg(unix)]
        {
            use rustix::process::{Pid, Signal, kill_process_group};
            _ = kill_process_group(Pid::from_child(&self.process), Signal::KILL);
        }
        _ = self.process.kill();
        _ = self.process.wait();
        // Chromium keeps its socket in a folder of its own, and links to it from the profile.
        if let Ok(socket) = fs::read_link(self.profile.path().join("SingletonSocket")) {
            _ = fs::remove_file(&socket);
            _ = fs::remove_file(socket.with_file_name("SingletonCookie"));
            _ = socket.parent().map(fs::remove_dir);
        }
        // A dying process may still be writing.
        for _ in 0..50 {
            if fs::remove_dir_all(self.profile.path()).is_ok() {
                break;
            }
            std::thread::sleep(Duration::from_millis(20));
        }
    }
}
