//! The board words for a batch of bitboards. Each is a loop of shifts and masks without branches,
//! which the compiler vectorises for the instruction set in use.

use super::BATCH;
use crate::game::bitboard::{Bits, CELL_BITS, empties};
use crate::simd::{Plain, Simd};
use crate::strategy::Word;
use crate::strategy::formula::{Formula, Registers};

/// The words that are no cell.
const WHOLE_BOARD_WORDS: usize = Word::NUMBER - 16;

/// Memory that is reused from batch to batch.
pub struct Workspace {
    columns: [[u64; BATCH]; WHOLE_BOARD_WORDS],
    pub indexes: [u64; BATCH],
    pub scores: [f64; BATCH],
    pub registers: Registers,
}

impl Default for Workspace {
    fn default() -> Self {
        Self {
            columns: [[0; BATCH]; WHOLE_BOARD_WORDS],
            indexes: [0; BATCH],
            scores: [0.0; BATCH],
            registers: Registers::default(),
        }
    }
}

/// Boards that are being scored. A word is worked out for them when it is first needed.
pub struct Batch<'a> {
    pub simd: Simd,
    pub boards: &'a [Bits],
    pub transposed: &'a [Bits],
    pub workspace: &'a mut Workspace,
    is_known: [bool; WHOLE_BOARD_WORDS],
}

fn column_of(word: Word) -> usize {
    word.variable() - 16
}

impl<'a> Batch<'a> {
    pub fn new(
        simd: Simd,
        boards: &'a [Bits],
        transposed: &'a [Bits],
        workspace: &'a mut Workspace,
    ) -> Self {
        Self {
            simd,
            boards,
            transposed,
            workspace,
            is_known: [false; WHOLE_BOARD_WORDS],
        }
    }

    /// A word that is no cell, for each board.
    pub fn column(&mut self, word: Word) -> &[u64] {
        let column = &mut self.workspace.columns[column_of(word)][..self.boards.len()];
        if !self.is_known[column_of(word)] {
            self.is_known[column_of(word)] = true;
            let boards = self.boards;
            self.simd.run(Plain(
                #[inline(always)]
                || work_out(word, boards, column),
            ));
        }
        column
    }

    /// Writes each board's place in a table whose index has four bits for each of `words`, the
    /// first lowest.
    pub fn index(&mut self, words: &[Word]) {
        // A cell's four bits get to their place by one rotation. Unused slots have no mask.
        let mut rotations = [0; 4];
        let mut masks = [0; 4];
        for (digit, &word) in words.iter().enumerate() {
            if let Word::Cell(cell) = word {
                rotations[digit] = (4 * (16 + cell - digit) % 64) as u32;
                masks[digit] = 15 << (4 * digit);
            } else {
                self.column(word);
            }
        }
        let boards = self.boards;
        let indexes = &mut self.workspace.indexes[..boards.len()];
        let columns = &self.workspace.columns;
        self.simd.run(Plain(
            #[inline(always)]
            || {
                for (index, board) in indexes.iter_mut().zip(boards) {
                    let part = |digit: usize| board.rotate_right(rotations[digit]) & masks[digit];
                    *index = part(0) | part(1) | part(2) | part(3);
                }
                for (digit, &word) in words.iter().enumerate() {
                    if masks[digit] == 0 {
                        for (index, number) in indexes.iter_mut().zip(&columns[column_of(word)]) {
                            *index |= number << (4 * digit);
                        }
                    }
                }
            },
        ));
    }

    /// Writes a word's value for each board.
    pub fn write_word(&mut self, word: Word, values: &mut [f64]) {
        let simd = self.simd;
        let (numbers, shift, mask) = match word {
            Word::Cell(cell) => (self.boards, 4 * cell, 15),
            _ => (self.column(word), 0, u64::from(u32::MAX)),
        };
        simd.run(Plain(
            #[inline(always)]
            || {
                for (value, number) in values.iter_mut().zip(numbers) {
                    *value = f64::from((number >> shift & mask) as i32);
                }
            },
        ));
    }
}

