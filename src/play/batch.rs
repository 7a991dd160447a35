//! Depth 1 for many positions, with one call of the evaluator, so that its vectors are full and it
//! can fetch memory ahead.

use crate::eval::Scorer;
use crate::game::bitboard::Bits;
use crate::simd::{Simd, Slides, WIDTH};
use std::hint::select_unpredictable;

/// The most positions in a batch. Their moves make one of the evaluator's batches.
pub const POSITIONS: usize = 64;
/// The place of an illegal move, after those of all legal ones.
const ILLEGAL: u16 = 4 * POSITIONS as u16;
const PLACES: usize = 4 * POSITIONS + 1;

/// The scores of the boards that some positions' moves leave.
pub struct Batch {
    simd: Simd,
    /// Of the legal moves, side by side.
    afterstates: [Bits; PLACES],
    scores: [f64; PLACES],
    /// By position and `Direction`: the move's place among those.
    places: [[u16; 4]; POSITIONS],
}

impl Batch {
    pub fn new(simd: Simd) -> Box<Self> {
        Box::new(Self {
            simd,
            afterstates: [0; _],
            scores: [f64::NEG_INFINITY; _],
            places: [[ILLEGAL; 4]; _],
        })
    }

    /// Scores every legal move of the first `count` positions, whose tiles must add up to less than
    /// 65536.
    pub fn score(&mut self, positions: &[Bits; POSITIONS], count: usize, scorer: &Scorer<Bits>) {
        let mut listed: u16 = 0;
        let vectors = positions.as_chunks::<WIDTH>().0.iter();
        for (positions, places) in vectors.zip(self.places[..count].chunks_mut(WIDTH)) {
            let [left, right, up, down] = self.simd.run(Slides(positions));
            for (lane, (&position, places)) in positions.iter().zip(places).enumerate() {
                let afterstates = [up[lane], right[lane], down[lane], left[lane]];
                for (afterstate, place) in afterstates.into_iter().zip(places) {
                    // No branch, because a processor cannot foresee which moves are legal.
                    let is_legal = afterstate != position;
                    self.afterstates[usize::from(listed)] = afterstate;
                    *place = select_unpredictable(is_legal, listed, ILLEGAL);
                    listed += u16::from(is_legal);
                }
            }
        }
        let listed = usize::from(listed);
        scorer.score(&self.afterstates[..listed], &mut self.scores[..listed]);
    }

    /// The scores of one position's moves, by `Direction`, with minus infinity for an illegal one.
    #[inline(always)]
    pub fn scores(&self, position: usize) -> [f64; 4] {
        self.places[position].map(|place| self.scores[usize::from(place)])
    }
}
