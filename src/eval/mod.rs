//! Compiles a checked strategy to lookup tables, and scores batches of boards with them.
//!
//! There are two sets of tables: one for bitboards, and one for wide boards, which is compiled only
//! when it is needed.

mod compile;
mod encoding;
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
pub use scorer::{Fault, Scorer};

use crate::game::{Board, bitboard, bitboard::Bits, positions};
use crate::simd::Simd;
use crate::strategy::StrategyModel;
use encoding::Encoding;
use program::Program;
use std::sync::OnceLock;

/// Boards scored together.
const BATCH: usize = 256;

/// Scores that are this close, as a share of their size, are the same terms in another order.
const ROUNDING: f64 = 1e-14;

/// A compiled strategy. Any number of threads can share it.
pub struct Evaluator {
    simd: Simd,
    strategy: StrategyModel,
    packed: Program<Bits>,
    wide: OnceLock<Program<Board>>,
    best_image: bool,
    has_network: bool,
    /// The program's main sum is the whole score.
    is_plain_sum: bool,
}

impl Evaluator {
    pub fn new(strategy: &StrategyModel, simd: Simd) -> Self {
        let packed = Program::new(strategy);
        packed.prepare(positions::for_lint);
        let best_image = strategy.score.best_image;
        Self {
            simd,
            strategy: strategy.clone(),
            is_plain_sum: !best_image && !packed.has_formula && packed.switched.is_empty(),
            packed,
            wide: OnceLock::new(),
            best_image,
            has_network: strategy.has_network(),
        }
    }

    /// What scores all bitboards while `position` is being decided: each `when` is judged here, once.
    #[inline(always)]
    pub fn scorer<'a>(&'a self, position: Board, fault: &'a Fault) -> Scorer<'a, Bits> {
        Scorer::new(self, &self.packed, position, Some(fault))
    }

    /// The same for wide boards.
    pub fn wide_scorer<'a>(&'a self, position: Board, fault: &'a Fault) -> Scorer<'a, Board> {
        Scorer::new(self, self.wide(), position, Some(fault))
    }

    /// Whether any component has a `when`. If none has, one scorer serves all positions.
    pub fn has_conditions(&self) -> bool {
        !self.packed.conditions.is_empty()
    }

    pub fn has_network(&self) -> bool {
        self.has_network
    }

    /// Compiles now what `wide_scorer` would for this position.
    pub fn prepare_wide(&self, position: Board) {
        self.wide().prepare(|| [position]);
    }

    fn wide(&self) -> &Program<Board> {
        self.wide.get_or_init(|| Program::new(&self.strategy))
    }

    /// Which of `position.images()` scores highest, each as a position of its own. Of equal ones
    /// it is the first.
    pub fn best_image(&self, position: Board) -> usize {
        let images = position.images();
        let scores = if bitboard::is_exact_for(position, 0) {
            self.score_images(&self.packed, images, images.map(bitboard::pack))
        } else {
            self.score_images(self.wide(), images, images)
        };
        let mut best = 0;
        for image in 1..8 {
            if scores[image] - scores[best] > ROUNDING * scores[best].abs() {
                best = image;
            }
        }
        best
    }

    fn score_images<B: Encoding>(
        &self,
        program: &Program<B>,
        images: [Board; 8],
        encoded: [B; 8],
    ) -> [f64; 8] {
        let scorer = |image: usize| Scorer::new(self, program, images[image], None);
        let mut scores = [0.0; 8];
        if program.conditions.is_empty() {
            scorer(0).score(&encoded, &mut scores);
        } else {
            for image in 0..8 {
                scorer(image).score(&encoded[image..=image], &mut scores[image..=image]);
            }
        }
        scores
    }
}
