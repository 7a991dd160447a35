//! Which components are on, by their `when`s.

use crate::game::Board;
use crate::strategy::{BoardFormula, Component};

/// The different `when`s of a strategy.
pub struct Conditions {
    formulas: Vec<BoardFormula>,
    /// For each component, which of them is its own.
    by_component: Vec<Option<usize>>,
}

/// One bit for each condition: whether it holds. There are at most as many as components.
#[derive(Clone, Copy, Default)]
pub struct Switches([u64; crate::strategy::MAX_COMPONENTS / 64]);

impl Conditions {
    pub fn new(components: &[Component]) -> Self {
        let mut conditions = Self {
            formulas: Vec::new(),
            by_component: Vec::new(),
        };
        for component in components {
            let own = component.when.as_ref().map(|when| conditions.number(when));
            conditions.by_component.push(own);
        }
        conditions
    }

    fn number(&mut self, when: &BoardFormula) -> usize {
        let is_same = |known: &BoardFormula| known.formula().is_same_as(when.formula());
        self.formulas.iter().position(is_same).unwrap_or_else(|| {
            self.formulas.push(when.clone());
            self.formulas.len() - 1
        })
    }

    pub fn is_empty(&self) -> bool {
        self.formulas.is_empty()
    }

    pub fn of(&self, component: usize) -> Option<usize> {
        self.by_component[component]
    }

    pub fn judge(&self, position: Board) -> Switches {
        let mut switches = Switches::default();
        for (condition, formula) in self.formulas.iter().enumerate() {
            switches.0[condition / 64] |= u64::from(formula.holds(position)) << (condition % 64);
        }
        switches
    }
}

impl Switches {
    pub fn holds(self, condition: usize) -> bool {
        self.0[condition / 64] >> (condition % 64) & 1 == 1
    }
}
