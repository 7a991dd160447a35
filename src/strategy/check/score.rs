use super::{Checker, MAX_CURVED_COMPONENTS, components::label_of};
use crate::diagnostic::{Code, Span};
use crate::strategy::formula::{Builder, Formula};
use crate::strategy::{Score, catalog::SCORE_KEYS};
use crate::syntax::{Block, Expr};
use std::collections::HashMap;

impl Checker<'_> {
    pub(super) fn score(&mut self, block: Option<&Block>, components: &[&Block]) -> Option<Score> {
        let mut seen: HashMap<&str, Span> = HashMap::new();
        for label in components
            .iter()
            .filter_map(|component| label_of(component))
        {
            if let Some(first) = seen.insert(&label.text, label.span) {
                self.repeated(
                    &format!("the label `{}`", label.text),
                    label.span,
                    first,
                    "give each component its own label",
                );
            }
        }
        self.check_keys(block, SCORE_KEYS);
        let labels: Vec<&str> = components
            .iter()
            .map(|component| label_of(component).map_or("", |label| &label.text))
            .collect();
        let formula = self.optional(block, "formula", None, |checker, expr| {
            checker.score_formula(expr, &labels).map(Some)
        });
        let best_image = self.optional(block, "symmetry", false, |checker, expr| {
            checker.choice(expr, &[("none", false), ("best", true)])
        });
        Some(Score {
            formula: formula?,
            best_image: best_image?,
        })
    }

    /// The written formula plus the unlabelled components, whose labels are empty.
    fn score_formula(&mut self, expr: &Expr, labels: &[&str]) -> Option<Formula> {
        let written = self.formula(expr, labels)?;
        if written
            .linear()
            .rest
            .is_some_and(|rest| rest.variables().count() > MAX_CURVED_COMPONENTS)
        {
            let message = format!(
                "SCORE uses more than the limit of {MAX_CURVED_COMPONENTS} components in other ways than adding and scaling"
            );
            return self.error(
                Code::Limit,
                expr.span,
                message,
                "each of them needs tables of its own; merge some of them",
            );
        }
        let mut builder = Builder::default();
        let variables: Vec<_> = (0..labels.len())
            .map(|component| builder.variable(component))
            .collect();
        let mut sum = builder.inline(&written, &variables);
        for (&variable, _) in variables
            .iter()
            .zip(labels)
            .filter(|(_, label)| label.is_empty())
        {
            sum = builder.sum(sum, variable);
        }
        Some(builder.finish(sum, expr.span))
    }
}
