use super::{ComponentSpec, Domain, Entries, Key, Tables, Terms, per_tile};
use crate::game::Board;
use crate::strategy::catalog::{RANK, VALUE};
use crate::strategy::{formula::Formula, key::Variable};
use std::sync::Arc;

const WEIGHT: Variable = Variable::new("weight", "the weight of the tile's cell");
const WEIGHTS: Key<[f64; 16]> = Key::grid("weights", "4 rows of 4 numbers, one for each cell");
const FORMULA: Key<Formula> =
    Key::formula("formula", "what each tile adds", &[VALUE, RANK, WEIGHT]);

pub const SPEC: ComponentSpec = ComponentSpec {
    name: "position_weights",
    help: "scores each tile by the weight of its cell",
    example: "weights: [[8,4,2,1], [4,2,1,0], [2,1,0,0], [1,0,0,0]]\nformula: value * weight",
    keys: &[WEIGHTS.spec, FORMULA.spec],
    read,
};

#[derive(Debug)]
struct PositionWeights {
    weights: [f64; 16],
    formula: Formula,
}

fn read(entries: &mut Entries) -> Option<Arc<dyn Terms>> {
    let weights = entries.required(&WEIGHTS);
    let formula = entries.required(&FORMULA);
    Some(Arc::new(PositionWeights {
        weights: weights?,
        formula: formula?,
    }))
}

impl Terms for PositionWeights {
    fn score(&self, board: Board) -> f64 {
        let score = |cell: usize| per_tile(&self.formula, board.0[cell], self.weights[cell]);
        (0..16).map(score).sum()
    }

    fn compile(&self, factor: f64, tables: &mut dyn Tables) {
        for (cell, &weight) in self.weights.iter().enumerate() {
            tables.add_cell(cell, &|rank| factor * per_tile(&self.formula, rank, weight));
        }
    }

    fn domains(&self) -> Vec<Domain<'_>> {
        vec![Domain::tiles(&FORMULA, &self.formula, &self.weights)]
    }
}
