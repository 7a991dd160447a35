//! Bitboards. Each word is shifts and masks without branches, which the compiler can vectorise.

use super::{Buffers, Encoding, half_roughness_of};
use crate::game::Board;
use crate::game::bitboard::{self, Bits, CELL_BITS, empties, line_ranks, rank_at};
use crate::simd::{LineTable, Simd, Transpose};
use std::{cell::RefCell, sync::LazyLock};

thread_local! {
    static BUFFERS: RefCell<Box<Buffers<Bits>>> = RefCell::new(Buffers::new());
}

static HALF_ROUGHNESS: LazyLock<Box<[u16; 1 << 16]>> = LazyLock::new(|| {
    let halves: Box<[u16]> = (0..=u16::MAX)
        .map(|line| half_roughness_of(line_ranks(line)) as u16)
        .collect();
    halves.try_into().expect("one entry for each line")
});

impl Encoding for Bits {
    const RANKS: usize = 16;

    type Table = LineTable<{ 1 << 16 }>;

    fn to_board(self) -> Board {
        bitboard::unpack(self)
    }

    #[inline(always)]
    fn to_bits<'a>(boards: &'a [Self], _: &'a mut [Bits]) -> &'a [Bits] {
        boards
    }

    #[inline(always)]
    fn with_buffers(work: impl FnOnce(&mut Buffers<Self>)) {
        BUFFERS.with_borrow_mut(|buffers| work(buffers));
    }

    #[inline(always)]
    fn transpose(self) -> Self {
        bitboard::transpose(self)
    }

    #[inline(always)]
    fn transpose_all(simd: Simd, boards: &[Self], transposed: &mut [Self]) {
        simd.run(Transpose { boards, transposed });
    }

    #[inline(always)]
    fn mirror(self) -> Self {
        bitboard::mirror(self)
    }

    #[inline(always)]
    fn flip(self) -> Self {
        bitboard::flip(self)
    }

    /// One chain of additions, which the compiler leaves alone: paired up in vectors they are slower.
    #[inline(always)]
    fn add_rows(&self, sum: f64, tables: [&Self::Table; 4]) -> f64 {
        // Loading half a board at a time takes the fewest instructions to reach its lines.
        let &[first, second]: &[u32; 2] = bytemuck::cast_ref(self);
        let (top, bottom) = if cfg!(target_endian = "little") {
            (first, second)
        } else {
            (second, first)
        };
        let entry = |line: usize, bits: u32| tables[line].entries[usize::from(bits as u16)];
        sum + entry(0, top) + entry(1, top >> 16) + entry(2, bottom) + entry(3, bottom >> 16)
    }

    #[inline(always)]
    fn sum_rows<const AXES: usize>(
        _: Simd,
        axes: [([&Self::Table; 4], &[Self]); AXES],
        sums: &mut [f64],
    ) {
        let (tables, boards) = axes[0];
        let inputs = sums.iter_mut().zip(boards);
        match axes.get(1) {
            Some(&(columns, transposed)) => {
                inputs.zip(transposed).for_each(|((sum, board), other)| {
                    *sum = other.add_rows(board.add_rows(-0.0, tables), columns);
                })
            }
            None => inputs.for_each(|(sum, board)| *sum = board.add_rows(-0.0, tables)),
        }
    }

    #[inline(always)]
    fn digit(number: u64, place: usize) -> u64 {
        number << (4 * place)
    }

    #[inline(always)]
    fn index_of_cells(cells: [Option<usize>; 4]) -> impl Fn(Self) -> u64 {
        // A cell's four bits get to their place by one rotation. Unused places have no mask.
        let mut rotations = [0; 4];
        let mut masks = [0; 4];
        for (place, cell) in cells.into_iter().enumerate() {
            if let Some(cell) = cell {
                rotations[place] = (4 * (16 + cell - place) % 64) as u32;
                masks[place] = 15 << (4 * place);
            }
        }
        #[inline(always)]
        move |board: Bits| {
            let part = |place: usize| board.rotate_right(rotations[place]) & masks[place];
            part(0) | part(1) | part(2) | part(3)
        }
    }

    #[inline(always)]
    fn rank(self, cell: usize) -> u64 {
        self >> (4 * cell) & 15
    }

    /// Adds up halves, since no instruction before AVX-512 multiplies 64-bit lanes. A board always
    /// has a tile, so the sum fits four bits.
    #[inline(always)]
    fn count_empty(self) -> u64 {
        let mut sums = empties(self);
        for shift in [32, 16, 8, 4] {
            sums += sums >> shift;
        }
        sums & 15
    }

    /// From the top bit down, keeps the cells that have the bit, if any of those left does.
    #[inline(always)]
    fn highest_rank(self) -> u64 {
        let mut left = CELL_BITS;
        let mut rank = 0;
        for bit in [3, 2, 1, 0] {
            let with_bit = self >> bit & left;
            left = if with_bit != 0 { with_bit } else { left };
            rank |= if with_bit != 0 { 1 << bit } else { 0 };
        }
        rank
    }

    /// A move is legal if a tile has an empty cell, or its equal, on that side.
    #[inline(always)]
    fn legal_moves(self) -> u64 {
        const HAVE_RIGHT_NEIGHBOUR: Bits = 0x0111_0111_0111_0111;
        const HAVE_LOWER_NEIGHBOUR: Bits = 0x0000_1111_1111_1111;
        let empty = empties(self);
        let tiles = !empty & CELL_BITS;
        let mut moves = 0;
        for (step, cells) in [(4, HAVE_RIGHT_NEIGHBOUR), (16, HAVE_LOWER_NEIGHBOUR)] {
            let merges = empties(self ^ self >> step) & tiles;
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
            let line = |shift: u32| usize::from(table[usize::from((board >> shift) as u16)]);
            line(0) + line(16) + line(32) + line(48)
        }
    }

    #[inline(always)]
    fn double_matches(self, terms: &[f64]) -> f64 {
        const HAVE_BOTH_NEIGHBOURS: Bits = CELL_BITS & 0x0000_0fff_0fff_0fff;
        let differences = (self ^ self >> 4) | (self ^ self >> 16);
        let mut tiles = empties(differences) & !empties(self) & HAVE_BOTH_NEIGHBOURS;
        let mut sum = 0.0;
        while tiles != 0 {
            sum += terms[rank_at(self, tiles.trailing_zeros() as usize / 4)];
            tiles &= tiles - 1;
        }
        sum
    }
}
