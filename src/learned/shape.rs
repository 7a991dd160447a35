//! What a network looks at, and how wide it is.

use super::vector::LANES;
use crate::text::counted;
use serde::{Deserialize, Serialize};

pub const MAX_WIDTH: usize = 256;
pub const MAX_PATTERNS: usize = 48;
/// A pattern of six cells already has 16 million fillings.
const MAX_PATTERN_CELLS: usize = 6;
/// Enough for eight patterns of six cells, and for smaller ones beside them.
const MAX_KEYS: usize = 9 << 24;
/// With patterns a power of two apart, their common fillings would crowd the same cache sets.
/// Keys are stored, so this is part of the weights format.
const SPARE_KEYS: usize = 16 * 181;

/// A set of cells: bit `4 * row + column` stands for a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Pattern(pub u16);

impl Pattern {
    pub fn of(cells: &[usize]) -> Self {
        Self(cells.iter().fold(0, |bits, cell| bits | 1 << cell))
    }

    /// In reading order.
    pub fn cells(self) -> impl Iterator<Item = usize> {
        (0..16).filter(move |cell| self.0 >> cell & 1 == 1)
    }

    /// One key for each filling (each way to give the cells ranks), and some spare ones.
    pub const fn keys(self) -> usize {
        (1 << (4 * self.0.count_ones())) + SPARE_KEYS
    }
}

/// Everything about a network but its weights.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shape {
    /// Sorted, so that the order in which an author lists them does not matter.
    pub patterns: Vec<Pattern>,
    /// The number of weights in a row.
    pub width: usize,
    /// A death one move further off counts for `1 - 1 / horizon` as much.
    pub horizon: usize,
}

/// The parts of a shape that a strategy states. The others come from its weights.
#[derive(Clone, Debug)]
pub struct StatedShape {
    pub patterns: Option<Vec<Pattern>>,
    pub width: Option<usize>,
    pub horizon: Option<usize>,
}

impl StatedShape {
    /// With the missing parts taken from `other`.
    pub fn or(&self, other: &Shape) -> Shape {
        Shape {
            patterns: self.patterns.as_ref().unwrap_or(&other.patterns).clone(),
            width: self.width.unwrap_or(other.width),
            horizon: self.horizon.unwrap_or(other.horizon),
        }
    }

    /// How `shape` differs from what is stated, in words that follow "it has".
    pub fn mismatch(&self, shape: &Shape) -> Option<String> {
        shape.difference(&self.or(shape))
    }
}

impl Default for Shape {
    fn default() -> Self {
        let rows = [0, 4, 8, 12].map(|first| 0x000f << first);
        let columns = [0, 1, 2, 3].map(|first| 0x1111 << first);
        let squares = [0, 1, 2, 4, 5, 6, 8, 9, 10].map(|first| 0x0033 << first);
        let all = rows.into_iter().chain(columns).chain(squares);
        let mut patterns: Vec<Pattern> = all.map(Pattern).collect();
        patterns.sort();
        Self {
            patterns,
            width: 64,
            horizon: 500,
        }
    }
}

impl Shape {
    /// The number of keys. A key names a filling of a pattern: it is the filling's number, plus the
    /// `keys` of the patterns before.
    pub fn keys(&self) -> usize {
        self.first_key(self.patterns.len())
    }

    /// The first key of the pattern in this place.
    pub fn first_key(&self, place: usize) -> usize {
        let before = self.patterns[..place].iter();
        before.map(|pattern| pattern.keys()).sum()
    }

    /// The number of vectors in a row.
    pub fn planes(&self) -> usize {
        self.width / LANES
    }

    /// How the shape differs from `wanted`, in words that follow "it has".
    pub fn difference(&self, wanted: &Self) -> Option<String> {
        let count = self.patterns.len();
        if self.width != wanted.width {
            Some(format!("a width of {}, not {}", self.width, wanted.width))
        } else if self.horizon != wanted.horizon {
            Some(format!(
                "a horizon of {}, not {}",
                self.horizon, wanted.horizon
            ))
        } else if count != wanted.patterns.len() {
            Some(format!(
                "{}, not {}",
                counted(count, "pattern"),
                wanted.patterns.len()
            ))
        } else if self.patterns != wanted.patterns {
            Some("other patterns".into())
        } else {
            None
        }
    }

    /// Says which limit the shape breaks, if any.
    pub fn check(&self) -> Result<(), String> {
        check_width(self.width)?;
        check_horizon(self.horizon)?;
        check_patterns(&self.patterns)
    }
}

pub fn check_width(width: usize) -> Result<(), String> {
    if !(1..=MAX_WIDTH).contains(&width) || !width.is_multiple_of(LANES) {
        return Err("the width must be 64, 128, 192 or 256".into());
    }
    Ok(())
}

pub fn check_horizon(horizon: usize) -> Result<(), String> {
    if !(10..=100_000).contains(&horizon) {
        return Err("the horizon must be from 10 to 100,000 moves".into());
    }
    Ok(())
}

pub fn check_patterns(patterns: &[Pattern]) -> Result<(), String> {
    let fits = |pattern: &Pattern| (1..=MAX_PATTERN_CELLS).contains(&pattern.cells().count());
    if !(1..=MAX_PATTERNS).contains(&patterns.len()) {
        return Err(format!("there must be from 1 to {MAX_PATTERNS} patterns"));
    }
    if !patterns.iter().all(fits) {
        return Err(format!("a pattern has from 1 to {MAX_PATTERN_CELLS} cells"));
    }
    if patterns.iter().map(|pattern| pattern.keys()).sum::<usize>() > MAX_KEYS {
        return Err("the patterns are too large together: there is room for 8 of 6 cells".into());
    }
    Ok(())
}
