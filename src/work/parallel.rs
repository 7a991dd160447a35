//! Sharing jobs out among threads.

use super::Cancel;
use crate::error::{Error, Result, error};
use std::sync::Mutex;
use std::thread;

/// Does each job on the first of the `workers` that is free, with a thread for each worker.
///
/// A worker hands its outcome to `finished` itself, one at a time: waking another thread for it
/// would cost as much as a short game. After an error or a cancel no job is started. `work` is
/// given a token that says when another job has failed; what it finishes is still handed over.
pub fn in_parallel<Worker: Send, Job, Outcome>(
    workers: &mut [Worker],
    jobs: impl Iterator<Item = Job> + Send,
    cancel: &Cancel,
    work: impl Fn(&mut Worker, Job, &Cancel) -> Result<Outcome> + Sync,
    finished: impl FnMut(Outcome) -> Result<()> + Send,
) -> Result<()> {
    let jobs = Mutex::new(jobs);
    let finished = Mutex::new(finished);
    let failed = Cancel::new();
    let first_error = Mutex::new(None);
    let fail = |error: Error| {
        first_error.lock().expect(NO_PANIC).get_or_insert(error);
        failed.cancel();
    };
    let keep_working = |worker: &mut Worker| {
        while !failed.is_cancelled() && !cancel.is_cancelled() {
            let Some(job) = jobs.lock().expect(NO_PANIC).next() else {
                return;
            };
            let outcome = work(worker, job, &failed);
            let handed_over = outcome.and_then(|outcome| {
                let mut finished = finished.lock().expect(NO_PANIC);
                finished(outcome)
            });
            handed_over.unwrap_or_else(fail);
        }
    };
    let (own, others) = workers.split_first_mut().expect("there is a worker");
    thread::scope(|scope| {
        for worker in others {
            if let Err(error) = thread::Builder::new().spawn_scoped(scope, || keep_working(worker))
            {
                fail(error!(System, "cannot start a thread: {error}"));
            }
        }
        keep_working(own);
    });
    match first_error.into_inner().expect(NO_PANIC) {
        Some(error) => Err(error),
        None => Ok(()),
    }
}

const NO_PANIC: &str = "no worker has panicked";
