//! What `augur explain` and `augur eval` say of a strategy, as data that serialises to their JSON.
//! Nothing here searches, or solves a table.

mod components;
mod tables;
mod terms;

pub use components::{ComponentInfluence, ComponentScore, component_scores};
pub use tables::{CellLimit, TableSummary};
pub use terms::TermCost;

use crate::lint::influence::{Sample, cell_preferences};
use crate::source::Sources;
use crate::strategy::Strategy;
use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
pub struct Explanation {
    /// How many positions from real games the components were measured in.
    pub positions: usize,
    pub components: Vec<ComponentInfluence>,
    /// By row and column, how the cell ranks as a place for a lone 1024. The best is 1.
    pub heat_map: [[usize; 4]; 4],
    /// Those of the formulas that read the whole board.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub terms: Vec<TermCost>,
    /// In the order in which they are asked.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tables: Vec<TableSummary>,
}

impl Explanation {
    /// `strategy` is what checking `sources` gave.
    pub fn new(sources: &Sources, strategy: &Strategy) -> Self {
        let sample = Sample::new(strategy);
        let preferences = cell_preferences(strategy);
        Self {
            positions: sample.len(),
            components: components::influences(sources, &sample),
            heat_map: rows_of(|cell| preferences[cell]),
            terms: terms::costs(strategy),
            tables: strategy.tables.iter().map(TableSummary::new).collect(),
        }
    }
}

/// `value` takes a cell's number in reading order.
fn rows_of<T>(value: impl Fn(usize) -> T) -> [[T; 4]; 4] {
    [0, 1, 2, 3].map(|row| [0, 1, 2, 3].map(|column| value(4 * row + column)))
}
