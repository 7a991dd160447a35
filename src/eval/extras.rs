//! The terms that are no sum over rows and columns.

use super::encoding::Encoding;
use super::words::{Batch, Workspace, compute};
use crate::strategy::components::BatchScorer;
use crate::strategy::{Word, formula::Formula};
use std::sync::Arc;

pub enum Extra {
    /// A term for each value of up to four words. Each is a digit of the index, the first the
    /// lowest.
    Lookup { words: Vec<Word>, terms: Vec<f64> },
    /// A term for each half of minus the smoothness.
    Smoothness(Vec<f64>),
    /// By rank, a term for each tile with two matches.
    DoubleMatch(Vec<f64>),
    /// A formula of the board words.
    Computed(Formula),
    /// A component's own code, and its factor.
    Scorer(Arc<BatchScorer>, f64),
}

impl Extra {
    /// Its terms, if they are by the same index as `other`'s.
    pub fn terms_like(&mut self, other: &Self) -> Option<&mut [f64]> {
        match (self, other) {
            (Self::Lookup { words, terms }, Self::Lookup { words: theirs, .. })
                if words == theirs =>
            {
                Some(terms)
            }
            (Self::Smoothness(terms), Self::Smoothness(_))
            | (Self::DoubleMatch(terms), Self::DoubleMatch(_)) => Some(terms),
            _ => None,
        }
    }

    pub fn terms(&self) -> &[f64] {
        match self {
            Self::Lookup { terms, .. } | Self::Smoothness(terms) | Self::DoubleMatch(terms) => {
                terms
            }
            Self::Computed(_) | Self::Scorer(..) => &[],
        }
    }

    pub fn add<B: Encoding>(&self, batch: &mut Batch<B>, scores: &mut [f64]) {
        match self {
            Self::Lookup { words, terms } => {
                let indexes = match words[..] {
                    [word] if !matches!(word, Word::Cell(_)) => batch.column(word),
                    _ => {
                        batch.index(words);
                        &batch.workspace.indexes
                    }
                };
                for (score, &index) in scores.iter_mut().zip(indexes) {
                    *score += terms[index as usize];
                }
            }
            Self::Smoothness(terms) => {
                let half = B::half_roughness();
                let boards = batch.boards.iter().zip(batch.transposed);
                for (score, (&board, &transposed)) in scores.iter_mut().zip(boards) {
                    *score += terms[half(board) + half(transposed)];
                }
            }
            Self::DoubleMatch(terms) => {
                for (score, &board) in scores.iter_mut().zip(batch.boards) {
                    *score += board.double_matches(terms);
                }
            }
            Self::Computed(formula) => {
                // The batch fills the registers, so they cannot stay inside it meanwhile.
                let mut registers = std::mem::take(&mut batch.workspace.registers);
                let simd = batch.simd;
                let mut fill = |variable, column: &mut [f64]| {
                    batch.write_word(Word::from_variable(variable), column);
                };
                let terms = compute(simd, formula, scores.len(), &mut registers, &mut fill);
                for (score, term) in scores.iter_mut().zip(terms) {
                    *score += term;
                }
                batch.workspace.registers = registers;
            }
            Self::Scorer(scorer, factor) => {
                let Workspace {
                    indexes: buffer,
                    scores: terms,
                    ..
                } = batch.workspace;
                let terms = &mut terms[..scores.len()];
                scorer(batch.simd, B::to_bits(batch.boards, buffer), terms);
                for (score, term) in scores.iter_mut().zip(terms) {
                    *score += factor * *term;
                }
            }
        }
    }
}
