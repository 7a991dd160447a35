//! Compiles a checked strategy to lookup tables and a closure that scores boards with them.

mod compile;
mod extras;
mod tables;
#[cfg(test)]
mod tests;

use crate::game::{Board, bitboard, bitboard::Bits};
use crate::search::Evaluate;
use crate::simd::{Simd, Transpose};
use crate::strategy::Strategy;
use crate::strategy::formula::{Formula, Registers};
use compile::{Compiler, Sum};
use std::cell::RefCell;
use std::sync::{Arc, OnceLock};

/// Boards scored together.
const BATCH: usize = 256;

pub struct Evaluator {
    pub evaluate: Box<Evaluate<'static>>,
    fault: Arc<OnceLock<Bits>>,
}

impl Evaluator {
    pub fn new(strategy: &Strategy, simd: Simd) -> Self {
        let scorer = Scorer::new(strategy, simd);
        let fault = scorer.fault.clone();
        let evaluate = move |boards: &[Bits], scores: &mut [f64]| {
            BUFFERS.with_borrow_mut(|buffers| {
                for (boards, scores) in boards.chunks(BATCH).zip(scores.chunks_mut(BATCH)) {
                    scorer.score(boards, scores, buffers);
                }
            });
        };
        Self {
            evaluate: Box::new(evaluate),
            fault,
        }
    }

    /// A board on which SCORE gave no finite number, if there has been one. Checking cannot rule
    /// that out, and a search that met it must not be trusted.
    pub fn fault(&self) -> Option<Board> {
        self.fault.get().map(|&bits| bitboard::unpack(bits))
    }
}

#[repr(C, align(64))]
struct Buffers {
    transposed: [Bits; BATCH],
    image: [Bits; BATCH],
    scores: [f64; BATCH],
    registers: Registers,
}

thread_local! {
    static BUFFERS: RefCell<Buffers> =
        RefCell::new(Buffers { transposed: [0; BATCH], image: [0; BATCH], scores: [0.0; BATCH], registers: Registers::default() });
}

struct Scorer {
    simd: Simd,
    /// Every component that is only scaled and added, in one set of tables.
    linear: Sum,
    /// The rest of SCORE, and the tables of each component that it uses.
    curved: Option<(Formula, Vec<Option<Sum>>)>,
    has_formula: bool,
    best_image: bool,
    fault: Arc<OnceLock<Bits>>,
}

impl Scorer {
    fn new(strategy: &Strategy, simd: Simd) -> Self {
        let mut compiler = Compiler::default();
        let terms = |component: usize| &strategy.components[component].terms;
        let all = 0..strategy.components.len();
        let (linear, curved) = match strategy.score.formula.as_ref().map(Formula::linear) {
            None => (
                compiler.sum(0.0, all.map(|component| (terms(component), 1.0))),
                None,
            ),
            Some(split) => {
                let linear = compiler.sum(
                    split.constant,
                    split
                        .factors
                        .iter()
                        .map(|&(component, factor)| (terms(component), factor)),
                );
                let curved = split.rest.map(|rest| {
                    let sums = all
                        .map(|component| {
                            rest.uses(component)
                                .then(|| compiler.sum(0.0, [(terms(component), 1.0)]))
                        })
                        .collect();
                    (rest, sums)
                });
                (linear, curved)
            }
        };
        let (has_formula, best_image) =
            (strategy.score.formula.is_some(), strategy.score.best_image);
        Self {
            simd,
            linear,
            curved,
            has_formula,
            best_image,
            fault: Arc::default(),
        }
    }

    fn score(&self, boards: &[Bits], scores: &mut [f64], buffers: &mut Buffers) {
        let count = boards.len();
        let (transposed, registers) = (&mut buffers.transposed[..count], &mut buffers.registers);
        if !self.best_image {
            self.simd.run(Transpose { boards, transposed });
            return self.score_image(boards, transposed, scores, registers);
        }
        let (image, image_scores) = (&mut buffers.image[..count], &mut buffers.scores[..count]);
        image.copy_from_slice(boards);
        scores.fill(f64::NEG_INFINITY);
        // Mirroring and flipping by turns visits four images; their transposes are the other four.
        for turn in 0..4 {
            self.simd.run(Transpose {
                boards: image,
                transposed,
            });
            for (rows, columns) in [(&*image, &*transposed), (&*transposed, &*image)] {
                self.score_image(rows, columns, image_scores, registers);
                scores
                    .iter_mut()
                    .zip(&*image_scores)
                    .for_each(|(best, &score)| *best = if score > *best { score } else { *best });
            }
            image.iter_mut().for_each(|board| {
                *board = if turn % 2 == 0 {
                    bitboard::mirror(*board)
                } else {
                    bitboard::flip(*board)
                }
            });
        }
    }

    fn score_image(
        &self,
        boards: &[Bits],
        transposed: &[Bits],
        scores: &mut [f64],
        registers: &mut Registers,
    ) {
        self.linear.score(boards, transposed, scores);
        if let Some((formula, sums)) = &self.curved {
            let rest = formula.values(boards.len(), registers, |component, column| {
                sums[component]
                    .iter()
                    .for_each(|sum| sum.score(boards, transposed, column));
            });
            scores
                .iter_mut()
                .zip(rest)
                .for_each(|(score, rest)| *score += rest);
        }
        if self.has_formula {
            for (score, &board) in scores
                .iter_mut()
                .zip(boards)
                .filter(|(score, _)| !score.is_finite())
            {
                self.fault.get_or_init(|| board);
                *score = 0.0;
            }
        }
    }
}
