use super::{ComponentSpec, Domain, Entries, Key, Tables, Terms, face};
use crate::game::Board;
use crate::strategy::catalog::{MAX_RANK, MAX_VALUE};
use crate::strategy::{Word, formula::Formula};
use std::sync::Arc;

const FORMULA: Key<Formula> = Key::formula("formula", "the board's score", &[MAX_VALUE, MAX_RANK]);

pub const SPEC: ComponentSpec = ComponentSpec {
    name: "max_tile",
    help: "scores the largest tile",
    example: "formula: max_value",
    keys: &[FORMULA.spec],
    read,
};

#[derive(Debug)]
struct MaxTile(Formula);

fn read(entries: &mut Entries) -> Option<Arc<dyn Terms>> {
    Some(Arc::new(MaxTile(entries.required(&FORMULA)?)))
}

impl MaxTile {
    fn at(&self, rank: u8) -> f64 {
        self.0.value(&[face(rank), rank.into()])
    }
}

impl Terms for MaxTile {
    fn score(&self, board: Board) -> f64 {
        self.at(board.max_rank())
    }

    fn compile(&self, factor: f64, tables: &mut dyn Tables) {
        tables.add_word(Word::MaxRank, &|rank| factor * self.at(rank));
    }

    fn domains(&self) -> Vec<Domain<'_>> {
        vec![Domain::tiles(&FORMULA, &self.0, &[0.0])]
    }
}
