//! Values a layer's positions from its afterstates.

use super::index::{DIGITS, HeadRun, Index, RUN, Shapes, digit};
use super::layer::{Batch, Layer};
use super::lines::{self, BROKEN, Filling, head_number, tail_number};
use crate::tables::vector::for_each_set;
use std::array;

pub struct Moves<'a> {
    pub index: &'a Index<'a>,
    pub afterstates: Layer<'a>,
}

/// The two halves of a code, for each head of a run.
#[derive(Clone)]
struct Codes {
    heads: [u32; RUN],
    tails: [u32; RUN],
}

/// A thread's working arrays.
pub struct Scratch {
    /// By a column and the tail's digit in it, the column after the move at hand.
    columns: [Vec<Codes>; 4],
    /// The whole boards after that move.
    slid: Codes,
    is_wanted: [bool; RUN],
    /// Each wanted board's head, and its slot.
    lookups: [(u32, u32); RUN],
}

impl Scratch {
    pub fn new() -> Self {
        let codes = Codes {
            heads: [0; RUN],
            tails: [0; RUN],
        };
        Self {
            columns: array::from_fn(|_| vec![codes.clone(); DIGITS]),
            slid: codes,
            is_wanted: [false; RUN],
            lookups: [(0, 0); RUN],
        }
    }
}

impl Moves<'_> {
    /// Gives each position the chance of its best move. A board that follows no move and new tile
    /// may get less.
    #[inline(always)]
    pub fn value(&self, mut batch: Batch, scratch: &mut Scratch) {
        for (tail, best) in batch.tails.iter().zip(&mut batch.strips) {
            self.try_sideways(batch.run, tail, best);
        }
        scratch.is_wanted.fill(false);
        for way in 0..2 {
            self.try_vertical(&mut batch, way, scratch);
        }
    }

    /// Left and right. The head and the tail move apart, so a strip's boards all land in one strip.
    #[inline(always)]
    fn try_sideways(&self, run: &HeadRun, tail: &Filling, best: &mut [f32]) {
        best.fill(0.0);
        for (slid, slides) in tail.slid.into_iter().zip(&run.slides) {
            if slid == BROKEN {
                continue;
            }
            let strip = self.afterstates.strip(slid);
            // A move is legal only if it changes the tail or the head.
            if slid != tail.code {
                let unmoved = strip[run.first_order..].iter().zip(&slides.stays);
                for (best, (&chance, &stays)) in best.iter_mut().zip(unmoved) {
                    *best = higher(*best, if stays { chance } else { 0.0 });
                }
            }
            for slide in &slides.changes {
                let best = &mut best[slide.head as usize];
                *best = higher(*best, strip[slide.order as usize]);
            }
        }
    }

    /// Up or down. A column's result depends on only one cell of the tail, so tails share it.
    #[inline(always)]
    fn try_vertical(&self, batch: &mut Batch, way: usize, scratch: &mut Scratch) {
        let run = batch.run;
        let columns = &self.index.columns[way];
        let head_orders = &self.index.head_orders[..];
        let strip_starts = &self.afterstates.slots.strip_starts[..];
        let chances = self.afterstates.chances;
        let mut is_looked_up = [[false; DIGITS]; 4];
        for (tail, best) in batch.tails.iter().zip(&mut batch.strips) {
            let best = &mut **best;
            let digits = tail.ranks.map(digit);
            if (0..4).any(|at| columns[at].always_breaks[digits[at]]) {
                continue;
            }
            for (at, digit) in digits.into_iter().enumerate() {
                if !is_looked_up[at][digit] {
                    let slid = &columns[at].slid[digit..];
                    let Codes { heads, tails } = &mut scratch.columns[at][digit];
                    for ((head, tail), &start) in
                        heads.iter_mut().zip(tails).zip(&run.column_starts[at])
                    {
                        *head = head_number(slid[start as usize]);
                        *tail = tail_number(slid[start as usize]);
                    }
                    is_looked_up[at][digit] = true;
                }
            }
            add_columns(run, tail, scratch);
            let slid = &scratch.slid;
            let lookups = &mut scratch.lookups;
            let mut count = 0;
            let is_wanted = &scratch.is_wanted[..best.len().next_multiple_of(64)];
            for_each_set(is_wanted, |at| {
                let start = strip_starts[slid.tails[at] as usize];
                lookups[count] = (at as u32, start + head_orders[slid.heads[at] as usize]);
                count += 1;
            });
            // These reads often miss the cache. In a loop this short, many wait at once.
            for &(at, slot) in &lookups[..count] {
                best[at as usize] = higher(best[at as usize], chances[slot as usize]);
            }
        }
    }
}

/// Adds the columns up into boards, and marks the few that are worth a lookup: the position can
/// arise, and the move is legal and keeps the formation.
#[inline(always)]
fn add_columns(run: &HeadRun, tail: &Filling, scratch: &mut Scratch) {
    let empty_mask = lines::empty_mask(&tail.ranks);
    let shape: Shapes = 1 << empty_mask;
    let new_cells = lines::new_cells(&tail.ranks);
    let earlier_shapes: Shapes = new_cells.map(|cell| 1 << (empty_mask | 1 << cell)).sum();
    let unmoved_tail = tail_number(tail.code);

    let count = run.numbers.len().min(RUN);
    let unmoved_heads = &run.numbers[..count];
    let afterstate_shapes = &run.afterstate_shapes[..count];
    let position_shapes = &run.position_shapes[..count];
    let [a, b, c, d] = array::from_fn(|at| &scratch.columns[at][digit(tail.ranks[at])]);
    for at in 0..count {
        let head = a.heads[at] + b.heads[at] + c.heads[at] + d.heads[at];
        let tail = a.tails[at] + b.tails[at] + c.tails[at] + d.tails[at];
        let can_arise = position_shapes[at] & shape | afterstate_shapes[at] & earlier_shapes != 0;
        let is_legal = (head != unmoved_heads[at]) | (tail != unmoved_tail);
        scratch.slid.heads[at] = head;
        scratch.slid.tails[at] = tail;
        scratch.is_wanted[at] = can_arise & is_legal & (head < head_number(BROKEN));
    }
}

/// Unlike `f32::max`, which minds NaN, this is one instruction.
#[inline(always)]
fn higher(one: f32, other: f32) -> f32 {
    if one > other { one } else { other }
}
