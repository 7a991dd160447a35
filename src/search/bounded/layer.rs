//! The afterstates that have the same number of turns left, and the two steps that call each other.

use super::afterstate::Afterstate;
use super::leaves::BestLeaves;
use super::{Context, Late};
use crate::game::bitboard::{Bits, empties};
use crate::search::moves::POSITIONS;
use crate::simd::for_each_moves;
use foldhash::fast::FixedState;
use std::collections::HashMap;
use std::hint::select_unpredictable;

/// Afterstates whose spawns are listed together. It bounds the lists' memory, and the time between
/// two looks at the clock.
const CHUNK: usize = 64;

/// An afterstate's place in its layer.
type Place = u32;
const ILLEGAL: Place = 0;

#[derive(Default)]
pub struct Layer {
    afterstates: Vec<Afterstate>,
    places: HashMap<Bits, Place, FixedState>,
    /// For each position of the last `list`, its moves by `Direction`.
    moves: Vec<[Place; 4]>,
    /// Those that have a threshold.
    waiting: Vec<Place>,
    /// Buffers: boards and their values, for 2s and for 4s.
    boards: [Vec<Bits>; 2],
    values: [Vec<f64>; 2],
}

/// Writes what each position is worth to the player, who is to move. The moves' afterstates belong
/// to the last of `layers`, and are leaves if there is none.
pub fn value_turns(
    layers: &mut [Layer],
    positions: &[Bits],
    values: &mut [f64],
    context: &mut Context,
) -> Result<(), Late> {
    if positions.is_empty() {
        return Ok(());
    }
    context.work.nodes += 4 * positions.len() as u64;
    let Some((layer, deeper)) = layers.split_last_mut() else {
        return value_last_turns(positions, values, context);
    };
    layer.list(positions, context.least_score, context);
    layer.find_best_moves(deeper, context.floor, context)?;
    for (position, value) in values.iter_mut().enumerate() {
        // A move that was left unfinished has a bound below this.
        *value = context.turn_value(layer.bounds(position));
    }
    Ok(())
}

/// The same, where the moves lead to leaves.
fn value_last_turns(
    positions: &[Bits],
    values: &mut [f64],
    context: &mut Context,
) -> Result<(), Late> {
    context.work.met_horizon = true;
    for (positions, values) in positions
        .chunks(POSITIONS)
        .zip(values.chunks_mut(POSITIONS))
    {
        if (context.is_late)() {
            return Err(Late);
        }
        context.simd.run(BestLeaves {
            positions,
            values,
            evaluate: context.evaluate,
            floor: context.floor,
            loss: context.rules.loss_value(),
            leaves: context.leaves,
        });
    }
    Ok(())
}

impl Layer {
    pub fn clear(&mut self) {
        self.afterstates.clear();
        self.afterstates.push(Afterstate::NONE);
        self.places.clear();
        self.waiting.clear();
    }

    /// Makes the moves of some positions, and scores the afterstates that are new. Those that score
    /// less than `least_score` are leaves.
    pub fn list(&mut self, positions: &[Bits], least_score: f64, context: &Context) {
        let (new_boards, scores) = (&mut self.boards[0], &mut self.values[0]);
        new_boards.clear();
        self.moves.clear();
        let known = self.afterstates.len();
        for_each_moves(context.simd, positions, |position, afterstates| {
            let place = |board: Bits| {
                if board == position {
                    return ILLEGAL;
                }
                *self.places.entry(board).or_insert_with(|| {
                    new_boards.push(board);
                    (known + new_boards.len() - 1) as Place
                })
            };
            self.moves.push(afterstates.map(place));
        });
        scores.resize(new_boards.len(), 0.0);
        (context.evaluate)(new_boards, scores);
        let afterstate = |(&board, &score): (&Bits, &f64)| {
            if score < least_score {
                Afterstate::leaf(score)
            } else {
                Afterstate::new(board, score, context)
            }
        };
        let new = new_boards.iter().zip(&*scores).map(afterstate);
        self.afterstates.extend(new);
    }

    /// The bounds of a listed position's moves, by `Direction`, with minus infinity for an illegal one.
    #[inline]
    pub fn bounds(&self, position: usize) -> [f64; 4] {
        self.moves[position].map(|place| self.afterstates[place as usize].bound)
    }

    /// Finishes every move of the listed positions.
    pub fn finish_all_moves(
        &mut self,
        deeper: &mut [Self],
        context: &mut Context,
    ) -> Result<(), Late> {
        for position in 0..self.moves.len() {
            for place in self.moves[position] {
                self.request(place, f64::NEG_INFINITY);
            }
        }
        self.search_waiting(deeper, context)
    }

