//! The threads and memory of a search, and how a layer is shared between the threads.

use super::arena::{Afterstates, Arena, Height, Slot, Values};
use super::context::{Context, Stop};
use super::duplicates::DuplicateFinder;
use super::layer::{BucketQueue, Layer, Quota};
use super::outbox::{Ahead, Outbox};
use super::pool::Pool;
use super::worker::Worker;
use crate::game::{bitboard::Bits, wide::SplitBoard};
use crate::search::Work;
use crate::search::chance::LogChance;
use crate::simd::MAX_REPLIES;
use rayon::ThreadPoolBuildError;
use std::sync::Mutex;

/// The layers after one of this size get many buckets, and the threads are woken for them.
const MIN_LAYER_TO_SPLIT_AFTER: usize = 100;
/// A smaller layer is not worth sharing between threads.
const MIN_LAYER_TO_SHARE: usize = 500;
/// The same, where scores are slow. All later layers then get many buckets.
const MIN_SLOW_LAYER_TO_SHARE: usize = 40;

/// The arena and the tapes are stacks, so one pass can run inside another.
pub struct Workspace {
    arena: Arena,
    /// One for each thread.
    workers: Vec<Worker>,
    /// The threads other than the caller's, if there are any.
    pool: Option<Pool>,
    /// The layer that is being expanded, from each worker.
    current: Vec<Outbox>,
}

/// What a workspace held before a pass.
#[derive(Clone, Copy)]
pub struct Checkpoint {
    arena: Height,
    open_layers: usize,
}

impl Workspace {
    pub fn new(arena: Arena, threads: usize) -> Result<Self, ThreadPoolBuildError> {
        let pool = if threads > 1 {
            Some(Pool::new(threads - 1)?)
        } else {
            None
        };
        Ok(Self {
            arena,
            workers: (0..threads).map(|_| Worker::new()).collect(),
            pool,
            current: (0..threads).map(|_| Outbox::new()).collect(),
        })
    }

    /// Lets the threads sleep, and frees the tapes if they hold more than `kept_tape_bytes`.
    pub fn rest(&mut self, kept_tape_bytes: usize) {
        if let Some(pool) = &mut self.pool {
            pool.sleep();
        }
        if self.workers.iter().map(Worker::tape_bytes).sum::<usize>() > kept_tape_bytes {
            self.workers.iter_mut().for_each(Worker::free_tape);
        }
    }

    pub fn arena_slots(&self) -> usize {
        self.arena.slots()
    }

