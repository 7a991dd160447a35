//! Sums over rows and columns, as one table for each line, with an entry for each of its states.

use super::encoding::Encoding;
use crate::game::wide::RANKS as MAX_RANKS;
use crate::simd::Simd;
use crate::strategy::{Lines, formula::Formula};
use std::sync::Arc;

/// The box lets a table be filled where it stays.
type Table<B> = Arc<Box<<B as Encoding>::Table>>;

/// A term for each rank, and 0 for those that the encoding cannot hold.
type RankTerms = [f64; MAX_RANKS];
/// A term for each pair of ranks.
pub type PairTerms = [RankTerms; MAX_RANKS];

pub fn rank_terms<B: Encoding, T: Default>(term: impl Fn(u8) -> T) -> [T; MAX_RANKS] {
    let mut terms: [T; MAX_RANKS] = Default::default();
    for (rank, slot) in (0..).zip(&mut terms[..B::RANKS]) {
        *slot = term(rank);
    }
    terms
}

pub fn pair_terms<B: Encoding>(term: impl Fn(u8, u8) -> f64) -> PairTerms {
    rank_terms::<B, _>(|first| rank_terms::<B, _>(|second| term(first, second)))
}

/// The terms of one line. Terms of one or two cells are gathered first, so that a table is filled
/// once however many components there are.
#[derive(Clone, Default, PartialEq)]
struct LineTerms {
    cells: [RankTerms; 4],
    /// By the two places in the line, the lower first. The terms are by the rank in the higher
    /// place first, so that those of a run of entries lie side by side.
    pairs: Vec<([usize; 2], PairTerms)>,
    /// Empty, or a term for each whole line.
    whole: Vec<f64>,
}

impl LineTerms {
    /// The order of these additions decides the last bits of a score, and so must stay.
    fn fill<B: Encoding>(&self) -> Table<B> {
        // It is made on the heap, because it may not fit on a thread's stack.
        let mut table: Box<B::Table> = bytemuck::zeroed_box();
        // A run is the entries that differ only in the line's first cell.
        for (number, entries) in (*table).as_mut().chunks_exact_mut(B::RANKS).enumerate() {
            let ranks = [0, number, number / B::RANKS, number / B::RANKS.pow(2)];
            let rank = |place: usize| ranks[place] % B::RANKS;
            let cell = |place: usize| self.cells[place][rank(place)];
            let others = cell(1) + (cell(2) + cell(3));
            let mut run = self.cells[0].map(|first| first + others);
            let run = &mut run[..B::RANKS];
            for &([lower, higher], ref terms) in &self.pairs {
                let terms = &terms[rank(higher)];
                if lower == 0 {
                    add_run(run, terms);
                } else {
                    add_run(run, &[terms[rank(lower)]; MAX_RANKS]);
                }
            }
            if !self.whole.is_empty() {
                add_run(run, &self.whole[number * B::RANKS..][..B::RANKS]);
            }
            entries.copy_from_slice(run);
        }
        Arc::new(table)
    }
}

#[inline(always)]
fn add_run(run: &mut [f64], terms: &[f64]) {
    for (entry, term) in run.iter_mut().zip(terms) {
        *entry += term;
    }
}

/// Rows are lines 0 to 3, and columns 4 to 7.
#[derive(Default)]
pub struct BoardTerms([LineTerms; 8]);

impl BoardTerms {
    pub fn add_cell(&mut self, cell: usize, terms: &RankTerms) {
        add_run(&mut self.0[cell / 4].cells[cell % 4], terms);
    }

    /// The same term for every cell. Half goes to rows and half to columns, which keeps equal row
    /// and column tables equal.
    pub fn add_every_cell(&mut self, terms: &RankTerms) {
        let halves = terms.map(|term| term / 2.0);
        for terms in self.0.iter_mut().flat_map(|own| &mut own.cells) {
            add_run(terms, &halves);
        }
    }

    /// Adds a term of two cells, if they share a line.
    pub fn add_pair(&mut self, [first, second]: [usize; 2], terms: &PairTerms) -> bool {
        let (line, places) = if first / 4 == second / 4 {
            (first / 4, [first % 4, second % 4])
        } else if first % 4 == second % 4 {
            (4 + first % 4, [first / 4, second / 4])
        } else {
            return false;
        };
        let sorted = [places[0].min(places[1]), places[0].max(places[1])];
        let pairs = &mut self.0[line].pairs;
        let known = pairs.iter().position(|(known, _)| *known == sorted);
        let position = known.unwrap_or_else(|| {
            pairs.push((sorted, PairTerms::default()));
            pairs.len() - 1
        });
        for (higher, run) in pairs[position].1.iter_mut().enumerate() {
            for (lower, entry) in run.iter_mut().enumerate() {
                *entry += if places == sorted {
                    terms[lower][higher]
                } else {
                    terms[higher][lower]
                };
            }
        }
        true
    }

    /// The same term for each cell with the one right of it, and with the one below it.
    pub fn add_neighbours(&mut self, terms: &PairTerms) {
        for cells in (0..8).map(Lines::cells) {
            for pair in cells.windows(2) {
                self.add_pair([pair[0], pair[1]], terms);
            }
        }
    }

