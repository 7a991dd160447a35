//! One pass forwards and backwards over the layers.

use super::Odds;
use super::crew::Crew;
use super::outbox::Outbox;
use super::step::Context;
use super::store::{Place, Store};
use super::worker::{Layer, Worker};
use super::{Stop, Work};
use crate::game::bitboard::Bits;
use rayon::ThreadPoolBuildError;
use std::mem::{replace, swap, take};
use std::sync::atomic::Ordering::Relaxed;

/// Replies in a layer from which later layers get many buckets, and the threads are woken for them.
const SMALLEST_SPLITTING_LAYER: usize = 100;
/// A smaller layer is not worth sharing between threads.
const SMALLEST_SHARED_LAYER: usize = 500;

#[derive(Clone, Copy)]
pub struct Node {
    pub board: Bits,
    pub odds: Odds,
    pub value: f64,
}

/// One search of some boards.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub context: &'a Context<'a>,
    /// What the boards have left.
    pub plies: u32,
    /// The most replies that it may store.
    pub room: usize,
}

impl Job<'_> {
    fn plies_at(self, layer: usize) -> u32 {
        self.plies.saturating_sub(2 * layer as u32)
    }
}

/// Fills in the values of boards that have this many plies left.
type Beyond<'a> = dyn Fn(&mut Sweep, &mut [Node], u32) -> Result<Work, Stop> + 'a;

/// The threads and buffers, which are kept from one search to the next. The store and the plans are
/// stacks, so one pass can run inside another.
pub struct Sweep {
    store: Store,
    workers: Vec<Worker>,
    crew: Option<Crew>,
    /// The layer being searched, from each worker.
    current: Vec<Outbox>,
}

impl Sweep {
    pub fn new(store: Store, threads: usize) -> Result<Self, ThreadPoolBuildError> {
        let crew = (threads > 1).then(|| Crew::new(threads - 1)).transpose()?;
        let workers = (0..threads).map(|_| Worker::new()).collect();
        Ok(Self {
            store,
            workers,
            crew,
            current: (0..threads).map(|_| Outbox::default()).collect(),
        })
    }

    /// Lets the threads sleep, and frees the plans if they hold more than `bytes`.
    pub fn rest(&mut self, bytes: usize) {
        self.crew.iter_mut().for_each(Crew::rest);
        let plans = self
            .workers
            .iter()
            .map(|worker| worker.batcher.plan.reserved_bytes());
        if plans.sum::<usize>() > bytes {
            self.workers
                .iter_mut()
                .for_each(|worker| worker.batcher.plan = Default::default());
        }
    }

    /// Fills in the values of `roots`. The boards of the layers from `frontier` on go to `beyond`.
    pub fn run(
        &mut self,
        job: Job,
        roots: &mut [Node],
        frontier: usize,
        beyond: &Beyond,
    ) -> Result<Work, Stop> {
        let (top, marks) = (*self.store.top.get_mut(), self.workers[0].marks.len());
        let result = self.pass(job, roots, frontier, beyond);
        *self.store.top.get_mut() = top;
        for worker in &mut self.workers {
            if let Some(mark) = worker.marks.drain(marks..).next() {
                worker.batcher.plan.truncate(mark);
            }
            worker.batcher.slab = 0..0;
            worker.batcher.outboxes.iter_mut().for_each(Outbox::clear);
        }
        result
    }

    fn pass(
        &mut self,
        job: Job,
        roots: &mut [Node],
        frontier: usize,
        beyond: &Beyond,
    ) -> Result<Work, Stop> {
        let links = self.send_roots(job.context, roots)?;
        let (mut work, mut sizes, mut fitting) = (Work::default(), vec![], 0);
        while sizes.len() < frontier && self.waiting(0) + self.waiting(1) > 0 {
            let taken = sizes.iter().sum::<usize>() + self.waiting(0) + self.waiting(1);
            if taken <= job.room / 2 {
                fitting = sizes.len();
            }
            // One board must be searched however little memory is left.
            let is_forced = sizes.is_empty() && roots.len() == 1;
            let room = if is_forced {
                isize::MAX
            } else {
                job.room as isize - taken as isize
            };
            let size = self.next_layer();
            let outcome = self.forwards(job.context, job.plies_at(sizes.len()), size, room);
            work += outcome.map_err(|stop| stop.with_frontier(fitting))?;
            sizes.push(size);
        }
        if sizes.len() == frontier {
            work += self.hand_over(job, frontier, beyond)?;
        }
        for size in sizes.into_iter().rev() {
            let slots = self.store.slots();
            let crew = self.crew.as_ref().filter(|_| size >= SMALLEST_SHARED_LAYER);
            on_each(crew, &mut self.workers, |worker| {
                worker.backwards(job.context, slots)
            })?;
        }
        for (root, link) in roots.iter_mut().zip(links) {
            root.value = self.store.slots().reply_value(link);
        }
        Ok(work)
    }

