//! Sorts the terms of a sum of components into line tables where they fit, and extras where they
//! do not.

use super::encoding::Encoding;
use super::extras::Extra;
use super::plan::{Place, PlacedTerm, Term, plan};
use super::tables::{BoardTerms, LineTables, TableStore, pair_terms, rank_terms};
use super::words::Batch;
use crate::game::{face_value, points_of};
use crate::strategy::components::{BatchScorer, Tables};
use crate::strategy::{BoardFormula, Component, Lines, Word, formula::Formula, with_word_names};
use std::{marker::PhantomData, sync::Arc};

/// A weighted sum of components, compiled.
pub struct Sum<B: Encoding> {
    pub tables: LineTables<B>,
    pub extras: Vec<Extra>,
    /// It has a term that checking could try only on some boards, and that may not be finite.
    pub may_fault: bool,
}

impl<B: Encoding> Sum<B> {
    pub fn score(&self, batch: &mut Batch<B>, scores: &mut [f64]) {
        self.tables
            .score(batch.simd, batch.boards, batch.transposed, scores);
        for extra in &self.extras {
            extra.add(batch, scores);
        }
    }
}

#[derive(Default)]
pub struct Compiler<B> {
    terms_by_line: BoardTerms,
    extras: Vec<Extra>,
    /// `lines` formulas with their factors. They wait for the store, which may know their terms.
    lines: Vec<(Lines, Formula, f64)>,
    /// The terms of board formulas wait until all are known, so that they can share tables.
    board_terms: Vec<Term>,
    /// The component that is being added; `None` for SCORE.
    component: Option<usize>,
    may_fault: bool,
    encoding: PhantomData<B>,
}

impl<B: Encoding> Compiler<B> {
    pub fn starting_from(constant: f64) -> Self {
        let mut compiler = Self::default();
        compiler.add_constant(constant);
        compiler
    }

    pub fn add_component(&mut self, number: usize, component: &Component, factor: f64) {
        self.component = Some(number);
        component.terms.compile(factor, self);
    }

    pub fn add_score_terms(&mut self, formula: &BoardFormula) {
        self.component = None;
        self.add_formula(formula, 1.0);
    }

    pub fn finish(mut self, store: &mut TableStore<B>) -> Sum<B> {
        for (lines, formula, factor) in &self.lines {
            for (case, indexes) in formula.cases(Lines::INDEX, 4) {
                let terms = store.line_terms(case);
                for line in lines.numbers().filter(|line| indexes.contains(&(line % 4))) {
                    self.terms_by_line.add_whole_line(line, &terms, *factor);
                }
            }
        }
        let terms = std::mem::take(&mut self.board_terms);
        let mut computed = Vec::new();
        for (place, term) in plan(&terms).into_iter().zip(terms) {
            match place {
                Place::EveryLine => self.add_sum_over_cells(&term),
                Place::Line(line) => self.add_to_line(line, &term),
                Place::Table(words) => {
                    let terms = self.tabulate(&term, &words);
                    self.add_extra(Extra::Lookup { words, terms });
                }
                Place::Computed { .. } => {
                    computed.push((term.formula.formula().clone(), term.factor))
                }
            }
        }
        self.may_fault |= !computed.is_empty();
        self.extras
            .extend(Formula::weighted_sum(&computed).map(Extra::Computed));
        Sum {
            tables: store.finish(&self.terms_by_line),
            extras: self.extras,
            may_fault: self.may_fault,
        }
    }

    pub fn into_placed_terms(self) -> Vec<PlacedTerm> {
        let names = with_word_names(&[]);
        let placed = |(place, term): (Place, &Term)| PlacedTerm {
            component: term.component,
            text: term.formula.formula().show(term.factor, &names),
            place,
        };
        let places = plan(&self.board_terms).into_iter();
        places.zip(&self.board_terms).map(placed).collect()
    }

    fn add_sum_over_cells(&mut self, term: &Term) {
        let word = term.plain_word();
        self.add_every_cell(&|rank| {
            term.factor
                * match word {
                    Some(Word::TileSum) => face_value(rank).into(),
                    Some(Word::Points) => points_of(rank).into(),
                    _ => f64::from(rank == 0),
                }
        });
    }

