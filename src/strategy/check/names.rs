//! Messages for names that are not known where they stand.

use crate::diagnostic::{Code, Diagnostic, Span, closest, quoted_list};
use crate::strategy::catalog::formula_keys;
use crate::syntax::{Expr, ExprKind, Operator};
use std::collections::HashMap;

/// Names that authors bring from elsewhere, with what they want here.
const SYNONYMS: [(&str, &str); 9] = [
    ("log", "ln"),
    ("empty", "count"),
    ("empties", "count"),
    ("empty_cells", "count"),
    ("i", "index"),
    ("tile", "value"),
    ("depth", "max_depth"),
    ("score", "formula"),
    ("monotonicity", "monotonic_path"),
];
const VALUE_DIFF_HELP: &str =
    "did you mean `value_diff`? It is this tile's value minus the previous cell's";
const LONGEST_LIST: usize = 16;

/// "Unknown `what`", with the nearest of `known` as a fix, or else their list.
pub fn unknown(code: Code, what: &str, span: Span, text: &str, known: &[&str]) -> Diagnostic {
    let word = span.of(text);
    let shown: String = word
        .lines()
        .next()
        .unwrap_or_default()
        .chars()
        .take(60)
        .collect();
    let message = format!("unknown {what} `{shown}`");
    let synonym = SYNONYMS
        .iter()
        .find(|(theirs, ours)| theirs.eq_ignore_ascii_case(word) && known.contains(ours));
    match synonym
        .map(|&(_, ours)| ours)
        .or_else(|| closest(word, known.iter().copied()))
    {
        Some(meant) => Diagnostic::new(code, span, message, format!("did you mean `{meant}`?"))
            .fix(span, meant),
        None => Diagnostic::new(code, span, message, available(known)),
    }
}

fn available(known: &[&str]) -> String {
    match known {
        [] => "only numbers and parameters can be used here".into(),
        _ => format!(
            "here you can use {}",
            quoted_list(known.iter().copied().take(LONGEST_LIST))
        ),
    }
}

/// A variable of some other formula, if `name` is one.
pub fn misplaced(name: &str, span: Span, here: &[&str]) -> Option<Diagnostic> {
    let homes = formula_keys().filter(|(_, key)| key.variables.contains(&name));
    let homes: Vec<&str> = homes
        .map(|(owner, key)| {
            if key.name == "formula" {
                owner
            } else {
                key.name
            }
        })
        .collect();
    let message = format!(
        "`{name}` does not exist here: it belongs to {}",
        quoted_list(homes.iter().copied())
    );
    (!homes.is_empty())
        .then(|| Diagnostic::new(Code::MisplacedVariable, span, message, available(here)))
}

pub fn unknown_variable(span: Span, text: &str, here: &[&str]) -> Diagnostic {
    let name = span.of(text);
    if means_previous_tile(name, here) {
        return Diagnostic::new(
            Code::UnknownName,
            span,
            format!("unknown name `{name}`"),
            VALUE_DIFF_HELP,
        );
    }
    misplaced(name, span, here)
        .unwrap_or_else(|| unknown(Code::UnknownName, "name", span, text, here))
}

/// `value - lastVal` is one mistake, though neither name exists in `break_penalty`.
pub fn hand_made_difference(
    expr: &Expr,
    here: &[&str],
    declared: &HashMap<String, Span>,
) -> Option<Diagnostic> {
    let ExprKind::Operation(Operator::Subtract, sides) = &expr.kind else {
        return None;
    };
    let ExprKind::Name(name) = &sides[1].kind else {
        return None;
    };
    let is_mistake =
        sides[0].is_word("value") && !here.contains(&"value") && !declared.contains_key(name);
    (is_mistake && means_previous_tile(name, here)).then(|| {
        Diagnostic::new(
            Code::UnknownName,
            sides[1].span,
            format!("unknown name `{name}`"),
            VALUE_DIFF_HELP,
        )
        .fix(expr.span, "value_diff")
    })
}

fn means_previous_tile(name: &str, here: &[&str]) -> bool {
    here.contains(&"value_diff")
        && ["last", "prev", "old"]
            .iter()
            .any(|prefix| name.to_lowercase().starts_with(prefix))
}
