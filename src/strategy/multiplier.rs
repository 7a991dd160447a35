use crate::diagnostic::{Edit, Span};
use crate::syntax::{Expr, ExprKind, Operator};
use crate::text::compact;

/// How to scale a component by editing as little of its text as possible.
#[derive(Clone, Debug, Default)]
pub struct Multiplier(Vec<Site>);

#[derive(Clone, Debug)]
enum Site {
    /// A number that multiplies the whole formula.
    Factor(Span, f64),
    /// A formula that `* factor` can follow.
    Product(Span),
    /// A formula that needs parentheses first.
    Sum(Span),
}

impl Multiplier {
    pub fn of<'a>(formulas: impl IntoIterator<Item = &'a Expr>) -> Self {
        let site = |formula: &Expr| match (factor_of(formula), &formula.kind) {
            (Some(site), _) => site,
            (
                None,
                ExprKind::Operation(
                    Operator::Multiply | Operator::Divide | Operator::Power | Operator::Negate,
                    _,
                ),
            ) => Site::Product(formula.span),
            (None, ExprKind::Operation(..)) => Site::Sum(formula.span),
            (None, _) => Site::Product(formula.span),
        };
        Self(formulas.into_iter().map(site).collect())
    }

    /// The number that multiplies the first formula, if one is written.
    pub fn written(&self) -> Option<f64> {
        match self.0.first()? {
            Site::Factor(_, number) => Some(*number),
            _ => None,
        }
    }

    /// Edits that multiply the component by `factor`, to four significant digits.
    pub fn edits(&self, factor: f64) -> Vec<Edit> {
        let insert = |offset, text: String| Edit {
            span: Span::at(offset),
            text,
        };
        let edits = |site: &Site| match *site {
            Site::Factor(span, number) => vec![Edit {
                span,
                text: compact(number * factor, 4),
            }],
            Site::Product(span) => vec![insert(span.end, format!(" * {}", compact(factor, 4)))],
            Site::Sum(span) => vec![
                insert(span.start, "(".into()),
                insert(span.end, format!(") * {}", compact(factor, 4))),
            ],
        };
        self.0.iter().flat_map(edits).collect()
    }
}

fn factor_of(mut formula: &Expr) -> Option<Site> {
    loop {
        match &formula.kind {
            ExprKind::Number(number) => return Some(Site::Factor(formula.span, *number)),
            ExprKind::Operation(Operator::Multiply, sides)
                if matches!(sides[1].kind, ExprKind::Number(_)) =>
            {
                formula = &sides[1]
            }
            ExprKind::Operation(
                Operator::Multiply | Operator::Divide | Operator::Negate,
                sides,
            ) => formula = &sides[0],
            _ => return None,
        }
    }
}
