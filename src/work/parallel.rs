//! Sharing jobs out among threads.

use super::Cancel;
use crate::error::{Error, Result, ensure, error};
use std::sync::Mutex;
use std::thread;

/// Does each job on the first of the `workers` that is free, with a thread for each worker.
///
/// After an error or a cancel no job is started. `work` is given a token that says when another job
/// has failed; what it finishes is still handed over.
pub fn in_parallel<Worker: Send, Job, Outcome>(
    workers: &mut [Worker],
    jobs: impl Iterator<Item = Job> + Send,
    cancel: &Cancel,
    work: impl Fn(&mut Worker, Job, &Cancel) -> Result<Outcome> + Sync,
    finished: impl FnMut(Outcome) -> Result<()> + Send,
) -> Result<()> {
    let one_at_a_time = |worker: &mut Worker, queue: &Queue<Job, Outcome>| {
        while let Some(job) = queue.take() {
            queue.hand_over(work(worker, job, &queue.failed)?);
        }
        Ok(())
    };
    with_queue(workers, jobs, cancel, one_at_a_time, finished)
}

/// As [`in_parallel`], and gives the outcomes in the jobs' order. A cancel is an error.
pub fn map_in_parallel<Worker: Send, Job, Outcome: Send>(
    workers: &mut [Worker],
    jobs: impl Iterator<Item = Job> + Send,
    cancel: &Cancel,
    work: impl Fn(&mut Worker, Job) -> Result<Outcome> + Sync,
    mut finished: impl FnMut(&Outcome) + Send,
) -> Result<Vec<Outcome>> {
    let mut outcomes = Vec::new();
    in_parallel(
        workers,
        jobs.enumerate(),
        cancel,
        |worker, (place, job), _| Ok((place, work(worker, job)?)),
        |(place, outcome)| {
            finished(&outcome);
            outcomes.push((place, outcome));
            Ok(())
        },
    )?;
    ensure!(!cancel.is_cancelled(), Cancelled, "the work was cancelled");
    outcomes.sort_unstable_by_key(|&(place, _)| place);
    Ok(outcomes.into_iter().map(|(_, outcome)| outcome).collect())
}

/// Calls `work` once for each of the `workers`, on a thread of its own, with the queue that they
/// share. It is for workers that hold several jobs at once. It gives the first error.
pub fn with_queue<Worker: Send, Job, Outcome>(
    workers: &mut [Worker],
    mut jobs: impl Iterator<Item = Job> + Send,
    cancel: &Cancel,
    work: impl Fn(&mut Worker, &Queue<Job, Outcome>) -> Result<()> + Sync,
    mut finished: impl FnMut(Outcome) -> Result<()> + Send,
) -> Result<()> {
    let queue = Queue {
        jobs: Mutex::new(&mut jobs),
        finished: Mutex::new(&mut finished),
        cancel,
        failed: Cancel::new(),
        first_error: Mutex::new(None),
    };
    let run = |worker: &mut Worker| work(worker, &queue).unwrap_or_else(|error| queue.fail(error));
    let (own, others) = workers.split_first_mut().expect("there is a worker");
    thread::scope(|scope| {
        for worker in others {
            if let Err(error) = thread::Builder::new().spawn_scoped(scope, || run(worker)) {
                queue.fail(error!(System, "cannot start a thread: {error}"));
            }
        }
        run(own);
    });
    match queue.first_error.into_inner().expect(NO_PANIC) {
        Some(error) => Err(error),
        None => Ok(()),
    }
}

/// Where workers take their jobs, and hand over what came of them.
pub struct Queue<'a, Job, Outcome> {
    jobs: Mutex<&'a mut (dyn Iterator<Item = Job> + Send)>,
    finished: Mutex<&'a mut (dyn FnMut(Outcome) -> Result<()> + Send)>,
    cancel: &'a Cancel,
    failed: Cancel,
    first_error: Mutex<Option<Error>>,
}

impl<Job, Outcome> Queue<'_, Job, Outcome> {
    /// The next job, unless the work is to stop.
    pub fn take(&self) -> Option<Job> {
        if self.is_stopped() {
            return None;
        }
        self.jobs.lock().expect(NO_PANIC).next()
    }

    /// A worker does this itself, one at a time: waking another thread for it would cost as much as
    /// a short game.
    pub fn hand_over(&self, outcome: Outcome) {
        let handed_over = self.finished.lock().expect(NO_PANIC)(outcome);
        handed_over.unwrap_or_else(|error| self.fail(error));
    }

    /// Whether there has been an error or a cancel.
    #[inline]
    pub fn is_stopped(&self) -> bool {
        self.has_failed() || self.cancel.is_cancelled()
    }

    /// Whether there has been an error.
    #[inline]
    pub fn has_failed(&self) -> bool {
        self.failed.is_cancelled()
    }

    /// Stops all workers.
    pub fn fail(&self, error: Error) {
        let mut first_error = self.first_error.lock().expect(NO_PANIC);
        first_error.get_or_insert(error);
        self.failed.cancel();
    }
}

const NO_PANIC: &str = "no worker has panicked";
