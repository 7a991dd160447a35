//! A child process that can neither block its parent nor outlive it.
//!
//! Threads do all the waiting on its pipes. It leads a process group of its own (on Windows, a job
//! object), so that whatever it starts is ended with it.

use crate::cli::interrupt::wait_until;
use process_wrap::std::{ChildWrapper, CommandWrap};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Duration;

/// How long a process gets to end by itself, and its pipes to run dry.
pub const GRACE: Duration = Duration::from_millis(500);
/// Bytes of a line of output, and of the end of stderr that is kept.
const LONGEST: usize = 4096;
const LAST_LINES: usize = 10;

pub struct Process {
    child: Box<dyn ChildWrapper>,
    /// `None` once its input is closed.
    questions: Option<Sender<String>>,
    answers: Receiver<String>,
    stderr_tail: Arc<Mutex<Vec<u8>>>,
    stderr_reader: Option<JoinHandle<()>>,
    is_stopped: bool,
    /// Windows closes it however augur ends, and that ends the processes in it.
    #[cfg(windows)]
    _job: win32job::Job,
}

pub enum Heard {
    Line(String),
    /// Its output is closed.
    End,
    Nothing,
}

impl Process {
    pub fn start(words: &[String]) -> io::Result<Self> {
        let mut command = Command::new(&words[0]);
        command
            .args(&words[1..])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        command.wrap(process_wrap::std::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::std::JobObject);
        #[cfg(not(windows))]
        let mut child = command.spawn()?;
        #[cfg(windows)]
        let (mut child, job) = spawn_in_closing_job(&mut command)?;
        let stdin = child.stdin().take().expect("it is piped");
        let stdout = child.stdout().take().expect("it is piped");
        let stderr = child.stderr().take().expect("it is piped");

        let (questions, asked) = mpsc::channel();
        let (answered, answers) = mpsc::channel();
        // From here on, a failure drops the process, which ends it.
        let mut process = Self {
            child,
            questions: Some(questions),
            answers,
            stderr_tail: Arc::default(),
            stderr_reader: None,
            is_stopped: false,
            #[cfg(windows)]
            _job: job,
        };
        let tail = process.stderr_tail.clone();
        thread::Builder::new().spawn(move || converse(stdin, stdout, &asked, &answered))?;
        process.stderr_reader =
            Some(thread::Builder::new().spawn(move || keep_tail(stderr, &tail))?);
        Ok(process)
    }

    /// Sends a line, and has one read in return.
    pub fn tell(&self, line: String) {
        if let Some(questions) = &self.questions {
            // If it is gone, `listen` says so.
            _ = questions.send(line);
        }
    }

    pub fn listen(&self, patience: Duration) -> Heard {
        match self.answers.recv_timeout(patience) {
            Ok(line) => Heard::Line(line),
            Err(RecvTimeoutError::Disconnected) => Heard::End,
            Err(RecvTimeoutError::Timeout) => Heard::Nothing,
        }
    }

    pub fn exit_status(&mut self) -> Option<ExitStatus> {
        self.child.inner_mut().try_wait().ok().flatten()
    }

    pub fn wait_at_most(&mut self, time: Duration) -> Option<ExitStatus> {
        wait_until(time, || self.exit_status().is_some());
        self.exit_status()
    }

    /// Closes its input, gives it a moment to end by itself, and kills what is left of its group.
    pub fn stop(&mut self) {
        if self.is_stopped {
            return;
        }
        self.is_stopped = true;
        self.questions = None;
        self.wait_at_most(GRACE);
        // This fails if nothing is left.
        _ = self.child.start_kill();
        self.wait_at_most(GRACE);
    }

    /// The last lines of its stderr. Call it after `stop`.
    pub fn last_words(&self) -> Vec<String> {
        wait_until(GRACE, || {
            self.stderr_reader.iter().all(JoinHandle::is_finished)
        });
        let tail = self.stderr_tail.lock().expect("its reader does not panic");
        let text = String::from_utf8_lossy(&tail);
        let lines: Vec<String> = text.trim_end().lines().map(String::from).collect();
        lines[lines.len().saturating_sub(LAST_LINES)..].to_vec()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.stop();
    }
}

/// process-wrap's own job lacks kill-on-close, so the process joins a second one that has it.
#[cfg(windows)]
fn spawn_in_closing_job(
    command: &mut CommandWrap,
) -> io::Result<(Box<dyn ChildWrapper>, win32job::Job)> {
    use std::os::windows::io::AsRawHandle;
    let mut limits = win32job::ExtendedLimitInfo::new();
    limits.limit_kill_on_job_close();
    let job = win32job::Job::create_with_limit_info(&limits).map_err(io::Error::other)?;
    // The process is suspended until this closure returns, so it has no children yet.
    let child = command.spawn_with(|command| {
        let mut child = command.spawn()?;
        if let Err(error) = job.assign_process(child.as_raw_handle() as isize) {
            _ = child.kill();
            return Err(io::Error::other(error));
        }
        Ok(child)
    })?;
    Ok((child, job))
}

/// Reads only one line for each that it writes, so a flood of output waits in the pipe.
fn converse(
    mut stdin: ChildStdin,
    stdout: ChildStdout,
    asked: &Receiver<String>,
    answered: &Sender<String>,
) {
    let mut stdout = BufReader::new(stdout);
    for question in asked {
        // A process that no longer reads may still have written something.
        _ = stdin.write_all(question.as_bytes());
        let mut line = Vec::new();
        _ = stdout
            .by_ref()
            .take(LONGEST as u64)
            .read_until(b'\n', &mut line);
        if line.is_empty()
            || answered
                .send(String::from_utf8_lossy(&line).into())
                .is_err()
        {
            return;
        }
    }
}

fn keep_tail(mut stderr: ChildStderr, tail: &Mutex<Vec<u8>>) {
    let mut chunk = [0; LONGEST];
    loop {
        let length = match stderr.read(&mut chunk) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Ok(0) | Err(_) => return,
            Ok(length) => length,
        };
        let mut tail = tail.lock().expect("its readers do not panic");
        tail.extend(&chunk[..length]);
        let excess = tail.len().saturating_sub(LONGEST);
        tail.drain(..excess);
    }
}
