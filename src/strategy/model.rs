//! A checked strategy: every name is resolved and every formula is finite.

use super::{Multiplier, formula::Formula};
use crate::{diagnostic::Span, game::Direction, search::Rules};
use std::{ops::RangeInclusive, time::Duration};

#[derive(Clone, Debug)]
pub struct Strategy {
    pub search: SearchSettings,
    pub components: Vec<Component>,
    pub score: Score,
    pub fallback_order: [Direction; 4],
    pub parameters: Vec<Parameter>,
}

#[derive(Clone, Debug)]
pub struct SearchSettings {
    pub max_time: Option<Duration>,
    pub max_depth: Formula,
    pub max_nodes: Option<Formula>,
    pub max_drop: Option<Formula>,
    pub rules: Rules,
}

impl SearchSettings {
    /// The places of `margin` and `outlook` among these formulas' variables.
    pub const MARGIN: usize = 3;
    pub const OUTLOOK: usize = 4;

    /// The depth or the drop depends on what the last step found.
    pub fn is_adaptive(&self) -> bool {
        let mut formulas = self.max_drop.iter().chain([&self.max_depth]);
        formulas.any(|formula| formula.uses(Self::MARGIN) || formula.uses(Self::OUTLOOK))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Score {
    /// Its variables are the components, by position. It holds the unlabelled ones too.
    pub formula: Option<Formula>,
    /// `symmetry: best`.
    pub best_image: bool,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: String,
    pub value: f64,
    pub range: Option<RangeInclusive<f64>>,
    /// Where the value is written.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Component {
    pub kind: &'static str,
    pub label: Option<String>,
    pub header: Span,
    pub terms: Terms,
    pub multiplier: Multiplier,
}

impl Component {
    pub fn name(&self) -> &str {
        self.label.as_deref().unwrap_or(self.kind)
    }
}

/// Formulas take their variables in the catalog's order.
#[derive(Clone, Debug)]
pub enum Terms {
    Path {
        cells: Vec<usize>,
        position_score: Formula,
        break_penalty: Formula,
    },
    Weights {
        weights: [f64; 16],
        formula: Formula,
    },
    EmptyCells(Formula),
    Smoothness(Formula),
    MaxTile(Formula),
    MergePotential(Formula),
    CornerBonus(Formula),
    Lines(Lines, Formula),
    Mobility(Formula),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lines {
    Rows,
    Columns,
    All,
}

impl Lines {
    /// The places of `index` and `count` among a `lines` formula's variables.
    pub const INDEX: usize = 4;
    pub const COUNT: usize = 5;

    /// Rows are lines 0 to 3, and columns 4 to 7.
    pub fn numbers(self) -> std::ops::Range<usize> {
        match self {
            Self::Rows => 0..4,
            Self::Columns => 4..8,
            Self::All => 0..8,
        }
    }

    /// A line's cells, left to right or top to bottom.
    pub fn cells(line: usize) -> [usize; 4] {
        if line < 4 {
            Direction::Left
        } else {
            Direction::Up
        }
        .line_cells(line % 4)
    }
}