    /// A term for each of a line's states.
    pub fn add_whole_line(&mut self, line: usize, terms: &[f64], factor: f64) {
        let whole = &mut self.0[line].whole;
        whole.resize(terms.len(), 0.0);
        for (entry, term) in whole.iter_mut().zip(terms) {
            *entry += factor * term;
        }
    }
}

/// Every table made so far. Equal tables are shared, which leaves more of the cache for each.
#[derive(Default)]
pub struct TableStore<B: Encoding> {
    tables: Vec<Table<B>>,
    /// `lines` formulas with their terms, which several sums may need.
    line_terms: Vec<(Formula, Arc<Vec<f64>>)>,
    most_line_terms: usize,
}

impl<B: Encoding> TableStore<B> {
    /// For a strategy whose components are compiled more than once. It keeps up to 64 tables more.
    pub fn keeping_line_terms() -> Self {
        Self {
            most_line_terms: 64,
            ..Self::default()
        }
    }

    /// The value for every line, of a `lines` formula without `index`.
    pub fn line_terms(&mut self, formula: Formula) -> Arc<Vec<f64>> {
        let mut known = self.line_terms.iter();
        if let Some((_, terms)) = known.find(|(known, _)| known.is_same_as(&formula)) {
            return terms.clone();
        }
        let terms = Arc::new(formula.over_lines(B::RANKS, 0));
        if self.line_terms.len() < self.most_line_terms {
            self.line_terms.push((formula, terms.clone()));
        }
        terms
    }

    pub fn finish(&mut self, terms_by_line: &BoardTerms) -> LineTables<B> {
        let mut filled = Vec::new();
        LineTables {
            rows: self.axis(&terms_by_line.0[..4], &mut filled),
            columns: self.axis(&terms_by_line.0[4..], &mut filled),
        }
    }

    /// The tables of the four rows or the four columns, unless they have no terms.
    fn axis<'a>(
        &mut self,
        terms_by_line: &'a [LineTerms],
        filled: &mut Vec<(&'a LineTerms, Table<B>)>,
    ) -> Option<[Table<B>; 4]> {
        if terms_by_line.iter().all(|own| *own == LineTerms::default()) {
            return None;
        }
        Some(std::array::from_fn(|line| {
            let own = &terms_by_line[line];
            if let Some((_, table)) = filled.iter().find(|(earlier, _)| *earlier == own) {
                return table.clone();
            }
            let table = self.share(own.fill::<B>());
            filled.push((own, table.clone()));
            table
        }))
    }

    fn share(&mut self, table: Table<B>) -> Table<B> {
        if let Some(known) = self.tables.iter().find(|&known| *known == table) {
            return known.clone();
        }
        self.tables.push(table.clone());
        table
    }

    #[cfg(test)]
    pub fn len(&self) -> usize {
        self.tables.len()
    }
}

pub struct LineTables<B: Encoding> {
    rows: Option<[Table<B>; 4]>,
    columns: Option<[Table<B>; 4]>,
}

impl<B: Encoding> LineTables<B> {
    pub fn is_empty(&self) -> bool {
        self.rows.is_none() && self.columns.is_none()
    }

    pub fn has_columns(&self) -> bool {
        self.columns.is_some()
    }

    /// As `score`, but it transposes each board on the way, which is quicker for a few.
    #[inline]
    pub fn score_one_by_one(&self, boards: &[B], scores: &mut [f64]) {
        let by_rows = |sum, tables, board: B| board.add_rows(sum, tables);
        let by_columns = |sum, tables, board: B| by_rows(sum, tables, board.transpose());
        let inputs = scores.iter_mut().zip(boards);
        match (
            self.rows.as_ref().map(borrow::<B>),
            self.columns.as_ref().map(borrow::<B>),
        ) {
            (Some(rows), Some(columns)) => inputs.for_each(|(score, &board)| {
                *score = by_columns(by_rows(-0.0, rows, board), columns, board);
            }),
            (Some(rows), None) => {
                inputs.for_each(|(score, &board)| *score = by_rows(-0.0, rows, board));
            }
            (None, Some(columns)) => {
                inputs.for_each(|(score, &board)| *score = by_columns(-0.0, columns, board));
            }
            (None, None) => scores.fill(0.0),
        }
    }

    /// Plain loads, because vector gathers measure slower.
    pub fn score(&self, simd: Simd, boards: &[B], transposed: &[B], scores: &mut [f64]) {
        match (
            self.rows.as_ref().map(borrow::<B>),
            self.columns.as_ref().map(borrow::<B>),
        ) {
            (Some(rows), Some(columns)) => {
                B::sum_rows(simd, [(rows, boards), (columns, transposed)], scores);
            }
            (Some(rows), None) => B::sum_rows(simd, [(rows, boards)], scores),
            (None, Some(columns)) => B::sum_rows(simd, [(columns, transposed)], scores),
            (None, None) => scores.fill(0.0),
        }
    }
}

#[inline(always)]
fn borrow<B: Encoding>([a, b, c, d]: &[Table<B>; 4]) -> [&B::Table; 4] {
    [a, b, c, d]
}
