//! What a strategy means: the catalog of components, checking, and formulas.

pub mod catalog;
mod check;
pub mod formula;
mod interpret;
mod lines;
mod model;
mod multiplier;
pub mod shipped;
#[cfg(test)]
mod tests;

pub use check::{Checked, MAX_DIAGNOSTICS, check, parse_pruning};
pub use model::{Component, Lines, Parameter, Score, SearchSettings, Strategy, Terms};
pub use multiplier::Multiplier;
