//! The browser that this machine has, and what it needs in order to start.

use anyhow::{Context, Result};
use chromiumoxide::detection::{DetectionOptions, default_executable};
use std::path::{Path, PathBuf};
use std::{env, fs};

const INSTALL_HELP: &str = "\
no Chrome or Chromium was found. Install one, or name it with --chrome PATH:
  Debian:   sudo apt install chromium
  Ubuntu:   sudo snap install chromium
  Fedora:   sudo dnf install chromium
  macOS:    brew install --cask google-chrome
  Windows:  winget install Google.Chrome";

/// Names and places that chromiumoxide does not try.
const MORE_PROGRAMS: [&str; 5] = [
    "google-chrome",
    "/opt/google/chrome/chrome",
    "/snap/bin/chromium",
    "~/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "~/Applications/Chromium.app/Contents/MacOS/Chromium",
];
const SNAP_PROGRAM: &str = "/snap/bin/chromium";
/// A file of more bytes is the browser itself, and not a script that starts it.
const LONGEST_SCRIPT: u64 = 100_000;

pub fn find(chosen: Option<&Path>) -> Result<PathBuf> {
    if let Some(program) = chosen {
        return Ok(program.into());
    }
    // Its last guesses on Linux are folders.
    if let Ok(program) = default_executable(DetectionOptions::default())
        && program.is_file()
    {
        return Ok(program);
    }
    let home = dirs::home_dir().unwrap_or_default();
    let mut programs = MORE_PROGRAMS
        .iter()
        .map(|name| match name.strip_prefix("~/") {
            Some(in_home) => home.join(in_home),
            None => name.into(),
        });
    programs
        .find_map(|program| which::which(program).ok())
        .context(INSTALL_HELP)
}

/// Where this browser's profile can be made and removed again. A snap has a `/tmp` of its own,
/// which we cannot reach, but it shares a folder in the user's home.
pub fn profile_folder(program: &Path) -> PathBuf {
    match dirs::home_dir() {
        Some(home) if is_snap(program) => home.join("snap/chromium/common"),
        _ => env::temp_dir(),
    }
}

/// Ubuntu's `chromium-browser` is a script that starts the snap.
fn is_snap(program: &Path) -> bool {
    let Ok(path) = which::which(program) else {
        return false;
    };
    let is_snap_path = |path: &Path| path.ends_with(SNAP_PROGRAM.trim_start_matches('/'));
    if is_snap_path(&path) || fs::read_link(&path).is_ok_and(|target| is_snap_path(&target)) {
        return true;
    }
    fs::metadata(&path).is_ok_and(|file| file.len() < LONGEST_SCRIPT)
        && fs::read_to_string(&path).is_ok_and(|script| script.contains(SNAP_PROGRAM))
}

pub fn has_display() -> bool {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(target_os = "macos", windows)) || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

/// Chromium refuses to start as root with its sandbox on. Everyone else keeps it.
pub fn sandbox_flag() -> Option<&'static str> {
    #[cfg(unix)]
    if rustix::process::geteuid().is_root() {
        return Some("--no-sandbox");
    }
    None
}

/// A command that starts a browser for `--attach`, for a POSIX shell or for Windows' PowerShell.
pub fn attachable_command(chosen: Option<&Path>, port: u16) -> String {
    let program = find(chosen).map_or("chromium".into(), |path| path.display().to_string());
    let mut words = vec![
        if cfg!(windows) {
            format!("& '{}'", program.replace('\'', "''"))
        } else {
            shell_words::quote(&program).into()
        },
        format!("--remote-debugging-port={port}"),
        // Chrome opens no port on its default profile.
        "--user-data-dir=\"$HOME/augur-browser\"".into(),
    ];
    words.extend(sandbox_flag().map(String::from));
    if !has_display() {
        words.push("--headless".into());
    }
    words.join(" ")
}
