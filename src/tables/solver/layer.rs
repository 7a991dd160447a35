//! Finding a layer's boards, and sharing them among threads.

use super::index::{HeadRun, Index, RUN};
use super::lines::{Code, Filling, tail_number};
use crate::tables::numbering::{Block, TAIL};
use rayon::prelude::*;

/// Where a layer's boards are, in a form that is quick to look up.
pub struct Slots {
    blocks: Vec<Block>,
    /// By a tail's number, where its strip starts. A tail that the layer lacks has any value.
    pub strip_starts: Vec<u32>,
}

/// A run of heads under all the tails of a block: what one thread works on at a time.
pub struct Batch<'a> {
    pub run: &'a HeadRun,
    pub tails: &'a [Filling],
    /// For each tail, the run's part of its strip.
    pub strips: Vec<&'a mut [f32]>,
}

impl Slots {
    pub fn new(index: &Index) -> Self {
        let choices = (TAIL..16).map(|cell| index.numbering.formation.choices(cell));
        Self {
            blocks: Vec::new(),
            strip_starts: vec![0; choices.product()],
        }
    }

    pub fn move_to(&mut self, index: &Index, layer: usize) {
        self.blocks.clear();
        self.blocks.extend(index.numbering.blocks(layer));
        for block in &self.blocks {
            let starts = (block.start..).step_by(block.heads);
            for (start, tail) in starts.zip(&index.tails[block.tail_sum]) {
                self.strip_starts[tail_number(tail.code) as usize] = start as u32;
            }
        }
    }

    pub fn strip_start(&self, code: Code) -> usize {
        self.strip_starts[tail_number(code) as usize] as usize
    }

    /// Cuts up the layer's chances.
    pub fn batches<'a>(
        &self,
        index: &'a Index,
        chances: &'a mut [f32],
    ) -> impl ParallelIterator<Item = Batch<'a>> {
        let mut batches = Vec::new();
        let mut rest = chances;
        for block in &self.blocks {
            let tails = &index.tails[block.tail_sum];
            let first = batches.len();
            batches.extend(index.runs[block.head_sum].iter().map(|run| Batch {
                run,
                tails,
                strips: Vec::with_capacity(tails.len()),
            }));
            for _ in tails {
                let (strip, later) = rest.split_at_mut(block.heads);
                rest = later;
                for (batch, part) in batches[first..].iter_mut().zip(strip.chunks_mut(RUN)) {
                    batch.strips.push(part);
                }
            }
        }
        batches.into_par_iter()
    }
}

/// The chances of one layer's boards.
#[derive(Clone, Copy)]
pub struct Layer<'a> {
    pub slots: &'a Slots,
    pub chances: &'a [f32],
}

impl<'a> Layer<'a> {
    /// The chances from the start of this tail's strip.
    pub fn strip(self, tail: Code) -> &'a [f32] {
        &self.chances[self.slots.strip_start(tail)..]
    }
}
