use super::{Checker, finite::assignments, names};
use crate::diagnostic::Code;
use crate::game::{FOUR_CHANCE, MAX_RANK};
use crate::search::{MAX_DEPTH, Pruning, Rules};
use crate::strategy::{SearchSettings, catalog::SEARCH_KEYS, formula::Formula};
use crate::syntax::{self, Block, Expr, ExprKind};
use crate::text::compact;
use std::{ops::RangeInclusive, time::Duration};

const DEFAULT_TIME: Duration = Duration::from_millis(80);
const DEFAULT_DEPTH: f64 = 8.0;
const DAY_MS: f64 = 86_400_000.0;
const PRUNINGS: [&str; 4] = ["none", "top_3_cells", "probability", "tile_sum"];

/// Reads the value of `--pruning`, which may leave out a list's brackets.
pub fn parse_pruning(value: &str) -> Result<Pruning, String> {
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
        (_, Some(mistake)) => Err(format!("{}; {}", mistake.message, mistake.help)),
        (None, None) => Err("expected a kind of pruning".into()),
    }
}

/// Every position's `distinct`, `count` and `max_rank`, with a spread of `margin` and `outlook`.
fn situations(formula: &Formula) -> Vec<[f64; 5]> {
    let spread = |variable, values: &'static [f64]| {
        if formula.uses(variable) {
            values
        } else {
            &[0.0]
        }
    };
    let mut situations = Vec::new();
    for max_rank in 1..=MAX_RANK {
        for distinct in 1..=max_rank.min(16) {
            for count in 0..=16 - distinct {
                for &margin in spread(SearchSettings::MARGIN, &[0.0, 1.0, 1e30]) {
                    let outlooks =
                        spread(SearchSettings::OUTLOOK, &[0.0, -1.0, 1.0, -1e30, 1e30]).iter();
                    situations.extend(outlooks.map(|&outlook| {
                        [
                            distinct.into(),
                            count.into(),
                            max_rank.into(),
                            margin,
                            outlook,
                        ]
                    }));
                }
            }
        }
    }
    situations
}

impl Checker<'_> {
    pub(super) fn search(&mut self, block: Option<&Block>) -> Option<SearchSettings> {
        self.check_keys(block, SEARCH_KEYS);
        let max_time = self.optional(block, "max_time", Some(DEFAULT_TIME), Self::time);
        let max_depth = self.optional(
            block,
            "max_depth",
            Formula::number(DEFAULT_DEPTH),
            Self::depth,
        );
        let max_nodes = self.optional_budget(block, "max_nodes", "a node budget", 1.0..=1e18);
        let max_drop = self.optional_budget(block, "max_drop", "a drop", 0.0..=1e300);
        let pruning = self.optional(
            block,
            "pruning",
            Pruning {
                top_3_cells: true,
                ..Pruning::default()
            },
            Self::pruning,
        );
        let loss = self.optional(block, "loss", None, |checker, expr| {
            checker.constant(expr).map(Some)
        });
        let four_chance = self.optional(block, "four_chance", FOUR_CHANCE, Self::chance);
        let rules = Rules {
            pruning: pruning?,
            loss: loss?,
            four_chance: four_chance?,
        };
        Some(SearchSettings {
            max_time: max_time?,
            max_depth: max_depth?,
            max_nodes: max_nodes?,
            max_drop: max_drop?,
            rules,
        })
    }

    fn time(&mut self, expr: &Expr) -> Option<Option<Duration>> {
        let milliseconds = match expr.kind {
            _ if expr.is_word("none") => return Some(None),
            ExprKind::Milliseconds(milliseconds) => milliseconds,
            _ => self.constant(expr)?,
        };
        if milliseconds <= 0.0 || milliseconds > DAY_MS {
            let help = "write a time such as `80ms` or `0.5s`, or `none` for no limit";
            return self.error(
                Code::OutOfRange,
                expr.span,
                "`max_time` must be above 0 and at most a day",
                help,
            );
        }
        Some(Some(Duration::from_secs_f64(milliseconds / 1000.0)))
    }

    fn depth(&mut self, expr: &Expr) -> Option<Formula> {
        let formula = self.budget(expr, "a depth", 1.0..=MAX_DEPTH.into())?;
        if formula.constant().is_some_and(|depth| depth.fract() != 0.0) {
            return self.error(
                Code::BadDepth,
                expr.span,
                "a depth is a whole number",
                "a move counts as 1, and a new tile as 1",
            );
        }
        Some(formula)
    }

    fn optional_budget(
        &mut self,
        block: Option<&Block>,
        key: &str,
        what: &str,
        range: RangeInclusive<f64>,
    ) -> Option<Option<Formula>> {
        self.optional(block, key, None, |checker, expr| {
            if expr.is_word("none") {
                Some(None)
            } else {
                checker.budget(expr, what, range).map(Some)
            }
        })
    }

    /// A formula of the situation that must stay within `range`.
    fn budget(&mut self, expr: &Expr, what: &str, range: RangeInclusive<f64>) -> Option<Formula> {
        let variables = SEARCH_KEYS[1].variables;
        let formula = self.formula(expr, variables)?;
        let (situations, mut first_bad) = (situations(&formula), None);
        formula.for_each_value(
            situations.len(),
            |number| situations[number],
            |number, value| {
                if !range.contains(&value) {
                    first_bad.get_or_insert((number, value));
                }
            },
        );
        let Some((number, value)) = first_bad else {
            return Some(formula);
        };
        let message = format!(
            "this gives {what} of {}{}",
            compact(value, 6),
            assignments(&formula, variables, &situations[number])
        );
        let bound = if formula.constant().is_some() {
            ""
        } else {
            "; keep it there with `max` and `min`"
        };
        self.error(
            Code::BadDepth,
            expr.span,
            message,
            format!(
                "{what} is from {} to {}{bound}",
                range.start(),
                compact(*range.end(), 6)
            ),
        )
    }

    fn chance(&mut self, expr: &Expr) -> Option<f64> {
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

    fn pruning(&mut self, expr: &Expr) -> Option<Pruning> {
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
