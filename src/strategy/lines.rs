//! What a `lines` formula sees, for one line and for all lines at once.

use super::Lines;
use super::formula::{Formula, Variation};

/// Tiles that have an equal tile next to them once gaps are closed.
fn count_merges(line: [u8; 4]) -> usize {
    let (mut merges, mut previous, mut run) = (0, 0, 0);
    for rank in line.into_iter().filter(|&rank| rank > 0) {
        run = if rank == previous { run + 1 } else { 1 };
        // The second tile of a run counts for the first too.
        merges += [0, 0, 2, 1, 1][run];
        previous = rank;
    }
    merges
}

#[inline(always)]
fn line_variable(variable: usize, line: [u8; 4], index: usize) -> f64 {
    let number = match variable {
        0..Lines::INDEX => line[variable].into(),
        Lines::INDEX => index,
        Lines::COUNT => line.iter().filter(|&&rank| rank == 0).count(),
        _ => count_merges(line),
    };
    f64::from(number as u8)
}

/// The variables of a `lines` formula, in the catalog's order.
pub fn line_variables(line: [u8; 4], index: usize) -> [f64; 7] {
    std::array::from_fn(|variable| line_variable(variable, line, index))
}

/// The line whose ranks are the digits of `number` in base `ranks`, the lowest first.
pub fn numbered_line(number: usize, ranks: usize) -> [u8; 4] {
    [0, 1, 2, 3].map(|place| (number / ranks.pow(place) % ranks) as u8)
}

impl Formula {
    /// The value of every `numbered_line` at one `index`.
    pub fn over_lines(&self, ranks: usize, index: usize) -> Vec<f64> {
        let halves: Vec<[u8; 4]> = (0..ranks * ranks)
            .map(|half| numbered_line(half, ranks))
            .collect();
        // `a` and `b` change within a row of the grid, and `c` and `d` from row to row.
        let variation = |variable| Variation {
            by_row: !matches!(variable, 0 | 1 | Lines::INDEX),
            in_row: !matches!(variable, 2 | 3 | Lines::INDEX),
        };
        self.over_grid([halves.len(); 2], variation, |variable, row, inputs| {
            let [c, d, ..] = halves[row];
            for (input, &[a, b, ..]) in inputs.iter_mut().zip(&halves) {
                *input = line_variable(variable, [a, b, c, d], index);
            }
        })
    }
}
