//! Quick moves on *wide* boards. A wide board is a [`Board`], which has a byte for each cell and so
//! holds every tile. The search uses them where a bitboard's four bits are too few.

use super::bitboard::{self, Bits};
use super::{Board, MAX_RANK, slide_line};
use std::sync::LazyLock;

/// How many things a cell can hold.
pub const RANKS: usize = MAX_RANK as usize + 1;
pub const LINE_STATES: usize = RANKS.pow(4);

/// Four ranks, a byte each, the first lowest.
pub type Line = u32;

/// By `line_index`: the line slid towards its first cell, and towards its last.
pub static SLID_LINES: LazyLock<Box<[[Line; 2]]>> = LazyLock::new(|| {
    let forwards = |line: Line| Line::from_le_bytes(slide_line(line.to_le_bytes()).0);
    let both = |line: Line| [forwards(line), forwards(line.swap_bytes()).swap_bytes()];
    all_lines().map(Line::from_le_bytes).map(both).collect()
});

/// The ranks of every line, in the order of `line_index`.
pub fn all_lines() -> impl Iterator<Item = [u8; 4]> {
    let ranks = |index: usize| [0, 1, 2, 3].map(|place| (index / RANKS.pow(place) % RANKS) as u8);
    (0..LINE_STATES).map(ranks)
}

/// The number whose digits in base `RANKS` are the line's ranks, the first lowest.
#[inline(always)]
pub fn line_index(line: Line) -> u32 {
    const BASE: u32 = RANKS as u32;
    let pairs = (line & 0x00ff_00ff) + BASE * (line >> 8 & 0x00ff_00ff);
    (pairs & 0xffff) + BASE * BASE * (pairs >> 16)
}

/// The top bit of every cell.
pub const CELL_BITS: u128 = u128::from_le_bytes([128; 16]);

/// The top bit of every byte that is 0. All are below 128.
#[inline(always)]
pub fn zeros(cells: u128) -> u128 {
    (CELL_BITS - cells) & CELL_BITS
}

#[inline(always)]
pub fn count_empty(board: Board) -> usize {
    let empties = zeros(u128::from_le_bytes(board.0)) >> 7;
    let pairs = empties as u64 + (empties >> 64) as u64;
    // The product's top byte is the sum of all eight.
    (pairs.wrapping_mul(u64::from_le_bytes([1; 8])) >> 56) as usize
}

#[inline(always)]
pub fn rows(board: Board) -> [Line; 4] {
    let [a, b, c, d] = bytemuck::cast(board.0);
    let line = Line::from_le;
    [line(a), line(b), line(c), line(d)]
}

#[inline(always)]
pub fn from_rows([a, b, c, d]: [Line; 4]) -> Board {
    Board(bytemuck::cast([a.to_le(), b.to_le(), c.to_le(), d.to_le()]))
}

#[inline(always)]
pub fn transpose(board: Board) -> Board {
    // First within each square of four cells, and then the two squares off the diagonal.
    let in_squares = |half| bitboard::swap_bits(half, 0xff00_ff00, 24);
    let [top, bottom] = bytemuck::cast(board.0);
    let top = in_squares(u64::from_le(top));
    let bottom = in_squares(u64::from_le(bottom));
    let differing = (top >> 16 ^ bottom) & 0x0000_ffff_0000_ffff;
    let halves = [
        (top ^ differing << 16).to_le(),
        (bottom ^ differing).to_le(),
    ];
    Board(bytemuck::cast(halves))
}

/// The board after each move, by `Direction`. An illegal move leaves it as it is.
pub fn slides(board: Board) -> [Board; 4] {
    let [left, right, up, down] = Slides::of(board, &SLID_LINES).slid;
    [up, right, down, left]
}

/// A board's four moves. A spawn changes only one row and one column, so the moves after it follow
/// from these with two lookups. A *way* is a direction, numbered left, right, up, down.
#[derive(Clone, Copy, Default)]
pub struct Slides {
    /// By way.
    slid: [Board; 4],
    /// The rows, and then the columns.
    lines: [Line; 8],
    indexes: [u32; 8],
    /// A byte for each way, with a bit for each line that it changes.
    changed: u32,
}

/// The four moves after a spawn.
#[derive(Clone, Copy, Default)]
pub struct SpawnSlides {
    /// By way: the row or the column of the spawn, slid.
    pub lines: [Line; 4],
    /// A byte for each way: 1 if the move is legal, and else 0.
    pub legal: u32,
}

