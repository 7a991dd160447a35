//! Decides where each term of a board formula goes: the cheapest place that can hold it.

use super::encoding::Encoding;
use crate::strategy::formula::{Formula, Registers};
use crate::strategy::{BoardFormula, Lines, Word};

/// A table of four words takes 512 KB. Past this many, they push each other out of the cache.
const MOST_LARGE_TABLES: usize = 8;
/// Tables are joined, to save a lookup, while they have at most this many words: 32 KB.
const MOST_JOINED_WORDS: usize = 3;

#[derive(Clone, Debug, PartialEq)]
pub enum Place {
    /// A sum over the cells, which every line's table has a share of.
    EveryLine,
    /// The table of one line. Rows are 0 to 3, and columns 4 to 7.
    Line(usize),
    /// A table that is indexed by these words.
    Table(Vec<Word>),
    /// Worked out for each board, after so many components have been looked up for it.
    Computed {
        operations: usize,
        components: usize,
    },
}

/// What `explain` says of a term.
pub struct PlacedTerm {
    /// `None` for a term of SCORE.
    pub component: Option<usize>,
    pub text: String,
    pub place: Place,
}

/// One of the things that a board formula adds up.
pub struct Term {
    pub component: Option<usize>,
    pub formula: BoardFormula,
    pub factor: f64,
}

impl Term {
    /// The word, if the term is nothing else.
    pub fn plain_word(&self) -> Option<Word> {
        (self.formula.formula().len() == 1).then(|| self.formula.words()[0])
    }

    /// The words that a table of it is indexed by, if none is larger than a rank.
    fn digits(&self) -> Option<Vec<Word>> {
        let mut digits = Vec::new();
        for word in self.formula.words() {
            match word {
                Word::TileSum | Word::Points => return None,
                Word::MaxValue => digits.push(Word::MaxRank),
                _ => digits.push(word),
            }
        }
        digits.dedup();
        Some(digits)
    }

    fn place_in_lines(&self) -> Option<Place> {
        let is_sum_over_cells = match self.plain_word() {
            // Fractions would round differently from board to board, and break ties.
            Some(Word::Count) => self.factor.fract() == 0.0,
            Some(Word::TileSum | Word::Points) => self.factor.fract() == 0.0,
            _ => false,
        };
        if is_sum_over_cells {
            return Some(Place::EveryLine);
        }
        let holds_it = |&line: &usize| {
            let own = Lines::cells(line)
                .iter()
                .fold(0, |mask, cell| mask | 1 << cell);
            self.formula.reads_only_cells() && self.formula.cells() & !own == 0
        };
        (0..8).find(holds_it).map(Place::Line)
    }

    /// The term for every index of a table of `digits`.
    pub fn tabulate<B: Encoding>(&self, digits: &[Word]) -> Vec<f64> {
        const CHUNK: usize = 256;
        let size = B::RANKS.pow(digits.len() as u32);
        let formula: &Formula = self.formula.formula();
        let mut registers = Registers::default();
        let mut terms = Vec::with_capacity(size);
        for start in (0..size).step_by(CHUNK) {
            let fill = |variable, column: &mut [f64]| {
                let word = Word::from_variable(variable);
                let digit = if word == Word::MaxValue {
                    Word::MaxRank
                } else {
                    word
                };
                let place = digits.iter().take_while(|&&other| other != digit).count();
                for (index, input) in (start..).zip(column) {
                    let number = (0..place).fold(index, |rest, _| rest / B::RANKS) % B::RANKS;
                    *input = if word == digit {
                        number
                    } else {
                        1 << number & !1
                    } as f64;
                }
            };
            let values = formula.values(CHUNK.min(size - start), &mut registers, fill);
            terms.extend(values.iter().map(|value| self.factor * value));
        }
        terms
    }
}

/// The place of each term.
pub fn plan(terms: &[Term]) -> Vec<Place> {
    let mut tables: Vec<Vec<Word>> = Vec::new();
    let mut table_of = vec![None; terms.len()];
    let mut wanted: Vec<(usize, Vec<Word>)> = Vec::new();
    for (number, term) in terms.iter().enumerate() {
        if term.place_in_lines().is_none() {
            wanted.extend(term.digits().map(|digits| (number, digits)));
        }
    }
    // The largest go first, since smaller ones may fit into them.
    wanted.sort_by_key(|(_, digits)| std::cmp::Reverse(digits.len()));
    for (number, digits) in wanted {
        table_of[number] = find_table(&mut tables, digits);
    }
    let place = |(term, table): (&Term, Option<usize>)| match (term.place_in_lines(), table) {
        (Some(place), _) => place,
        (None, Some(table)) => Place::Table(tables[table].clone()),
        (None, None) => Place::Computed {
            operations: term.formula.formula().operations(),
            components: 0,
        },
    };
    terms.iter().zip(table_of).map(place).collect()
}

/// A table that has these digits, or can be given them, or a new one.
fn find_table(tables: &mut Vec<Vec<Word>>, digits: Vec<Word>) -> Option<usize> {
    let joined = |table: &Vec<Word>| {
        let mut joined = [&table[..], &digits].concat();
        joined.sort_unstable();
        joined.dedup();
        joined
    };
    if let Some(known) = tables.iter().position(|table| joined(table) == *table) {
        return Some(known);
    }
    let is_small = |table: &Vec<Word>| joined(table).len() <= MOST_JOINED_WORDS;
    if let Some(known) = tables.iter().position(is_small) {
        tables[known] = joined(&tables[known]);
        return Some(known);
    }
    if digits.len() > 4 || (digits.len() == 4 && tables.len() >= MOST_LARGE_TABLES) {
        return None;
    }
    tables.push(digits);
    Some(tables.len() - 1)
}
