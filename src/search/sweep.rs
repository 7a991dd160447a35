//! One pass forwards and backwards over the layers.

use super::Stop;
use super::chunk::{CHUNK, Context, Work};
use super::index::Bucket;
use super::layer::{MAX_SHARDS, Node, Shard};
use super::plan::{Outbox, Plan};
use rayon::{ThreadPool, prelude::*};

/// What a stored board and a stored spawn are taken to need. Memory is judged by these counts, not
/// by the allocator, so that the same searches fit for any number of threads.
const NODE_BYTES: usize = 24;
const SPAWN_BYTES: usize = 16;
/// A smaller layer is not worth waking the threads for.
const SMALLEST_SHARED_LAYER: usize = 2 * CHUNK;
/// Chunks for each thread between two rounds of storing their replies.
const CHUNKS_PER_THREAD: usize = 8;
/// What one chunk's outboxes are taken to need: half of their worst case, as many replies coincide.
const OUTBOX_BYTES: usize = CHUNK * 15 * 2 * 4 * 16 / 2;

fn counted_bytes(boards: usize, work: &Work) -> usize {
    boards * NODE_BYTES + work.stored_spawns * SPAWN_BYTES
}

#[derive(Default)]
struct Layer {
    shards: Vec<Shard>,
    /// For each chunk, and for each tile.
    plans: Vec<[Plan; 2]>,
}

impl Layer {
    fn len(&self) -> usize {
        self.shards.iter().map(|shard| shard.nodes.len()).sum()
    }

    fn chunks(&mut self) -> Vec<(&mut [Node], &mut [Plan; 2])> {
        let count = self.shards.iter().map(|shard| shard.nodes.len().div_ceil(CHUNK)).sum();
        self.plans.resize_with(self.plans.len().max(count), Default::default);
        self.shards
            .iter_mut()
            .flat_map(|shard| shard.nodes.chunks_mut(CHUNK))
            .zip(&mut self.plans)
            .collect()
    }
}

/// One search of some boards.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub context: &'a Context<'a>,
    pub pool: Option<&'a ThreadPool>,
    /// Plies left after the boards.
    pub plies: u32,
    pub memory: usize,
}

impl Job<'_> {
    pub fn plies_at(&self, layer: usize) -> u32 {
        self.plies.saturating_sub(2 * layer as u32)
    }

    /// Runs `task`, on the pool if a layer of this size gains from it, and tells it which.
    fn share<T: Send>(&self, size: usize, task: impl FnOnce(bool) -> T + Send) -> T {
        match self.pool.filter(|_| size >= SMALLEST_SHARED_LAYER) {
            Some(pool) => pool.install(|| task(true)),
            None => task(false),
        }
    }
}

fn try_each<T: Send>(
    shared: bool,
    items: &mut [T],
    task: impl Fn(usize, &mut T) -> Result<(), Stop> + Sync,
) -> Result<(), Stop> {
    if shared {
        items
            .par_iter_mut()
            .with_max_len(1)
            .enumerate()
            .try_for_each(|(number, item)| task(number, item))
    } else {
        items.iter_mut().enumerate().try_for_each(|(number, item)| task(number, item))
    }
}

/// Turns the chances of boards with this many plies left into their values.
type Beyond<'a> = dyn FnMut(&mut [Node], u32) -> Result<Work, Stop> + 'a;

/// The layers and buffers, which are kept from one search to the next.
#[derive(Default)]
pub struct Sweep {
    layers: Vec<Layer>,
    outboxes: Vec<[Outbox; 2]>,
}

impl Sweep {
    /// Turns the chance of each of `roots` into its value. The layers from `frontier` on are not
    /// stored whole: `beyond` searches their boards.
    pub fn run(
        &mut self,
        job: Job,
        roots: &mut [Node],
        frontier: usize,
        beyond: &mut Beyond,
    ) -> Result<Work, Stop> {
        let depth = job.plies.div_ceil(2) as usize;
        self.reset(job, depth);
        self.layers[0].shards[0].nodes.extend_from_slice(roots);
        let (mut work, mut fitting) = (Work::default(), 0);
        for layer in 0..depth.min(frontier) {
            if counted_bytes(self.layers.iter().map(Layer::len).sum(), &work) <= job.memory / 2 {
                fitting = layer;
            }
            // One board must be searched however little memory is left.
            let memory = if layer == 0 && roots.len() == 1 { usize::MAX } else { job.memory };
            match self.forwards(Job { memory, ..job }, layer, &mut work) {
                Err(Stop::Memory { .. }) => return Err(Stop::Memory { frontier: fitting }),
                other => other?,
            }
        }
        for layer in frontier.min(depth)..depth {
            work += self.hand_over(layer, |nodes| beyond(nodes, job.plies_at(layer)))?;
        }
        for layer in (0..depth.min(frontier)).rev() {
            self.backwards(job, layer)?;
        }
        roots.copy_from_slice(&self.layers[0].shards[0].nodes);
        Ok(work)
    }

