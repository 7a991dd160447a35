//! One thread's part of a layer, forwards and backwards.

use super::arena::{Arena, Slot};
use super::batch::MAX_BATCH;
use super::context::{Context, Stop};
use super::duplicates::DuplicateFinder;
use super::expand::Expander;
use super::groups::{Group, Groups};
use super::layer::Layer;
use super::outbox::Outboxes;
use super::scratch::Scratch;
use super::tape::{Entry, Tape};
use crate::search::Work;

#[repr(align(128))] // Threads must not share a cache line.
pub struct Worker {
    duplicates: DuplicateFinder,
    groups: Box<Groups>,
    scratch: Box<Scratch>,
    outboxes: Outboxes,
    tape: Tape,
}

impl Worker {
    pub fn new() -> Self {
        Self {
            duplicates: DuplicateFinder::default(),
            groups: Groups::new(),
            scratch: Scratch::new(),
            outboxes: Outboxes::new(),
            tape: Tape::default(),
        }
    }

    /// Takes the layer's buckets until none is left, and expands their afterstates.
    pub fn expand(&mut self, layer: &Layer) -> Result<Work, Stop> {
        let Layer {
            context,
            arena,
            outboxes,
            ..
        } = *layer;
        // `max_drop` spares the first moves.
        let has_max_drop =
            context.iteration.least_score.is_finite() && layer.plies < context.iteration.plies;
        self.groups.clear();
        self.tape.start_layer();
        let mut expander = Expander {
            layer,
            scratch: &mut self.scratch,
            outboxes: &mut self.outboxes,
            tape: &mut self.tape,
        };
        let mut kept = [Slot::UNUSED; MAX_BATCH];
        let mut work = Work::default();

        while let Some(bucket) = layer.buckets.claim() {
            // Step 1. Merge equal afterstates.
            let originals =
                self.duplicates
                    .originals(arena, outboxes, bucket, context.is_wide(), || {
                        context.check_time()
                    })?;

            for mut slots in originals.chunks(MAX_BATCH) {
                // Step 2. Under `max_drop`, those that score too little become leaves.
                if has_max_drop {
                    slots = prune_by_score(slots, &mut kept, expander.scratch, layer);
                    context.check_time()?;
                }

                // Step 3. Sort the others into groups, and expand each group that fills up.
                while let Some(full) = self.groups.fill(&mut slots, arena, context) {
                    work += expander.expand(self.groups.take(full))?;
                }
            }
            if layer.expands_each_bucket {
                work += expand_rest(&mut self.groups, &mut expander)?;
            }
        }
        self.duplicates.trim();

        // Step 4. Expand what is left in the groups.
        work += expand_rest(&mut self.groups, &mut expander)?;
        Ok(work)
    }

    /// Adds what their stored replies are worth to the afterstates of the last layer on the tape,
    /// and takes that layer off it.
    pub fn back_up(&mut self, arena: &Arena, context: &Context) -> Result<(), Stop> {
        let values = arena.values();
        let mut entries = self.tape.last_layer().peekable();
        while let Some(entry) = entries.next() {
            if let Some(&next) = entries.peek() {
                prefetch(next, arena);
            }
            context.check_time()?;
            self.scratch.sum_stored_replies(entry, values, context);
            let chance = context.spawns.chances(entry.cells)[entry.tile];
            for (&parent, sum) in entry.parents.iter().zip(self.scratch.sums(entry.tile)) {
                values.add(parent, sum * chance);
            }
        }
        drop(entries);
        self.tape.truncate(self.tape.layers() - 1);
        Ok(())
    }

    pub fn outboxes(&self) -> &Outboxes {
        &self.outboxes
    }

    pub fn outboxes_mut(&mut self) -> &mut Outboxes {
        &mut self.outboxes
    }

    /// The layers that are expanded and not yet backed up.
    pub fn open_layers(&self) -> usize {
        self.tape.layers()
    }

    /// Forgets all that is queued, and all but the first `open_layers` layers.
    pub fn unwind(&mut self, open_layers: usize) {
        self.tape.truncate(open_layers);
        self.outboxes.clear();
    }

    pub fn tape_bytes(&self) -> usize {
        self.tape.reserved_bytes()
    }

    pub fn free_tape(&mut self) {
        self.tape = Tape::default();
    }
}

fn expand_rest(groups: &mut Groups, expander: &mut Expander) -> Result<Work, Stop> {
    let mut work = Work::default();
    for group in Group::all() {
        if !groups.is_empty(group) {
            work += expander.expand(groups.take(group))?;
        }
    }
    Ok(work)
}

/// Gives each afterstate that scores too little its score as its value, and lists the others.
fn prune_by_score<'a>(
    slots: &[Slot],
    kept: &'a mut [Slot; MAX_BATCH],
    scratch: &mut Scratch,
    layer: &Layer,
) -> &'a [Slot] {
    let afterstates = layer.arena.afterstates();
    let least_score = layer.context.iteration.least_score;
    let scores = scratch.score(slots, afterstates, layer.context);
    let mut count = 0;
    for (&slot, &score) in slots.iter().zip(scores) {
        // The outcome is hard to foresee, so this has no branch.
        let is_kept = score >= least_score;
        afterstates.settle_if(!is_kept, slot, score);
        kept[count % MAX_BATCH] = slot;
        count += usize::from(is_kept);
    }
    &kept[..count]
}

#[inline(always)]
fn prefetch(entry: Entry, arena: &Arena) {
    let values = arena.values();
    // A bucket's replies are side by side, so every second one reaches most cache lines.
    for &reply in entry.replies.iter().step_by(2) {
        values.prefetch(reply);
    }
    for &parent in entry.parents {
        values.prefetch(parent);
    }
}
