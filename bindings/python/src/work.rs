//! Long calls. The library works on another thread, while the thread that called waits without the
//! interpreter's lock. Only that thread can hear Ctrl-C. It also runs all Python code that the work
//! needs, so an agent sees the caller's thread-local state, such as `torch.no_grad()`.

use crate::errors::exception;
use augur::text::{size_text, thousands};
use augur::{Cancel, Error, ErrorKind, Host, Observer, Preparing};
use pyo3::prelude::*;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};
use std::{panic, thread};

/// How often the caller looks for a signal.
const TICK: Duration = Duration::from_millis(20);
/// How long cancelled work is waited for. Compiling a large strategy cannot be cancelled, and is
/// then left to end by itself.
const GRACE: Duration = Duration::from_millis(500);
/// As much as a program's main thread has.
const STACK_BYTES: usize = 8 << 20;

type Task = Box<dyn FnOnce(Python<'_>) -> PyResult<()> + Send>;

/// The work's way to the thread that called.
#[derive(Clone)]
pub struct Caller(Sender<Task>);

impl Caller {
    /// Runs `task` on the calling thread. An exception ends the work, and is raised there as it is.
    pub fn ask<T: Send + 'static>(
        &self,
        task: impl FnOnce(Python<'_>) -> PyResult<T> + Send + 'static,
    ) -> Result<T, Error> {
        let (reply, answer) = mpsc::sync_channel(1);
        _ = self.0.send(Box::new(move |py| {
            _ = reply.send(task(py)?);
            Ok(())
        }));
        let stopped = |_| Error::new(ErrorKind::Cancelled, "the caller has stopped");
        answer.recv().map_err(stopped)
    }

    /// With no logging set up, Python prints a warning to stderr.
    fn log_warning(&self, line: String) {
        _ = self.ask(move |py| {
            let logging = py.import("logging")?;
            let logger = logging.call_method1("getLogger", ("augur2048",))?;
            logger.call_method1("warning", (line,)).map(drop)
        });
    }
}

impl Observer for Caller {
    fn preparing(&mut self, step: Preparing) {
        match step {
            Preparing::Unusable { label, why } => {
                self.log_warning(format!("the cached table `{label}` cannot be used: {why}"));
            }
            Preparing::Waiting { label } => self.log_warning(format!(
                "waiting for another process, which is solving the table `{label}`"
            )),
            Preparing::Solving {
                label,
                boards,
                memory,
                disk,
            } => self.log_warning(format!(
                "solving the table `{label}`, once: {} boards, up to {} of memory and {} of disk",
                thousands(boards as f64),
                size_text(memory),
                size_text(disk)
            )),
            _ => {}
        }
    }

    fn warn(&mut self, line: &str) {
        self.log_warning(line.into());
    }
}

/// Does `work` on a host with this many threads, or with all cores. What it gives must hold no
/// `Caller`, since the work counts as done when the last of them is dropped.
pub fn run<T: Send + 'static>(
    py: Python<'_>,
    threads: Option<usize>,
    work: impl FnOnce(&mut Host, &Caller) -> Result<T, Error> + Send + 'static,
) -> PyResult<T> {
    run_until(py, threads, Cancel::new(), work)
}

/// As [`run`], for work that holds the token already.
pub fn run_until<T: Send + 'static>(
    py: Python<'_>,
    threads: Option<usize>,
    cancel: Cancel,
    work: impl FnOnce(&mut Host, &Caller) -> Result<T, Error> + Send + 'static,
) -> PyResult<T> {
    let (sender, mut tasks) = mpsc::channel();
    let caller = Caller(sender);
    let mut host = Host {
        threads: threads.unwrap_or_else(|| thread::available_parallelism().map_or(1, usize::from)),
        cancel: cancel.clone(),
        observer: Box::new(caller.clone()),
    };
    let worker = thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(move || work(&mut host, &caller))?;

    if let Err(raised) = serve(py, &mut tasks) {
        cancel.cancel();
        py.detach(move || refuse(&tasks));
        return Err(raised);
    }
    match py.detach(|| worker.join()) {
        Ok(outcome) => outcome.map_err(exception),
        Err(cause) => panic::resume_unwind(cause),
    }
}

/// Runs the work's tasks until it is done, or Python raises an exception.
fn serve(py: Python<'_>, tasks: &mut Receiver<Task>) -> PyResult<()> {
    loop {
        let tasks = &mut *tasks;
        match py.detach(move || tasks.recv_timeout(TICK)) {
            Ok(task) => task(py)?,
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
        }
        py.check_signals()?;
    }
}

/// Drops the tasks of cancelled work while it winds down and closes its files.
fn refuse(tasks: &Receiver<Task>) {
    let deadline = Instant::now() + GRACE;
    let time_left = || deadline.saturating_duration_since(Instant::now());
    while tasks.recv_timeout(time_left()).is_ok() {}
}
