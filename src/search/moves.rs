//! The moves of many positions, scored with one call of the evaluator, so that its vectors are full
//! and it can fetch memory ahead.

use crate::game::bitboard::Bits;
use crate::simd::{Simd, for_each_moves};
use std::hint::select_unpredictable;

/// The most positions in a batch. Their moves make one of the evaluator's batches.
pub const POSITIONS: usize = 64;
/// The place of an illegal move, after those of all legal ones.
const ILLEGAL: u16 = 4 * POSITIONS as u16;
const PLACES: usize = 4 * POSITIONS + 1;

/// The scores of the boards that some positions' moves leave.
pub struct MoveScores {
    simd: Simd,
    /// Of the legal moves, side by side.
    afterstates: [Bits; PLACES],
    scores: [f64; PLACES],
    /// By position and `Direction`: the move's place among those.
    places: [[u16; 4]; POSITIONS],
}

impl MoveScores {
    pub fn new(simd: Simd) -> Box<Self> {
        Box::new(Self {
            simd,
            afterstates: [0; _],
            scores: [f64::NEG_INFINITY; _],
            places: [[ILLEGAL; 4]; _],
        })
    }

    /// Scores every legal move of up to `POSITIONS` positions, on which moves must be exact.
    #[inline]
    pub fn fill(&mut self, positions: &[Bits], evaluate: impl Fn(&[Bits], &mut [f64])) {
        let mut listed: u16 = 0;
        let mut all_places = self.places.iter_mut();
        for_each_moves(self.simd, positions, |position, afterstates| {
            let places = all_places.next().expect("a batch has room");
            for (afterstate, place) in afterstates.into_iter().zip(places) {
                // No branch, because a processor cannot foresee which moves are legal.
                let is_legal = afterstate != position;
                self.afterstates[usize::from(listed)] = afterstate;
                *place = select_unpredictable(is_legal, listed, ILLEGAL);
                listed += u16::from(is_legal);
            }
        });
        let listed = usize::from(listed);
        evaluate(&self.afterstates[..listed], &mut self.scores[..listed]);
    }

    /// The scores of one position's moves, by `Direction`, with minus infinity for an illegal one.
    #[inline(always)]
    pub fn of(&self, position: usize) -> [f64; 4] {
        self.places[position].map(|place| self.scores[usize::from(place)])
    }
}
