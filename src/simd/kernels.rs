//! Small kernels of general use.

use super::lanes::{Kernel, Lanes, WIDTH, Ways};
use crate::game::bitboard::{Bits, transpose};

/// A plain loop, for the compiler to vectorise. The closure must be `#[inline(always)]`.
pub struct Plain<F>(pub F);

impl<T, F: FnMut() -> T> Kernel for Plain<F> {
    type Output = T;

    #[inline(always)]
    fn run<L: Lanes>(mut self, _: L) -> T {
        self.0()
    }
}

/// Writes the transpose of each of `boards`. Both slices are equally long.
pub struct Transpose<'a> {
    pub boards: &'a [Bits],
    pub transposed: &'a mut [Bits],
}

impl Kernel for Transpose<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) {
        let (vectors, rest) = self.boards.as_chunks();
        let (transposed_vectors, transposed_rest) = self.transposed.as_chunks_mut();
        for (transposed, boards) in transposed_vectors.iter_mut().zip(vectors) {
            lanes.store_boards(lanes.transpose(lanes.load(boards)), transposed);
        }
        for (transposed, &board) in transposed_rest.iter_mut().zip(rest) {
            *transposed = transpose(board);
        }
    }
}

/// The boards after each move. An illegal move leaves its board as it is.
pub struct Slides<'a>(pub &'a [Bits; WIDTH]);

impl Kernel for Slides<'_> {
    type Output = Ways<[Bits; WIDTH]>;

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) -> Self::Output {
        let mut slid = [[0; WIDTH]; 4];
        for (boards, vector) in slid.iter_mut().zip(lanes.slides(lanes.load(self.0))) {
            lanes.store_boards(vector, boards);
        }
        slid
    }
}
