//! The terms that are no sum over rows and columns.

use super::tables::PairTerms;
use crate::game::bitboard::{Bits, CELL_BITS, ROWS, count_empty, empties, line_ranks, rank_at};
use std::sync::LazyLock;

/// Smoothness is at least −24 × 32768, and even.
pub const SMOOTHNESS_STEPS: usize = 12 * 32768 + 1;

/// Each holds its term for every value of its quantity.
pub enum Extra {
    /// A step of a path between cells that share no line.
    Pair([usize; 2], Box<PairTerms>),
    EmptyCells(Vec<f64>),
    MaxRank(Vec<f64>),
    LegalMoves(Vec<f64>),
    /// By half of minus the smoothness.
    Smoothness(Vec<f64>),
    /// By rank: what a tile with two matches scores beyond twice one match.
    DoubleMatch(Vec<f64>),
}

fn line_table<T: std::fmt::Debug>(entry: impl Fn([u8; 4]) -> T) -> Box<[T; 1 << 16]> {
    let entries: Box<[T]> = (0..=u16::MAX).map(|line| entry(line_ranks(line))).collect();
    entries.try_into().expect("one entry for each line")
}

pub fn roughness(x: u8, y: u8) -> u32 {
    if x > 0 && y > 0 {
        (1_u32 << x).abs_diff(1 << y)
    } else {
        0
    }
}

static HALF_ROUGHNESS: LazyLock<Box<[u16; 1 << 16]>> = LazyLock::new(|| {
    line_table(|[a, b, c, d]| ((roughness(a, b) + roughness(b, c) + roughness(c, d)) / 2) as u16)
});

/// One bit for each rank in the line.
static RANKS_PRESENT: LazyLock<Box<[u16; 1 << 16]>> =
    LazyLock::new(|| line_table(|line| line.iter().fold(0, |seen, rank| seen | 1 << rank)));

#[inline(always)]
fn look_up(table: &[u16; 1 << 16], board: Bits) -> [usize; 4] {
    [0, 16, 32, 48].map(|shift| table[usize::from((board >> shift) as u16)].into())
}

impl Extra {
    pub fn terms(&mut self) -> Option<&mut [f64]> {
        match self {
            Self::Pair(..) => None,
            Self::EmptyCells(terms)
            | Self::MaxRank(terms)
            | Self::LegalMoves(terms)
            | Self::Smoothness(terms)
            | Self::DoubleMatch(terms) => Some(terms),
        }
    }

    /// Builds what the term needs now, so that the first move's clock does not pay for it.
    pub fn prepare(&self) {
        match self {
            Self::MaxRank(_) => _ = LazyLock::force(&RANKS_PRESENT),
            Self::Smoothness(_) => _ = LazyLock::force(&HALF_ROUGHNESS),
            Self::LegalMoves(_) => _ = LazyLock::force(&ROWS),
            _ => {}
        }
    }

    pub fn add(&self, boards: &[Bits], transposed: &[Bits], scores: &mut [f64]) {
        #[inline(always)]
        fn each(boards: [&[Bits]; 2], scores: &mut [f64], term: impl Fn(Bits, Bits) -> f64) {
            for ((score, &board), &transposed) in scores.iter_mut().zip(boards[0]).zip(boards[1]) {
                *score += term(board, transposed);
            }
        }
        let boards = [boards, transposed];
        match self {
            Self::Pair([first, second], terms) => each(boards, scores, |board, _| {
                terms[rank_at(board, *first)][rank_at(board, *second)]
            }),
            Self::EmptyCells(terms) => each(boards, scores, |board, _| terms[count_empty(board)]),
            Self::MaxRank(terms) => {
                let present = &**RANKS_PRESENT;
                each(boards, scores, |board, _| {
                    terms[look_up(present, board)
                        .into_iter()
                        .fold(1, |all, seen| all | seen)
                        .ilog2() as usize]
                });
            }
            Self::LegalMoves(terms) => {
                let rows = &*ROWS;
                let ways = |board| {
                    usize::from(rows.left(board) != board) + usize::from(rows.right(board) != board)
                };
                each(boards, scores, |board, transposed| {
                    terms[ways(board) + ways(transposed)]
                });
            }
            Self::Smoothness(terms) => {
                let table = &**HALF_ROUGHNESS;
                let half = |board| look_up(table, board).into_iter().sum::<usize>();
                each(boards, scores, |board, transposed| {
                    terms[half(board) + half(transposed)]
                });
            }
            Self::DoubleMatch(terms) => each(boards, scores, |board, _| {
                const HAVE_BOTH_NEIGHBOURS: Bits = CELL_BITS & 0x0000_0fff_0fff_0fff;
                let mut tiles = empties((board ^ board >> 4) | (board ^ board >> 16))
                    & !empties(board)
                    & HAVE_BOTH_NEIGHBOURS;
                let mut sum = 0.0;
                while tiles != 0 {
                    sum += terms[rank_at(board, tiles.trailing_zeros() as usize / 4)];
                    tiles &= tiles - 1;
                }
                sum
            }),
        }
    }
}
