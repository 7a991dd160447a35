use super::{ComponentSpec, Domain, Entries, Key, Tables, Terms, per_tile, right_and_below};
use crate::game::Board;
use crate::strategy::catalog::{RANK, VALUE};
use crate::strategy::{formula::Formula, key::Variable};
use std::sync::Arc;

const MATCHES: Variable = Variable::new(
    "matches",
    "the number of equal tiles just right of the tile and just below it: 1 or 2",
);
const FORMULA: Key<Formula> = Key::formula(
    "formula",
    "what each tile with a match adds",
    &[VALUE, RANK, MATCHES],
);

pub const SPEC: ComponentSpec = ComponentSpec {
    name: "merge_potential",
    help: "scores each tile that has an equal tile right of it or below it",
    example: "formula: value * matches",
    keys: &[FORMULA.spec],
    read,
};

#[derive(Debug)]
struct MergePotential(Formula);

fn read(entries: &mut Entries) -> Option<Arc<dyn Terms>> {
    Some(Arc::new(MergePotential(entries.required(&FORMULA)?)))
}

impl Terms for MergePotential {
    fn score(&self, board: Board) -> f64 {
        let mut score = 0.0;
        for (cell, &rank) in board.0.iter().enumerate() {
            let neighbours = right_and_below(board, cell);
            let matches = neighbours.filter(|&other| other == rank).count();
            if matches > 0 {
                score += per_tile(&self.0, rank, matches as f64);
            }
        }
        score
    }

    fn compile(&self, factor: f64, tables: &mut dyn Tables) {
        let single = |rank| per_tile(&self.0, rank, 1.0);
        tables.add_neighbours(&|x, y| if x == y { factor * single(x) } else { 0.0 });
        // That counts a tile with two matches as two single ones; this adds the difference.
        tables.add_double_matches(&|rank| {
            factor * (per_tile(&self.0, rank, 2.0) - 2.0 * single(rank))
        });
    }

    fn domains(&self) -> Vec<Domain<'_>> {
        vec![Domain::tiles(&FORMULA, &self.0, &[1.0, 2.0])]
    }
}
