//! Warnings that can be read off the text.

use super::fixes::{block_named, set_search_key};
use crate::diagnostic::{Code, Finding, Span, closest};
use crate::game::Direction;
use crate::search::Pruning;
use crate::source::Sources;
use crate::strategy::formula::Function;
use crate::strategy::{Kind, StrategyModel, catalog::all_variables};
use crate::syntax::{File, Value};
use std::collections::HashSet;

/// `value // 2`, where the comment holds nothing but the rest of a formula.
pub fn comments_like_division(text: &str, file: &File) -> Vec<Finding> {
    let blocks = ["COMPONENT", "DEFINE", "SCORE"].into_iter();
    let formulas = blocks.flat_map(|keyword| file.entries_in(keyword));
    let formulas: Vec<Span> = formulas
        .filter_map(|entry| entry.value.as_ref())
        .filter(|value| value.expr.items().is_none())
        .map(|value| value.expr.span)
        .collect();
    let mut names: HashSet<&str> = all_variables().into_iter().collect();
    names.extend(
        file.entries_in("PARAMS")
            .map(|entry| entry.key.text.as_str()),
    );
    let is_formula = |body: &str| {
        let mut words = body
            .split(|c: char| c.is_whitespace() || "+-*/^(),;}".contains(c))
            .filter(|word| !word.is_empty())
            .peekable();
        words.peek().is_some()
            && words.all(|word| {
                word.parse::<f64>().is_ok()
                    || names.contains(word)
                    || Function::named(word).is_some()
            })
    };
    let divides = |comment: &&Span| {
        let before = text[..comment.start].trim_end_matches([' ', '\t']);
        comment.of(text).strip_prefix("//").is_some_and(|body| {
            is_formula(body) && !body.trim_start().starts_with(['+', '-', '*', '/'])
        }) && before.ends_with(|c: char| c.is_alphanumeric() || c == ')')
            && formulas
                .iter()
                .any(|formula| formula.contains(Span::at(before.len())))
    };
    let warn = |comment: &Span| {
        let slashes = Span::new(comment.start, comment.start + 2);
        Finding::new(
            Code::CommentNotDivision,
            slashes,
            "`//` starts a comment, so the rest of the line is ignored",
            "to divide, write `/`; `floor(x / y)` rounds down",
        )
        .fix(slashes, "/")
    };
    file.comments.iter().filter(divides).map(warn).collect()
}

pub fn unused_parameters(sources: &Sources, file: &File) -> Vec<Finding> {
    let values = file.entries().filter_map(|entry| entry.value.as_ref());
    let names = values.flat_map(Value::names);
    let used: HashSet<&str> = names.map(|(name, _)| name).collect();
    let imported: Vec<&str> = file
        .entries_in("PARAMS")
        .filter(|entry| !sources.is_in_root(entry.span))
        .map(|entry| entry.key.text.as_str())
        .collect();
    let mut warnings = Vec::new();
    for entry in file.entries_in("PARAMS") {
        let key = &entry.key;
        if used.contains(key.text.as_str()) {
            continue;
        }
        let message = format!("the parameter `{}` is never used", key.text);
        let warning = |help: String| Finding::new(Code::UnusedParameter, key.span, message, help);
        let others = imported.iter().copied().filter(|name| used.contains(name));
        warnings.push(match closest(&key.text, others) {
            Some(meant) => warning(format!("did you mean to replace the imported `{meant}`?"))
                .fix(key.span, meant),
            None => warning("use it in a formula, or remove it".into()).fix(entry.span, ""),
        });
    }
    warnings
}

pub fn unused_components(strategy: &StrategyModel) -> Vec<Finding> {
    let Some(score) = &strategy.score.formula else {
        return Vec::new();
    };
    let mut warnings = Vec::new();
    for (number, component) in strategy.components.iter().enumerate() {
        if !score.uses(number) {
            let name = component.name();
            let message = format!("SCORE leaves out `{name}`, so it counts for nothing");
            let help = "use it in SCORE, or take its label off";
            let warning = Finding::new(Code::UnusedComponent, component.header, message, help);
            warnings.push(warning.fix(Span::at(score.span.end), format!(" + {name}")));
        }
    }
    warnings
}

pub fn pruned_lines(sources: &Sources, file: &File, strategy: &StrategyModel) -> Option<Finding> {
    let pruning = strategy.search.rules.pruning;
    if !pruning.top_3_cells {
        return None;
    }
    let lines = strategy
        .components
        .iter()
        .find(|own| own.kind == Kind::Lines)?;
    let search = block_named(file, "SEARCH")?;
    let (span, source) = match search.expr("pruning") {
        Some(expr) => (expr.span, ""),
        None => (search.header(), ", the default pruning,"),
    };
    let message = format!("`top_3_cells`{source} roughly halves the score of a `lines` strategy");
    let help = "it never sees new tiles in the lower rows; use `none`, `tile_sum` or `probability(0.0001)`";
    let rest = Pruning {
        top_3_cells: false,
        ..pruning
    };
    let mut rest = rest.to_string();
    if rest.contains(',') {
        rest = format!("[{rest}]");
    }
    let diagnostic = Finding::new(Code::PrunedLines, span, message, help)
        .related(lines.header, "lines are scored here");
    Some(set_search_key(diagnostic, sources, "pruning", &rest))
}

pub fn avoids_everything(file: &File, strategy: &StrategyModel) -> Option<Finding> {
    if strategy.avoid.len() < Direction::ALL.len() {
        return None;
    }
    let span = block_named(file, "MOVES")?.expr("avoid")?.span;
    let message = "avoiding every move is the same as avoiding none";
    let help = "list only the moves of last resort; `fallback_order` ranks moves of equal value";
    let last = strategy.fallback_order[3];
    Some(Finding::new(Code::AvoidsEverything, span, message, help).fix(span, format!("[{last}]")))
}
