//! A checked strategy: every name is resolved and every formula is finite.

use super::{BoardFormula, Kind, Multiplier, StoredFile, Table, Terms, formula::Formula};
use crate::diagnostic::Span;
use crate::game::{Board, Direction};
use crate::search::{IterationLimits, MAX_DEPTH, Rules};
use std::{any::Any, ops::RangeInclusive, sync::Arc, time::Duration};

#[derive(Clone, Debug)]
pub struct StrategyModel {
    pub search: SearchSettings,
    pub components: Vec<Component>,
    pub score: Score,
    pub fallback_order: [Direction; 4],
    /// Played only when no other move is legal.
    pub avoid: Vec<Direction>,
    pub ties: Ties,
    pub parameters: Vec<Parameter>,
    /// In the order in which they are asked.
    pub tables: Vec<Table>,
}

impl StrategyModel {
    /// Each learned component whose weights are for another chance of a 4, with a warning.
    pub fn trained_for_other_games(
        &self,
        four_chance: f64,
    ) -> impl Iterator<Item = (&Component, String)> {
        self.components.iter().filter_map(move |component| {
            let learned = component.terms_as::<super::components::Learned>()?;
            Some((component, learned.other_game(four_chance)?))
        })
    }

    pub fn has_network(&self) -> bool {
        let is_learned = |one: &Component| one.terms_as::<super::components::Learned>().is_some();
        self.components.iter().any(is_learned)
    }

    /// Whether its score is that of one learned component, and so a chance.
    pub fn is_one_network(&self) -> bool {
        self.components.len() == 1 && self.has_network() && self.score.formula.is_none()
    }

    /// What a hash of the strategy must cover besides its text, and no output may replace.
    pub fn stored_files(&self) -> impl Iterator<Item = StoredFile<'_>> {
        self.components
            .iter()
            .filter_map(|own| own.terms.stored_file())
    }
}

/// Which of several moves of equal value is played.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Ties {
    /// The first in `fallback_order`.
    #[default]
    Order,
    Random,
}

/// Its formulas' variables are `margin`, `outlook`, and then the board words.
#[derive(Clone, Debug)]
pub struct SearchSettings {
    pub max_time: Option<Duration>,
    pub max_depth: Formula,
    pub max_nodes: Option<Formula>,
    pub max_drop: Option<Formula>,
    pub rules: Rules,
    /// `orient: best`.
    pub orient: bool,
    /// A component can judge only boards that follow a move, so an even depth is rounded down.
    pub ends_on_a_move: bool,
}

impl SearchSettings {
    pub(super) const MARGIN: usize = 0;
    pub(super) const OUTLOOK: usize = 1;

    /// The depth or the drop depends on what the last step found.
    pub fn is_adaptive(&self) -> bool {
        let mut formulas = self.max_drop.iter().chain([&self.max_depth]);
        formulas.any(|formula| formula.uses(Self::MARGIN) || formula.uses(Self::OUTLOOK))
    }

    /// What the formulas give at one step of deepening.
    pub fn limits(&self, position: Board, margin: f64, outlook: f64) -> IterationLimits {
        let value = |formula: &Formula| formula.on_board(&[margin, outlook], position);
        let mut depth = (value(&self.max_depth) as u32).min(MAX_DEPTH);
        if self.ends_on_a_move && depth.is_multiple_of(2) {
            depth = depth.saturating_sub(1);
        }
        IterationLimits {
            depth,
            nodes: self.max_nodes.as_ref().map(|nodes| value(nodes) as u64),
            drop: self.max_drop.as_ref().map(value),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Score {
    /// Its variables are the components, by position, and then the board words. It holds the
    /// unlabelled components too.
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
    pub kind: Kind,
    pub label: Option<String>,
    pub header: Span,
    pub when: Option<BoardFormula>,
    pub terms: Arc<dyn Terms>,
    pub multiplier: Multiplier,
}

impl Component {
    pub fn name(&self) -> &str {
        self.label.as_deref().unwrap_or(self.kind.spec().name)
    }

    /// Whether it counts while `position` is being decided.
    pub fn is_on(&self, position: Board) -> bool {
        self.when.as_ref().is_none_or(|when| when.holds(position))
    }

    /// Its terms, if they are of this kind's type.
    pub fn terms_as<T: Terms>(&self) -> Option<&T> {
        (&*self.terms as &dyn Any).downcast_ref()
    }
}
