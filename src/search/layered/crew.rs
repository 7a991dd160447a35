//! The threads that help with one search. A layer can take less time than waking a thread does, so
//! they stay awake from the first layer that needs them until the search ends.

use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder, Yield};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// The calling thread waits this long for the others before it sleeps.
const PATIENCE: Duration = Duration::from_millis(2);

pub struct Crew {
    helpers: ThreadPool,
    /// The helpers look for work for as long as this lives.
    call: Option<Arc<()>>,
}

impl Crew {
    pub fn new(helpers: usize) -> Result<Self, ThreadPoolBuildError> {
        Ok(Self {
            helpers: ThreadPoolBuilder::new().num_threads(helpers).build()?,
            call: None,
        })
    }

    pub fn wake(&mut self) {
        if self.call.is_none() {
            let call = Arc::downgrade(self.call.insert(Arc::new(())));
            self.helpers.spawn_broadcast(move |_| {
                while call.strong_count() > 0 {
                    if rayon::yield_now() == Some(Yield::Idle) {
                        std::thread::yield_now();
                    }
                }
            });
        }
    }

    pub fn rest(&mut self) {
        self.call = None;
    }

    /// Runs `task` on all items at once, the first of them on the calling thread.
    pub fn for_each<T: Send>(&self, items: &mut [T], task: impl Fn(&mut T) + Sync) {
        let Some((first, others)) = items.split_first_mut() else {
            return;
        };
        let running = AtomicUsize::new(others.len());
        self.helpers.in_place_scope(|scope| {
            for item in others {
                scope.spawn(|_| {
                    task(item);
                    running.fetch_sub(1, Relaxed);
                });
            }
            task(first);
            let start = Instant::now();
            while running.load(Relaxed) > 0 && start.elapsed() < PATIENCE {
                std::thread::yield_now();
            }
            // Time for the last helper to leave the scope, which would otherwise put us to sleep.
            std::thread::yield_now();
        });
    }
}
