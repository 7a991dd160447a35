//! Values a layer's afterstates from the positions of the next two layers.

use super::index::{HeadRun, Index, Shapes, digit};
use super::layer::{Batch, Layer};
use super::lines::{self, Filling};
use crate::game::Board;
use crate::strategy::Goal;
use crate::tables::numbering::TAIL;
use std::array;

pub struct Spawns<'a> {
    pub index: &'a Index<'a>,
    pub goal: &'a Goal,
    pub four_chance: f32,
    /// The positions that a new 2 leads to, and a new 4.
    pub two: Layer<'a>,
    pub four: Layer<'a>,
}

impl Spawns<'_> {
    /// Gives each afterstate 1 at the goal, or else the mean over the new tiles. Other boards get 0.
    #[inline(always)]
    pub fn value(&self, mut batch: Batch) {
        let run = batch.run;
        for (tail, totals) in batch.tails.iter().zip(&mut batch.strips) {
            totals.fill(0.0);
            self.add_head_spawns(run, tail, totals);
            self.add_tail_spawns(run, tail, totals);

            let shape = shape_of(tail);
            let empty_in_tail = lines::empty_cells(&tail.ranks).count() as u8;
            let heads = run.afterstate_shapes.iter().zip(&run.empty_counts);
            for (total, (shapes, empty_in_head)) in totals.iter_mut().zip(heads) {
                let mean = *total / f32::from(empty_in_head.wrapping_add(empty_in_tail));
                *total = if shapes & shape != 0 { mean } else { 0.0 };
            }
        }
        if !run.promising.is_empty() {
            self.mark_goals(batch);
        }
    }

    #[inline(always)]
    fn add_head_spawns(&self, run: &HeadRun, tail: &Filling, totals: &mut [f32]) {
        let twos = self.two.strip(tail.code);
        let fours = self.four.strip(tail.code);
        for spawn in &run.spawns {
            let [two, four] = spawn.orders;
            totals[spawn.head as usize] += self.mean(twos[two as usize], fours[four as usize]);
        }
    }

    /// A new tile in the tail leaves the heads as they are, so whole strips are added.
    #[inline(always)]
    fn add_tail_spawns(&self, run: &HeadRun, tail: &Filling, totals: &mut [f32]) {
        for cell in lines::empty_cells(&tail.ranks) {
            let value = self.index.digit_values[TAIL + cell];
            let twos = &self.two.strip(tail.code + value)[run.first_order..];
            let fours = &self.four.strip(tail.code + 2 * value)[run.first_order..];
            for ((total, &two), &four) in totals.iter_mut().zip(twos).zip(fours) {
                *total += self.mean(two, four);
            }
        }
    }

    #[inline(always)]
    fn mean(&self, two: f32, four: f32) -> f32 {
        (1.0 - self.four_chance) * two + self.four_chance * four
    }

    fn mark_goals(&self, mut batch: Batch) {
        let run = batch.run;
        let mut candidates = Vec::new();
        let mut places = Vec::new();
        for (number, tail) in batch.tails.iter().enumerate() {
            let shape = shape_of(tail);
            let digits: u128 = bytemuck::cast(tail.ranks.map(|rank| 1_u32 << digit(rank)));
            let mut turned = [0; 16];
            turned[TAIL..].copy_from_slice(&tail.ranks);
            let written = self.index.numbering.turn_back(turned);
            for promising in &run.promising {
                let head = promising.head as usize;
                let hopeless: u128 = bytemuck::cast(promising.hopeless);
                if hopeless & digits == 0 && run.afterstate_shapes[head] & shape != 0 {
                    let ranks = array::from_fn(|cell| promising.written[cell] | written[cell]);
                    candidates.push(Board(ranks));
                    places.push((number, head));
                }
            }
        }
        self.goal.find(&candidates, |found| {
            let (tail, head) = places[found];
            batch.strips[tail][head] = 1.0;
        });
    }
}

fn shape_of(tail: &Filling) -> Shapes {
    1 << lines::empty_mask(&tail.ranks)
}
