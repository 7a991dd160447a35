use super::{ComponentSpec, Domain, Entries, Key, Tables, Terms, face, per_tile};
use crate::game::{Board, MAX_RANK};
use crate::strategy::catalog::{RANK, VALUE};
use crate::strategy::{formula::Formula, key::Variable};
use std::sync::Arc;

const INDEX: Variable = Variable::new("index", "the cell's place on the path, from 0");
const VALUE_DIFF: Variable = Variable::new(
    "value_diff",
    "the tile's face value minus that of the cell before it",
);
const RANK_DIFF: Variable = Variable::new(
    "rank_diff",
    "the tile's rank minus that of the cell before it",
);

const PATH: Key<Vec<usize>> = Key::cells("path", "1 to 16 different cells, each `[row, column]`");
const POSITION_SCORE: Key<Formula> = Key::formula(
    "position_score",
    "what each tile on the path adds",
    &[VALUE, RANK, INDEX],
);
const BREAK_PENALTY: Key<Formula> = Key::formula(
    "break_penalty",
    "what a tile that is larger than the cell before it subtracts",
    &[VALUE_DIFF, RANK_DIFF, INDEX],
);

pub const SPEC: ComponentSpec = ComponentSpec {
    name: "monotonic_path",
    help: "rewards tiles that descend along a path",
    example: "path: [[0,0], [0,1], [0,2], [0,3]]\nposition_score: value * 4^(3 - index)",
    keys: &[PATH.spec, POSITION_SCORE.spec, BREAK_PENALTY.spec],
    read,
};

#[derive(Debug)]
pub struct MonotonicPath {
    pub cells: Vec<usize>,
    position_score: Formula,
    break_penalty: Formula,
}

fn read(entries: &mut Entries) -> Option<Arc<dyn Terms>> {
    let cells = entries.required(&PATH);
    let position_score = entries.or(&POSITION_SCORE, Formula::number(0.0));
    let break_penalty = entries.or(&BREAK_PENALTY, Formula::number(0.0));
    entries.require_one_of(&[POSITION_SCORE.spec, BREAK_PENALTY.spec])?;
    Some(Arc::new(MonotonicPath {
        cells: cells?,
        position_score: position_score?,
        break_penalty: break_penalty?,
    }))
}

fn break_variables(previous: u8, rank: u8, index: usize) -> [f64; 3] {
    let value_diff = face(rank) - face(previous);
    [value_diff, (rank - previous).into(), index as f64]
}

impl MonotonicPath {
    /// What the cell at `index` adds to the score.
    pub fn step(&self, board: Board, index: usize) -> f64 {
        let rank = board.0[self.cells[index]];
        let score = per_tile(&self.position_score, rank, index as f64);
        if index == 0 {
            return score;
        }
        score - self.penalty(board.0[self.cells[index - 1]], rank, index)
    }

    fn penalty(&self, previous: u8, rank: u8, index: usize) -> f64 {
        if rank <= previous {
            return 0.0;
        }
        let variables = break_variables(previous, rank, index);
        self.break_penalty.value(&variables)
    }
}

impl Terms for MonotonicPath {
    fn score(&self, board: Board) -> f64 {
        let indexes = 0..self.cells.len();
        indexes.map(|index| self.step(board, index)).sum()
    }

    fn compile(&self, factor: f64, tables: &mut dyn Tables) {
        for (index, &cell) in self.cells.iter().enumerate() {
            tables.add_cell(cell, &|rank| {
                factor * per_tile(&self.position_score, rank, index as f64)
            });
        }
        if self.break_penalty.constant() == Some(0.0) {
            return;
        }
        for index in 1..self.cells.len() {
            let cells = [self.cells[index - 1], self.cells[index]];
            tables.add_pair(cells, &|previous, rank| {
                -factor * self.penalty(previous, rank, index)
            });
        }
    }

    fn domains(&self) -> Vec<Domain<'_>> {
        let indexes: Vec<f64> = (0..self.cells.len()).map(|index| index as f64).collect();
        let mut breaks = Vec::new();
        for index in 1..self.cells.len() {
            for rank in 1..=MAX_RANK {
                breaks.extend((0..rank).map(|previous| break_variables(previous, rank, index)));
            }
        }
        vec![
            Domain::tiles(&POSITION_SCORE, &self.position_score, &indexes),
            Domain::listed(&BREAK_PENALTY, &self.break_penalty, breaks),
        ]
    }
}
