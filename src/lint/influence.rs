//! Measures what each component contributes to the choice of a move, on a fixed sample of positions.

use crate::game::{Board, positions};
use crate::median::median;
use crate::strategy::Strategy;

/// A board after a move, with each component's score.
pub struct Scored {
    pub board: Board,
    pub components: Vec<f64>,
    pub total: f64,
}

/// A legal move: its board, or under `symmetry: best` its eight images with the best first.
type Candidate = Vec<Scored>;

pub struct Sample<'a> {
    pub strategy: &'a Strategy,
    /// The candidates of each position that has a choice, in fallback order.
    positions: Vec<Vec<Candidate>>,
}

pub struct Influence {
    /// The median, over positions where it differs at all, of its highest score among the moves
    /// minus its lowest. 0 if it never differs.
    pub spread: f64,
    /// The share of positions where it differs between moves.
    pub differs: f64,
    /// The share of positions where removing it changes the choice.
    pub decides: f64,
}

fn score_all(strategy: &Strategy, boards: Vec<Board>) -> Vec<Scored> {
    let columns: Vec<Vec<f64>> = strategy
        .components
        .iter()
        .map(|component| component.terms.scores(&boards))
        .collect();
    let scored = |(row, board): (usize, Board)| {
        let components: Vec<f64> = columns.iter().map(|column| column[row]).collect();
        Scored {
            board,
            total: strategy.combine(&components, board),
            components,
        }
    };
    boards.into_iter().enumerate().map(scored).collect()
}

/// Each board's images, the highest scoring first.
fn ranked_images(
    strategy: &Strategy,
    boards: impl Iterator<Item = Board>,
    images: usize,
) -> impl Iterator<Item = Vec<Scored>> {
    let mut scored = score_all(
        strategy,
        boards
            .flat_map(|board| board.images().into_iter().take(images))
            .collect(),
    )
    .into_iter();
    std::iter::from_fn(move || {
        let mut group: Vec<Scored> = scored.by_ref().take(images).collect();
        group.sort_by(|first, second| second.total.total_cmp(&first.total));
        Some(group).filter(|group| !group.is_empty())
    })
}

fn range(values: impl Iterator<Item = f64>) -> f64 {
    let (low, high) = values.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), value| {
        (low.min(value), high.max(value))
    });
    high - low
}

impl<'a> Sample<'a> {
    pub fn new(strategy: &'a Strategy) -> Self {
        let (turns, images) = if strategy.score.best_image {
            (1, 8)
        } else {
            (8, 1)
        };
        // The games were played towards any corner; turn each position the way this strategy likes.
        let boards = ranked_images(strategy, positions::for_lint().into_iter(), turns)
            .map(|images| images[0].board);
        let moves = |board: Board| {
            strategy
                .fallback_order
                .into_iter()
                .filter_map(|direction| Some(board.slide(direction)?.0))
                .collect()
        };
        let choices: Vec<Vec<Board>> = boards
            .map(moves)
            .filter(|moves: &Vec<Board>| moves.len() > 1)
            .collect();
        let mut candidates = ranked_images(strategy, choices.iter().flatten().copied(), images);
        Self {
            strategy,
            positions: choices
                .iter()
                .map(|moves| candidates.by_ref().take(moves.len()).collect())
                .collect(),
        }
    }

    pub fn len(&self) -> usize {
        self.positions.len()
    }

    /// For each position, its moves.
    pub fn moves(&self) -> impl Iterator<Item = Vec<&Scored>> {
        self.positions
            .iter()
            .map(|candidates| candidates.iter().map(|images| &images[0]).collect())
    }

    /// The share of positions where two ways of scoring choose different boards.
    pub fn disagreement(
        &self,
        first: impl Fn(&Scored) -> f64,
        second: impl Fn(&Scored) -> f64,
    ) -> f64 {
        let choice = |candidates: &[Candidate], score: &dyn Fn(&Scored) -> f64| {
            let values = candidates
                .iter()
                .map(|images| images.iter().map(score).fold(f64::NEG_INFINITY, f64::max))
                .enumerate();
            values
                .reduce(|best, other| if other.1 > best.1 { other } else { best })
                .map(|(choice, _)| choice)
        };
        let differing = self
            .positions
            .iter()
            .filter(|candidates| choice(candidates, &first) != choice(candidates, &second));
        differing.count() as f64 / self.len() as f64
    }

    /// A board's whole score with one component multiplied.
    pub fn scaled(&self, scored: &Scored, component: usize, factor: f64) -> f64 {
        let mut components = scored.components.clone();
        components[component] *= factor;
        self.strategy.combine(&components, scored.board)
    }

    /// How often a component would decide the move if it were multiplied by `factor`.
    pub fn decides(&self, component: usize, factor: f64) -> f64 {
        self.disagreement(
            |scored| self.scaled(scored, component, factor),
            |scored| self.scaled(scored, component, 0.0),
        )
    }

    /// How much a term differs between the moves, in the positions where it does.
    pub fn spreads(&self, term: impl Fn(&Scored) -> f64) -> Vec<f64> {
        let spread = |moves: Vec<&Scored>| {
            let terms: Vec<f64> = moves.into_iter().map(&term).collect();
            // Equal terms added in another order differ in their last bits.
            Some(range(terms.iter().copied())).filter(|&spread| spread > 1e-14 * terms[0].abs())
        };
        self.moves().filter_map(spread).collect()
    }

    /// What a component adds to the whole score, which SCORE may scale.
    pub fn effect(&self, component: usize) -> impl Fn(&Scored) -> f64 {
        let factor = self.strategy.score.formula.as_ref().map(|formula| {
            formula
                .linear()
                .factors
                .into_iter()
                .find(|&(own, _)| own == component)
        });
        let factor = factor.flatten().map_or(1.0, |(_, factor)| factor);
        move |scored| factor * scored.components[component]
    }

    pub fn influence(&self, component: usize) -> Influence {
        let spreads = self.spreads(self.effect(component));
        Influence {
            spread: median(&spreads),
            differs: spreads.len() as f64 / self.len() as f64,
            decides: self.decides(component, 1.0),
        }
    }
}

/// For each cell, its place from 1 among the scores of a lone 1024 there. Equal scores share a place.
pub fn cell_preferences(strategy: &Strategy) -> [usize; 16] {
    let lone = |cell| {
        Board(std::array::from_fn(
            |other| if other == cell { 10 } else { 0 },
        ))
    };
    let scores: [f64; 16] = std::array::from_fn(|cell| strategy.breakdown(lone(cell)).total);
    scores.map(|own| {
        1 + scores
            .iter()
            .filter(|&&other| other - own > 1e-13 * own.abs())
            .count()
    })
}
