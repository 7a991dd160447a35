//! The adviser's chances for batches of boards.

use crate::arrays::{Array, array, by_move, move_number, read_boards};
use crate::work;
use augur::advice::{Advice, Adviser};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use std::sync::LazyLock;

/// Its clones share the compiled network.
static ADVISER: LazyLock<Result<Adviser, augur::Error>> = LazyLock::new(Adviser::new);

/// As Python's `AdviserOptions` has them.
#[derive(FromPyObject)]
pub struct AdviserOptions {
    four_chance: f64,
    effort: f64,
    use_tables: bool,
    threads: Option<usize>,
}

/// For each board: its move, the four chances, their intervals and the four risks; and the reasons.
#[pyfunction]
pub fn advise(
    py: Python<'_>,
    boards: PyBackedBytes,
    options: AdviserOptions,
) -> PyResult<([Array; 4], Vec<String>)> {
    let advice = work::run(py, options.threads, move |host, _| {
        let mut adviser = (ADVISER.clone()?)
            .four_chance(options.four_chance)
            .effort(options.effort);
        if !options.use_tables {
            adviser = adviser.without_tables();
        }
        match read_boards(&boards)?[..] {
            [board] => Ok(vec![adviser.advise(board, host)?]),
            ref boards => adviser.advise_all(boards, host),
        }
    })?;
    let estimates = |one: &Advice| by_move(one.chances.map(|chance| Some(chance?.estimate)));
    let intervals = |one: &Advice| {
        (one.chances).map(|chance| chance.map_or([f64::NAN; 2], |chance| chance.ci95))
    };
    let arrays = [
        column(py, &advice, |one| move_number(one.best)),
        column(py, &advice, estimates),
        column(py, &advice, intervals),
        column(py, &advice, |one| by_move(one.risks)),
    ];
    Ok((arrays, advice.into_iter().map(|one| one.reason).collect()))
}

fn column<T: bytemuck::NoUninit>(
    py: Python<'_>,
    advice: &[Advice],
    field: impl Fn(&Advice) -> T,
) -> Array {
    array(py, &Vec::from_iter(advice.iter().map(field)))
}
