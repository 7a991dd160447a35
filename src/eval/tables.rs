//! Sums over rows and columns, as one table of 65,536 entries for each line.

use crate::game::bitboard::Bits;
use crate::strategy::{Lines, formula::Formula};
use std::sync::Arc;

const LINES: usize = 1 << 16;
type Table = Arc<[f64; LINES]>;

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
    /// By the two places in the line, the lower first.
    pairs: Vec<([usize; 2], PairTerms)>,
    /// Empty, or a term for each whole line.
    whole: Vec<f64>,
}

impl Draft {
    fn fill(&self) -> Table {
        let mut table: Vec<f64> = Vec::with_capacity(LINES);
        for &d in &self.cells[3] {
            for &c in &self.cells[2] {
                self.cells[1]
                    .iter()
                    .for_each(|&b| table.extend(self.cells[0].iter().map(|&a| a + (b + (c + d)))));
            }
        }
        for ([first, second], terms) in &self.pairs {
            for (line, entry) in table.iter_mut().enumerate() {
                *entry += terms[line >> (4 * first) & 15][line >> (4 * second) & 15];
            }
        }
        table
            .iter_mut()
            .zip(&self.whole)
            .for_each(|(entry, term)| *entry += term);
        Arc::<[f64]>::from(table)
            .try_into()
            .expect("one entry for each line")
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
        for terms in self.0.iter_mut().flat_map(|draft| &mut draft.cells) {
            terms
                .iter_mut()
                .enumerate()
                .for_each(|(rank, entry)| *entry += term(rank as u8) / 2.0);
        }
    }

    /// Adds a term of two cells, if they share a line.
    pub fn add_pair(&mut self, [first, second]: [usize; 2], terms: &PairTerms) -> bool {
        let (line, places) = match () {
            () if first / 4 == second / 4 => (first / 4, [first % 4, second % 4]),
            () if first % 4 == second % 4 => (4 + first % 4, [first / 4, second / 4]),
            () => return false,
        };
        let (pairs, sorted) = (
            &mut self.0[line].pairs,
            [places[0].min(places[1]), places[0].max(places[1])],
        );
        let position = pairs
            .iter()
            .position(|(known, _)| *known == sorted)
            .unwrap_or_else(|| {
                pairs.push((sorted, PairTerms::default()));
                pairs.len() - 1
            });
        for (x, row) in pairs[position].1.iter_mut().enumerate() {
            row.iter_mut().enumerate().for_each(|(y, entry)| {
                *entry += if places == sorted {
                    terms[x][y]
                } else {
                    terms[y][x]
                }
            });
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

    pub fn add_lines(&mut self, lines: Lines, formula: &Formula, factor: f64) {
        for (case, indexes) in formula.cases(Lines::INDEX, 4) {
            let terms = case.over_lines(16, indexes[0]);
            for line in lines.numbers().filter(|line| indexes.contains(&(line % 4))) {
                self.0[line].whole.resize(LINES, 0.0);
                self.0[line]
                    .whole
                    .iter_mut()
                    .zip(&terms)
                    .for_each(|(entry, term)| *entry += factor * term);
            }
        }
    }
}

/// Every table made so far. Equal tables are shared, which leaves more of the cache for each.
#[derive(Default)]
pub struct TableStore(Vec<Table>);

impl TableStore {
    pub fn finish(&mut self, drafts: &Drafts) -> LineTables {
        let mut tables: Vec<Table> = Vec::new();
        let mut axis = |drafts: &[Draft], all: &[Draft]| {
            drafts
                .iter()
                .any(|draft| *draft != Draft::default())
                .then(|| {
                    std::array::from_fn(|line| {
                        let twin = all
                            .iter()
                            .zip(&tables)
                            .find(|(earlier, _)| **earlier == drafts[line]);
                        let table = twin.map_or_else(
                            || self.share(drafts[line].fill()),
                            |(_, table)| table.clone(),
                        );
                        tables.push(table.clone());
                        table
                    })
                })
        };
        let rows = axis(&drafts.0[..4], &drafts.0);
        let columns = axis(
            &drafts.0[4..],
            &drafts.0[if rows.is_some() { 0 } else { 4 }..],
        );
        LineTables { rows, columns }
    }

    fn share(&mut self, table: Table) -> Table {
        self.0
            .iter()
            .find(|&known| *known == table)
            .cloned()
            .unwrap_or_else(|| {
                self.0.push(table.clone());
                table
            })
    }

    #[cfg(test)]
    pub fn len(&self) -> usize {
        self.0.len()
    }
}

pub struct LineTables {
    rows: Option<[Table; 4]>,
    columns: Option<[Table; 4]>,
}

impl LineTables {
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

fn borrow(tables: &[Table; 4]) -> [&[f64; LINES]; 4] {
    tables.each_ref().map(|table| &**table)
}

/// Loading half a board at a time takes the fewest instructions to reach its lines.
fn halves(boards: &[Bits]) -> &[[u32; 2]] {
    bytemuck::cast_slice(boards)
}

/// One chain of additions, which the compiler leaves alone: paired up in vectors they are slower.
#[inline(always)]
fn add(sum: f64, tables: [&[f64; LINES]; 4], &[first, second]: &[u32; 2]) -> f64 {
    let (top, bottom) = if cfg!(target_endian = "little") {
        (first, second)
    } else {
        (second, first)
    };
    let entry = |line: usize, bits: u32| tables[line][usize::from(bits as u16)];
    sum + entry(0, top) + entry(1, top >> 16) + entry(2, bottom) + entry(3, bottom >> 16)
}
