use super::{ComponentSpec, Domain, Entries, Key, Tables, Terms};
use crate::game::Board;
use crate::strategy::{Word, catalog::COUNT, formula::Formula};
use std::sync::Arc;

const FORMULA: Key<Formula> = Key::formula("formula", "the board's score", &[COUNT]);

pub const SPEC: ComponentSpec = ComponentSpec {
    name: "empty_cells",
    help: "scores the number of empty cells",
    example: "formula: count * 100",
    keys: &[FORMULA.spec],
    read,
};

#[derive(Debug)]
struct EmptyCells(Formula);

fn read(entries: &mut Entries) -> Option<Arc<dyn Terms>> {
    Some(Arc::new(EmptyCells(entries.required(&FORMULA)?)))
}

impl Terms for EmptyCells {
    fn score(&self, board: Board) -> f64 {
        self.0.value(&[board.empty_cells().count() as f64])
    }

    fn compile(&self, factor: f64, tables: &mut dyn Tables) {
        let term = |count: u8| factor * self.0.value(&[count.into()]);
        // Fractions would round differently from board to board, and break ties.
        let is_whole = term(0).fract() == 0.0 && term(1).fract() == 0.0;
        if is_whole && let Some(slope) = tables.take_slope(&self.0, factor) {
            tables.add_every_cell(&|rank| if rank == 0 { slope } else { 0.0 });
        } else {
            tables.add_word(Word::Count, &term);
        }
    }

    fn domains(&self) -> Vec<Domain<'_>> {
        // A board always has a tile.
        vec![Domain::up_to(&FORMULA, &self.0, 15)]
    }

    fn sees_empty_cells(&self) -> bool {
        true
    }
}
