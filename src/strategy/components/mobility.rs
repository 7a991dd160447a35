use super::{ComponentSpec, Domain, Entries, Key, Tables, Terms};
use crate::game::Board;
use crate::strategy::{Word, catalog::LEGAL_MOVES, formula::Formula};
use std::sync::Arc;

const FORMULA: Key<Formula> = Key::formula("formula", "the board's score", &[LEGAL_MOVES]);

pub const SPEC: ComponentSpec = ComponentSpec {
    name: "mobility",
    help: "scores the number of legal moves",
    example: "formula: legal_moves * 10",
    keys: &[FORMULA.spec],
    read,
};

#[derive(Debug)]
struct Mobility(Formula);

fn read(entries: &mut Entries) -> Option<Arc<dyn Terms>> {
    Some(Arc::new(Mobility(entries.required(&FORMULA)?)))
}

impl Terms for Mobility {
    fn score(&self, board: Board) -> f64 {
        self.0.value(&[board.moves().count() as f64])
    }

    fn compile(&self, factor: f64, tables: &mut dyn Tables) {
        tables.add_word(Word::LegalMoves, &|moves| {
            factor * self.0.value(&[moves.into()])
        });
    }

    fn domains(&self) -> Vec<Domain<'_>> {
        vec![Domain::up_to(&FORMULA, &self.0, 4)]
    }
}
