//! Sums over rows and columns, as one table of 65,536 entries for each line.

use crate::game::bitboard::{self, Bits};
use crate::simd::{LINE_STATES, LineTable};
use crate::strategy::{Lines, formula::Formula};
use std::sync::Arc;

/// The box lets a table be filled where it stays.
type Table = Arc<Box<LineTable>>;

/// A term for each pair of ranks.
pub type PairTerms = [[f64; 16]; 16];

pub fn pair_terms(term: impl Fn(u8, u8) -> f64) -> PairTerms {
    std::array::from_fn(|first| std::array::from_fn(|second| term(first as u8, second as u8)))
}

/// The terms of one line. Terms of one or two cells are gathered first, so that a table is filled
/// once however many components there are.
#[derive(Clone, Default, PartialEq)]
struct Draft {
    cells: [[f64; 16]; 4],
    /// By the two places in the line, the lower first. The terms are by the rank in the higher
    /// place first, so that those of a run of 16 entries lie side by side.
    pairs: Vec<([usize; 2], PairTerms)>,
    /// Empty, or a term for each whole line.
    whole: Vec<f64>,
}

impl Draft {
    /// The order of these additions decides the last bits of a score, and so must stay.
    fn fill(&self) -> Table {
        let mut table = LineTable::zeroed();
        // A run is the 16 entries that differ only in the line's first cell.
        for start in (0..LINE_STATES).step_by(16) {
            let rank = |place: usize| start >> (4 * place) & 15;
            let cell = |place: usize| self.cells[place][rank(place)];
            let others = cell(1) + (cell(2) + cell(3));
            let mut run = self.cells[0].map(|first| first + others);
            for &([lower, higher], ref terms) in &self.pairs {
                let terms = &terms[rank(higher)];
                if lower == 0 {
                    add_run(&mut run, terms);
                } else {
                    add_run(&mut run, &[terms[rank(lower)]; 16]);
                }
            }
            if let Some(terms) = self.whole.as_chunks().0.get(start / 16) {
                add_run(&mut run, terms);
            }
            table.entries[start..][..16].copy_from_slice(&run);
        }
        Arc::new(table)
    }
}

#[inline(always)]
fn add_run(run: &mut [f64; 16], terms: &[f64; 16]) {
    for (entry, term) in run.iter_mut().zip(terms) {
        *entry += term;
    }
}

/// Rows are lines 0 to 3, and columns 4 to 7.
#[derive(Default)]
pub struct Drafts([Draft; 8]);

impl Drafts {
    pub fn add_cell(&mut self, cell: usize, term: impl Fn(u8) -> f64) {
        for (rank, entry) in self.0[cell / 4].cells[cell % 4].iter_mut().enumerate() {
            *entry += term(rank as u8);
        }
    }

    /// The same term for every cell. Half goes to rows and half to columns, which keeps equal row
    /// and column tables equal.
    pub fn add_every_cell(&mut self, term: impl Fn(u8) -> f64) {
        let halves: [f64; 16] = std::array::from_fn(|rank| term(rank as u8) / 2.0);
        for terms in self.0.iter_mut().flat_map(|draft| &mut draft.cells) {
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

    /// A term for each of a line's 65,536 states.
    pub fn add_whole_line(&mut self, line: usize, terms: &[f64], factor: f64) {
        let whole = &mut self.0[line].whole;
        whole.resize(LINE_STATES, 0.0);
        for (entry, term) in whole.iter_mut().zip(terms) {
            *entry += factor * term;
        }
    }
}

/// Every table made so far. Equal tables are shared, which leaves more of the cache for each.
#[derive(Default)]
pub struct TableStore {
    tables: Vec<Table>,
    /// `lines` formulas with their terms, which several sums may need.
    line_terms: Vec<(Formula, Arc<Vec<f64>>)>,
    most_line_terms: usize,
}

impl TableStore {
    /// For a strategy whose components are compiled more than once. It costs up to 32 MB.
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
        let terms = Arc::new(formula.over_lines(16, 0));
        if self.line_terms.len() < self.most_line_terms {
            self.line_terms.push((formula, terms.clone()));
        }
        terms
    }

    pub fn finish(&mut self, drafts: &Drafts) -> LineTables {
        let mut filled = Vec::new();
        LineTables {
            rows: self.axis(&drafts.0[..4], &mut filled),
            columns: self.axis(&drafts.0[4..], &mut filled),
        }
    }

    /// The tables of the four rows or the four columns, unless they have no terms.
    fn axis<'a>(
        &mut self,
        drafts: &'a [Draft],
        filled: &mut Vec<(&'a Draft, Table)>,
    ) -> Option<[Table; 4]> {
        if drafts.iter().all(|draft| *draft == Draft::default()) {
            return None;
        }
        Some(std::array::from_fn(|line| {
            let draft = &drafts[line];
            if let Some((_, table)) = filled.iter().find(|(earlier, _)| *earlier == draft) {
                return table.clone();
            }
            let table = self.share(draft.fill());
            filled.push((draft, table.clone()));
            table
        }))
    }

    fn share(&mut self, table: Table) -> Table {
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

pub struct LineTables {
    rows: Option<[Table; 4]>,
    columns: Option<[Table; 4]>,
}

impl LineTables {
    pub fn has_columns(&self) -> bool {
        self.columns.is_some()
    }

    /// As `score`, but it transposes each board on the way, which is quicker for a few.
    #[inline]
    pub fn score_one_by_one(&self, boards: &[Bits], scores: &mut [f64]) {
        let by_rows = |sum, tables, board: Bits| add(sum, tables, &bytemuck::cast(board));
        let by_columns = |sum, tables, board| by_rows(sum, tables, bitboard::transpose(board));
        let inputs = scores.iter_mut().zip(boards);
        match (
            self.rows.as_ref().map(borrow),
            self.columns.as_ref().map(borrow),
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
    pub fn score(&self, boards: &[Bits], transposed: &[Bits], scores: &mut [f64]) {
        let inputs = scores
            .iter_mut()
            .zip(halves(boards))
            .zip(halves(transposed));
        match (
            self.rows.as_ref().map(borrow),
            self.columns.as_ref().map(borrow),
        ) {
            (Some(rows), Some(columns)) => inputs.for_each(|((score, board), other)| {
                *score = add(add(-0.0, rows, board), columns, other)
            }),
            (Some(rows), None) => {
                inputs.for_each(|((score, board), _)| *score = add(-0.0, rows, board))
            }
            (None, Some(columns)) => {
                inputs.for_each(|((score, _), other)| *score = add(-0.0, columns, other))
            }
            (None, None) => scores.fill(0.0),
        }
    }
}

#[inline(always)]
fn borrow([a, b, c, d]: &[Table; 4]) -> [&[f64; LINE_STATES]; 4] {
    [&a.entries, &b.entries, &c.entries, &d.entries]
}

/// Loading half a board at a time takes the fewest instructions to reach its lines.
fn halves(boards: &[Bits]) -> &[[u32; 2]] {
    bytemuck::cast_slice(boards)
}

/// One chain of additions, which the compiler leaves alone: paired up in vectors they are slower.
#[inline(always)]
fn add(sum: f64, tables: [&[f64; LINE_STATES]; 4], &[first, second]: &[u32; 2]) -> f64 {
    let (top, bottom) = if cfg!(target_endian = "little") {
        (first, second)
    } else {
        (second, first)
    };
    let entry = |line: usize, bits: u32| tables[line][usize::from(bits as u16)];
    sum + entry(0, top) + entry(1, top >> 16) + entry(2, bottom) + entry(3, bottom >> 16)
}
