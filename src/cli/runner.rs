//! Plays a batch of games through a launcher such as `srun`.
//!
//! The strategy goes in on stdin and the results come back on stdout, so no disk need be shared.

use super::interrupt::wait_until;
use augur::game::{End, GameResult};
use augur::lab::Settings;
use augur::text::printable;
use augur::tune::{Batch, Launcher};
use augur::{Cancel, Error};
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus};
use std::sync::OnceLock;
use std::time::Duration;

/// Set if this process's own program is not augur, but an interpreter that has loaded it.
pub static OWN_PROGRAM: OnceLock<PathBuf> = OnceLock::new();

/// The path that starts this command again.
pub fn own_program() -> std::io::Result<PathBuf> {
    let given = OWN_PROGRAM.get().cloned();
    given.map_or_else(std::env::current_exe, Ok)
}

const LAST_LINES: usize = 5;

pub struct Runner {
    /// The launcher's words, then the path of augur where it runs.
    pub command: Vec<String>,
    /// By default, a batch uses all the cores that it is given.
    pub threads: Option<u16>,
    /// Batches in flight at once; by default, one for each candidate.
    pub jobs: Option<usize>,
}

impl Launcher for Runner {
    fn jobs(&self) -> Option<usize> {
        self.jobs
    }

    fn launch(
        &self,
        text: &str,
        settings: &Settings,
        seeds: &[u64],
        cancel: &Cancel,
    ) -> Result<Batch, Error> {
        let name = &self.command[0];
        let mut input = tempfile::tempfile()?;
        input.write_all(text.as_bytes())?;
        input.rewind()?;
        let output = tempfile::tempfile()?;
        let errors = tempfile::tempfile()?;
        let mut child = Command::new(name)
            .args(&self.command[1..])
            .args(["run", "-", "--json", "--quiet"])
            .args(settings.flags())
            .args(self.threads.map(|threads| format!("--threads={threads}")))
            .arg(format!("--seed={}", seeds[0]))
            .arg(format!("--games={}", seeds.len()))
            .stdin(input)
            .stdout(output.try_clone()?)
            .stderr(errors.try_clone()?)
            .spawn()
            .map_err(|why| Error::external(format!("cannot start the runner `{name}`: {why}")))?;
        let status = wait(&mut child, cancel)?;

        let games = finished_games(&read_back(output)?, seeds);
        let mut outcome = Ok(());
        if !cancel.is_cancelled() && (!status.success() || games.len() < seeds.len()) {
            outcome = Err(Error::external(format!(
                "the runner `{name}` returned {} of {} games and ended with {status}{}",
                games.len(),
                seeds.len(),
                last_lines(&read_back(errors)?)
            )));
        }
        Ok(Batch { games, outcome })
    }
}

/// A launcher may print lines of its own.
fn finished_games(output: &str, seeds: &[u64]) -> BTreeMap<u64, GameResult> {
    let mut games = BTreeMap::new();
    for line in output.lines() {
        if let Ok(result) = serde_json::from_str::<GameResult>(line)
            && let Some(seed) = result.seed
            && seed.wrapping_sub(seeds[0]) < seeds.len() as u64
            && result.end != End::Interrupted
        {
            games.entry(seed).or_insert(result);
        }
    }
    games
}

fn last_lines(text: &str) -> String {
    let lines: Vec<&str> = text.lines().collect();
    let last = &lines[lines.len().saturating_sub(LAST_LINES)..];
    last.iter()
        .map(|line| format!("\n  {}", printable(line)))
        .collect()
}

fn wait(child: &mut Child, cancel: &Cancel) -> io::Result<ExitStatus> {
    let has_ended = |child: &mut Child| !matches!(child.try_wait(), Ok(None));
    wait_until(Duration::MAX, || cancel.is_cancelled() || has_ended(child));
    if has_ended(child) {
        return child.wait();
    }
    // It is asked first, so that it can cancel its remote work. On Windows, Ctrl-C has reached it.
    #[cfg(unix)]
    {
        use rustix::process::{Pid, Signal, kill_process};
        _ = kill_process(Pid::from_child(child), Signal::TERM);
    }
    wait_until(Duration::from_secs(2), || has_ended(child));
    child.kill()?;
    child.wait()
}

fn read_back(mut file: File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