    fn reset(&mut self, job: Job, depth: usize) {
        let threads = job.pool.map_or(1, ThreadPool::current_num_threads);
        let chunks_at_once = if threads == 1 { 1 } else { threads * CHUNKS_PER_THREAD };
        self.outboxes.resize_with(
            chunks_at_once.min(job.memory / 4 / OUTBOX_BYTES).max(1),
            Default::default,
        );
        // Two more than are searched, so that every layer has somewhere to send replies.
        self.layers.resize_with(self.layers.len().max(depth + 2), Layer::default);
        for layer in &mut self.layers {
            layer.shards.resize_with(threads.min(MAX_SHARDS), Shard::default);
            for shard in &mut layer.shards {
                shard.nodes.clear();
                shard.index.clear();
            }
        }
    }

    pub fn reserved_bytes(&self) -> usize {
        let shards = self.layers.iter().flat_map(|layer| &layer.shards);
        let plans = self.layers.iter().flat_map(|layer| &layer.plans).flatten();
        shards
            .map(|shard| {
                size_of::<Node>() * shard.nodes.capacity()
                    + size_of::<Bucket>() * shard.index.capacity()
            })
            .sum::<usize>()
            + plans.map(Plan::reserved_bytes).sum::<usize>()
    }

    fn forwards(&mut self, job: Job, number: usize, work: &mut Work) -> Result<(), Stop> {
        let (earlier, later) = self.layers.split_at_mut(number + 1);
        let stored: usize = earlier.iter().map(Layer::len).sum();
        let (layer, outboxes, context) = (&mut earlier[number], &mut self.outboxes, job.context);
        let size = layer.len();
        // This layer is complete, so its index can serve the next one that is started.
        for (done, next) in
            layer.shards.iter_mut().zip(&mut later[context.rules.strides()[1] - 1].shards)
        {
            if done.index.capacity() > next.index.capacity() && next.nodes.is_empty() {
                next.index = std::mem::take(&mut done.index);
                next.index.clear();
            }
        }
        job.share(size, |shared| {
            for chunks in layer.chunks().chunks_mut(outboxes.len()) {
                let mut round: Vec<_> = chunks
                    .iter_mut()
                    .zip(&mut *outboxes)
                    .map(|(chunk, outboxes)| (chunk, outboxes, Work::default()))
                    .collect();
                try_each(shared, &mut round, |_, ((nodes, plans), outboxes, work)| {
                    context
                        .advance(nodes, job.plies_at(number), plans, outboxes)
                        .map(|done| *work = done)
                })?;
                round.iter().for_each(|&(.., done)| *work += done);
                for (tile, stride) in context.rules.strides().into_iter().enumerate() {
                    let parcels = round
                        .iter()
                        .map(|((_, plans), outboxes, _)| (&outboxes[tile], &plans[tile]));
                    let parcels: Vec<_> =
                        parcels.filter(|(outbox, _)| !outbox.boards.is_empty()).collect();
                    deliver(job, shared, &parcels, &mut later[stride - 1].shards, size)?;
                }
                if counted_bytes(stored + later[0].len() + later[1].len(), work) > job.memory {
                    return Err(Stop::Memory { frontier: 0 });
                }
            }
            Ok(())
        })
    }

    /// Lets `search` fill in a layer's values. Its boards are sorted, so that how `search` splits
    /// them up does not depend on the threads.
    fn hand_over(
        &mut self,
        number: usize,
        search: impl FnOnce(&mut [Node]) -> Result<Work, Stop>,
    ) -> Result<Work, Stop> {
        let shards = &mut self.layers[number].shards;
        shards.iter_mut().for_each(|shard| shard.index = Vec::new());
        let mut sorted: Vec<Node> = shards.iter().flat_map(|shard| &shard.nodes).copied().collect();
        sorted.sort_unstable_by_key(|node| node.board);
        let work = search(&mut sorted)?;
        for node in shards.iter_mut().flat_map(|shard| &mut shard.nodes) {
            node.number = sorted[sorted.partition_point(|other| other.board < node.board)].number;
        }
        Ok(work)
    }

    fn backwards(&mut self, job: Job, number: usize) -> Result<(), Stop> {
        let (earlier, later) = self.layers.split_at_mut(number + 1);
        let (layer, context) = (&mut earlier[number], job.context);
        if job.plies_at(number) <= 2 {
            return Ok(());
        }
        job.share(layer.len(), |shared| {
            try_each(shared, &mut layer.chunks(), |_, (nodes, plans)| {
                for (tile, stride) in context.rules.strides().into_iter().enumerate() {
                    context.collect(nodes, tile, &plans[tile], &later[stride - 1].shards);
                }
                if (context.is_late)() { Err(Stop::Time) } else { Ok(()) }
            })
        })
    }
}

/// Stores replies in their layer, one thread to a shard. They come from a layer of `senders` boards.
fn deliver(
    job: Job,
    shared: bool,
    parcels: &[(&Outbox, &Plan)],
    shards: &mut [Shard],
    senders: usize,
) -> Result<(), Stop> {
    let count = shards.len();
    try_each(shared && !parcels.is_empty(), shards, |own, shard| {
        // Threads start at different parcels, so that they do not write to the same links.
        let (first, rest) = parcels.split_at(own * parcels.len() / count);
        for (outbox, plan) in rest.iter().chain(first) {
            // Layers seldom grow less than this, and starting large saves rebuilding the index.
            let expected = (2 * senders).min(job.memory / 4 / NODE_BYTES) / count;
            shard.make_room(
                expected.max(shard.nodes.len() + outbox.boards.len()),
                job.context.is_late,
            )?;
            shard.insert((own, count), &outbox.boards, &outbox.chances, &plan.links);
        }
        Ok(())
    })
}