    fn add_to_line(&mut self, line: usize, term: &Term) {
        let words = term.formula.words();
        match words[..] {
            [Word::Cell(cell)] => {
                let terms = self.tabulate(term, &words);
                self.add_cell(cell, &|rank| terms[usize::from(rank)]);
            }
            [Word::Cell(first), Word::Cell(second)] => {
                let terms = self.tabulate(term, &words);
                let term = |x, y| terms[usize::from(x) + B::RANKS * usize::from(y)];
                self.add_pair([first, second], &term);
            }
            _ => {
                let terms = self.tabulate(term, &Lines::cells(line).map(Word::Cell));
                self.terms_by_line.add_whole_line(line, &terms, 1.0);
            }
        }
    }

    fn tabulate(&mut self, term: &Term, digits: &[Word]) -> Vec<f64> {
        let terms = term.tabulate::<B>(digits);
        self.may_fault |= !terms.iter().all(|term| term.abs() <= 1e300);
        terms
    }

    /// Terms by the same index share one lookup.
    fn add_extra(&mut self, extra: Extra) {
        let mut known = self.extras.iter_mut();
        if let Some(sums) = known.find_map(|known| known.terms_like(&extra)) {
            for (sum, term) in sums.iter_mut().zip(extra.terms()) {
                *sum += term;
            }
        } else if extra.terms().iter().any(|&term| term != 0.0) {
            self.extras.push(extra);
        }
    }
}

impl<B: Encoding> Tables for Compiler<B> {
    fn add_constant(&mut self, constant: f64) {
        self.add_every_cell(&|_| constant / 16.0);
    }

    fn add_cell(&mut self, cell: usize, term: &dyn Fn(u8) -> f64) {
        self.terms_by_line.add_cell(cell, &rank_terms::<B, _>(term));
    }

    fn add_every_cell(&mut self, term: &dyn Fn(u8) -> f64) {
        self.terms_by_line.add_every_cell(&rank_terms::<B, _>(term));
    }

    fn add_neighbours(&mut self, term: &dyn Fn(u8, u8) -> f64) {
        self.terms_by_line.add_neighbours(&pair_terms::<B>(term));
    }

    fn add_lines(&mut self, lines: Lines, formula: &Formula, factor: f64) {
        self.lines.push((lines, formula.clone(), factor));
    }

    fn add_pair(&mut self, [first, second]: [usize; 2], term: &dyn Fn(u8, u8) -> f64) {
        let terms = pair_terms::<B>(term);
        if !self.terms_by_line.add_pair([first, second], &terms) {
            let rows = terms[..B::RANKS].iter();
            // It is not joined to an earlier pair's: that would change the last bits of scores.
            self.extras.push(Extra::Lookup {
                words: vec![Word::Cell(second), Word::Cell(first)],
                terms: rows.flat_map(|row| &row[..B::RANKS]).copied().collect(),
            });
        }
    }

    fn add_word(&mut self, word: Word, term: &dyn Fn(u8) -> f64) {
        let most = match word {
            Word::LegalMoves => 4,
            Word::Count => 15,
            _ => B::RANKS as u8 - 1,
        };
        let mut terms: Vec<f64> = (0..=most).map(term).collect();
        terms.resize(B::RANKS, 0.0);
        let words = vec![word];
        self.add_extra(Extra::Lookup { words, terms });
    }

    fn add_smoothness(&mut self, formula: &Formula, factor: f64) {
        // Smoothness is even, and at least −24 times the largest tile.
        let steps = (12 << (B::RANKS - 1)) + 1;
        let mut terms = vec![0.0; steps];
        formula.for_each_value(
            steps,
            |step| [0.0 - 2.0 * step as f64],
            |step, value| terms[step] = factor * value,
        );
        // Its table is built now, so that the first move's clock does not pay for it.
        let _ = B::half_roughness();
        self.add_extra(Extra::Smoothness(terms));
    }

    fn add_double_matches(&mut self, term: &dyn Fn(u8) -> f64) {
        self.add_extra(Extra::DoubleMatch((0..B::RANKS as u8).map(term).collect()));
    }

    fn add_formula(&mut self, formula: &BoardFormula, factor: f64) {
        let linear = formula.formula().linear();
        self.add_constant(factor * linear.constant);
        let words = linear.factors.into_iter().rev();
        let words = words.map(|(word, own)| (Formula::variable(word), own));
        for (term, own) in words.chain(linear.curved.into_iter().rev()) {
            self.board_terms.push(Term {
                component: self.component,
                formula: BoardFormula::new(term),
                factor: factor * own,
            });
        }
    }

    fn add_scorer(&mut self, factor: f64, scorer: Arc<BatchScorer>) {
        self.extras.push(Extra::Scorer(scorer, factor));
    }
}
