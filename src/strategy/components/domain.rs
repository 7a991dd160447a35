use super::face;
use crate::game::MAX_RANK;
use crate::strategy::key::{Key, KeySpec};
use crate::strategy::{BoardFormula, formula::Formula};

/// A formula, with every input that it can get.
pub enum Domain<'a> {
    /// `input(0)` to `input(count - 1)`. A formula of fewer than three variables ignores the rest.
    Numbered {
        key: KeySpec,
        formula: &'a Formula,
        count: usize,
        input: Box<dyn Fn(usize) -> [f64; 3]>,
    },
    /// Every row and column.
    Lines { key: KeySpec, formula: &'a Formula },
    /// Every board.
    Boards(&'a BoardFormula),
}

impl<'a> Domain<'a> {
    pub fn listed(key: &Key<Formula>, formula: &'a Formula, inputs: Vec<[f64; 3]>) -> Self {
        Self::Numbered {
            key: key.spec,
            formula,
            count: inputs.len(),
            input: Box::new(move |number| inputs[number]),
        }
    }

    /// One variable, from 0 to `last`.
    pub fn up_to(key: &Key<Formula>, formula: &'a Formula, last: u8) -> Self {
        let inputs = (0..=last).map(|number| [number.into(), 0.0, 0.0]);
        Self::listed(key, formula, inputs.collect())
    }

    /// Every tile's face value and rank, with each choice of a third variable.
    pub fn tiles(key: &Key<Formula>, formula: &'a Formula, thirds: &[f64]) -> Self {
        let mut inputs = Vec::new();
        for &third in thirds {
            inputs.extend((1..=MAX_RANK).map(|rank| [face(rank), rank.into(), third]));
        }
        Self::listed(key, formula, inputs)
    }
}
