//! Arranges a strategy's components into sums of tables, by what SCORE and `when` do with them.
//!
//! The components that are only scaled and added make one sum, the *main* one. A `when` must not
//! cost a lookup, so that sum is compiled once for each way in which the conditions can fall.

use super::compile::{Compiler, Sum};
use super::encoding::Encoding;
use super::plan::{Place, PlacedTerm};
use super::switches::{Conditions, Switches};
use super::tables::TableStore;
use crate::game::{Board, bitboard::Bits};
use crate::strategy::{BoardFormula, Component, StrategyModel, formula::Formula};
use std::sync::{Mutex, OnceLock, PoisonError};

/// Each of these conditions doubles the number of main sums, which take up to 4 MB each. A
/// component with any other gets a sum of its own.
const MOST_FOLDED_CONDITIONS: usize = 4;

/// SCORE's formula, or the plain sum, taken apart.
struct Parts {
    constant: f64,
    /// Components that are only scaled and added, with their factors.
    scaled: Vec<(usize, f64)>,
    /// The terms that read only board words.
    of_board: Option<BoardFormula>,
    /// The terms that do more with a component than scale it.
    curved: Vec<(Formula, f64)>,
}

impl Parts {
    fn new(strategy: &StrategyModel) -> Self {
        let components = strategy.components.len();
        let Some(formula) = &strategy.score.formula else {
            return Self {
                constant: 0.0,
                scaled: (0..components).map(|component| (component, 1.0)).collect(),
                of_board: None,
                curved: Vec::new(),
            };
        };
        let linear = formula.linear();
        let (scaled, words): (Vec<_>, Vec<_>) =
            (linear.factors.into_iter()).partition(|&(variable, _)| variable < components);
        let (curved, mut of_board): (Vec<_>, Vec<_>) = (linear.curved.into_iter())
            .partition(|(term, _)| term.variables().any(|variable| variable < components));
        for (word, factor) in words {
            of_board.push((Formula::variable(word), factor));
        }
        of_board.reverse();
        let renumber =
            |sum: Formula| sum.substitute(|builder, word| builder.variable(word - components));
        Self {
            constant: linear.constant,
            scaled,
            of_board: Formula::weighted_sum(&of_board)
                .map(renumber)
                .map(BoardFormula::new),
            curved,
        }
    }
}

/// The part of SCORE that is computed for each board.
pub struct Curved<B: Encoding> {
    /// Its variables are SCORE's.
    pub formula: Formula,
    /// For each component, its tables, if the formula uses it.
    pub sums: Vec<Option<Sum<B>>>,
}

pub struct Program<B: Encoding> {
    components: Vec<Component>,
    parts: Parts,
    pub conditions: Conditions,
    /// The conditions that choose the main sum. Bit `i` of its number says if `folded[i]` holds.
    folded: Vec<usize>,
    main_sums: Vec<OnceLock<Sum<B>>>,
    /// Each other condition, with the sum that is added while it holds.
    pub switched: Vec<(usize, Sum<B>)>,
    pub curved: Option<Curved<B>>,
    pub has_formula: bool,
    store: Mutex<TableStore<B>>,
}

impl<B: Encoding> Program<B> {
    pub fn new(strategy: &StrategyModel) -> Self {
        let conditions = Conditions::new(&strategy.components);
        let parts = Parts::new(strategy);
        let mut folded: Vec<usize> = (parts.scaled.iter())
            .filter_map(|&(component, _)| conditions.of(component))
            .collect();
        folded.sort_unstable();
        folded.dedup();
        let unfolded = folded.split_off(folded.len().min(MOST_FOLDED_CONDITIONS));
        let store = if folded.is_empty() {
            TableStore::default()
        } else {
            TableStore::keeping_line_terms()
        };
        let mut program = Self {
            components: strategy.components.clone(),
            parts,
            conditions,
            main_sums: (0..1 << folded.len()).map(|_| OnceLock::new()).collect(),
            folded,
            switched: Vec::new(),
            curved: None,
            has_formula: strategy.score.formula.is_some(),
            store: Mutex::new(store),
        };
        program.curved = program.compile_curved();
        for condition in unfolded {
            let mut compiler = Compiler::default();
            program.add_scaled(&mut compiler, |own| own == Some(condition));
            program.switched.push((condition, program.finish(compiler)));
        }
        program
    }

