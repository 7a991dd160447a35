//! What a move does to each row and column of a formation.

use crate::game::slide_line;
use crate::strategy::{Formation, WALL};
use crate::tables::numbering::TAIL;

/// A board as two numbers: its head's in the high half and its tail's in the low half. Each has
/// the free cells' ranks as its digits, so a board's code is the sum of its lines' codes.
pub type Code = u64;

/// The code of a line in which a wall has shifted or a tile is above its limit. Its head's number
/// is above that of any real head, and four of them do not overflow.
pub const BROKEN: Code = 1 << 61;

pub fn head_number(code: Code) -> u32 {
    (code >> 32) as u32
}

pub fn tail_number(code: Code) -> u32 {
    code as u32
}

/// What each cell's rank is multiplied by in a code.
pub fn digit_values(formation: &Formation) -> [Code; 16] {
    let mut values = [0; 16];
    for (cells, mut value) in [(0..TAIL, 1 << 32), (TAIL..16, 1)] {
        for cell in cells.rev().filter(|&cell| !formation.is_wall(cell)) {
            values[cell] = value;
            value *= formation.choices(cell) as Code;
        }
    }
    values
}

/// One way to fill a line.
#[derive(Clone, Copy)]
pub struct Filling {
    pub ranks: [u8; 4],
    pub code: Code,
    /// The code after a move towards the first cell, and after one towards the last.
    pub slid: [Code; 2],
}

/// Every way to fill these cells, in dictionary order.
pub fn fillings(formation: &Formation, cells: [usize; 4]) -> Vec<Filling> {
    let values = digit_values(formation);
    let code_of = |ranks: [u8; 4]| {
        let mut code = 0;
        for (cell, rank) in cells.into_iter().zip(ranks) {
            match formation.0[cell] {
                None if rank == WALL => {}
                Some(limit) if rank <= limit => code += values[cell] * Code::from(rank),
                _ => return BROKEN,
            }
        }
        code
    };
    let reversed = |[a, b, c, d]: [u8; 4]| [d, c, b, a];
    let filling = |mut number: usize| {
        let mut ranks = [WALL; 4];
        for (rank, cell) in ranks.iter_mut().zip(cells).rev() {
            if !formation.is_wall(cell) {
                *rank = (number % formation.choices(cell)) as u8;
                number /= formation.choices(cell);
            }
        }
        let forwards = slide_line(ranks).0;
        let backwards = reversed(slide_line(reversed(ranks)).0);
        Filling {
            ranks,
            code: code_of(ranks),
            slid: [code_of(forwards), code_of(backwards)],
        }
    };
    let count = cells.iter().map(|&cell| formation.choices(cell)).product();
    (0..count).map(filling).collect()
}

pub fn empty_cells(ranks: &[u8]) -> impl Iterator<Item = usize> {
    (0..ranks.len()).filter(|&cell| ranks[cell] == 0)
}

/// The cells that hold a 2 or a 4, and so may have just been filled.
pub fn new_cells(ranks: &[u8]) -> impl Iterator<Item = usize> {
    (0..ranks.len()).filter(|&cell| matches!(ranks[cell], 1 | 2))
}

/// A bit for each empty cell.
pub fn empty_mask(ranks: &[u8]) -> usize {
    empty_cells(ranks).map(|cell| 1 << cell).sum()
}
