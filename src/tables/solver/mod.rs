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

pub use index::Index;
pub use keep::{BYTES_PER_KEPT_BOARD, follow_good_play};

use super::vector::vectorised;
use crate::game::Board;
use anyhow::{Context, Result};
use layer::{Batch, Layer, Slots};
use memmap2::MmapMut;
use rayon::prelude::*;

/// What a table is solved for. Its boards are turned as the formation is written.
pub trait Goal: Sync {
    /// False only if the goal holds on no board that has these ranks. `None` is any rank.
    fn may_hold(&self, ranks: [Option<u8>; 16]) -> bool;

    /// Calls `found` with the number of each board on which the goal holds.
    fn find(&self, boards: &[Board], found: impl FnMut(usize));
}

/// Solves every layer, and hands its afterstates' chances to `solved`, which may stop the work.
pub fn solve(
    index: &Index,
    goal: &impl Goal,
    four_chance: f64,
    mut solved: impl FnMut(usize, &[f32]) -> Result<()>,
) -> Result<()> {
    let mut afterstates = Room::new(index)?;
    // The positions of the layers that a new 2 and a new 4 lead to.
    let mut two = Room::new(index)?;
    let mut four = Room::new(index)?;
    for (layer, &size) in index.layout.layer_sizes().iter().enumerate().rev() {
        if size > 0 {
            let spawns = spawns::Spawns {
                index,
                goal,
                four_chance: four_chance as f32,
                two: two.layer(),
                four: four.layer(),
            };
            let batches = afterstates.reuse_for(index, layer);
            batches.for_each(|batch| {
                vectorised(
                    #[inline(always)]
                    || spawns.value(batch),
                );
            });
            solved(layer, &afterstates.layer().chances[..size as usize])?;

            let moves = moves::Moves {
                index,
                afterstates: afterstates.layer(),
            };
            // No lower layer needs the positions after a 4, so this layer's take their room.
            let batches = four.reuse_for(index, layer);
            batches.for_each_init(moves::Scratch::new, |scratch, batch| {
                vectorised(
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
struct Room {
    slots: Slots,
    memory: MmapMut,
}

impl Room {
    fn new(index: &Index) -> Result<Self> {
        let bytes = index.layout.largest_layer() as usize * size_of::<f32>();
        let memory = MmapMut::map_anon(bytes).context("there is not enough memory")?;
        // Lookups are scattered, so large pages save time. The system is free to refuse.
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::HugePage);
        Ok(Self {
            slots: Slots::new(index),
            memory,
        })
    }

    fn layer(&self) -> Layer<'_> {
        Layer {
            slots: &self.slots,
            chances: bytemuck::cast_slice(&self.memory),
        }
    }

    fn reuse_for<'a>(
        &'a mut self,
        index: &'a Index,
        layer: usize,
    ) -> impl ParallelIterator<Item = Batch<'a>> {
        self.slots.move_to(index, layer);
        self.slots
            .batches(index, bytemuck::cast_slice_mut(&mut self.memory))
    }
}
