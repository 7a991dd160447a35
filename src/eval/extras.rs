//! The terms that are no sum over rows and columns.

use super::words::{Batch, compute};
use crate::game::bitboard::{Bits, CELL_BITS, empties, line_ranks, rank_at};
use crate::strategy::components::{BatchScorer, roughness};
use crate::strategy::{Word, formula::Formula};
use std::sync::{Arc, LazyLock};

/// Smoothness is at least −24 × 32768, and even.
pub const SMOOTHNESS_STEPS: usize = 12 * 32768 + 1;

pub enum Extra {
    /// A term for each value of up to four words. Each takes four bits of the index, the first
    /// the lowest.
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

pub static HALF_ROUGHNESS: LazyLock<Box<[u16; 1 << 16]>> = LazyLock::new(|| {
    let half = |[a, b, c, d]: [u8; 4]| (roughness(a, b) + roughness(b, c) + roughness(c, d)) / 2;
    let halves: Box<[u16]> = (0..=u16::MAX)
        .map(|line| half(line_ranks(line)) as u16)
        .collect();
    halves.try_into().expect("one entry for each line")
});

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

    pub fn add(&self, batch: &mut Batch, scores: &mut [f64]) {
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
                let table = &**HALF_ROUGHNESS;
                let half = |board: Bits| -> usize {
                    let line =
                        |shift: u32| usize::from(table[usize::from((board >> shift) as u16)]);
                    line(0) + line(16) + line(32) + line(48)
                };
                let boards = batch.boards.iter().zip(batch.transposed);
                for (score, (&board, &transposed)) in scores.iter_mut().zip(boards) {
                    *score += terms[half(board) + half(transposed)];
                }
            }
            Self::DoubleMatch(terms) => {
                for (score, &board) in scores.iter_mut().zip(batch.boards) {
                    *score += double_matches(board, terms);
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
                let terms = &mut batch.workspace.scores[..scores.len()];
                scorer(batch.simd, batch.boards, terms);
                for (score, term) in scores.iter_mut().zip(terms) {
                    *score += factor * *term;
                }
            }
        }
    }
}

#[inline(always)]
fn double_matches(board: Bits, terms: &[f64]) -> f64 {
    const HAVE_BOTH_NEIGHBOURS: Bits = CELL_BITS & 0x0000_0fff_0fff_0fff;
    let differences = (board ^ board >> 4) | (board ^ board >> 16);
    let mut tiles = empties(differences) & !empties(board) & HAVE_BOTH_NEIGHBOURS;
    let mut sum = 0.0;
    while tiles != 0 {
        sum += terms[rank_at(board, tiles.trailing_zeros() as usize / 4)];
        tiles &= tiles - 1;
    }
    sum
}
