//! The last turn of many positions: each is worth its best move's score.

use super::Evaluate;
use crate::game::bitboard::{Bits, padded};
use crate::search::moves::POSITIONS;
use crate::simd::{Kernel, Lanes, WIDTH, WayMasks};

/// The boards that the legal moves leave, side by side, and their scores.
pub struct Leaves {
    boards: [Bits; 4 * POSITIONS],
    scores: [f64; 4 * POSITIONS],
}

impl Leaves {
    pub fn new() -> Box<Self> {
        Box::new(Self {
            boards: [0; _],
            scores: [0.0; _],
        })
    }
}

/// Writes the `values` of up to `POSITIONS` positions.
pub struct BestLeaves<'a, 'e> {
    pub positions: &'a [Bits],
    pub values: &'a mut [f64],
    pub evaluate: &'a Evaluate<'e>,
    /// What a position with a legal move is worth at least, and what one without is worth.
    pub floor: f64,
    pub loss: f64,
    pub leaves: &'a mut Leaves,
}

impl Kernel for BestLeaves<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) {
        let Leaves { boards, scores } = self.leaves;
        let mut legal: [WayMasks; POSITIONS / WIDTH] = [0; _];
        let mut count = 0;
        for (positions, legal) in self.positions.chunks(WIDTH).zip(&mut legal) {
            // An empty board has no legal move.
            let positions = lanes.load(&padded(positions, 0));
            let slides = lanes.slides(positions);
            *legal = !lanes.unmoved(slides, positions);
            let room = boards[count..].first_chunk_mut();
            lanes.compress(slides, *legal, room.expect("each vector has room"));
            count += legal.count_ones() as usize;
        }
        (self.evaluate)(&boards[..count], &mut scores[..count]);

        let (floor, loss) = (lanes.splat_value(self.floor), lanes.splat_value(self.loss));
        let count = self.positions.len();
        let mut values = [[0.0; WIDTH]; POSITIONS / WIDTH];
        let mut used = 0;
        for (values, legal) in values[..count.div_ceil(WIDTH)].iter_mut().zip(legal) {
            let listed = scores[used..].first_chunk().expect("each vector has room");
            let [left, right, up, down] = lanes.expand(listed, legal, [floor; 4]);
            used += legal.count_ones() as usize;
            let best = lanes.max(lanes.max(up, right), lanes.max(down, left));
            let [left, right, up, down] = legal.to_le_bytes();
            let can_move = left | right | up | down;
            let value = lanes.select(can_move.into(), 0, lanes.max(best, floor), loss);
            lanes.store(value, values);
        }
        self.values.copy_from_slice(&values.as_flattened()[..count]);
    }
}
