//! One thread's part of a layer, forwards and backwards.

use super::Odds;
use super::distinct::Distinct;
use super::groups::{Group, Groups, MOST_BOARDS};
use super::outbox::Outbox;
use super::plan::{Mark, Plan};
use super::step::{Context, Scratch};
use super::store::{Place, Slots, Store};
use super::{LogChance, Stop, Work};
use crate::simd::PerReply;
use std::ops::Range;
use std::sync::atomic::{AtomicIsize, AtomicUsize, Ordering::Relaxed};

/// A layer that threads are searching.
pub struct Layer<'a> {
    pub context: &'a Context<'a>,
    pub store: &'a Store,
    /// Its boards, from each thread.
    pub outboxes: &'a [Outbox],
    /// What its boards have left.
    pub plies: u32,
    pub next_bucket: AtomicUsize,
    /// How many more replies may be stored.
    pub room: AtomicIsize,
}

impl Layer<'_> {
    fn claim_room(&self, replies: usize) -> Result<(), Stop> {
        let fits = self.room.fetch_sub(replies as isize, Relaxed) >= replies as isize;
        if fits { Ok(()) } else { Err(Stop::FULL) }
    }
}

#[repr(align(128))] // Threads must not share a cache line.
pub struct Worker {
    pub distinct: Distinct,
    pub batcher: Batcher,
    /// The plan's height before each layer that is yet to be gone through backwards.
    pub marks: Vec<Mark>,
    pub outcome: Result<(), Stop>,
}

/// Searches distinct boards.
pub struct Batcher {
    groups: Box<Groups>,
    scratch: Box<Scratch>,
    links: Box<PerReply<Place>>,
    /// For the next layer and the one after it.
    pub outboxes: [Outbox; 2],
    pub slab: Range<Place>,
    pub plan: Plan,
    pub work: Work,
}

impl Worker {
    pub fn new() -> Self {
        let batcher = Batcher {
            groups: Groups::new(),
            scratch: Scratch::new(),
            links: Box::new([0; _]),
            outboxes: Default::default(),
            slab: 0..0,
            plan: Plan::default(),
            work: Work::default(),
        };
        Self {
            distinct: Distinct::default(),
            batcher,
            marks: Vec::new(),
            outcome: Ok(()),
        }
    }

    /// Takes buckets until none is left. Each board gets the part of its value that is known already,
    /// and the replies that are searched on go to the outboxes.
    pub fn forwards(&mut self, layer: &Layer) -> Result<(), Stop> {
        let (batcher, slots) = (&mut self.batcher, layer.store.slots());
        batcher.groups.clear();
        let buckets = std::iter::repeat_with(|| layer.next_bucket.fetch_add(1, Relaxed));
        for bucket in buckets.take_while(|&bucket| bucket < layer.outboxes[0].buckets()) {
            let places =
                self.distinct
                    .find(slots, layer.outboxes, bucket, layer.context.is_late)?;
            if layer.context.least_score.is_finite() && layer.plies < layer.context.plies {
                batcher.add_hopeful(places, layer)?;
            } else {
                batcher.add(places, layer)?;
            }
        }
        self.distinct.trim();
        let mut first = 0;
        while let Some(group) = batcher.groups.next_waiting(first) {
            batcher.search(group, layer)?;
            first = group + 1;
        }
        Ok(())
    }

    /// Completes the values of this worker's boards in the latest layer.
    pub fn backwards(&mut self, context: &Context, slots: Slots) -> Result<(), Stop> {
        let Batcher { plan, scratch, .. } = &mut self.batcher;
        // The mark stays until the end, so that a search that stops here still frees these entries.
        let mark = *self
            .marks
            .last()
            .expect("the layer was gone through forwards");
        let mut entries = plan.since(mark).peekable();
        while let Some(entry) = entries.next() {
            if let Some(next) = entries.peek() {
                next.links
                    .iter()
                    .step_by(2)
                    .for_each(|&link| slots.prefetch(link));
                next.places.iter().for_each(|&place| slots.prefetch(place));
            }
            if (context.is_late)() {
                return Err(Stop::Time);
            }
            context.collect(entry, slots, scratch);
        }
        drop(entries);
        plan.truncate(mark);
        self.marks.pop();
        Ok(())
    }
}

impl Batcher {
    fn add(&mut self, mut places: &[Place], layer: &Layer) -> Result<(), Stop> {
        while let Some(full) = self
            .groups
            .fill(&mut places, layer.store.slots(), layer.context)
        {
            self.search(full, layer)?;
        }
        Ok(())
    }

    fn add_hopeful(&mut self, places: &[Place], layer: &Layer) -> Result<(), Stop> {
        let (slots, mut hopeful) = (layer.store.slots(), [0; MOST_BOARDS]);
        places.chunks(MOST_BOARDS).try_for_each(|places| {
            let places =
                layer
                    .context
                    .settle_hopeless(places, slots, &mut self.scratch, &mut hopeful);
            if (layer.context.is_late)() {
                Err(Stop::Time)
            } else {
                self.add(places, layer)
            }
        })
    }

    fn search(&mut self, group: Group, layer: &Layer) -> Result<(), Stop> {
        let (context, slots, scratch) = (layer.context, layer.store.slots(), &mut *self.scratch);
        if (context.is_late)() {
            return Err(Stop::Time);
        }
        let (batch, strides) = (self.groups.take(group), context.rules.strides());
        let (count, shares) = (batch.places.len(), context.spawns.chances(batch.cells));
        let stored =
            [0, 1].map(|tile| batch.is_likely[tile] && layer.plies as usize > 2 * strides[tile]);
        let tiles = shares.iter().filter(|&&share| share > 0.0).count();
        let moves = if layer.plies == 1 { 1 } else { 4 };
        self.work.nodes += (count * batch.cells * tiles * moves) as u64;
        self.work.met_horizon |= layer.plies == 1 || stored != batch.is_likely;
        let has_odds = context.rules.pruning.probability > 0.0;
        if layer.plies > 1 {
            context.expand(
                batch,
                stored.map(|stored| stored && has_odds),
                slots,
                scratch,
            );
        }
        for tile in 0..2 {
            if stored[tile] {
                let (outbox, replies) = (
                    &mut self.outboxes[strides[tile] - 1],
                    &scratch.replies[tile],
                );
                let cost = context.spawns.costs(batch.cells)[tile];
                let odds = replies
                    .tags
                    .iter()
                    .map(|&tag| LogChance::from_bits(tag as Odds).pay(cost).to_bits());
                let links = &mut self.links[..replies.len];
                layer.claim_room(replies.len)?;
                outbox.send(
                    (layer.store, &mut self.slab),
                    context.simd,
                    &replies.boards,
                    odds,
                    links,
                )?;
                self.plan.push(batch, tile, replies, links);
            }
            if stored[tile] || shares[tile] == 0.0 {
                scratch.sums[tile][..count].fill(0.0);
            } else if layer.plies == 1 {
                context.score_spawns(batch, tile, scratch);
            } else {
                context.score_replies(batch, tile, scratch);
            }
        }
        let [twos, fours] = &scratch.sums;
        for ((&place, two), four) in batch.places.iter().zip(twos).zip(fours) {
            slots.settle(place, two * shares[0] + four * shares[1]);
        }
        Ok(())
    }
}