    /// For a workspace that no pass is using.
    pub fn replace_arena(&mut self, arena: Arena) {
        self.arena = arena;
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            arena: self.arena.height(),
            open_layers: self.workers[0].open_layers(),
        }
    }

    /// Frees all that was stored since the checkpoint.
    pub fn restore(&mut self, checkpoint: Checkpoint) {
        self.arena.truncate(checkpoint.arena);
        for worker in &mut self.workers {
            worker.unwind(checkpoint.open_layers);
        }
    }

    pub fn afterstates(&self) -> Afterstates<'_> {
        self.arena.afterstates()
    }

    pub fn values(&self) -> Values<'_> {
        self.arena.values()
    }

    /// The size of a later layer so far, duplicates included.
    pub fn queued(&self, ahead: Ahead) -> usize {
        let queued = |worker: &Worker| worker.outboxes().queued(ahead);
        self.workers.iter().map(queued).sum()
    }

    /// Queues a pass's first layer, and gives the slot of each board.
    pub fn queue_first_layer(
        &mut self,
        boards: &[SplitBoard],
        mut chances: impl Iterator<Item = LogChance>,
        context: &Context,
    ) -> Result<Vec<Slot>, Stop> {
        self.split_if_empty(Ahead::Next, boards.len() >= MIN_LAYER_TO_SHARE);
        let outboxes = self.workers[0].outboxes_mut();
        let mut slots = Vec::with_capacity(boards.len());
        let bits: Vec<Bits> = boards.iter().map(|board| board.bits).collect();
        for bits in bits.chunks(MAX_REPLIES) {
            let sent = outboxes.send(Ahead::Next, &self.arena, context.simd, bits, &mut chances)?;
            slots.extend_from_slice(sent);
        }
        if context.is_wide() {
            for (&slot, board) in slots.iter().zip(boards) {
                self.arena.afterstates().put_excess(slot, board.excess);
            }
        }
        Ok(slots)
    }

    /// Expands the next layer, whose afterstates have `plies` left.
    pub fn expand_next_layer(
        &mut self,
        context: &Context,
        plies: u32,
        quota: Quota,
    ) -> Result<Work, Stop> {
        let size = self.queued(Ahead::Next);
        self.advance();
        let is_slow = context.iteration.is_slow;
        let split_later_layers = is_slow || size >= MIN_LAYER_TO_SPLIT_AFTER;
        for ahead in Ahead::BOTH {
            self.split_if_empty(ahead, split_later_layers);
        }
        if split_later_layers && let Some(pool) = &mut self.pool {
            pool.wake();
        }

        let buckets = self.current[0].buckets();
        let least = if is_slow {
            MIN_SLOW_LAYER_TO_SHARE
        } else {
            MIN_LAYER_TO_SHARE
        };
        let pool = self.pool.as_ref().filter(|_| buckets > 1 && size >= least);
        let layer = Layer {
            context,
            arena: &self.arena,
            outboxes: &self.current,
            plies,
            buckets: BucketQueue::new(buckets),
            quota,
            expands_each_bucket: is_slow && pool.is_some(),
        };
        let total = Mutex::new(Work::default());
        let expand = |worker: &mut Worker| {
            // A worker that stops leaves no buckets for the others.
            let work = worker
                .expand(&layer)
                .inspect_err(|_| layer.buckets.close())?;
            *total.lock().expect("adding cannot panic") += work;
            Ok(())
        };
        match pool {
            Some(pool) => pool.try_for_each(&mut self.workers, expand)?,
            None => self.workers.iter_mut().try_for_each(expand)?,
        }
        Ok(total.into_inner().expect("adding cannot panic"))
    }

    /// Completes the values of the last layer that is still open, which had this size.
    pub fn back_up_last_layer(&mut self, context: &Context, size: usize) -> Result<(), Stop> {
        let back_up = |worker: &mut Worker| worker.back_up(&self.arena, context);
        match &self.pool {
            Some(pool) if size >= MIN_LAYER_TO_SHARE => {
                pool.try_for_each(&mut self.workers, back_up)
            }
            _ => self.workers.iter_mut().try_for_each(back_up),
        }
    }

    /// Gives the next layer's originals instead of expanding them. Each bucket is sorted, so that
    /// their order does not depend on the threads.
    pub fn take_next_layer(&mut self, context: &Context) -> Result<Vec<Slot>, Stop> {
        self.advance();
        let afterstates = self.arena.afterstates();
        let check_time = || context.check_time();
        let is_wide = context.is_wide();
        let mut duplicates = DuplicateFinder::default();
        let mut slots = Vec::new();
        for bucket in 0..self.current[0].buckets() {
            check_time()?;
            let start = slots.len();
            slots.extend(duplicates.originals(
                &self.arena,
                &self.current,
                bucket,
                is_wide,
                check_time,
            )?);
            slots[start..].sort_by_cached_key(|&slot| afterstates.split_board(slot, is_wide));
        }
        Ok(slots)
    }

    /// Makes the next layer the current one.
    fn advance(&mut self) {
        for (worker, current) in self.workers.iter_mut().zip(&mut self.current) {
            worker.outboxes_mut().advance(current);
        }
    }

    /// All of a layer's outboxes must have the same buckets, so the first choice stands.
    fn split_if_empty(&mut self, ahead: Ahead, is_split: bool) {
        if self.queued(ahead) == 0 {
            for worker in &mut self.workers {
                worker.outboxes_mut().set_split(ahead, is_split);
            }
        }
    }
}
