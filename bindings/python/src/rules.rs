//! The rules on arrays, and boards as text.

use crate::arrays::{Array, CELLS, array, read_boards};
use crate::errors::exception;
use augur::{Board, Direction};
use pyo3::prelude::*;

/// Gives each board to `answer`, with the interpreter's lock released.
fn for_each<T: Send>(
    py: Python<'_>,
    ranks: &[u8],
    answer: impl Fn(Board) -> T + Sync,
) -> PyResult<Vec<T>> {
    let mut answers = Vec::with_capacity(ranks.len() / CELLS);
    for part in ranks.chunks(CELLS << 18) {
        let done = py.detach(|| {
            answers.extend(read_boards(part)?.into_iter().map(&answer));
            Ok(())
        });
        done.map_err(exception)?;
        py.check_signals()?;
    }
    Ok(answers)
}

#[pyfunction]
pub fn legal_moves(py: Python<'_>, boards: &[u8]) -> PyResult<Array> {
    let legal = for_each(py, boards, Board::legality)?;
    Ok(array(py, legal.as_flattened()))
}

/// For each board and move: the ranks that it leaves, and its points.
#[pyfunction]
pub fn afterstates(py: Python<'_>, boards: &[u8]) -> PyResult<(Array, Array)> {
    let slides = for_each(py, boards, |board| {
        Direction::ALL.map(|direction| {
            let (after, points) = board.slide(direction).unwrap_or((board, 0));
            (after.ranks(), points)
        })
    })?;
    let (ranks, points): (Vec<[u8; CELLS]>, Vec<u32>) =
        py.detach(|| slides.into_flattened().into_iter().unzip());
    Ok((array(py, &ranks), array(py, &points)))
}

/// For each symmetry and each cell of the image, the board's cell that goes there.
#[pyfunction]
pub fn cell_images(py: Python<'_>) -> PyResult<Array> {
    let numbered = Board::from_ranks(std::array::from_fn(|cell| cell as u8)).map_err(exception)?;
    Ok(array(py, &numbered.images().map(Board::ranks)))
}

/// For each move and each symmetry, the move on the image.
#[pyfunction]
pub fn move_images(py: Python<'_>) -> Array {
    let images = Direction::ALL.map(|direction| direction.images().map(|image| image as u8));
    array(py, &images)
}

#[pyfunction]
pub fn parse_board(py: Python<'_>, text: &str) -> PyResult<Array> {
    let board: Board = text.parse().map_err(exception)?;
    Ok(array(py, &board.ranks()))
}

/// The 16 digits, and the grid of face values.
#[pyfunction]
pub fn board_text(ranks: [u8; CELLS]) -> PyResult<(String, String)> {
    let board = Board::from_ranks(ranks).map_err(exception)?;
    Ok((board.to_string(), board.grid()))
}
