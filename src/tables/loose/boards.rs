//! Bitboards whose walls have rank 15, wherever they stand.

use crate::game::bitboard::{self, Bits, CELL_BITS, empties, flip, mirror, pack, transpose};
use crate::game::{Board, slide_line};
use crate::strategy::{Table, WALL};
use std::array;
use std::hint::select_unpredictable;
use std::sync::LazyLock;

const PACKED_WALL: u8 = 15;

/// Stands for the board after an illegal move. No real board is 0, since it has walls.
pub const ILLEGAL: Bits = 0;

fn unpack(board: Bits) -> Board {
    Board(bitboard::unpack(board).0.map(unpack_rank))
}

fn unpack_rank(rank: u8) -> u8 {
    if rank == PACKED_WALL { WALL } else { rank }
}

/// The lowest bit of each wall's cell.
#[inline(always)]
pub fn walls_of(board: Bits) -> Bits {
    empties(!board)
}

/// One of the 8 rotations and mirrors, by the three bits of `way`.
#[inline(always)]
fn turn(board: Bits, way: u32) -> Bits {
    let board = select_unpredictable(way & 1 != 0, mirror(board), board);
    let board = select_unpredictable(way & 2 != 0, flip(board), board);
    select_unpredictable(way & 4 != 0, transpose(board), board)
}

fn images(board: Bits) -> [Bits; 8] {
    array::from_fn(|way| turn(board, way as u32))
}

/// A bit for each cell that holds a wall.
#[inline(always)]
fn layout_of(board: Bits) -> usize {
    // One product gathers each row's four bits, and the other the four rows.
    let rows = walls_of(board).wrapping_mul(0x249) >> 9 & 0x000f_000f_000f_000f;
    (rows.wrapping_mul(0x0001_0010_0100_1000) >> 48) as usize
}

/// The board that has only the walls of a layout.
fn empty_board(layout: usize) -> Bits {
    let cells = (0..16).filter(|cell| layout >> cell & 1 == 1);
    cells
        .map(|cell| Bits::from(PACKED_WALL) << (4 * cell))
        .sum()
}

/// Makes moves, and turns boards to their *standard form*: of the images whose walls lie nearest
/// the start in reading order, the lowest number. A table holds only such boards.
pub struct Mover {
    /// Each row slid left, and slid right.
    slid: Vec<[u16; 2]>,
    /// For each layout, a bit for each way of turning it that may give a standard form.
    ways: Vec<u8>,
}

pub static MOVER: LazyLock<Mover> = LazyLock::new(|| {
    let left = |row: u16| {
        let (ranks, _) = slide_line(bitboard::line_ranks(row).map(unpack_rank));
        let [a, b, c, d] = ranks.map(|rank| u16::from(rank.min(PACKED_WALL)));
        a | b << 4 | c << 8 | d << 12
    };
    let reverse = |row: u16| mirror(row.into()) as u16;
    let ways = |layout| {
        let images = images(empty_board(layout));
        let least = images.into_iter().fold(Bits::MAX, Bits::min);
        (0..8)
            .map(|way| u8::from(images[way] == least) << way)
            .sum()
    };
    Mover {
        slid: (0..=u16::MAX)
            .map(|row| [left(row), reverse(left(reverse(row)))])
            .collect(),
        ways: (0..1 << 16).map(ways).collect(),
    }
});

impl Mover {
    #[inline(always)]
    pub fn standard(&self, board: Bits) -> Bits {
        let mut ways = self.ways[layout_of(board)];
        let mut least = Bits::MAX;
        while ways != 0 {
            least = least.min(turn(board, ways.trailing_zeros()));
            ways &= ways - 1;
        }
        least
    }

    /// By `Direction`, the standard form of the board after each move, or [`ILLEGAL`].
    #[inline(always)]
    pub fn moves(&self, position: Bits) -> [Bits; 4] {
        let [up, down] = self.slide_rows(transpose(position));
        let [left, right] = self.slide_rows(position);
        [up, right, down, left]
    }

    #[inline(always)]
    fn slide_rows(&self, board: Bits) -> [Bits; 2] {
        let row = |shift: u32| self.slid[usize::from((board >> shift) as u16)];
        let (a, b, c, d) = (row(0), row(16), row(32), row(48));
        let mut sides = [ILLEGAL; 2];
        for (side, after) in sides.iter_mut().enumerate() {
            let bits = |row: [u16; 2]| Bits::from(row[side]);
            let slid = bits(a) | bits(b) << 16 | bits(c) << 32 | bits(d) << 48;
            *after = select_unpredictable(slid == board, ILLEGAL, self.standard(slid));
        }
        sides
    }
}

/// What a table says of such boards, however they are turned.
pub struct Rules<'a> {
    table: &'a Table,
    /// The formation's empty board, as it is written.
    written: Bits,
    /// In every cell, the rank above the limit.
    too_high: Bits,
}

impl<'a> Rules<'a> {
    pub fn new(table: &'a Table) -> Self {
        let formation = table.formation;
        Self {
            table,
            written: pack(formation.empty_board()),
            too_high: Bits::from(formation.highest_limit() + 1) * CELL_BITS,
        }
    }

    /// Whether the walls are in one of the table's layouts, with the board as it lies.
    pub fn is_near_written(&self, board: Bits) -> bool {
        (walls_of(board) & !self.written).count_ones() as usize <= self.table.loose
    }

    /// Whether a board that a move has made from one of the table's is still within the table.
    pub fn holds(&self, board: Bits) -> bool {
        board != ILLEGAL
            && empties(board ^ self.too_high) == 0
            && (0..8).any(|way| self.is_near_written(turn(board, way)))
    }

    pub fn meets_goal(&self, board: Bits) -> bool {
        let goal = &self.table.goal;
        if goal.0.cells() == 0 {
            return goal.holds(unpack(board));
        }
        let is_in_place = |&image: &Bits| walls_of(image) == walls_of(self.written);
        let mut in_place = images(board).into_iter().filter(is_in_place);
        in_place.any(|image| goal.holds(unpack(image)))
    }

    /// The empty boards of the written layout, and then of the others that are packed into a corner.
    pub fn starts(&self) -> Vec<Bits> {
        let walls = self.table.formation.walls();
        let mut starts = vec![MOVER.standard(self.written)];
        for layout in (0..1_usize << 16).filter(|layout| layout.count_ones() as usize == walls) {
            let board = empty_board(layout);
            let [up, _, _, left] = MOVER.moves(board);
            let standard = MOVER.standard(board);
            if [up, left] == [ILLEGAL; 2] && self.holds(board) && !starts.contains(&standard) {
                starts.push(standard);
            }
        }
        starts
    }
}
