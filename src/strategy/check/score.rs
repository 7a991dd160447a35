use super::{Checker, MAX_CURVED_COMPONENTS};
use crate::diagnostic::Code;
use crate::strategy::Score;
use crate::strategy::formula::{Builder, Formula};
use crate::strategy::key::{Choice, Key, KeyKind, KeySpec};
use crate::syntax::{Block, Expr};
use std::collections::HashSet;

/// Whether to take the best of a board's 8 rotations and mirrors.
#[derive(Clone, Copy, PartialEq)]
pub enum Images {
    None,
    Best,
}

impl Choice for Images {
    const WORDS: &[&str] = &["none", "best"];
    const VALUES: &[Self] = &[Self::None, Self::Best];
}

const FORMULA: Key<Formula> = Key::custom(
    "formula",
    "combines the labelled components in place of their sum; unlabelled ones are added to it",
    |checker, _, expr| checker.score_formula(expr),
)
.of_kind(KeyKind::BoardFormula);
const SYMMETRY: Key<Images> = Key::choice(
    "symmetry",
    "with `best`, a board gets the highest score of its 8 rotations and mirrors",
);
pub const SCORE_KEYS: &[KeySpec] = &[FORMULA.spec, SYMMETRY.spec];

impl Checker<'_> {
    pub(super) fn read_labels(&mut self, components: &[&Block]) {
        for component in components {
            let Some(label) = component.label() else {
                self.labels_in_order.push(String::new());
                continue;
            };
            self.labels_in_order.push(label.text.clone());
            if let Some(first) = self.labels.insert(label.text.clone(), label.span) {
                let what = format!("the label `{}`", label.text);
                self.repeated(
                    &what,
                    label.span,
                    first,
                    "give each component its own label",
                );
            }
        }
    }

    pub(super) fn score(&mut self, block: Option<&Block>) -> Option<Score> {
        let mut entries = self.entries(block, SCORE_KEYS);
        let formula = entries.optional(&FORMULA);
        let symmetry = entries.or(&SYMMETRY, Images::None);
        Some(Score {
            formula: formula?,
            best_image: symmetry? == Images::Best,
        })
    }

    /// The written formula plus the unlabelled components.
    fn score_formula(&mut self, expr: &Expr) -> Option<Formula> {
        let labels = self.labels_in_order.clone();
        let labels: Vec<&str> = labels.iter().map(String::as_str).collect();
        let written = self.formula_with_board(expr, &labels)?;
        let mut curved = HashSet::new();
        for (term, _) in written.linear().curved {
            curved.extend(term.variables().filter(|&variable| variable < labels.len()));
        }
        if curved.len() > MAX_CURVED_COMPONENTS {
            let message = format!(
                "SCORE uses more than the limit of {MAX_CURVED_COMPONENTS} components in other ways than adding and scaling"
            );
            let help = "each of them needs tables of its own; merge some of them";
            return self.error(Code::Limit, expr.span, message, help);
        }
        let mut builder = Builder::default();
        // Their order here is the order in which they are added up, which decides the last bits.
        let components: Vec<_> = (0..labels.len())
            .map(|component| builder.variable(component))
            .collect();
        let mut sum = builder.copy(&written, Builder::variable);
        for (&component, label) in components.iter().zip(&labels) {
            if label.is_empty() {
                sum = builder.sum(sum, component);
            }
        }
        Some(builder.finish(sum, expr.span))
    }
}
