//! Gathers the ranks in each pattern's cells into the key of that filling.

use super::image::halves;
use super::shape::{Pattern, Shape};
use crate::game::bitboard::{Bits, transpose};

/// The cells in one half of a board.
const HALF_CELLS: usize = 8;
/// The rows, the columns and the squares.
const DEFAULT_PATTERNS: usize = 17;

/// How to compute a shape's keys.
pub enum Keys {
    /// The default patterns get code of their own, which takes half the time.
    Default,
    Gathered(Vec<Gatherer>),
}

impl Keys {
    pub fn of(shape: &Shape) -> Self {
        if shape.patterns == Shape::default().patterns {
            return Self::Default;
        }
        let gatherer = |(place, &pattern): (usize, &Pattern)| Gatherer {
            first_key: shape.first_key(place) as u32,
            pieces: pieces(pattern),
        };
        Self::Gathered(shape.patterns.iter().enumerate().map(gatherer).collect())
    }

    /// Writes the keys of the `block`th `B` boards, from their views. `keys` is by pattern, then by board.
    #[inline(always)]
    pub fn write<const N: usize, const B: usize>(
        &self,
        views: &[Bits; B],
        block: usize,
        keys: &mut [[u32; N]],
    ) {
        let rows = halves(views);
        match self {
            Self::Default => {
                let mut transposed = *views;
                for view in &mut transposed {
                    *view = transpose(*view);
                }
                let by_pattern = default_keys(&rows, &halves(&transposed));
                for (keys, found) in keys[..DEFAULT_PATTERNS].iter_mut().zip(by_pattern) {
                    keys.as_chunks_mut().0[block] = found;
                }
            }
            Self::Gathered(gatherers) => {
                for (keys, gatherer) in keys.iter_mut().zip(gatherers) {
                    keys.as_chunks_mut().0[block] = gatherer.keys(&rows);
                }
            }
        }
    }
}

/// By pattern, then by board, from the halves of the views and of their transposes.
#[inline(always)]
fn default_keys<const B: usize>(
    rows: &[[u32; B]; 2],
    columns: &[[u32; B]; 2],
) -> [[u32; B]; DEFAULT_PATTERNS] {
    const KEYS_EACH: u32 = Pattern(0x000f).keys() as u32;
    let line = |two_lines: u32, nth: u32| two_lines >> (16 * nth) & 0xffff;
    let square = |two_rows: u32, column: u32| {
        (two_rows >> (4 * column) & 0x00ff) | (two_rows >> (4 * column + 8) & 0xff00)
    };
    let mut keys = [[0; B]; DEFAULT_PATTERNS];
    for board in 0..B {
        let (top, bottom) = (rows[0][board], rows[1][board]);
        let middle = top >> 16 | bottom << 16;
        let (left, right) = (columns[0][board], columns[1][board]);
        // A shape's patterns are sorted by their last cells.
        let fillings = [
            line(top, 0),
            square(top, 0),
            square(top, 1),
            square(top, 2),
            line(top, 1),
            square(middle, 0),
            square(middle, 1),
            square(middle, 2),
            line(bottom, 0),
            line(left, 0),
            line(left, 1),
            square(bottom, 0),
            line(right, 0),
            square(bottom, 1),
            line(right, 1),
            square(bottom, 2),
            line(bottom, 1),
        ];
        for (pattern, filling) in fillings.into_iter().enumerate() {
            keys[pattern][board] = pattern as u32 * KEYS_EACH + filling;
        }
    }
    keys
}

/// Computes the keys of any one pattern.
pub struct Gatherer {
    first_key: u32,
    pieces: Vec<Piece>,
}

impl Gatherer {
    /// The keys of `B` boards, from the top halves and the bottom halves of their views.
    #[inline(always)]
    fn keys<const B: usize>(&self, halves: &[[u32; B]; 2]) -> [u32; B] {
        let mut keys = [self.first_key; B];
        for piece in &self.pieces {
            for (key, &half) in keys.iter_mut().zip(&halves[piece.half]) {
                *key += (half >> piece.from & piece.mask) << piece.to;
            }
        }
        keys
    }
}

/// Cells of a pattern that follow each other in one half of the board, and so are gathered
/// together. A half has 32 bits, so twice as many fit in a register as whole boards do.
struct Piece {
    /// 0 for the top two rows, and 1 for the others.
    half: usize,
    /// The first cell's lowest bit in the half, and in the filling's number.
    from: u32,
    to: u32,
    mask: u32,
}

/// How to gather a pattern's ranks into one number, the first cell's lowest.
fn pieces(pattern: Pattern) -> Vec<Piece> {
    let mut pieces: Vec<Piece> = Vec::new();
    for (place, cell) in pattern.cells().enumerate() {
        let half = cell / HALF_CELLS;
        let from = 4 * (cell % HALF_CELLS) as u32;
        let to = 4 * place as u32;
        match pieces.last_mut() {
            Some(last) if last.half == half && from - last.from == to - last.to => {
                last.mask = last.mask << 4 | 15;
            }
            _ => pieces.push(Piece {
                half,
                from,
                to,
                mask: 15,
            }),
        }
    }
    pieces
}
