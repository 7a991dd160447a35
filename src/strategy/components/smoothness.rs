use super::{ComponentSpec, Domain, Entries, Key, Tables, Terms, right_and_below};
use crate::game::{Board, MAX_RANK, face_value};
use crate::strategy::{formula::Formula, key::Variable};
use std::sync::Arc;

const SMOOTHNESS: Variable = Variable::new(
    "smoothness",
    "minus the sum of the differences in face value between neighbouring tiles",
);
const FORMULA: Key<Formula> = Key::formula("formula", "the board's score", &[SMOOTHNESS]);

pub const SPEC: ComponentSpec = ComponentSpec {
    name: "smoothness",
    help: "scores how alike neighbouring tiles are",
    example: "formula: smoothness",
    keys: &[FORMULA.spec],
    read,
};

#[derive(Debug)]
struct Smoothness(Formula);

fn read(entries: &mut Entries) -> Option<Arc<dyn Terms>> {
    Some(Arc::new(Smoothness(entries.required(&FORMULA)?)))
}

/// What two neighbouring cells take from the smoothness.
pub fn roughness(x: u8, y: u8) -> u32 {
    if x > 0 && y > 0 {
        face_value(x).abs_diff(face_value(y))
    } else {
        0
    }
}

impl Terms for Smoothness {
    fn score(&self, board: Board) -> f64 {
        let mut smoothness = 0.0;
        for cell in 0..16 {
            for neighbour in right_and_below(board, cell) {
                smoothness -= f64::from(roughness(board.0[cell], neighbour));
            }
        }
        self.0.value(&[smoothness])
    }

    fn compile(&self, factor: f64, tables: &mut dyn Tables) {
        match tables.take_slope(&self.0, factor) {
            Some(slope) => tables.add_neighbours(&|x, y| -slope * f64::from(roughness(x, y))),
            None => tables.add_smoothness(&self.0, factor),
        }
    }

    fn domains(&self) -> Vec<Domain<'_>> {
        // There are 24 pairs of neighbours, and their differences are even.
        let roughest = 24 * face_value(MAX_RANK) as usize;
        // A straight line is largest at one of its ends.
        let is_linear = self.0.linear().curved.is_empty();
        let stride = if is_linear { roughest } else { 2 };
        vec![Domain::Numbered {
            key: FORMULA.spec,
            formula: &self.0,
            count: roughest / stride + 1,
            input: Box::new(move |step| [0.0 - (step * stride) as f64, 0.0, 0.0]),
        }]
    }
}
