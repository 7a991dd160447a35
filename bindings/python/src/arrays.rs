//! Arrays come as `bytes`, which no other thread can change, and go as a `bytearray`, on which
//! Python lays a NumPy array. So the module depends on no version of NumPy's C interface.

use augur::{Board, Direction, Error};
use bytemuck::NoUninit;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

pub type Array = Py<PyByteArray>;

/// The bytes of one board.
pub const CELLS: usize = 16;

pub fn array<T: NoUninit>(py: Python<'_>, items: &[T]) -> Array {
    PyByteArray::new(py, bytemuck::cast_slice(items)).unbind()
}

pub fn read_boards(ranks: &[u8]) -> Result<Vec<Board>, Error> {
    let (cells, _) = ranks.as_chunks::<CELLS>();
    let mut boards = Vec::with_capacity(cells.len());
    for &ranks in cells {
        boards.push(Board::from_ranks(ranks)?);
    }
    Ok(boards)
}

/// `None` for the -1 that stands for no move.
pub fn read_move(number: u8) -> Option<Direction> {
    Direction::ALL.get(usize::from(number)).copied()
}

pub fn move_number(direction: Option<Direction>) -> i8 {
    direction.map_or(-1, |direction| direction as i8)
}

/// With NaN for an illegal move.
pub fn by_move(values: [Option<f64>; 4]) -> [f64; 4] {
    values.map(|value| value.unwrap_or(f64::NAN))
}
