//! Wide boards. The words are worked out as for bitboards, with a byte for each cell.

use super::{Buffers, Encoding, half_roughness_of};
use crate::game::bitboard::{self, Bits};
use crate::game::wide::{self, CELL_BITS, line_index, zeros};
use crate::game::{Board, MAX_RANK, squeeze};
use crate::simd::{LineTable, Plain, Simd};
use std::{cell::RefCell, sync::LazyLock};

thread_local! {
    static BUFFERS: RefCell<Box<Buffers<Board>>> = RefCell::new(Buffers::new());
}

static HALF_ROUGHNESS: LazyLock<Box<[u32]>> =
    LazyLock::new(|| wide::all_lines().map(half_roughness_of).collect());

/// The top bit of every cell that has another to its right, and of every one with another below.
const HAVE_RIGHT_NEIGHBOUR: u128 = 0x0080_8080_0080_8080_0080_8080_0080_8080;
const HAVE_LOWER_NEIGHBOUR: u128 = CELL_BITS >> 32;

impl Encoding for Board {
    const RANKS: usize = wide::RANKS;

    type Table = LineTable<{ wide::LINE_STATES }>;

    fn to_board(self) -> Board {
        self
    }

    fn to_bits<'a>(boards: &'a [Self], buffer: &'a mut [Bits]) -> &'a [Bits] {
        for (bits, &board) in buffer.iter_mut().zip(boards) {
            *bits = bitboard::pack(squeeze(board));
        }
        &buffer[..boards.len()]
    }

    #[inline(always)]
    fn with_buffers(work: impl FnOnce(&mut Buffers<Self>)) {
        BUFFERS.with_borrow_mut(|buffers| work(buffers));
    }

    #[inline(always)]
    fn transpose(self) -> Self {
        wide::transpose(self)
    }

    fn transpose_all(simd: Simd, boards: &[Self], transposed: &mut [Self]) {
        simd.run(Plain(
            #[inline(always)]
            || {
                for (transposed, &board) in transposed.iter_mut().zip(boards) {
                    *transposed = wide::transpose(board);
                }
            },
        ));
    }

    #[inline(always)]
    fn mirror(self) -> Self {
        wide::from_rows(wide::rows(self).map(u32::swap_bytes))
    }

    #[inline(always)]
    fn flip(self) -> Self {
        let [a, b, c, d] = wide::rows(self);
        wide::from_rows([d, c, b, a])
    }

    #[inline(always)]
    fn add_rows(&self, sum: f64, tables: [&Self::Table; 4]) -> f64 {
        let rows = wide::rows(*self);
        let entry = |row: usize| tables[row].entries[line_index(rows[row]) as usize];
        sum + entry(0) + entry(1) + entry(2) + entry(3)
    }

    /// Indexes have a loop of their own, so that the compiler can vectorise it.
    fn sum_rows<const AXES: usize>(
        simd: Simd,
        axes: [([&Self::Table; 4], &[Self]); AXES],
        sums: &mut [f64],
    ) {
        const CHUNK: usize = 64;
        let mut indexes = [[0; 4]; CHUNK];
        sums.fill(-0.0);
        for (tables, boards) in axes {
            for (sums, boards) in sums.chunks_mut(CHUNK).zip(boards.chunks(CHUNK)) {
                let indexes = &mut indexes[..boards.len()];
                for (rows, &board) in indexes.iter_mut().zip(boards) {
                    *rows = wide::rows(board);
                }
                simd.run(Plain(
                    #[inline(always)]
                    || {
                        for row in indexes.as_flattened_mut() {
                            *row = line_index(*row);
                        }
                    },
                ));
                for (sum, indexes) in sums.iter_mut().zip(&*indexes) {
                    let entry = |row: usize| tables[row].entries[indexes[row] as usize];
                    *sum = *sum + entry(0) + entry(1) + entry(2) + entry(3);
                }
            }
        }
    }

    #[inline(always)]
    fn digit(number: u64, place: usize) -> u64 {
        number * (wide::RANKS as u64).pow(place as u32)
    }

    #[inline(always)]
    fn index_of_cells(cells: [Option<usize>; 4]) -> impl Fn(Self) -> u64 {
        let place_values: [u64; 4] =
            std::array::from_fn(|place| Self::digit(cells[place].is_some().into(), place));
        let cells = cells.map(Option::unwrap_or_default);
        #[inline(always)]
        move |board: Board| {
            let part = |place: usize| board.rank(cells[place]) * place_values[place];
            part(0) + part(1) + part(2) + part(3)
        }
    }

    #[inline(always)]
    fn rank(self, cell: usize) -> u64 {
        self.0[cell % 16].into()
    }

    #[inline(always)]
    fn count_empty(self) -> u64 {
        wide::count_empty(self) as u64
    }

    #[inline(always)]
    fn highest_rank(self) -> u64 {
        self.max_rank().into()
    }

    #[inline(always)]
    fn legal_moves(self) -> u64 {
        const LARGEST: u128 = u128::from_le_bytes([MAX_RANK; 16]);
        let ranks = u128::from_le_bytes(self.0);
        let empty = zeros(ranks);
        let tiles = empty ^ CELL_BITS;
        let can_merge = tiles & !zeros(ranks ^ LARGEST);
        let mut moves = 0;
        for (step, cells) in [(8, HAVE_RIGHT_NEIGHBOUR), (32, HAVE_LOWER_NEIGHBOUR)] {
            let merges = zeros(ranks ^ ranks >> step) & can_merge;
            let backwards = (merges | empty & tiles >> step) & cells;
            let forwards = (merges | tiles & empty >> step) & cells;
            moves += u64::from(backwards != 0) + u64::from(forwards != 0);
        }
        moves
    }

    #[inline(always)]
    fn half_roughness() -> impl Fn(Self) -> usize {
        let table = &**HALF_ROUGHNESS;
        move |board| {
            let halves = wide::rows(board).map(|row| table[line_index(row) as usize]);
            halves.into_iter().sum::<u32>() as usize
        }
    }

    #[inline(always)]
    fn double_matches(self, terms: &[f64]) -> f64 {
        let ranks = u128::from_le_bytes(self.0);
        let differences = (ranks ^ ranks >> 8) | (ranks ^ ranks >> 32);
        let mut tiles =
            zeros(differences) & !zeros(ranks) & HAVE_RIGHT_NEIGHBOUR & HAVE_LOWER_NEIGHBOUR;
        let mut sum = 0.0;
        while tiles != 0 {
            sum += terms[usize::from(self.0[tiles.trailing_zeros() as usize / 8])];
            tiles &= tiles - 1;
        }
        sum
    }
}
