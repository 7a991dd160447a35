//! Why a strategy plays as it does. Each call gives data that serialises to its command's JSON.
//!
//! | Command | Call |
//! |---|---|
//! | `augur explain` | [`explain`] |
//! | `augur eval` | [`score`] |
//! | `augur hint` | [`hint`] |

mod components;
mod goal;
mod hint;
mod tables;
mod terms;
mod why;

pub use components::{BoardScore, ComponentInfluence, ComponentName, ComponentScore, score};
pub use hint::{Hint, HintOptions, hint, hints};
pub use tables::{CellLimit, TableSummary};
pub use terms::{TermCost, TermPlace};
pub use why::Why;

pub(crate) use goal::goal_in_words;
pub(crate) use hint::by_move;

use crate::lint::influence::{Sample, cell_preferences};
use crate::load::Strategy;
use serde::Serialize;

/// What [`explain`] finds.
#[derive(Clone, Debug, Serialize)]
pub struct Explanation {
    /// How many positions from real games the components were measured in.
    pub positions: usize,
    /// In the order of the strategy.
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

/// Which components decide the moves, where big tiles are wanted, and what each part costs. It neither
/// searches nor solves a table.
pub fn explain(strategy: &Strategy) -> Explanation {
    let model = strategy.model();
    let sample = Sample::new(model);
    let preferences = cell_preferences(model);
    Explanation {
        positions: sample.len(),
        components: components::influences(strategy.sources(), &sample),
        heat_map: rows_of(|cell| preferences[cell]),
        terms: terms::costs(model),
        tables: model.tables.iter().map(TableSummary::new).collect(),
    }
}

/// `value` takes a cell's number in reading order.
fn rows_of<T>(value: impl Fn(usize) -> T) -> [[T; 4]; 4] {
    [0, 1, 2, 3].map(|row| [0, 1, 2, 3].map(|column| value(4 * row + column)))
}
