//! What a component compiles into. `eval` implements it.

use super::Lines;
use crate::game::bitboard::Bits;
use crate::simd::Simd;
use crate::strategy::{BoardFormula, Word, formula::Formula};
use std::sync::Arc;

/// Writes a chance, from 0 to 1, for each board. It is given at most 256 at a time.
pub type BatchScorer = dyn Fn(Simd, &[Bits], &mut [f64]) + Send + Sync;

/// A sum of terms under construction. It asks for the ranks that its kind of board can hold.
pub trait Tables {
    // These go into the tables of the rows and columns, so they cost the search nothing more.

    fn add_constant(&mut self, constant: f64);
    /// A term of one cell's rank.
    fn add_cell(&mut self, cell: usize, term: &dyn Fn(u8) -> f64);
    /// The same term for each of the 16 cells.
    fn add_every_cell(&mut self, term: &dyn Fn(u8) -> f64);
    /// The same term for each cell with the one right of it, and with the one below it.
    fn add_neighbours(&mut self, term: &dyn Fn(u8, u8) -> f64);
    /// A `lines` formula.
    fn add_lines(&mut self, lines: Lines, formula: &Formula, factor: f64);

    // These may cost a lookup, or more, for each board.

    /// A term of two cells' ranks.
    fn add_pair(&mut self, cells: [usize; 2], term: &dyn Fn(u8, u8) -> f64);
    /// A term of `count`, `distinct`, `max_rank` or `legal_moves`.
    fn add_word(&mut self, word: Word, term: &dyn Fn(u8) -> f64);
    /// A formula of `smoothness`.
    fn add_smoothness(&mut self, formula: &Formula, factor: f64);
    /// A term of the rank of each tile that has its equal both right of it and below it.
    fn add_double_matches(&mut self, term: &dyn Fn(u8) -> f64);
    /// Any formula of the board words. Each of its terms goes where it is cheapest.
    fn add_formula(&mut self, formula: &BoardFormula, factor: f64);
    /// A chance that the component computes itself.
    fn add_scorer(&mut self, factor: f64, scorer: Arc<BatchScorer>);
}

impl dyn Tables + '_ {
    /// For a formula that is linear in its one variable: adds its constant and gives its slope.
    pub(super) fn take_slope(&mut self, formula: &Formula, factor: f64) -> Option<f64> {
        let linear = formula.linear();
        if !linear.curved.is_empty() {
            return None;
        }
        self.add_constant(factor * linear.constant);
        let slope = linear.factors.first();
        Some(slope.map_or(0.0, |&(_, slope)| factor * slope))
    }
}
