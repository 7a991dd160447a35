//! What each component adds to a board's score, and to the choice of moves.

use crate::game::Board;
use crate::lint::influence::Sample;
use crate::source::Sources;
use crate::strategy::{Breakdown, Component, Strategy};
use serde::Serialize;

/// Which component a figure is about.
#[derive(Clone, Debug, Serialize)]
pub struct ComponentName {
    /// Its label, or else its kind.
    pub name: String,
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
    let describe = |(number, component): (usize, &Component)| {
        let influence = sample.influence(number);
        ComponentInfluence {
            component: ComponentName::new(sources, component),
            differs: influence.differs,
            spread: influence.spread,
            decides: influence.decides,
            on: component.when.is_some().then_some(influence.on),
        }
    };
    let components = sample.strategy.components.iter();
    components.enumerate().map(describe).collect()
}

#[derive(Clone, Debug, Serialize)]
pub struct ComponentScore {
    #[serde(flatten)]
    pub component: ComponentName,
    pub score: f64,
    /// Whether its `when` holds, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub on: Option<bool>,
}

/// Names the parts of a board's score. `position` is the board on which each `when` was judged.
pub fn component_scores(
    sources: &Sources,
    strategy: &Strategy,
    position: Board,
    breakdown: &Breakdown,
) -> Vec<ComponentScore> {
    let describe = |(component, &score): (&Component, &f64)| ComponentScore {
        component: ComponentName::new(sources, component),
        score,
        on: component.when.is_some().then(|| component.is_on(position)),
    };
    let components = strategy.components.iter();
    components
        .zip(&breakdown.components)
        .map(describe)
        .collect()
}
