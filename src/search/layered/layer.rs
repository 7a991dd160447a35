//! What the threads share while they expand a layer.

use super::arena::Arena;
use super::context::{Context, Stop};
use super::outbox::Outbox;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub struct Layer<'a> {
    pub context: &'a Context<'a>,
    pub arena: &'a Arena,
    /// Its afterstates, from each thread.
    pub outboxes: &'a [Outbox],
    /// The depth that its afterstates have left; at least 1.
    pub plies: u32,
    pub buckets: BucketQueue,
    pub quota: Quota,
    /// A thread does not wait for its groups to fill. It could otherwise take most of a small layer's
    /// buckets before it has done any of their work.
    pub expands_each_bucket: bool,
}

/// Gives each bucket to one thread.
pub struct BucketQueue {
    next: AtomicUsize,
    count: usize,
}

impl BucketQueue {
    pub fn new(count: usize) -> Self {
        Self {
            next: AtomicUsize::new(0),
            count,
        }
    }

    pub fn claim(&self) -> Option<usize> {
        let bucket = self.next.fetch_add(1, Relaxed);
        (bucket < self.count).then_some(bucket)
    }

    /// Drops the buckets that are left.
    pub fn close(&self) {
        self.next.store(self.count, Relaxed);
    }
}

/// How many replies a pass may store.
pub enum Quota {
    Unlimited,
    Limited {
        stored: AtomicUsize,
        capacity: usize,
    },
}

impl Quota {
    pub fn claim(&self, replies: usize) -> Result<(), Stop> {
        if let Self::Limited { stored, capacity } = self
            && stored.fetch_add(replies, Relaxed) + replies > *capacity
        {
            return Err(Stop::OutOfMemory);
        }
        Ok(())
    }
}
