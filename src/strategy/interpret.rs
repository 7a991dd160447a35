//! Scores an exact board straight from the language's definition. Search uses tables instead.

use super::{Component, StrategyModel, words::with_word_values};
use crate::game::Board;

/// A board's score and where it comes from.
pub struct Breakdown {
    /// The board that was scored: under `symmetry: best`, the best image.
    pub board: Board,
    pub total: f64,
    pub components: Vec<f64>,
}

impl StrategyModel {
    /// The score of a board that is itself the position, as `eval` shows it.
    pub fn breakdown(&self, board: Board) -> Breakdown {
        self.breakdown_in(board, board)
    }

    /// The score of a board that is met while `position` is being decided. Under
    /// `symmetry: best`, the components are those of the best image.
    pub fn breakdown_in(&self, position: Board, board: Board) -> Breakdown {
        let mut best = self.breakdown_unturned(position, board);
        if self.score.best_image {
            for &image in &board.images()[1..] {
                let other = self.breakdown_unturned(position, image);
                if other.total > best.total || other.total.is_nan() {
                    best = other;
                }
            }
        }
        best
    }

    /// Of many boards as they lie, each with the components that are on in the position beside it.
    pub fn breakdowns(&self, positions: &[Board], boards: &[Board]) -> Vec<Breakdown> {
        let scores_of = |component: &Component| component.terms.scores(boards);
        let columns: Vec<Vec<f64>> = self.components.iter().map(scores_of).collect();
        let breakdown = |row: usize| {
            let components = self.counted_scores(positions[row], |number| columns[number][row]);
            Breakdown {
                board: boards[row],
                total: self.combine(&components, boards[row]),
                components,
            }
        };
        (0..boards.len()).map(breakdown).collect()
    }

    /// Each component's `score`, by its number, or 0 if it is off in `position`.
    fn counted_scores(&self, position: Board, score: impl Fn(usize) -> f64) -> Vec<f64> {
        let counted = |(number, component): (usize, &Component)| {
            if component.is_on(position) {
                // Turns −0 into 0.
                score(number) + 0.0
            } else {
                0.0
            }
        };
        self.components.iter().enumerate().map(counted).collect()
    }

    fn breakdown_unturned(&self, position: Board, board: Board) -> Breakdown {
        let score = |number: usize| self.components[number].terms.score(board);
        let components = self.counted_scores(position, score);
        let total = match &self.score.formula {
            Some(formula) => formula.value(&with_word_values(&components, board)),
            None => components.iter().sum(),
        };
        Breakdown {
            board,
            total,
            components,
        }
    }

    /// The whole score of a board, given each component's.
    pub fn combine(&self, components: &[f64], board: Board) -> f64 {
        match &self.score.formula {
            Some(formula) => formula.on_board(components, board),
            None => components.iter().sum(),
        }
    }
}
