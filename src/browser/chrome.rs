//! Starts and ends Chromium. It gets a process group of its own (on Windows, a job object), so that
//! Ctrl-C does not reach it first and so that all its processes can be ended together.

use super::{installed, poll};
use anyhow::{Context, Result, bail};
use augur::{Cancel, text::printable};
use process_wrap::std::{ChildWrapper, CommandWrap};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{fs, time::Duration};
use tempfile::TempDir;
use url::Url;

pub const START_TIMEOUT: Duration = Duration::from_secs(20);
/// Chromium's socket lies 46 bytes below its temporary folder, and such a path ends at 103 or 107.
const LONGEST_SOCKET_FOLDER: usize = 56;
const LOG_NAME: &str = "log";

const FLAGS: [&str; 16] = [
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
    // Or the read after each key would wait until the page has been drawn.
    "--disable-features=DeferRendererTasksAfterInput",
];

/// Flags that let the browser reach only this machine, where `page` is. Chromium contacts outside
/// hosts by itself, whatever `FLAGS` say, and a proxy would resolve names in its place.
pub fn loopback_flags(page: &Url) -> Vec<String> {
    let mut hosts = vec!["127.0.0.1", "::1", "localhost", "*.localhost"];
    hosts.extend(page.host_str().map(|host| host.trim_matches(['[', ']'])));
    let exceptions = hosts.join(", EXCLUDE ");
    vec![
        format!("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {exceptions}"),
        "--no-proxy-server".into(),
    ]
}

/// A running browser with a fresh profile. Dropping it ends the one and removes the other.
pub struct Chrome {
    program: PathBuf,
    processes: Box<dyn ChildWrapper>,
    profile: TempDir,
}

impl Chrome {
    pub fn launch(program: &Path, more_flags: &[String]) -> Result<Self> {
        let folder = installed::profile_folder(program);
        let profile = fs::create_dir_all(&folder)
            .and_then(|()| TempDir::with_prefix_in("augur-", &folder))
            .with_context(|| format!("cannot make a browser profile in {}", folder.display()))?;
        let mut command = Command::new(program);
        command
            .args(FLAGS)
            .args(installed::sandbox_flag())
            .args(more_flags)
            .arg(format!("--user-data-dir={}", profile.path().display()))
            .arg("about:blank")
            .env("BREAKPAD_DUMP_LOCATION", profile.path())
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(fs::File::create(profile.path().join(LOG_NAME))?);
        // Killing Chromium can strand a temporary file, so those go into the profile.
        if profile.path().as_os_str().len() <= LONGEST_SOCKET_FOLDER {
            command.env("TMPDIR", profile.path());
        }
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        command.wrap(process_wrap::std::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::std::JobObject);
        let processes = command
            .spawn()
            .with_context(|| format!("cannot start the browser {}", program.display()))?;
        Ok(Self {
            program: program.into(),
            processes,
            profile,
        })
    }

    /// Waits for the browser to print the address of its WebSocket.
    pub fn address(&mut self, cancel: &Cancel) -> Result<Url> {
        let program = self.program.display().to_string();
        let address = poll(cancel, START_TIMEOUT, || {
            let has_ended = !self.is_running();
            let log = fs::read(self.profile.path().join(LOG_NAME))?;
            let log = String::from_utf8_lossy(&log);
            if let Some((_, rest)) = log.split_once("DevTools listening on ")
                && let Some((address, _)) = rest.split_once('\n')
            {
                return Ok(Some(Url::parse(address)?));
            }
            if has_ended {
                let last_line = printable(log.lines().last().unwrap_or_default());
                bail!("the browser {program} ended as it started. {last_line}");
            }
            Ok(None)
        })?;
        address.with_context(|| format!("the browser {program} did not start"))
    }

    pub fn is_running(&mut self) -> bool {
        matches!(self.processes.try_wait(), Ok(None))
    }
}

impl Drop for Chrome {
    fn drop(&mut self) {
        _ = self.processes.start_kill();
        // Only for the first process: on Windows, a wait for the job can miss that it has ended.
        _ = self.processes.inner_mut().wait();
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
