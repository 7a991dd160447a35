//! The threads that help with one search. A layer can take less time than waking a thread does, so
//! they stay awake from the first layer that needs them until the move is chosen.

use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder, Yield};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

/// The calling thread waits this long for the others before it sleeps.
const SPIN_TIME: Duration = Duration::from_millis(2);

pub struct Pool {
    threads: ThreadPool,
    /// The threads look for work for as long as this lives.
    stay_awake: Option<Arc<()>>,
}

impl Pool {
    pub fn new(threads: usize) -> Result<Self, ThreadPoolBuildError> {
        Ok(Self {
            threads: ThreadPoolBuilder::new().num_threads(threads).build()?,
            stay_awake: None,
        })
    }

    pub fn wake(&mut self) {
        if self.stay_awake.is_some() {
            return;
        }
        let stay_awake = Arc::downgrade(self.stay_awake.insert(Arc::new(())));
        self.threads.spawn_broadcast(move |_| {
            while stay_awake.strong_count() > 0 {
                if rayon::yield_now() == Some(Yield::Idle) {
                    std::thread::yield_now();
                }
            }
        });
    }

    pub fn sleep(&mut self) {
        self.stay_awake = None;
    }

    /// Runs `task` on all items at once, the first of them on the calling thread. It waits for all
    /// of them, and gives the earliest error.
    pub fn try_for_each<T: Send, E: Send + Sync>(
        &self,
        items: &mut [T],
        task: impl Fn(&mut T) -> Result<(), E> + Sync,
    ) -> Result<(), E> {
        let Some((first, others)) = items.split_first_mut() else {
            return Ok(());
        };
        let first_error = OnceLock::new();
        let run = |item| {
            if let Err(error) = task(item) {
                first_error.get_or_init(|| error);
            }
        };
        let running = AtomicUsize::new(others.len());
        self.threads.in_place_scope(|scope| {
            for item in others {
                scope.spawn(|_| {
                    run(item);
                    running.fetch_sub(1, Relaxed);
                });
            }
            run(first);
            let start = Instant::now();
            while running.load(Relaxed) > 0 && start.elapsed() < SPIN_TIME {
                std::thread::yield_now();
            }
            // Time for the last thread to leave the scope, which would otherwise put us to sleep.
            std::thread::yield_now();
        });
        first_error.into_inner().map_or(Ok(()), Err)
    }
}