    fn send_roots(&mut self, context: &Context, roots: &[Node]) -> Result<Vec<Place>, Stop> {
        self.split_if_empty(0, roots.len() >= SMALLEST_SHARED_LAYER);
        let (batcher, mut links) = (&mut self.workers[0].batcher, vec![0; roots.len()]);
        let boards: Vec<Bits> = roots.iter().map(|root| root.board).collect();
        let odds = roots.iter().map(|root| root.odds);
        batcher.outboxes[0].send(
            (&self.store, &mut batcher.slab),
            context.simd,
            &boards,
            odds,
            &mut links,
        )?;
        Ok(links)
    }

    /// The replies that have been sent to the next layer (0), or to the one after it (1).
    fn waiting(&self, ahead: usize) -> usize {
        self.workers
            .iter()
            .map(|worker| worker.batcher.outboxes[ahead].len)
            .sum()
    }

    fn split_if_empty(&mut self, ahead: usize, is_split: bool) {
        if self.waiting(ahead) == 0 {
            for worker in &mut self.workers {
                worker.batcher.outboxes[ahead].is_split = is_split;
            }
        }
    }

    /// Makes the next layer the current one, and gives its size.
    fn next_layer(&mut self) -> usize {
        let size = self.waiting(0);
        for (worker, current) in self.workers.iter_mut().zip(&mut self.current) {
            let [next, later] = &mut worker.batcher.outboxes;
            current.clear();
            swap(current, next);
            swap(next, later);
        }
        size
    }

    fn forwards(
        &mut self,
        context: &Context,
        plies: u32,
        size: usize,
        room: isize,
    ) -> Result<Work, Stop> {
        let is_splitting = size >= SMALLEST_SPLITTING_LAYER;
        (0..2).for_each(|ahead| self.split_if_empty(ahead, is_splitting));
        self.crew
            .iter_mut()
            .filter(|_| is_splitting)
            .for_each(Crew::wake);
        self.workers
            .iter_mut()
            .for_each(|worker| worker.marks.push(worker.batcher.plan.mark()));
        let (store, outboxes) = (&self.store, &self.current[..]);
        let layer = Layer {
            context,
            store,
            outboxes,
            plies,
            next_bucket: 0.into(),
            room: room.into(),
        };
        let is_shared = outboxes[0].is_split && size >= SMALLEST_SHARED_LAYER;
        let crew = self.crew.as_ref().filter(|_| is_shared);
        let outcome = on_each(crew, &mut self.workers, |worker| {
            // A worker that stops leaves no buckets for the others.
            worker
                .forwards(&layer)
                .inspect_err(|_| layer.next_bucket.store(usize::MAX / 2, Relaxed))
        });
        let mut work = Work::default();
        self.workers
            .iter_mut()
            .for_each(|worker| work += take(&mut worker.batcher.work));
        outcome.map(|()| work)
    }

    /// Lets `beyond` search the boards of the next two layers.
    fn hand_over(&mut self, job: Job, frontier: usize, beyond: &Beyond) -> Result<Work, Stop> {
        let mut work = Work::default();
        let layers = [self.take_layer(job.context)?, self.take_layer(job.context)?];
        for (layer, (places, mut nodes)) in (frontier..).zip(layers) {
            work += beyond(self, &mut nodes, job.plies_at(layer))?;
            for (place, node) in places.into_iter().zip(nodes) {
                self.store.slots().settle(place, node.value);
            }
        }
        Ok(work)
    }

    /// The next layer's distinct boards. Each bucket is sorted, so that the order does not depend on
    /// the threads.
    fn take_layer(&mut self, context: &Context) -> Result<(Vec<Place>, Vec<Node>), Stop> {
        self.next_layer();
        let (slots, distinct) = (self.store.slots(), &mut self.workers[0].distinct);
        let (mut places, mut nodes) = (Vec::new(), Vec::new());
        for bucket in 0..self.current[0].buckets() {
            if (context.is_late)() {
                return Err(Stop::Time);
            }
            let start = places.len();
            places.extend(distinct.find(slots, &self.current, bucket, context.is_late)?);
            places[start..].sort_by_cached_key(|&place| slots.board(place));
            let node = |&place| Node {
                board: slots.board(place),
                odds: slots.note(place),
                value: 0.0,
            };
            nodes.extend(places[start..].iter().map(node));
        }
        Ok((places, nodes))
    }
}

fn on_each(
    crew: Option<&Crew>,
    workers: &mut [Worker],
    task: impl Fn(&mut Worker) -> Result<(), Stop> + Sync,
) -> Result<(), Stop> {
    let Some(crew) = crew else {
        return workers.iter_mut().try_for_each(task);
    };
    crew.for_each(workers, |worker| worker.outcome = task(worker));
    workers
        .iter_mut()
        .try_for_each(|worker| replace(&mut worker.outcome, Ok(())))
}
