//! Messages for names that are not known where they stand.

use crate::diagnostic::{Code, Finding, Span, closest, quoted_list};
use crate::strategy::catalog::{BOARD_WORDS, CELL, all_keys};
use crate::syntax::{Expr, ExprKind, Operator};
use std::collections::HashMap;

/// Names that authors bring from elsewhere, with what they want here.
const SYNONYMS: &[(&str, &str)] = &[
    ("log", "ln"),
    ("empty", "count"),
    ("empties", "count"),
    ("empty_cells", "count"),
    ("i", "index"),
    ("tile", "value"),
    ("depth", "max_depth"),
    ("score", "formula"),
    ("score", "points"),
    ("sum", "tile_sum"),
    ("max_tile", "max_value"),
    ("moves", "legal_moves"),
    ("if", "when"),
    ("never", "avoid"),
    ("monotonicity", "monotonic_path"),
];
const LONGEST_LIST: usize = 16;

/// "Unknown `what`", with the nearest of `known` as a fix, or else their list.
pub fn unknown(code: Code, what: &str, span: Span, text: &str, known: &[&str]) -> Finding {
    let word = span.of(text);
    let first_line = word.lines().next().unwrap_or_default();
    let message = format!("unknown {what} `{first_line:.60}`");
    let synonym = SYNONYMS
        .iter()
        .find(|(theirs, ours)| theirs.eq_ignore_ascii_case(word) && known.contains(ours));
    match synonym
        .map(|&(_, ours)| ours)
        .or_else(|| closest(word, known.iter().copied()))
    {
        Some(meant) => {
            Finding::new(code, span, message, format!("did you mean `{meant}`?")).fix(span, meant)
        }
        None => Finding::new(code, span, message, available(known)),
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
pub fn misplaced(name: &str, span: Span, here: &[&str]) -> Option<Finding> {
    // A definition borrows each cell by a name of its own, such as `cell(0, 1)`.
    let name = name.split('(').next()?;
    let is_board_word = name == CELL.name || BOARD_WORDS.iter().any(|word| word.name == name);
    let mut homes: Vec<&str> = Vec::new();
    for (owner, key) in all_keys() {
        let is_own = key.variables.iter().any(|own| own.name == name);
        let is_named_by_block = key.name == "formula" || owner == "SEARCH";
        let home = if is_named_by_block { owner } else { key.name };
        if (is_own || is_board_word && key.sees_board()) && !homes.contains(&home) {
            homes.push(home);
        }
    }
    if homes.is_empty() {
        return None;
    }
    let homes = quoted_list(homes);
    let message = format!("`{name}` does not exist here: it belongs to {homes}");
    let help = available(here);
    Some(Finding::new(Code::MisplacedVariable, span, message, help))
}

pub fn unknown_variable(span: Span, text: &str, here: &[&str]) -> Finding {
    let name = span.of(text);
    if means_previous_tile(name, here) {
        return previous_tile(name, span);
    }
    misplaced(name, span, here)
        .unwrap_or_else(|| unknown(Code::UnknownName, "name", span, text, here))
}

/// `value - lastVal` is one mistake, though neither name exists in `break_penalty`.
pub fn hand_made_difference(
    expr: &Expr,
    here: &[&str],
    declared: &HashMap<String, Span>,
) -> Option<Finding> {
    let ExprKind::Operation(Operator::Subtract, sides) = &expr.kind else {
        return None;
    };
    let ExprKind::Name(name) = &sides[1].kind else {
        return None;
    };
    let is_mistake =
        sides[0].is_word("value") && !here.contains(&"value") && !declared.contains_key(name);
    (is_mistake && means_previous_tile(name, here))
        .then(|| previous_tile(name, sides[1].span).fix(expr.span, "value_diff"))
}

fn previous_tile(name: &str, span: Span) -> Finding {
    let message = format!("unknown name `{name}`");
    let help = "did you mean `value_diff`? It is this tile's value minus the previous cell's";
    Finding::new(Code::UnknownName, span, message, help)
}

fn means_previous_tile(name: &str, here: &[&str]) -> bool {
    here.contains(&"value_diff")
        && ["last", "prev", "old"]
            .iter()
            .any(|prefix| name.to_lowercase().starts_with(prefix))
}
