use super::{Checker, names};
use crate::diagnostic::Code;
use crate::error::{Error, Result, error};
use crate::search::Pruning;
use crate::syntax::{self, Expr, ExprKind};
use std::str::FromStr;

pub const PRUNINGS: [&str; 4] = ["none", "top_3_cells", "probability", "tile_sum"];

/// Reads the value of `--pruning`, which may leave out a list's brackets.
impl FromStr for Pruning {
    type Err = Error;

    fn from_str(value: &str) -> Result<Self> {
        let text = format!(
            "SEARCH {{ pruning: [{}] }}",
            value.trim().trim_matches(['[', ']'])
        );
        let (file, diagnostics) = syntax::parse(&text);
        let mut checker = Checker {
            text: &text,
            diagnostics,
            ..Checker::default()
        };
        let pruning = file
            .blocks
            .first()
            .and_then(|block| checker.pruning(block.expr("pruning")?));
        match (pruning, checker.diagnostics.first()) {
            (Some(pruning), None) => Ok(pruning),
            (_, Some(mistake)) => Err(error!(
                InvalidSetting,
                "{}; {}", mistake.message, mistake.help
            )),
            (None, None) => Err(error!(InvalidSetting, "expected a kind of pruning")),
        }
    }
}

impl Checker<'_> {
    pub fn chance(&mut self, expr: &Expr) -> Option<f64> {
        let chance = self.constant(expr)?;
        if !(0.0..=1.0).contains(&chance) {
            return self.error(
                Code::OutOfRange,
                expr.span,
                "a chance is a number from 0 to 1",
                "write 10% as `0.1`",
            );
        }
        Some(chance)
    }

    pub(super) fn pruning(&mut self, expr: &Expr) -> Option<Pruning> {
        let items = expr.items().unwrap_or(std::slice::from_ref(expr));
        let mut pruning = Pruning::default();
        let mut seen = Vec::new();
        for item in items {
            let (span, arguments) = match &item.kind {
                ExprKind::Call(name, arguments) => (name.span, &arguments[..]),
                _ => (item.span, &[][..]),
            };
            let kind = span.of(self.text).to_lowercase();
            if let Some(&(_, first)) = seen.iter().find(|(earlier, _)| *earlier == kind) {
                self.repeated(&format!("`{kind}`"), span, first, "keep only one of them");
                return None;
            }
            match (kind.as_str(), arguments) {
                ("none", []) if items.len() > 1 => self.error(
                    Code::BadValue,
                    span,
                    "`none` contradicts the rest of the list",
                    "remove it",
                )?,
                ("none", []) => {}
                ("top_3_cells", []) => pruning.top_3_cells = true,
                ("tile_sum", []) => pruning.tile_sum = true,
                ("probability", [cutoff]) => pruning.probability = self.chance(cutoff)?,
                (known, _) if PRUNINGS.contains(&known) => {
                    let help = if known == "probability" {
                        "write `probability(0.0001)`".into()
                    } else {
                        format!("write `{known}` alone")
                    };
                    self.error(
                        Code::ArgumentCount,
                        item.span,
                        format!("wrong number of arguments for `{known}`"),
                        help,
                    )?
                }
                _ => self.report(names::unknown(
                    Code::BadValue,
                    "pruning",
                    span,
                    self.text,
                    &PRUNINGS,
                ))?,
            }
            seen.push((kind, span));
        }
        if items.is_empty() {
            return self.error(
                Code::BadValue,
                expr.span,
                "this list is empty",
                "write `none` for no pruning",
            );
        }
        Some(pruning)
    }
}
