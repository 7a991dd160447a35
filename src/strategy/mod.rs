//! What a strategy means: the catalog of components, checking, and formulas.

pub mod catalog;
mod check;
pub mod components;
mod formation;
pub mod formula;
mod interpret;
mod key;
mod model;
mod multiplier;
mod table;
#[cfg(test)]
mod tests;
mod words;

pub use check::{Checked, MAX_COMPONENTS, MAX_DIAGNOSTICS, Purpose};
pub use check::{check, check_as, check_sources};
pub use components::{Kind, Lines, StoredFile, Terms};
pub use formation::{Formation, WALL};
pub use interpret::Breakdown;
pub use model::{Component, Parameter, Score, SearchSettings, StrategyModel, Ties};
pub use multiplier::Multiplier;
pub use table::{Goal, Table};
pub use words::{BoardFormula, Word, varied_boards, with_word_names};
