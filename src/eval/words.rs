//! The board words for a batch of boards. Each is a loop without branches, which the compiler
//! vectorises for the instruction set in use.

use super::BATCH;
use super::encoding::Encoding;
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
pub struct Batch<'a, B> {
    pub simd: Simd,
    pub boards: &'a [B],
    pub transposed: &'a [B],
    pub workspace: &'a mut Workspace,
    is_known: [bool; WHOLE_BOARD_WORDS],
}

fn column_of(word: Word) -> usize {
    word.variable() - 16
}

impl<'a, B: Encoding> Batch<'a, B> {
    pub fn new(
        simd: Simd,
        boards: &'a [B],
        transposed: &'a [B],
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

    /// Writes each board's place in a table whose index has a digit for each of `words`, the
    /// first lowest.
    pub fn index(&mut self, words: &[Word]) {
        let mut cells = [None; 4];
        for (place, &word) in words.iter().enumerate() {
            if let Word::Cell(cell) = word {
                cells[place] = Some(cell);
            } else {
                self.column(word);
            }
        }
        let index_of_cells = B::index_of_cells(cells);
        let boards = self.boards;
        let indexes = &mut self.workspace.indexes[..boards.len()];
        let columns = &self.workspace.columns;
        self.simd.run(Plain(
            #[inline(always)]
            || {
                for (index, &board) in indexes.iter_mut().zip(boards) {
                    *index = index_of_cells(board);
                }
                for (place, &word) in words.iter().enumerate() {
                    if cells[place].is_none() {
                        for (index, &number) in indexes.iter_mut().zip(&columns[column_of(word)]) {
                            *index += B::digit(number, place);
                        }
                    }
                }
            },
        ));
    }

    /// Writes a word's value for each board.
    pub fn write_word(&mut self, word: Word, values: &mut [f64]) {
        let simd = self.simd;
        match word {
            Word::Cell(cell) => write_numbers(simd, self.boards, values, |board| board.rank(cell)),
            _ => write_numbers(simd, self.column(word), values, |number| number),
        }
    }
}

fn write_numbers<T: Copy>(simd: Simd, items: &[T], values: &mut [f64], number: impl Fn(T) -> u64) {
    simd.run(Plain(
        #[inline(always)]
        || {
            for (value, &item) in values.iter_mut().zip(items) {
                *value = f64::from(number(item) as i32);
            }
        },
    ));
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
fn work_out<B: Encoding>(word: Word, boards: &[B], column: &mut [u64]) {
    #[inline(always)]
    fn each<B: Copy>(boards: &[B], column: &mut [u64], number: impl Fn(B) -> u64) {
        for (slot, &board) in column.iter_mut().zip(boards) {
            *slot = number(board);
        }
    }
    match word {
        Word::Cell(cell) => each(boards, column, |board| board.rank(cell)),
        Word::Count => each(boards, column, B::count_empty),
        Word::Distinct => each(boards, column, distinct),
        Word::MaxRank => each(boards, column, B::highest_rank),
        Word::MaxValue => each(boards, column, |board| face(board.highest_rank())),
        Word::LegalMoves => each(boards, column, B::legal_moves),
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
fn sum_over_cells(board: impl Encoding, term: impl Fn(u64) -> u64) -> u64 {
    let mut sum = 0;
    for cell in 0..16 {
        sum += term(board.rank(cell));
    }
    sum
}

#[inline(always)]
fn distinct(board: impl Encoding) -> u64 {
    let mut seen = 0;
    for cell in 0..16 {
        seen |= face(board.rank(cell));
    }
    seen.count_ones().into()
}
