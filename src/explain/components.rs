//! What each component adds to a board's score, and to the choice of moves.

use crate::error::{Result, bail};
use crate::game::Board;
use crate::lint::influence::Sample;
use crate::load::Strategy;
use crate::source::Sources;
use crate::strategy::{Breakdown, Component};
use crate::text::compact;
use serde::Serialize;

/// Which component a figure is about.
#[derive(Clone, Debug, Serialize)]
pub struct ComponentName {
    /// Its label, or else its kind.
    pub name: String,
    /// Of its header, from 1.
    pub line: usize,
    /// The file's name, if it is an imported one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
}

impl ComponentName {
    fn new(sources: &Sources, component: &Component) -> Self {
        let place = sources.place(component.header.start);
        Self {
            name: component.name().into(),
            line: place.line,
            file: (!sources.is_in_root(component.header)).then(|| place.file.name.clone()),
        }
    }

    /// Its line, after its file if that is an imported one.
    pub fn location(&self) -> String {
        match &self.file {
            Some(file) => format!("{file}:{}", self.line),
            None => self.line.to_string(),
        }
    }
}

/// Measured one move ahead. Each share is of all the sample's positions.
#[derive(Clone, Debug, Serialize)]
pub struct ComponentInfluence {
    /// Which one.
    #[serde(flatten)]
    pub component: ComponentName,
    /// The share where it differs between moves.
    pub differs: f64,
    /// There, the median of its highest score among the moves minus its lowest.
    pub spread: f64,
    /// The share where removing it changes the choice.
    pub decides: f64,
    /// The share where its `when` holds, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub on: Option<f64>,
}

pub(super) fn influences(sources: &Sources, sample: &Sample) -> Vec<ComponentInfluence> {
    let share = |positions: usize| positions as f64 / sample.len() as f64;
    let describe = |(number, component): (usize, &Component)| {
        let spreads = sample.spreads(|scored| sample.effect(number, scored));
        let on = share(sample.where_on(number).len());
        ComponentInfluence {
            component: ComponentName::new(sources, component),
            differs: share(spreads.len()),
            spread: sample.spread(number),
            decides: sample.decides(number, 1.0),
            on: component.when.is_some().then_some(on),
        }
    };
    let components = sample.strategy.components.iter();
    components.enumerate().map(describe).collect()
}

/// One component's part in a [`BoardScore`].
#[derive(Clone, Debug, Serialize)]
pub struct ComponentScore {
    /// Which one.
    #[serde(flatten)]
    pub component: ComponentName,
    /// 0 while it is off.
    pub score: f64,
    /// Whether its `when` holds, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub on: Option<bool>,
}

/// A board's score, and where it comes from.
#[derive(Clone, Debug, Serialize)]
pub struct BoardScore {
    /// The one that was scored.
    pub board: Board,
    /// The whole score.
    pub total: f64,
    /// In the order of the strategy.
    pub components: Vec<ComponentScore>,
    /// Whether a SCORE formula gives the total. If not, it is the components' sum.
    #[serde(skip)]
    pub has_formula: bool,
}

/// Scores a board component by component, with no search.
///
/// # Errors
/// [`NoFiniteScore`](crate::ErrorKind::NoFiniteScore), with each component's score in its message.
pub fn score(strategy: &Strategy, board: Board) -> Result<BoardScore> {
    let score = BoardScore::new(strategy, board, board, &strategy.model().breakdown(board));
    if !score.total.is_finite() {
        let parts = score.components.iter();
        let parts: Vec<String> = parts
            .map(|part| format!("{} = {}", part.component.name, compact(part.score, 9)))
            .collect();
        bail!(
            NoFiniteScore,
            "this board has no finite score, with {}\n{board:#}",
            parts.join(", ")
        );
    }
    Ok(score)
}

impl BoardScore {
    /// Names the parts of a breakdown. `position` is the board on which each `when` was judged.
    pub(super) fn new(
        strategy: &Strategy,
        board: Board,
        position: Board,
        breakdown: &Breakdown,
    ) -> Self {
        let describe = |(component, &score): (&Component, &f64)| ComponentScore {
            component: ComponentName::new(strategy.sources(), component),
            score,
            on: component.when.is_some().then(|| component.is_on(position)),
        };
        let model = strategy.model();
        let components = model.components.iter().zip(&breakdown.components);
        Self {
            board,
            total: breakdown.total,
            components: components.map(describe).collect(),
            has_formula: model.score.formula.is_some(),
        }
    }
}
