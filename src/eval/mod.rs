//! Compiles a checked strategy to lookup tables, and scores batches of boards with them.

mod compile;
mod extras;
mod plan;
mod program;
mod scorer;
mod switches;
mod tables;
#[cfg(test)]
mod tests;
mod words;

pub use plan::{Place, PlacedTerm};
pub use program::placed_terms;
pub use scorer::Scorer;

use crate::game::{Board, bitboard, bitboard::Bits, squeeze};
use crate::simd::Simd;
use crate::strategy::Strategy;
use program::Program;
use std::sync::OnceLock;

/// Boards scored together.
const BATCH: usize = 256;

/// Scores that are this close, as a share of their size, are the same terms in another order.
const ROUNDING: f64 = 1e-14;

/// A compiled strategy. Any number of threads can share it.
pub struct Evaluator {
    simd: Simd,
    program: Program,
    best_image: bool,
    /// The program's main sum is the whole score.
    is_plain_sum: bool,
    fault: OnceLock<Bits>,
}

impl Evaluator {
    pub fn new(strategy: &Strategy, simd: Simd) -> Self {
        let program = Program::new(strategy);
        let best_image = strategy.score.best_image;
        Self {
            simd,
            is_plain_sum: !best_image && !program.has_formula && program.switched.is_empty(),
            program,
            best_image,
            fault: OnceLock::new(),
        }
    }

    /// What scores all boards while `position` is being decided: each `when` is judged here, once.
    #[inline(always)]
    pub fn for_position(&self, position: Board) -> Scorer<'_> {
        Scorer::new(self, position)
    }

    /// Which of `position.images()` scores highest, each as a position of its own. Of equal ones
    /// it is the first.
    pub fn best_image(&self, position: Board) -> usize {
        let images = position.images();
        let boards = images.map(|image| bitboard::pack(squeeze(image)));
        let mut scores = [0.0; 8];
        if self.program.conditions.is_empty() {
            self.for_position(position)
                .lenient()
                .score(&boards, &mut scores);
        } else {
            for image in 0..8 {
                let scorer = self.for_position(images[image]).lenient();
                scorer.score(&boards[image..=image], &mut scores[image..=image]);
            }
        }
        let mut best = 0;
        for image in 1..8 {
            if scores[image] - scores[best] > ROUNDING * scores[best].abs() {
                best = image;
            }
        }
        best
    }

    /// A board on which a formula gave no finite number, if there has been one. Checking cannot
    /// rule that out for SCORE or `board`, and a search that met it must not be trusted.
    #[inline]
    pub fn fault(&self) -> Option<Board> {
        self.fault.get().map(|&bits| bitboard::unpack(bits))
    }
}
