//! Scores an exact board straight from the language's definition. Search uses tables instead.

use super::{Lines, Strategy, Terms, formula::Formula, lines::line_variables};
use crate::game::{Board, face_value};

fn face(rank: u8) -> f64 {
    face_value(rank).into()
}

impl Formula {
    /// A formula of `value`, `rank` and one more variable, for a cell that may be empty.
    pub fn per_tile(&self, rank: u8, third: f64) -> f64 {
        if rank == 0 {
            0.0
        } else {
            self.value(&[face(rank), rank.into(), third])
        }
    }

    /// A `break_penalty` for the tile at `index`, after a cell of rank `previous`.
    pub fn per_break(&self, previous: u8, rank: u8, index: usize) -> f64 {
        if rank <= previous {
            return 0.0;
        }
        self.value(&[
            face(rank) - face(previous),
            (rank - previous).into(),
            index as f64,
        ])
    }
}

impl Terms {
    pub fn score(&self, board: Board) -> f64 {
        let ranks = board.0;
        let right_and_below = |cell: usize| {
            let neighbours = [(cell % 4 < 3, cell + 1), (cell < 12, cell + 4)];
            neighbours
                .into_iter()
                .filter(|&(exists, _)| exists)
                .map(move |(_, other)| ranks[other])
        };
        let score: f64 = match self {
            Self::Path { cells, .. } => (0..cells.len())
                .map(|index| self.path_step(board, index))
                .sum(),
            Self::Weights { weights, formula } => (0..16)
                .map(|cell| formula.per_tile(ranks[cell], weights[cell]))
                .sum(),
            Self::EmptyCells(formula) => formula.value(&[board.empty_cells().count() as f64]),
            Self::Smoothness(formula) => {
                let pairs = (0..16)
                    .flat_map(|cell| right_and_below(cell).map(move |other| (ranks[cell], other)));
                let gaps = pairs
                    .filter(|&(x, y)| x > 0 && y > 0)
                    .map(|(x, y)| (face(x) - face(y)).abs());
                formula.value(&[0.0 - gaps.sum::<f64>()])
            }
            Self::MaxTile(formula) => {
                formula.value(&[board.max_tile().into(), board.max_rank().into()])
            }
            Self::MergePotential(formula) => {
                let score = |cell: usize| match right_and_below(cell)
                    .filter(|&other| other == ranks[cell])
                    .count()
                {
                    0 => 0.0,
                    matches => formula.per_tile(ranks[cell], matches as f64),
                };
                (0..16).map(score).sum()
            }
            Self::CornerBonus(formula) => [0, 3, 12, 15]
                .iter()
                .map(|&cell| formula.per_tile(ranks[cell], 0.0))
                .sum(),
            Self::Lines(lines, formula) => {
                let score = |line| {
                    formula.value(&line_variables(
                        Lines::cells(line).map(|cell| ranks[cell]),
                        line % 4,
                    ))
                };
                lines.numbers().map(score).sum()
            }
            Self::Mobility(formula) => formula.value(&[board.moves().count() as f64]),
        };
        // Turns −0 into 0.
        score + 0.0
    }

    /// As `score`, for many boards. Long `lines` formulas are far quicker this way.
    pub fn scores(&self, boards: &[Board]) -> Vec<f64> {
        let Self::Lines(lines, formula) = self else {
            return boards.iter().map(|&board| self.score(board)).collect();
        };
        let mut scores = vec![0.0; boards.len()];
        for line in lines.numbers() {
            let variables = |board: usize| {
                line_variables(
                    Lines::cells(line).map(|cell| boards[board].0[cell]),
                    line % 4,
                )
            };
            formula.for_each_value(boards.len(), variables, |board, value| {
                scores[board] += value
            });
        }
        scores
    }

    /// What the cell at `index` of a path adds to the score.
    pub fn path_step(&self, board: Board, index: usize) -> f64 {
        let Self::Path {
            cells,
            position_score,
            break_penalty,
        } = self
        else {
            return 0.0;
        };
        let rank = board.0[cells[index]];
        let previous = index
            .checked_sub(1)
            .map_or(u8::MAX, |before| board.0[cells[before]]);
        position_score.per_tile(rank, index as f64) - break_penalty.per_break(previous, rank, index)
    }
}

/// A board's score and where it comes from.
pub struct Breakdown {
    pub total: f64,
    pub components: Vec<f64>,
}

impl Strategy {
    /// Under `symmetry: best`, the components are those of the best image.
    pub fn breakdown(&self, board: Board) -> Breakdown {
        let of_image = |image: Board| {
            let components: Vec<f64> = self
                .components
                .iter()
                .map(|component| component.terms.score(image))
                .collect();
            Breakdown {
                total: self.combine(&components),
                components,
            }
        };
        if !self.score.best_image {
            return of_image(board);
        }
        let better = |best: Breakdown, other: Breakdown| {
            if other.total > best.total || other.total.is_nan() {
                other
            } else {
                best
            }
        };
        board.images()[1..]
            .iter()
            .copied()
            .map(of_image)
            .fold(of_image(board), better)
    }

    /// The whole score, given each component's.
    pub fn combine(&self, components: &[f64]) -> f64 {
        self.score.formula.as_ref().map_or_else(
            || components.iter().sum(),
            |formula| formula.value(components),
        )
    }
}
