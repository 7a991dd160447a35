//! Sorts each component's terms into line tables where they fit, and extras where they do not.

use super::extras::{Extra, SMOOTHNESS_STEPS, roughness};
use super::tables::{Drafts, LineTables, TableStore, pair_terms};
use crate::game::{bitboard::Bits, face_value};
use crate::strategy::{Terms, formula::Formula};
use std::mem::discriminant;

/// A weighted sum of components, compiled.
pub struct Sum {
    tables: LineTables,
    extras: Vec<Extra>,
}

impl Sum {
    pub fn score(&self, boards: &[Bits], transposed: &[Bits], scores: &mut [f64]) {
        self.tables.score(boards, transposed, scores);
        self.extras
            .iter()
            .for_each(|extra| extra.add(boards, transposed, scores));
    }
}

#[derive(Default)]
pub struct Compiler {
    pub store: TableStore,
    drafts: Drafts,
    extras: Vec<Extra>,
}

impl Compiler {
    pub fn sum<'a>(
        &mut self,
        constant: f64,
        components: impl IntoIterator<Item = (&'a Terms, f64)>,
    ) -> Sum {
        self.add_constant(constant);
        components
            .into_iter()
            .for_each(|(terms, factor)| self.add(terms, factor));
        self.extras.iter().for_each(Extra::prepare);
        Sum {
            tables: self.store.finish(&std::mem::take(&mut self.drafts)),
            extras: std::mem::take(&mut self.extras),
        }
    }

    fn add_constant(&mut self, constant: f64) {
        self.drafts.add_every_cell(|_| constant / 16.0);
    }

    fn add(&mut self, terms: &Terms, factor: f64) {
        let up_to = |last: u8, term: &dyn Fn(u8) -> f64| {
            (0..=last)
                .map(|number| factor * term(number))
                .collect::<Vec<f64>>()
        };
        match terms {
            Terms::Path {
                cells,
                position_score,
                break_penalty,
            } => {
                for (index, &cell) in cells.iter().enumerate() {
                    self.drafts.add_cell(cell, |rank| {
                        factor * position_score.per_tile(rank, index as f64)
                    });
                }
                for (index, step) in (1..)
                    .zip(cells.windows(2))
                    .filter(|_| break_penalty.constant() != Some(0.0))
                {
                    let terms = pair_terms(|previous, rank| {
                        -factor * break_penalty.per_break(previous, rank, index)
                    });
                    if !self.drafts.add_pair([step[0], step[1]], &terms) {
                        self.extras
                            .push(Extra::Pair([step[0], step[1]], Box::new(terms)));
                    }
                }
            }
            Terms::Weights { weights, formula } => {
                for (cell, &weight) in weights.iter().enumerate() {
                    self.drafts
                        .add_cell(cell, |rank| factor * formula.per_tile(rank, weight));
                }
            }
            Terms::CornerBonus(formula) => {
                for cell in [0, 3, 12, 15] {
                    self.drafts
                        .add_cell(cell, |rank| factor * formula.per_tile(rank, 0.0));
                }
            }
            // Fractions would round differently from board to board, and break ties.
            Terms::EmptyCells(formula) => match (0..2)
                .all(|count| (factor * formula.value(&[count.into()])).fract() == 0.0)
                .then(|| self.slope(formula, factor))
                .flatten()
            {
                Some(slope) => self
                    .drafts
                    .add_every_cell(|rank| if rank == 0 { slope } else { 0.0 }),
                None => self.add_extra(Extra::EmptyCells(up_to(15, &|count| {
                    formula.value(&[count.into()])
                }))),
            },
            Terms::Smoothness(formula) => match self.slope(formula, factor) {
                Some(slope) => self
                    .drafts
                    .add_neighbours(&pair_terms(|x, y| -slope * f64::from(roughness(x, y)))),
                None => {
                    let mut terms = vec![0.0; SMOOTHNESS_STEPS];
                    formula.for_each_value(
                        SMOOTHNESS_STEPS,
                        |step| [0.0 - 2.0 * step as f64],
                        |step, value| terms[step] = factor * value,
                    );
                    self.add_extra(Extra::Smoothness(terms));
                }
            },
            Terms::MergePotential(formula) => {
                let single = up_to(15, &|rank| formula.per_tile(rank, 1.0));
                self.drafts.add_neighbours(&pair_terms(|x, y| {
                    if x == y { single[usize::from(x)] } else { 0.0 }
                }));
                self.add_extra(Extra::DoubleMatch(up_to(15, &|rank| {
                    formula.per_tile(rank, 2.0) - 2.0 * formula.per_tile(rank, 1.0)
                })));
            }
            Terms::MaxTile(formula) => self.add_extra(Extra::MaxRank(up_to(15, &|rank| {
                formula.value(&[face_value(rank).into(), rank.into()])
            }))),
            Terms::Mobility(formula) => self.add_extra(Extra::LegalMoves(up_to(4, &|moves| {
                formula.value(&[moves.into()])
            }))),
            Terms::Lines(lines, formula) => self.drafts.add_lines(*lines, formula, factor),
        }
    }

    /// For a formula that is linear in its one variable: adds its constant and gives its slope.
    fn slope(&mut self, formula: &Formula, factor: f64) -> Option<f64> {
        let linear = Some(formula.linear()).filter(|linear| linear.rest.is_none())?;
        self.add_constant(factor * linear.constant);
        Some(
            linear
                .factors
                .first()
                .map_or(0.0, |&(_, slope)| factor * slope),
        )
    }

    /// Terms of the same quantity share one lookup.
    fn add_extra(&mut self, mut extra: Extra) {
        let same = self
            .extras
            .iter_mut()
            .find(|known| discriminant(*known) == discriminant(&extra));
        match (same.and_then(Extra::terms), extra.terms()) {
            (Some(known), Some(terms)) => known
                .iter_mut()
                .zip(terms)
                .for_each(|(sum, term)| *sum += *term),
            (_, Some(terms)) if terms.iter().all(|&term| term == 0.0) => {}
            _ => self.extras.push(extra),
        }
    }
}