impl Slides {
    /// `table` is `SLID_LINES`.
    #[inline(always)]
    pub fn of(board: Board, table: &[[Line; 2]]) -> Self {
        let lines: [Line; 8] = bytemuck::cast([rows(board), rows(transpose(board))]);
        let mut indexes = [0; 8];
        let mut slid = [[0; 4]; 4];
        let mut changed = 0;
        for (number, line) in lines.into_iter().enumerate() {
            indexes[number] = line_index(line);
            for (side, after) in table[indexes[number] as usize].into_iter().enumerate() {
                let way = number / 4 * 2 + side;
                slid[way][number % 4] = after;
                changed |= u32::from(after != line) << (8 * way + number % 4);
            }
        }
        let [left, right, up, down] = slid;
        Self {
            slid: [
                from_rows(left),
                from_rows(right),
                transpose(from_rows(up)),
                transpose(from_rows(down)),
            ],
            lines,
            indexes,
            changed,
        }
    }

    /// The moves after a tile of this rank comes to an empty cell.
    #[inline(always)]
    pub fn after_spawn(&self, cell: usize, rank: u32, table: &[[Line; 2]]) -> SpawnSlides {
        const BASE: u32 = RANKS as u32;
        const PLACE_VALUES: [u32; 4] = [1, BASE, BASE.pow(2), BASE.pow(3)];
        let (row, column) = (cell / 4 % 4, cell % 4);
        let [left, right] = table[(self.indexes[row] + rank * PLACE_VALUES[column]) as usize];
        let [up, down] = table[(self.indexes[4 + column] + rank * PLACE_VALUES[row]) as usize];
        let new_row = self.lines[row] | rank << (8 * column);
        let new_column = self.lines[4 + column] | rank << (8 * row);
        let own = u32::from(left != new_row)
            | u32::from(right != new_row) << 8
            | u32::from(up != new_column) << 16
            | u32::from(down != new_column) << 24;
        let others = self.changed & !(0x0101 << row | 0x0101_0000 << column);
        // Adding 15 carries into a byte's fifth bit if any of its four is set.
        let any_other = (others + 0x0f0f_0f0f) >> 4 & 0x0101_0101;
        SpawnSlides {
            lines: [left, right, up, down],
            legal: own | any_other,
        }
    }

    /// Writes the board that a move leaves after a spawn in `cell`, given the spawn's slid line.
    #[inline(always)]
    pub fn write_reply(&self, way: usize, cell: usize, line: Line, reply: &mut Board) {
        *reply = self.slid[way];
        let (rows, _) = reply.0.as_chunks_mut::<4>();
        if way < 2 {
            rows[cell / 4 % 4] = line.to_le_bytes();
        } else {
            for (row, rank) in rows.iter_mut().zip(line.to_le_bytes()) {
                row[cell % 4] = rank;
            }
        }
    }
}

/// Any board in 12 bytes. Its `bits` have the board's own empty cells, so code that only counts or
/// hashes cells serves both kinds of board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SplitBoard {
    /// With 15 for any higher rank.
    pub bits: Bits,
    /// Two bits a cell: how far its rank is above 15.
    pub excess: u32,
}

impl SplitBoard {
    #[inline(always)]
    pub fn of(board: Board) -> Self {
        let excess = bitboard::pack(Board(board.0.map(|rank| rank.saturating_sub(15))));
        Self {
            bits: bitboard::pack(board),
            // The last eight cells go into the spare bits of the first eight.
            excess: (excess | excess >> 30) as u32,
        }
    }

    #[inline(always)]
    pub fn join(self) -> Board {
        let half = |cells: u32| Bits::from(cells & 0x3333_3333);
        let excess = half(self.excess) | half(self.excess >> 2) << 32;
        let cells = |bits| u128::from_le_bytes(bitboard::unpack(bits).0);
        Board((cells(self.bits) + cells(excess)).to_le_bytes())
    }
}

impl From<Bits> for SplitBoard {
    fn from(bits: Bits) -> Self {
        Self { bits, excess: 0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Direction::{Down, Left, Right, Up};
    use crate::game::{Dice, Spawn};
    use crate::testing::random_board;

    #[test]
    fn moves_after_a_spawn_equal_the_plain_ones() {
        let mut dice = Dice::new(1, 0.1);
        for _ in 0..1000 {
            let board = random_board(&mut dice, 17);
            assert_eq!(SplitBoard::of(board).join(), board);
            let slides = Slides::of(board, &SLID_LINES);
            for cell in board.empty_cells() {
                let rank = 1 + dice.below(2) as u8;
                let found = slides.after_spawn(cell, rank.into(), &SLID_LINES);
                for (way, direction) in [Left, Right, Up, Down].into_iter().enumerate() {
                    let mut reply = Board::default();
                    slides.write_reply(way, cell, found.lines[way], &mut reply);
                    let is_legal = found.legal.to_le_bytes()[way] == 1;
                    let expected = board.with(Spawn { cell, rank }).slide(direction);
                    assert_eq!(is_legal.then_some(reply), expected.map(|(after, _)| after));
                }
            }
        }
    }
}
