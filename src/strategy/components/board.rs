use super::{ComponentSpec, Domain, Entries, Key, Tables, Terms};
use crate::game::Board;
use crate::strategy::{BoardFormula, Word, words::with_word_values};
use std::sync::Arc;

const FORMULA: Key<BoardFormula> = Key::board_formula("formula", "the board's score");

pub const SPEC: ComponentSpec = ComponentSpec {
    name: "board",
    help: "scores the whole board by any formula of its cells",
    example: "formula: 10 * count - 500 * (cell(0, 0) < max_rank)",
    keys: &[FORMULA.spec],
    read,
};

#[derive(Debug)]
struct WholeBoard(BoardFormula);

fn read(entries: &mut Entries) -> Option<Arc<dyn Terms>> {
    Some(Arc::new(WholeBoard(entries.required(&FORMULA)?)))
}

impl Terms for WholeBoard {
    fn score(&self, board: Board) -> f64 {
        self.0.formula().value(&with_word_values(&[], board))
    }

    fn scores(&self, boards: &[Board]) -> Vec<f64> {
        self.0.values(boards)
    }

    fn compile(&self, factor: f64, tables: &mut dyn Tables) {
        tables.add_formula(&self.0, factor);
    }

    fn domains(&self) -> Vec<Domain<'_>> {
        vec![Domain::Boards(&self.0)]
    }

    fn sees_empty_cells(&self) -> bool {
        self.0.words().contains(&Word::Count)
    }
}
