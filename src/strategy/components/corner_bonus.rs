use super::{ComponentSpec, Domain, Entries, Key, Tables, Terms, per_tile};
use crate::game::Board;
use crate::strategy::catalog::{RANK, VALUE};
use crate::strategy::formula::Formula;
use std::sync::Arc;

const CORNERS: [usize; 4] = [0, 3, 12, 15];

const FORMULA: Key<Formula> =
    Key::formula("formula", "what each tile in a corner adds", &[VALUE, RANK]);

pub const SPEC: ComponentSpec = ComponentSpec {
    name: "corner_bonus",
    help: "scores each tile in a corner",
    example: "formula: value",
    keys: &[FORMULA.spec],
    read,
};

#[derive(Debug)]
struct CornerBonus(Formula);

fn read(entries: &mut Entries) -> Option<Arc<dyn Terms>> {
    Some(Arc::new(CornerBonus(entries.required(&FORMULA)?)))
}

impl Terms for CornerBonus {
    fn score(&self, board: Board) -> f64 {
        let score = |&cell: &usize| per_tile(&self.0, board.0[cell], 0.0);
        CORNERS.iter().map(score).sum()
    }

    fn compile(&self, factor: f64, tables: &mut dyn Tables) {
        for cell in CORNERS {
            tables.add_cell(cell, &|rank| factor * per_tile(&self.0, rank, 0.0));
        }
    }

    fn domains(&self) -> Vec<Domain<'_>> {
        vec![Domain::tiles(&FORMULA, &self.0, &[0.0])]
    }
}
