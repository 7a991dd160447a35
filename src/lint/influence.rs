//! Measures what each component contributes to the choice of a move, on a fixed sample of positions.

use crate::game::{Board, positions};
use crate::statistics::median;
use crate::strategy::{Breakdown, StrategyModel};
use std::rc::Rc;

/// A legal move: its board, or under `symmetry: best` its eight images with the best first.
type Candidate = Vec<Breakdown>;

/// A position with more than one legal move.
struct Choice {
    position: Board,
    /// In fallback order.
    candidates: Vec<Candidate>,
}

/// What the whole score does with a component's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Unused,
    /// Multiplies it by this number, and adds it.
    Scaled(f64),
    /// Compares it or rounds it, so that scaling it would change its meaning.
    Tested,
    Curved,
}

#[derive(Clone)]
pub struct Sample<'a> {
    pub strategy: &'a StrategyModel,
    roles: Vec<Role>,
    choices: Vec<Rc<Choice>>,
}

fn roles(strategy: &StrategyModel) -> Vec<Role> {
    let components = strategy.components.len();
    let Some(formula) = &strategy.score.formula else {
        return vec![Role::Scaled(1.0); components];
    };
    let linear = formula.linear();
    let tested = formula.tested_variables();
    let role = |component| {
        if tested.contains(&component) {
            return Role::Tested;
        }
        match linear.factors.iter().find(|&&(own, _)| own == component) {
            _ if linear.curved.iter().any(|(term, _)| term.uses(component)) => Role::Curved,
            Some(&(_, factor)) => Role::Scaled(factor),
            None => Role::Unused,
        }
    };
    (0..components).map(role).collect()
}

/// The next `images` scored boards, the highest first.
fn ranked(scored: &mut impl Iterator<Item = Breakdown>, images: usize) -> Vec<Breakdown> {
    let mut group: Vec<Breakdown> = scored.take(images).collect();
    group.sort_by(|first, second| second.total.total_cmp(&first.total));
    group
}

/// The games were played towards any corner, so each position is turned the way that the
/// strategy likes.
fn turned_positions(strategy: &StrategyModel) -> Vec<Board> {
    let played = positions::for_lint();
    if strategy.score.best_image {
        return played;
    }
    let images: Vec<Board> = played.iter().flat_map(|board| board.images()).collect();
    let mut scored = strategy.breakdowns(&images, &images).into_iter();
    played
        .iter()
        .map(|_| ranked(&mut scored, 8)[0].board)
        .collect()
}

impl<'a> Sample<'a> {
    pub fn new(strategy: &'a StrategyModel) -> Self {
        let images = if strategy.score.best_image { 8 } else { 1 };
        let mut positions = turned_positions(strategy);
        positions.retain(|position| position.moves().count() > 1);
        let mut boards = Vec::new();
        let mut parents = Vec::new();
        for &position in &positions {
            for direction in strategy.fallback_order {
                if let Some((after, _)) = position.slide(direction) {
                    boards.extend(&after.images()[..images]);
                    parents.resize(boards.len(), position);
                }
            }
        }
        let mut scored = strategy.breakdowns(&parents, &boards).into_iter();
        let choice = |position: Board| {
            let candidates = position
                .moves()
                .map(|_| ranked(&mut scored, images))
                .collect();
            Rc::new(Choice {
                position,
                candidates,
            })
        };
        Self {
            strategy,
            roles: roles(strategy),
            choices: positions.into_iter().map(choice).collect(),
        }
    }

    /// Just the positions where a component's `when` holds.
    pub fn where_on(&self, component: usize) -> Self {
        let mut part = self.clone();
        let component = &self.strategy.components[component];
        part.choices
            .retain(|choice| component.is_on(choice.position));
        part
    }

    pub fn len(&self) -> usize {
        self.choices.len()
    }

    pub fn role(&self, component: usize) -> Role {
        self.roles[component]
    }

    /// For each position, its moves.
    pub fn moves(&self) -> impl Iterator<Item = Vec<&Breakdown>> {
        self.choices
            .iter()
            .map(|choice| choice.candidates.iter().map(|images| &images[0]).collect())
    }

    /// The share of positions where two ways of scoring choose different boards.
    pub fn disagreement(
        &self,
        first: impl Fn(&Breakdown) -> f64,
        second: impl Fn(&Breakdown) -> f64,
    ) -> f64 {
        let choices = self.choices.iter();
        let differing = choices.filter(|choice| choice.best_by(&first) != choice.best_by(&second));
        differing.count() as f64 / self.len() as f64
    }

    /// A board's whole score with one component multiplied.
    fn scaled(&self, scored: &Breakdown, component: usize, factor: f64) -> f64 {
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
    pub fn spreads(&self, term: impl Fn(&Breakdown) -> f64) -> Vec<f64> {
        let mut spreads = Vec::new();
        for moves in self.moves() {
            let terms: Vec<f64> = moves.into_iter().map(&term).collect();
            let lowest = terms.iter().copied().fold(f64::INFINITY, f64::min);
            let highest = terms.iter().copied().fold(f64::NEG_INFINITY, f64::max);
            // Equal terms added in another order differ in their last bits.
            if highest - lowest > 1e-14 * terms[0].abs() {
                spreads.push(highest - lowest);
            }
        }
        spreads
    }

    /// What a component adds to the whole score, which SCORE may scale.
    pub fn effect(&self, component: usize, scored: &Breakdown) -> f64 {
        match self.roles[component] {
            Role::Scaled(factor) => factor * scored.components[component],
            _ => scored.components[component],
        }
    }

    /// The median, over positions where a component differs at all, of its highest score among the
    /// moves minus its lowest. 0 if it never differs.
    pub fn spread(&self, component: usize) -> f64 {
        median(&self.spreads(|scored| self.effect(component, scored)))
    }
}

impl Choice {
    /// The first of the candidates that score highest.
    fn best_by(&self, score: impl Fn(&Breakdown) -> f64) -> usize {
        let mut best = 0;
        let mut highest = f64::NEG_INFINITY;
        for (candidate, images) in self.candidates.iter().enumerate() {
            let value = images.iter().map(&score).fold(f64::NEG_INFINITY, f64::max);
            if value > highest {
                best = candidate;
                highest = value;
            }
        }
        best
    }
}

/// For each cell, its place from 1 among the scores of a lone 1024 there. Equal scores share a place.
pub fn cell_preferences(strategy: &StrategyModel) -> [usize; 16] {
    let scores: [f64; 16] = std::array::from_fn(|cell| {
        let mut board = Board::default();
        board.0[cell] = 10;
        strategy.breakdown(board).total
    });
    scores.map(|own| {
        let is_better = |&&other: &&f64| other - own > 1e-13 * own.abs();
        1 + scores.iter().filter(is_better).count()
    })
}
