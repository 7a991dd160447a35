//! A board in 64 bits: four bits a cell, cell 0 lowest, so each row is 16 bits.

use super::{Board, Direction, slide_line};
use std::fmt::Debug;
use std::hint::select_unpredictable;
use std::sync::LazyLock;

pub type Bits = u64;

/// The lowest bit of every cell.
pub const CELL_BITS: Bits = 0x1111_1111_1111_1111;

/// What a move does to every row. It is wrong for two 32768s, so see `is_exact_for` first.
pub struct RowTables {
    /// The row slid left, and slid right. Side by side, both come in one load from memory.
    slid: Box<[[u16; 2]; 65536]>,
    /// A quarter of the points that it scores, which are the same both ways.
    quarter_points: Box<[u16; 65536]>,
}

pub static ROWS: LazyLock<RowTables> = LazyLock::new(|| {
    let mut tables = RowTables {
        slid: row_table([0; 2]),
        quarter_points: row_table(0),
    };
    let reverse = |row: u16| mirror(row.into()) as u16;
    for row in 0..=u16::MAX {
        let (ranks, points) = slide_line(line_ranks(row));
        let [a, b, c, d] = ranks.map(|rank| u16::from(rank.min(15)));
        let left = a | b << 4 | c << 8 | d << 12;
        tables.slid[usize::from(row)][LEFT] = left;
        tables.slid[usize::from(reverse(row))][RIGHT] = reverse(left);
        tables.quarter_points[usize::from(row)] = (points / 4) as u16;
    }
    tables
});

/// Made on the heap, because it may not fit on a thread's stack.
fn row_table<T: Copy + Debug>(entry: T) -> Box<[T; 65536]> {
    let entries = vec![entry; 65536].into_boxed_slice();
    entries.try_into().expect("one entry for each row")
}

const LEFT: usize = 0;
const RIGHT: usize = 1;

impl RowTables {
    #[inline(always)]
    pub fn left(&self, board: Bits) -> Bits {
        self.slide_rows(board, LEFT)
    }

    #[inline(always)]
    pub fn right(&self, board: Bits) -> Bits {
        self.slide_rows(board, RIGHT)
    }

    /// The board after each move, by `Direction`. An illegal move leaves it as it is.
    #[inline(always)]
    pub fn slides(&self, board: Bits) -> [Bits; 4] {
        let columns = transpose(board);
        [
            transpose(self.left(columns)),
            self.right(board),
            transpose(self.right(columns)),
            self.left(board),
        ]
    }

    /// The board after one move, and the points scored. The direction is no branch, because a
    /// processor cannot foresee it.
    #[inline(always)]
    pub fn slide(&self, board: Bits, direction: Direction) -> (Bits, u32) {
        let is_vertical = matches!(direction, Direction::Up | Direction::Down);
        let side = usize::from(matches!(direction, Direction::Right | Direction::Down));
        let lines = select_unpredictable(is_vertical, transpose(board), board);
        let slid = self.slide_rows(lines, side);
        let quarters = rows(lines).map(|row| u32::from(self.quarter_points[row]));
        (
            select_unpredictable(is_vertical, transpose(slid), slid),
            4 * quarters.into_iter().sum::<u32>(),
        )
    }

    #[inline(always)]
    fn slide_rows(&self, board: Bits, side: usize) -> Bits {
        let [a, b, c, d] = rows(board);
        let slid = |row: usize| Bits::from(self.slid[row][side]);
        slid(a) | slid(b) << 16 | slid(c) << 32 | slid(d) << 48
    }
}

#[inline(always)]
fn rows(board: Bits) -> [usize; 4] {
    let row = |shift: u32| usize::from((board >> shift) as u16);
    [row(0), row(16), row(32), row(48)]
}

pub fn line_ranks(line: u16) -> [u8; 4] {
    [0, 4, 8, 12].map(|shift| (line >> shift & 15) as u8)
}

/// Packs a board; ranks above 15 become 15.
#[inline]
pub fn pack(board: Board) -> Bits {
    pack_small_ranks(Board(board.0.map(|rank| rank.min(15))))
}

/// Packs a board whose tiles add up to less than 65536, so that moves on the bitboard are exact.
#[inline(always)]
pub fn pack_exactly(board: Board) -> Option<Bits> {
    // Adding 4 carries a rank of 12 or more into the fifth bit. Sixteen smaller tiles always fit.
    let raised = u128::from_le_bytes(board.0) + u128::from_le_bytes([4; 16]);
    let has_4096 = raised & u128::from_le_bytes([16; 16]) != 0;
    if has_4096 && board.tile_sum() >= 1 << 16 {
        return None;
    }
    Some(pack_small_ranks(board))
}

/// Whether no tile is above 32768, and none can be within so many moves, whatever the new tiles.
#[inline]
pub fn is_exact_for(board: Board, moves: u32) -> bool {
    // A move raises the highest rank by one at most.
    u32::from(board.max_rank()) + moves <= 15 || !may_have_65536(board, moves)
}