    /// Compiles the main sums that these positions need, so that no move's clock pays for them.
    pub fn prepare<P: IntoIterator<Item = Board>>(&self, positions: impl FnOnce() -> P) {
        if self.folded.is_empty() {
            self.main_sum(Switches::default());
            return;
        }
        for position in positions() {
            self.main_sum(self.conditions.judge(position));
        }
    }

    #[inline(always)]
    pub fn main_sum(&self, switches: Switches) -> &Sum<B> {
        let mut number = 0;
        for (bit, &condition) in self.folded.iter().enumerate() {
            number |= usize::from(switches.holds(condition)) << bit;
        }
        self.main_sums[number].get_or_init(|| self.compile_main_sum(number))
    }

    #[cold]
    fn compile_main_sum(&self, number: usize) -> Sum<B> {
        let is_on = |condition| {
            let bit = self.folded.iter().position(|&own| own == condition);
            bit.is_some_and(|bit| number >> bit & 1 == 1)
        };
        let mut compiler = Compiler::starting_from(self.parts.constant);
        self.add_scaled(&mut compiler, |own| own.is_none_or(is_on));
        if let Some(formula) = &self.parts.of_board {
            compiler.add_score_terms(formula);
        }
        self.finish(compiler)
    }

    /// Adds the scaled components whose condition is wanted.
    fn add_scaled(&self, compiler: &mut Compiler<B>, is_wanted: impl Fn(Option<usize>) -> bool) {
        for &(component, factor) in &self.parts.scaled {
            if is_wanted(self.conditions.of(component)) {
                compiler.add_component(component, &self.components[component], factor);
            }
        }
    }

    fn compile_curved(&self) -> Option<Curved<B>> {
        let formula = Formula::weighted_sum(&self.parts.curved)?;
        let sum_of = |(number, component)| {
            formula.uses(number).then(|| {
                let mut compiler = Compiler::default();
                compiler.add_component(number, component, 1.0);
                self.finish(compiler)
            })
        };
        let sums = self.components.iter().enumerate().map(sum_of).collect();
        Some(Curved { formula, sums })
    }

    fn finish(&self, compiler: Compiler<B>) -> Sum<B> {
        let mut store = self.store.lock().unwrap_or_else(PoisonError::into_inner);
        compiler.finish(&mut store)
    }

    #[cfg(test)]
    pub fn line_tables(&self) -> usize {
        self.store.lock().unwrap().len()
    }
}

/// What becomes of each term of the `board` components and of SCORE, while every `when` holds.
pub fn placed_terms(strategy: &StrategyModel) -> Vec<PlacedTerm> {
    let parts = Parts::new(strategy);
    let mut placed = Vec::new();
    let mut main = Compiler::<Bits>::default();
    for &(component, factor) in &parts.scaled {
        main.add_component(component, &strategy.components[component], factor);
    }
    if let Some(formula) = &parts.of_board {
        main.add_score_terms(formula);
    }
    placed.extend(main.into_placed_terms());
    for (number, component) in strategy.components.iter().enumerate() {
        if parts.curved.iter().any(|(term, _)| term.uses(number)) {
            let mut own = Compiler::<Bits>::default();
            own.add_component(number, component, 1.0);
            placed.extend(own.into_placed_terms());
        }
    }
    let labels: Vec<&str> = strategy.components.iter().map(Component::name).collect();
    for (term, factor) in parts.curved.iter().rev() {
        let own_tables = term.variables().filter(|&variable| variable < labels.len());
        placed.push(PlacedTerm {
            component: None,
            text: term.show(*factor, &crate::strategy::with_word_names(&labels)),
            place: Place::Computed {
                operations: term.operations(),
                components: own_tables.count(),
            },
        });
    }
    placed.sort_by_key(|term| term.component.unwrap_or(usize::MAX));
    placed
}
