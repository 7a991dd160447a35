//! Where the evaluator puts each term of a board formula, and what that costs.

use crate::eval::{Place, PlacedTerm, placed_terms};
use crate::strategy::StrategyModel;
use crate::text::counted;
use serde::Serialize;

/// What became of one term of a formula that reads the whole board.
#[derive(Clone, Debug, Serialize)]
pub struct TermCost {
    /// A component's name, or `SCORE`.
    pub component: String,
    /// Its place among the strategy's components. `None` for SCORE.
    #[serde(skip)]
    pub component_number: Option<usize>,
    /// As a formula.
    pub term: String,
    /// Where the evaluator has it.
    pub place: TermPlace,
    /// In words, for each board.
    pub cost: String,
    /// Another term is in the same table, so they take one lookup together.
    #[serde(skip)]
    pub shares_table: bool,
}

/// Where the evaluator has a term.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum TermPlace {
    /// The tables of rows and columns, which every board is looked up in anyway.
    Line,
    /// A lookup table of its own.
    Table,
    /// Nowhere: it is computed for each board.
    Computed,
}

pub(super) fn costs(strategy: &StrategyModel) -> Vec<TermCost> {
    let terms = placed_terms(strategy);
    let cost = |term: &PlacedTerm| {
        let place = match term.place {
            Place::EveryLine | Place::Line(_) => TermPlace::Line,
            Place::Table(_) => TermPlace::Table,
            Place::Computed { .. } => TermPlace::Computed,
        };
        let name = |number: usize| strategy.components[number].name();
        let mut users = terms.iter().filter(|other| other.place == term.place);
        TermCost {
            component: term.component.map_or("SCORE", name).into(),
            component_number: term.component,
            term: term.text.clone(),
            place,
            cost: describe(&term.place),
            shares_table: place == TermPlace::Table && users.nth(1).is_some(),
        }
    };
    terms.iter().map(cost).collect()
}

/// Where a term went, and what it costs for each board.
fn describe(place: &Place) -> String {
    match *place {
        Place::EveryLine => "in the tables of the rows and columns: free".into(),
        Place::Line(row @ 0..4) => format!("in the table of row {row}: free"),
        Place::Line(line) => format!("in the table of column {}: free", line - 4),
        Place::Table(ref words) => {
            let names: Vec<&str> = words.iter().map(|word| word.name()).collect();
            let size = match size_of::<f64>() << (4 * words.len()) {
                bytes @ ..1024 => format!("{bytes} bytes"),
                bytes => format!("{} KB", bytes / 1024),
            };
            format!("in a table by {}: 1 lookup in {size}", names.join(", "))
        }
        Place::Computed {
            operations,
            components,
        } => {
            let cost = counted(operations + 1, "vector operation");
            match components {
                0 => format!("computed for each board: {cost}"),
                _ => format!(
                    "computed for each board: {cost}, and separate lookups for {}",
                    counted(components, "component")
                ),
            }
        }
    }
}