    /// Finishes the best move of each listed position, and any as good, unless it is worth less than
    /// `floor`. The other moves get a bound below that.
    pub fn find_best_moves(
        &mut self,
        deeper: &mut [Self],
        floor: f64,
        context: &mut Context,
    ) -> Result<(), Late> {
        // 1. Finish the move that looks best.
        for position in 0..self.moves.len() {
            let guess = |place: Place| self.afterstates[place as usize].guess;
            let [mut first, others @ ..] = self.moves[position];
            for place in others {
                first = select_unpredictable(guess(place) > guess(first), place, first);
            }
            self.request(first, f64::NEG_INFINITY);
        }
        self.search_waiting(deeper, context)?;

        // 2. Search each other move until it is plainly worse.
        for position in 0..self.moves.len() {
            let moves = self.moves[position];
            let mut best = floor;
            for place in moves {
                let afterstate = &self.afterstates[place as usize];
                let is_better = afterstate.is_finished() & (afterstate.bound > best);
                best = if is_better { afterstate.bound } else { best };
            }
            let threshold = context.plainly_below(best);
            for place in moves {
                self.request(place, threshold);
            }
        }
        self.search_waiting(deeper, context)
    }

    /// Asks that an afterstate be finished, or else be shown to be worth less than `threshold`.
    #[inline]
    fn request(&mut self, place: Place, threshold: f64) {
        let afterstate = &mut self.afterstates[place as usize];
        if !afterstate.is_open(threshold) {
            return;
        }
        if afterstate.threshold == f64::INFINITY {
            self.waiting.push(place);
        }
        afterstate.threshold = afterstate.threshold.min(threshold);
    }

    /// Tries spawns, round by round, until every request is met.
    fn search_waiting(&mut self, deeper: &mut [Self], context: &mut Context) -> Result<(), Late> {
        while !self.waiting.is_empty() {
            let first = self.waiting.len().saturating_sub(CHUNK);
            self.list_spawns(first, context);
            self.value_spawns(deeper, context)?;

            let mut values = [&self.values[0][..], &self.values[1][..]];
            let mut still_waiting = first;
            for at in first..self.waiting.len() {
                let place = self.waiting[at];
                let afterstate = &mut self.afterstates[place as usize];
                afterstate.add(&mut values, context);
                let is_open = afterstate.is_open(afterstate.threshold);
                afterstate.threshold =
                    select_unpredictable(is_open, afterstate.threshold, f64::INFINITY);
                self.waiting[still_waiting] = place;
                still_waiting += usize::from(is_open);
            }
            self.waiting.truncate(still_waiting);
        }
        Ok(())
    }

    /// Plans the next spawns of the waiting afterstates from the `first`, and lists their boards.
    fn list_spawns(&mut self, first: usize, context: &Context) {
        self.boards.iter_mut().for_each(Vec::clear);
        for &place in &self.waiting[first..] {
            let afterstate = &mut self.afterstates[place as usize];
            afterstate.plan(context);
            for (tile, boards) in self.boards.iter_mut().enumerate() {
                let planned = afterstate.planned(tile);
                let mut cells = empties(afterstate.board);
                for _ in 0..planned.start {
                    cells &= cells - 1;
                }
                boards.extend(planned.map(|_| {
                    let cell = cells & cells.wrapping_neg();
                    cells ^= cell;
                    afterstate.board | cell << tile
                }));
            }
        }
    }

    fn value_spawns(&mut self, deeper: &mut [Self], context: &mut Context) -> Result<(), Late> {
        let [twos, fours] = &mut self.boards;
        let [two_values, four_values] = &mut self.values;
        let count = twos.len();
        // Under `tile_sum`, a 4 skips a layer.
        let after_a_four = (deeper.len() + 1).saturating_sub(context.rules.strides()[1]);
        if after_a_four == deeper.len() {
            // One call makes larger batches.
            twos.extend_from_slice(fours);
            two_values.resize(twos.len(), 0.0);
            value_turns(deeper, twos, two_values, context)?;
            four_values.clear();
            four_values.extend_from_slice(&two_values[count..]);
            return Ok(());
        }
        two_values.resize(count, 0.0);
        four_values.resize(fours.len(), 0.0);
        value_turns(deeper, twos, two_values, context)?;
        value_turns(&mut deeper[..after_a_four], fours, four_values, context)
    }
}
