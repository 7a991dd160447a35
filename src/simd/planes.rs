//! Slides many rows at once without tables: each of a row's four cells has a vector, a byte a row.

/// What two equal cells merge into. Two empty cells stay empty, so merging need not test for them.
pub const MERGED: [u8; 16] = [0, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 15];

pub trait Planes: Copy {
    type Plane: Copy;
    type Test: Copy;

    fn is_empty(self, cell: Self::Plane) -> Self::Test;
    fn is_equal(self, cell: Self::Plane, next: Self::Plane) -> Self::Test;
    fn replace(self, test: Self::Test, cell: Self::Plane, with: Self::Plane) -> Self::Plane;
    fn clear(self, test: Self::Test, cell: Self::Plane) -> Self::Plane;
    /// Looks the chosen rows' cell up in `MERGED`.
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
    for at in [2, 1, 0] {
        remove(planes, planes.is_empty(cells[at]), &mut cells, at);
    }
    for at in [0, 1, 2] {
        let merges = planes.is_equal(cells[at], cells[at + 1]);
        cells[at] = planes.raise(merges, cells[at]);
        remove(planes, merges, &mut cells, at + 1);
    }
    cells
}

/// In the chosen rows, moves the cells after `at` up by one.
#[inline(always)]
fn remove<P: Planes>(planes: P, rows: P::Test, cells: &mut [P::Plane; 4], at: usize) {
    for cell in at..3 {
        cells[cell] = planes.replace(rows, cells[cell], cells[cell + 1]);
    }
    cells[3] = planes.clear(rows, cells[3]);
}
