//! The two ways to hold a board. The rest of `eval` is written once, over this trait.

mod packed;
mod wide;

use super::scorer::Buffers;
use crate::game::{Board, bitboard::Bits};
use crate::simd::Simd;
use crate::strategy::components::roughness;
use bytemuck::Zeroable;

/// A bitboard, which is quicker, or a wide board, which holds every tile.
///
/// What is called for each board is `#[inline(always)]`, so that it gets its loop's instruction set.
pub trait Encoding: Copy + Default + 'static {
    /// How many things a cell can hold. A table's index has one digit in this base for each cell or
    /// word that it reads, the first lowest.
    const RANKS: usize;

    /// A score for each state of a line.
    type Table: AsMut<[f64]> + PartialEq + Zeroable + Send + Sync;

    fn to_board(self) -> Board;
    /// The boards as a network sees them.
    fn to_bits<'a>(boards: &'a [Self], buffer: &'a mut [Bits]) -> &'a [Bits];
    /// Lends this thread's buffers.
    fn with_buffers(work: impl FnOnce(&mut Buffers<Self>));

    fn transpose(self) -> Self;
    fn transpose_all(simd: Simd, boards: &[Self], transposed: &mut [Self]);
    /// Swaps left and right.
    fn mirror(self) -> Self;
    /// Swaps top and bottom.
    fn flip(self) -> Self;

    /// `sum`, plus each row's entry in its table, from the top down.
    fn add_rows(&self, sum: f64, tables: [&Self::Table; 4]) -> f64;
    /// `add_rows` for many boards, from −0, on one axis or two. An axis is the rows' tables with the
    /// boards, or the columns' tables with their transposes.
    fn sum_rows<const AXES: usize>(
        simd: Simd,
        axes: [([&Self::Table; 4], &[Self]); AXES],
        sums: &mut [f64],
    );
    /// What `number` adds to an index as its digit in this place.
    fn digit(number: u64, place: usize) -> u64;
    /// Gives the index whose digits are the ranks in these cells, and 0 for `None`.
    fn index_of_cells(cells: [Option<usize>; 4]) -> impl Fn(Self) -> u64;

    fn rank(self, cell: usize) -> u64;
    fn count_empty(self) -> u64;
    fn highest_rank(self) -> u64;
    fn legal_moves(self) -> u64;
    /// Gives half of the roughness within a board's rows. The first call builds a table.
    fn half_roughness() -> impl Fn(Self) -> usize;
    /// The sum of `terms`, by rank, over the tiles with their equal right of them and below them.
    fn double_matches(self, terms: &[f64]) -> f64;
}

fn half_roughness_of([a, b, c, d]: [u8; 4]) -> u32 {
    (roughness(a, b) + roughness(b, c) + roughness(c, d)) / 2
}