/// `Formula::values`, on the widest instruction set that may be used.
pub fn compute<'r>(
    simd: Simd,
    formula: &Formula,
    count: usize,
    registers: &'r mut Registers,
    fill: &mut dyn FnMut(usize, &mut [f64]),
) -> &'r [f64] {
    simd.run(Plain(
        #[inline(always)]
        || {
            formula.values(count, registers, &mut *fill);
        },
    ));
    formula.last_values(count, registers)
}

#[inline(always)]
fn work_out(word: Word, boards: &[Bits], column: &mut [u64]) {
    #[inline(always)]
    fn each(boards: &[Bits], column: &mut [u64], number: impl Fn(Bits) -> u64) {
        for (slot, &board) in column.iter_mut().zip(boards) {
            *slot = number(board);
        }
    }
    match word {
        Word::Cell(cell) => each(boards, column, |board| board >> (4 * cell) & 15),
        Word::Count => each(boards, column, count),
        Word::Distinct => each(boards, column, distinct),
        Word::MaxRank => each(boards, column, max_rank),
        Word::MaxValue => each(boards, column, |board| face(max_rank(board))),
        Word::LegalMoves => each(boards, column, legal_moves),
        Word::TileSum => each(boards, column, |board| sum_over_cells(board, face)),
        Word::Points => each(boards, column, |board| sum_over_cells(board, points)),
    }
}

#[inline(always)]
fn face(rank: u64) -> u64 {
    1 << rank & !1
}

#[inline(always)]
fn points(rank: u64) -> u64 {
    (rank << rank) - face(rank)
}

#[inline(always)]
fn sum_over_cells(board: Bits, term: impl Fn(u64) -> u64) -> u64 {
    let mut sum = 0;
    for cell in 0..16 {
        sum += term(board >> (4 * cell) & 15);
    }
    sum
}

/// Adds up halves, since no instruction before AVX-512 multiplies 64-bit lanes. A board always
/// has a tile, so the sum fits four bits.
#[inline(always)]
fn count(board: Bits) -> u64 {
    let mut sums = empties(board);
    for shift in [32, 16, 8, 4] {
        sums += sums >> shift;
    }
    sums & 15
}

#[inline(always)]
fn distinct(board: Bits) -> u64 {
    let mut seen = 0;
    for cell in 0..16 {
        seen |= face(board >> (4 * cell) & 15);
    }
    seen.count_ones().into()
}

/// From the top bit down, keeps the cells that have the bit, if any of those left does.
#[inline(always)]
fn max_rank(board: Bits) -> u64 {
    let mut left = CELL_BITS;
    let mut rank = 0;
    for bit in [3, 2, 1, 0] {
        let with_bit = board >> bit & left;
        left = if with_bit != 0 { with_bit } else { left };
        rank |= if with_bit != 0 { 1 << bit } else { 0 };
    }
    rank
}

/// A move is legal if a tile has an empty cell, or its equal, on that side.
#[inline(always)]
fn legal_moves(board: Bits) -> u64 {
    const HAVE_RIGHT_NEIGHBOUR: Bits = 0x0111_0111_0111_0111;
    const HAVE_LOWER_NEIGHBOUR: Bits = 0x0000_1111_1111_1111;
    let empty = empties(board);
    let tiles = !empty & CELL_BITS;
    let mut moves = 0;
    for (step, cells) in [(4, HAVE_RIGHT_NEIGHBOUR), (16, HAVE_LOWER_NEIGHBOUR)] {
        let merges = empties(board ^ board >> step) & tiles;
        let backwards = (merges | empty & tiles >> step) & cells;
        let forwards = (merges | tiles & empty >> step) & cells;
        moves += u64::from(backwards != 0) + u64::from(forwards != 0);
    }
    moves
}