/// It is as hopeful as can be: every move merges all equal tiles, and brings both a 2 and a 4.
#[inline(never)]
fn may_have_65536(board: Board, moves: u32) -> bool {
    if board.tile_sum() + 4 * moves < 1 << 16 {
        return false;
    }
    let mut counts = [0_u8; 17];
    for rank in board.0 {
        counts[usize::from(rank.min(16))] += 1;
    }
    for _ in 0..moves {
        if counts[16] > 0 {
            break;
        }
        for rank in (1..16).rev() {
            counts[rank + 1] += counts[rank] / 2;
            counts[rank] %= 2;
        }
        counts[1] += 1;
        counts[2] += 1;
    }
    counts[16] > 0
}

/// Eight cells at a time, it joins them in pairs, then in fours, then in eights.
#[inline]
fn pack_small_ranks(board: Board) -> Bits {
    let half = |bytes: u64| {
        let pairs = (bytes | bytes >> 4) & 0x00ff_00ff_00ff_00ff;
        let rows = (pairs | pairs >> 8) & 0x0000_ffff_0000_ffff;
        (rows | rows >> 16) & 0xffff_ffff
    };
    let bytes = u128::from_le_bytes(board.0);
    half(bytes as u64) | half((bytes >> 64) as u64) << 32
}

#[inline]
/// The board that these bits hold.
pub fn unpack(bits: Bits) -> Board {
    let half = |cells: u32| {
        let cells = u64::from(cells);
        let rows = (cells | cells << 16) & 0x0000_ffff_0000_ffff;
        let pairs = (rows | rows << 8) & 0x00ff_00ff_00ff_00ff;
        u128::from((pairs | pairs << 4) & 0x0f0f_0f0f_0f0f_0f0f)
    };
    Board((half(bits as u32) | half((bits >> 32) as u32) << 64).to_le_bytes())
}

/// Up to `N` boards, and then as many of `filler` as make `N`.
#[inline(always)]
pub fn padded<const N: usize>(boards: &[Bits], filler: Bits) -> [Bits; N] {
    if let Some(whole) = boards.first_chunk() {
        return *whole;
    }
    let mut padded = [filler; N];
    padded[..boards.len()].copy_from_slice(boards);
    padded
}

#[inline(always)]
pub fn rank_at(bits: Bits, cell: usize) -> usize {
    (bits >> (4 * cell) & 15) as usize
}

/// The lowest bit of every empty cell.
#[inline(always)]
pub fn empties(bits: Bits) -> Bits {
    let pairs = bits | bits >> 2;
    !(pairs | pairs >> 1) & CELL_BITS
}

/// Whether any move is legal, on a board with at most one 32768.
#[inline(always)]
pub fn has_move(bits: Bits) -> bool {
    if empties(bits) != 0 {
        return bits != 0;
    }
    legality(bits) != [false; 4]
}

/// Whether each move is legal, by `Direction`, on a board with at most one 32768.
#[inline(always)]
pub fn legality(bits: Bits) -> [bool; 4] {
    let empty = empties(bits);
    let filled = empty ^ CELL_BITS;
    // Each of `cells` is paired with the cell `shift` bits higher.
    let both_ways = |shift: u32, cells: Bits| {
        let merges = empties(bits ^ bits >> shift) & filled;
        let gaps = [empty & filled >> shift, filled & empty >> shift];
        gaps.map(|gaps| (merges | gaps) & cells != 0)
    };
    let [left, right] = both_ways(4, 0x0111_0111_0111_0111);
    let [up, down] = both_ways(16, 0x0000_1111_1111_1111);
    [up, right, down, left]
}

/// The number of empty cells of a board that has a tile.
#[inline(always)]
pub fn count_empty(bits: Bits) -> usize {
    (empties(bits).wrapping_mul(CELL_BITS) >> 60) as usize
}

/// The empty cell that has `nth` empty cells before it, on a board that has a tile.
#[inline(always)]
pub fn nth_empty(bits: Bits, nth: usize) -> usize {
    // Each cell gets the number of empty cells up to and including it.
    let running_counts = empties(bits).wrapping_mul(CELL_BITS);
    let matches = empties(running_counts ^ ((nth as Bits + 1) * CELL_BITS));
    matches.trailing_zeros() as usize / 4
}

/// The bits that trade places with those 12, then 24, higher in a transpose.
pub const TRANSPOSE_MASKS: [Bits; 2] = [0x0000_f0f0_0000_f0f0, 0x0000_0000_ff00_ff00];

#[inline(always)]
pub fn transpose(bits: Bits) -> Bits {
    swap_bits(
        swap_bits(bits, TRANSPOSE_MASKS[0], 12),
        TRANSPOSE_MASKS[1],
        24,
    )
}

/// Swaps left and right.
#[inline(always)]
pub fn mirror(bits: Bits) -> Bits {
    swap_bits(
        swap_bits(bits, 0x0f0f_0f0f_0f0f_0f0f, 4),
        0x00ff_00ff_00ff_00ff,
        8,
    )
}

/// Swaps top and bottom.
#[inline(always)]
pub fn flip(bits: Bits) -> Bits {
    swap_bits(bits.rotate_left(32), 0x0000_ffff_0000_ffff, 16)
}

#[inline(always)]
pub(super) fn swap_bits(bits: Bits, mask: Bits, distance: u32) -> Bits {
    let differing = (bits ^ bits >> distance) & mask;
    bits ^ differing ^ differing << distance
}
