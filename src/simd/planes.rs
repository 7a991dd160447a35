//! Slides many rows at once, without tables or branches.
//!
//! A *plane* is a register with one cell of many rows, a byte for each row. Four planes hold whole
//! rows, so each step below is done to all rows together. One row, as ranks, sliding left:
//!
//! ```text
//! planes            a b c d
//! at the start      1 0 1 2
//! close the gaps    1 1 2 0     remove c, b and a in turn, where empty
//! merge a and b     2 2 0 0     raise a, and remove b
//! merge b and c     2 2 0 0     they differ; the new tile in a is not looked at again
//! merge c and d     2 2 0 0     both are empty, and stay so
//! ```

/// What two equal cells merge into. Two empty cells stay empty, so merging need not test for them.
/// Four bits hold no rank above 15.
pub const MERGED: [u8; 16] = [0, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 15];

pub trait Planes: Copy {
    type Plane: Copy;
    /// A yes or no for each row.
    type Test: Copy;

    fn is_empty(self, cell: Self::Plane) -> Self::Test;
    fn is_equal(self, cell: Self::Plane, next: Self::Plane) -> Self::Test;
    /// `with` in the rows that pass the test, and `cell` in the others.
    fn replace(self, test: Self::Test, cell: Self::Plane, with: Self::Plane) -> Self::Plane;
    /// Empties the cell in the rows that pass the test.
    fn clear(self, test: Self::Test, cell: Self::Plane) -> Self::Plane;
    /// Looks the cell up in `MERGED`, in the rows that pass the test.
    fn raise(self, test: Self::Test, cell: Self::Plane) -> Self::Plane;
}

/// The rows slid towards their first cell, and towards their last.
#[inline(always)]
pub fn slide_both_ways<P: Planes>(planes: P, [a, b, c, d]: [P::Plane; 4]) -> [[P::Plane; 4]; 2] {
    let [last, third, second, first] = slide(planes, [d, c, b, a]);
    [slide(planes, [a, b, c, d]), [first, second, third, last]]
}

#[inline(always)]
fn slide<P: Planes>(planes: P, mut cells: [P::Plane; 4]) -> [P::Plane; 4] {
    // Close the gaps.
    for at in [2, 1, 0] {
        remove(planes, planes.is_empty(cells[at]), &mut cells, at);
    }
    // Merge equal neighbours.
    for at in [0, 1, 2] {
        let merges = planes.is_equal(cells[at], cells[at + 1]);
        cells[at] = planes.raise(merges, cells[at]);
        remove(planes, merges, &mut cells, at + 1);
    }
    cells
}

/// In the chosen rows, drops the cell `at` and moves those after it up by one.
#[inline(always)]
fn remove<P: Planes>(planes: P, rows: P::Test, cells: &mut [P::Plane; 4], at: usize) {
    for cell in at..3 {
        cells[cell] = planes.replace(rows, cells[cell], cells[cell + 1]);
    }
    cells[3] = planes.clear(rows, cells[3]);
}
