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

    pub(super) fn breakdown_unturned(&self, position: Board, board: Board) -> Breakdown {
        let score = |component: &Component| {
            if component.is_on(position) {
                // Turns −0 into 0.
                component.terms.score(board) + 0.0
            } else {
                0.0
            }
        };
        let components: Vec<f64> = self.components.iter().map(score).collect();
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
