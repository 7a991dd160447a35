//! Warnings that can be read off the text.

use crate::diagnostic::{Code, Diagnostic, Span};
use crate::search::Pruning;
use crate::strategy::formula::Function;
use crate::strategy::{Kind, Strategy, catalog::all_variables};
use crate::syntax::{Block, Entry, File};
use std::collections::HashSet;

fn entries<'file>(file: &'file File, keyword: &str) -> impl Iterator<Item = &'file Entry> {
    file.blocks
        .iter()
        .filter(move |block| block.keyword.is(keyword))
        .flat_map(|block| &block.entries)
}

pub fn search_block(file: &File) -> Option<&Block> {
    file.blocks.iter().find(|block| block.keyword.is("SEARCH"))
}

/// Makes `diagnostic`'s fix give a key of a block this value.
pub fn set_key(diagnostic: Diagnostic, block: &Block, key: &str, value: &str) -> Diagnostic {
    match block.expr(key) {
        Some(expr) => diagnostic.fix(expr.span, value),
        None => diagnostic.fix(Span::at(block.closing), format!("  {key}: {value}\n")),
    }
}

/// `value // 2`, where the comment holds nothing but the rest of a formula.
pub fn comments_like_division(text: &str, file: &File) -> Vec<Diagnostic> {
    let formulas = entries(file, "COMPONENT")
        .chain(entries(file, "DEFINE"))
        .chain(entries(file, "SCORE"));
    let formulas: Vec<Span> = formulas
        .filter_map(|entry| entry.value.as_ref())
        .filter(|value| value.expr.items().is_none())
        .map(|value| value.expr.span)
        .collect();
    let mut names: HashSet<&str> = all_variables().into_iter().collect();
    names.extend(entries(file, "PARAMS").map(|entry| entry.key.text.as_str()));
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
        Diagnostic::new(
            Code::CommentNotDivision,
            slashes,
            "`//` starts a comment, so the rest of the line is ignored",
            "to divide, write `/`; `floor(x / y)` rounds down",
        )
        .fix(slashes, "/")
    };
    file.comments.iter().filter(divides).map(warn).collect()
}

pub fn unused_names(file: &File, strategy: &Strategy) -> Vec<Diagnostic> {
    let values = file
        .blocks
        .iter()
        .flat_map(|block| &block.entries)
        .filter_map(|entry| entry.value.as_ref());
    let exprs = values.flat_map(|value| value.range.iter().flatten().chain([&value.expr]));
    let used: HashSet<&str> = exprs
        .flat_map(|expr| expr.names())
        .map(|(name, _)| name)
        .collect();
    let parameters = entries(file, "PARAMS")
        .filter(|entry| !used.contains(entry.key.text.as_str()))
        .map(|entry| {
            let message = format!("the parameter `{}` is never used", entry.key.text);
            Diagnostic::new(
                Code::UnusedParameter,
                entry.key.span,
                message,
                "use it in a formula, or remove it",
            )
            .fix(entry.span, "")
        });
    let components = strategy
        .components
        .iter()
        .enumerate()
        .filter_map(|(position, component)| {
            let score = strategy
                .score
                .formula
                .as_ref()
                .filter(|score| !score.uses(position))?;
            let message = format!(
                "SCORE leaves out `{}`, so it counts for nothing",
                component.name()
            );
            let diagnostic = Diagnostic::new(
                Code::UnusedComponent,
                component.header,
                message,
                "use it in SCORE, or take its label off",
            );
            Some(diagnostic.fix(Span::at(score.span.end), format!(" + {}", component.name())))
        });
    parameters.chain(components).collect()
}

pub fn pruned_lines(file: &File, strategy: &Strategy) -> Option<Diagnostic> {
    let pruning = Some(strategy.search.rules.pruning).filter(|pruning| pruning.top_3_cells)?;
    let lines = strategy
        .components
        .iter()
        .find(|component| component.kind == Kind::Lines)?;
    let search = search_block(file)?;
    let (span, source) = search
        .expr("pruning")
        .map_or((search.header(), ", the default pruning,"), |expr| {
            (expr.span, "")
        });
    let message = format!("`top_3_cells`{source} roughly halves the score of a `lines` strategy");
    let help = "it never sees new tiles in the lower rows; use `none`, `tile_sum` or `probability(0.0001)`";
    let rest = Pruning {
        top_3_cells: false,
        ..pruning
    }
    .to_string();
    let diagnostic = Diagnostic::new(Code::PrunedLines, span, message, help)
        .related(lines.header, "lines are scored here");
    Some(set_key(
        diagnostic,
        search,
        "pruning",
        &if rest.contains(',') {
            format!("[{rest}]")
        } else {
            rest
        },
    ))
}
