use crate::diagnostic::{Edit, Span};
use crate::syntax::Operator::{Divide, Multiply, Negate, Power};
use crate::syntax::{Expr, ExprKind};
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
        let site = |formula: &Expr| {
            factor_of(formula).unwrap_or(match formula.kind {
                ExprKind::Operation(Multiply | Divide | Power | Negate, _) => {
                    Site::Product(formula.span)
                }
                ExprKind::Operation(..) => Site::Sum(formula.span),
                _ => Site::Product(formula.span),
            })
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
        let insert = |offset, text: &str| Edit::new(Span::at(offset), text);
        let times = format!(" * {}", compact(factor, 4));
        let edits = |site: &Site| match *site {
            Site::Factor(span, number) => vec![Edit::new(span, compact(number * factor, 4))],
            Site::Product(span) => vec![insert(span.end, &times)],
            Site::Sum(span) => vec![
                insert(span.start, "("),
                insert(span.end, &format!("){times}")),
            ],
        };
        self.0.iter().flat_map(edits).collect()
    }
}

fn factor_of(mut formula: &Expr) -> Option<Site> {
    loop {
        match &formula.kind {
            ExprKind::Number(number) => return Some(Site::Factor(formula.span, *number)),
            ExprKind::Operation(Multiply, sides)
                if matches!(sides[1].kind, ExprKind::Number(_)) =>
            {
                formula = &sides[1]
            }
            ExprKind::Operation(Multiply | Divide | Negate, sides) => formula = &sides[0],
            _ => return None,
        }
    }
}
