//! A network's weights in memory: its rows, the directory that says which key has which, and its
//! corrections.

use super::corrections::Corrections;
use super::keys::Keys;
use super::shape::Shape;
use super::vector::Vector;
use crate::simd::Pages;
use std::io;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// The number of a row of weights.
pub type Row = u32;

/// The row of zeros that stands for every filling without a row of its own.
pub const NO_ROW: Row = 0;
/// Each cell has a row for each rank. These come next, cell by cell.
pub const FIRST_CELL_ROW: Row = 1;
pub const CELL_ROWS: u32 = 16 * 16;

/// The row of a cell with this rank, if the cells' rows start at `first`.
#[inline(always)]
pub fn cell_row(first: Row, cell: usize, rank: usize) -> Row {
    first + (16 * cell + rank) as Row
}

pub struct Network {
    shape: Shape,
    keys: Keys,
    /// The row of each key. Play meets only some fillings, and the others take no room.
    directory: Pages<AtomicU32>,
    /// If every key has a place kept for its row, where those places start. A lookup then need not
    /// wait for the directory, since a place without a row holds zeros.
    first_place: Option<Row>,
    /// Row after row. The first vectors of all rows are called the first plane, and so on.
    vectors: Pages<Vector>,
    /// A new network has no room for any.
    pub corrections: Corrections,
}

impl Network {
    /// All zeros, with room for `rows` rows. The shape must have passed its check.
    pub fn zeroed(shape: Shape, rows: usize) -> io::Result<Self> {
        Ok(Self {
            keys: Keys::of(&shape),
            directory: Pages::zeroed(shape.keys())?,
            first_place: None,
            vectors: Pages::zeroed(rows * shape.planes())?,
            corrections: Corrections::zeroed(0)?,
            shape,
        })
    }

    /// All zeros, with a place for each key's row from `first_place` on.
    pub fn with_places(shape: Shape, first_place: Row) -> io::Result<Self> {
        let rows = first_place as usize + shape.keys();
        Ok(Self {
            first_place: Some(first_place),
            ..Self::zeroed(shape, rows)?
        })
    }

    /// The place that is kept for a key's row, if this network keeps places.
    #[inline(always)]
    pub fn place_of(&self, key: u32) -> Option<Row> {
        self.first_place.map(|first| first + key)
    }

    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    #[inline(always)]
    pub fn directory(&self) -> &[AtomicU32] {
        &self.directory
    }

    #[inline(always)]
    pub fn planes(&self) -> usize {
        self.shape.planes()
    }

    /// A row's vectors, one for each plane.
    #[inline(always)]
    pub fn row(&self, row: Row) -> &[Vector] {
        &self.vectors[row as usize * self.planes()..][..self.planes()]
    }

    /// Each key that has a row, in order, with that row.
    pub fn pattern_rows(&self) -> impl Iterator<Item = (u32, Row)> {
        let rows = self.directory.iter().map(|row| row.load(Relaxed));
        (0..).zip(rows).filter(|&(_, row)| row != NO_ROW)
    }

    /// All rows' vectors.
    #[inline(always)]
    pub(super) fn vectors(&self) -> &[Vector] {
        &self.vectors
    }

    #[inline(always)]
    pub fn keys(&self) -> &Keys {
        &self.keys
    }

    #[inline(always)]
    pub fn patterns(&self) -> usize {
        self.shape.patterns.len()
    }
}
