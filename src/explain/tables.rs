//! The shape and the size of an endgame table.

use super::{goal_in_words, rows_of};
use crate::strategy::Table;
use crate::tables::Needs;
use serde::Serialize;

/// The shape and the size of an endgame table.
#[derive(Clone, Debug, Serialize)]
pub struct TableSummary {
    /// Its name.
    pub table: String,
    /// By row and column.
    pub cells: [[CellLimit; 4]; 4],
    /// Its goal, in words that follow "the chance of".
    pub goal: String,
    /// Whether the goal reads each cell.
    #[serde(skip)]
    pub goal_cells: [[bool; 4]; 4],
    /// The ways to fill the free cells or, if the walls are loose, the most boards that it holds.
    pub boards: u64,
    /// The most bytes that solving it takes.
    pub memory: u64,
    /// The most bytes that its file takes.
    pub disk: u64,
    /// The table moves only if its best chance is above this.
    pub trust: f64,
    /// How many boards of each tile sum are stored, if not all.
    pub keep: Option<usize>,
    /// How many walls may be out of their cells at once.
    pub loose: usize,
    /// The ways in which the walls may stand.
    pub layouts: u64,
    /// What the search adds to a board's score, times the board's chance in the table.
    pub bonus: f64,
}

/// What a table's cell may hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum CellLimit {
    /// A large tile that must not move.
    Wall,
    /// A tile of at most this rank.
    #[serde(untagged)]
    Rank(u8),
}

impl TableSummary {
    pub(super) fn new(table: &Table) -> Self {
        let needs = Needs::of(table);
        Self {
            table: table.label.clone(),
            cells: rows_of(|cell| table.formation.0[cell].map_or(CellLimit::Wall, CellLimit::Rank)),
            goal: goal_in_words(table),
            goal_cells: rows_of(|cell| table.goal.0.cells() >> cell & 1 == 1),
            boards: table.boards() as u64,
            memory: needs.memory,
            disk: needs.disk,
            trust: table.trust,
            keep: table.keep,
            loose: table.loose,
            layouts: table.layouts(),
            bonus: table.bonus,
        }
    }
}
