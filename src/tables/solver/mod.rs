//! Finds the chance of every board of a formation, from the largest tile sum down.
//!
//! An *afterstate* is a board that a move has left, and a *position* is one that waits for a move.
//! A layer's afterstates are valued from the positions of the next two layers, and then its
//! positions from its afterstates. So three layers are in memory at a time.
//!
//! Each board's chance is worked out by one thread, in one order of operations, so the result does
//! not depend on the number of threads.

mod index;
mod keep;
mod layer;
mod lines;
mod moves;
mod spawns;
mod store;

pub use index::Index;
pub use keep::{BYTES_PER_KEPT_BOARD, follow_good_play};
pub use store::Store;

use crate::error::{Context, Result};
use crate::simd::{Pages, Simd};
use crate::strategy::Goal;
use layer::{Batch, Layer, Slots};
use rayon::prelude::*;

/// Solves every layer that the store lacks. The goal sees boards as the formation is written.
pub fn solve(
    index: &Index,
    goal: &Goal,
    four_chance: f64,
    simd: Simd,
    store: &mut Store,
) -> Result<()> {
    let mut afterstates = LayerBuffer::new(index)?;
    // The positions of the layers that a new 2 and a new 4 lead to.
    let mut two = LayerBuffer::new(index)?;
    let mut four = LayerBuffer::new(index)?;
    let first_solved = store.first_solved();
    let sizes = index.numbering.layer_sizes().iter().enumerate();
    for (layer, &size) in sizes.take(first_solved + 2).rev() {
        if size > 0 && layer >= first_solved {
            afterstates.slots.move_to(index, layer);
            store.recall(layer, &mut afterstates.chances[..size as usize])?;
        } else if size > 0 {
            let spawns = spawns::Spawns {
                index,
                goal,
                four_chance: four_chance as f32,
                two: two.layer(),
                four: four.layer(),
            };
            let batches = afterstates.reuse_for(index, layer);
            batches.for_each(|batch| {
                simd.run_with_avx2_at_most(
                    #[inline(always)]
                    || spawns.value(batch),
                );
            });
            store.add(layer, &afterstates.layer().chances[..size as usize])?;
        }
        if size > 0 {
            let moves = moves::Moves {
                index,
                afterstates: afterstates.layer(),
            };
            // No lower layer needs the positions after a 4, so this layer's take their memory.
            let batches = four.reuse_for(index, layer);
            batches.for_each_init(moves::Scratch::new, |scratch, batch| {
                simd.run_with_avx2_at_most(
                    #[inline(always)]
                    || moves.value(batch, scratch),
                );
            });
        }
        std::mem::swap(&mut two, &mut four);
    }
    Ok(())
}

/// Memory for the chances of any one layer.
struct LayerBuffer {
    slots: Slots,
    chances: Pages<f32>,
}

impl LayerBuffer {
    fn new(index: &Index) -> Result<Self> {
        let len = usize::try_from(index.numbering.largest_layer()).unwrap_or(usize::MAX);
        Ok(Self {
            slots: Slots::new(index),
            chances: Pages::zeroed(len).context("there is not enough memory")?,
        })
    }

    fn layer(&self) -> Layer<'_> {
        Layer {
            slots: &self.slots,
            chances: &self.chances,
        }
    }

    fn reuse_for<'a>(
        &'a mut self,
        index: &'a Index,
        layer: usize,
    ) -> impl ParallelIterator<Item = Batch<'a>> {
        self.slots.move_to(index, layer);
        self.slots.batches(index, &mut self.chances)
    }
}
