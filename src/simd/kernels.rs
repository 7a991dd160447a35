//! Small kernels of general use.

use super::Simd;
use super::lanes::{Kernel, Lanes, WIDTH, Ways};
use crate::game::bitboard::{Bits, padded, transpose};

/// A plain loop, for the compiler to vectorise. The closure must be `#[inline(always)]`.
pub struct Plain<F>(pub F);

impl<T, F: FnMut() -> T> Kernel for Plain<F> {
    type Output = T;

    #[inline(always)]
    fn run<L: Lanes>(mut self, _: L) -> T {
        self.0()
    }
}

/// As `Plain`, for a closure that uses up what it holds.
#[cfg(target_arch = "x86_64")]
pub(super) struct Once<F>(pub F);

#[cfg(target_arch = "x86_64")]
impl<T, F: FnOnce() -> T> Kernel for Once<F> {
    type Output = T;

    #[inline(always)]
    fn run<L: Lanes>(self, _: L) -> T {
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
        let (vectors, _) = self.boards.as_chunks();
        let (transposed_vectors, _) = self.transposed.as_chunks_mut();
        for (transposed, boards) in transposed_vectors.iter_mut().zip(vectors) {
            lanes.store_boards(lanes.transpose(lanes.load(boards)), transposed);
        }
        // Doing the last eight again spares a loop whose length the processor cannot foresee.
        if let Some(boards) = self.boards.last_chunk()
            && let Some(transposed) = self.transposed.last_chunk_mut()
        {
            lanes.store_boards(lanes.transpose(lanes.load(boards)), transposed);
            return;
        }
        for (transposed, &board) in self.transposed.iter_mut().zip(self.boards) {
            *transposed = transpose(board);
        }
    }
}

/// Calls `each` with every position and the boards that its moves leave, by `Direction`. An illegal
/// move leaves the position itself.
#[inline(always)]
pub fn for_each_moves(simd: Simd, positions: &[Bits], mut each: impl FnMut(Bits, [Bits; 4])) {
    for positions in positions.chunks(WIDTH) {
        let [left, right, up, down] = simd.run(Slides(&padded(positions, 0)));
        for (lane, &position) in positions.iter().enumerate() {
            each(position, [up[lane], right[lane], down[lane], left[lane]]);
        }
    }
}

/// The boards after each move. An illegal move leaves its board as it is.
struct Slides<'a>(&'a [Bits; WIDTH]);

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
