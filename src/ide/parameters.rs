//! The numbers in a document's PARAMS, and where each is written.

use super::view::View;
use super::{Analysis, Range, Result, Workspace};
use serde::Serialize;

/// A name from PARAMS.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Parameter {
    /// As formulas use it.
    pub name: String,
    /// What its text comes to.
    pub value: f64,
    /// The ends of its `in low..high`, if it has one.
    pub bounds: Option<[f64; 2]>,
    /// The text of its value.
    pub range: Range,
}

impl Workspace {
    /// The parameters that the checked document itself sets. `None` if it has errors.
    pub fn parameters(&self, analysis: &Analysis) -> Result<Option<Vec<Parameter>>> {
        let view = View::new(self, self.document(&analysis.document)?, &analysis.sources);
        let Some(strategy) = &analysis.strategy else {
            return Ok(None);
        };
        let all = strategy.parameters.iter();
        let own = all.filter(|parameter| view.file().span.contains(parameter.span));
        let described = own.map(|parameter| Parameter {
            name: parameter.name.clone(),
            value: parameter.value,
            bounds: parameter.range.clone().map(|ends| ends.into_inner().into()),
            range: view.range(parameter.span),
        });
        Ok(Some(described.collect()))
    }
}
