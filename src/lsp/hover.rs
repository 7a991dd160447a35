//! What a name means, in a few lines of Markdown.

use super::checks::Report;
use super::meaning::{Meaning, Names, Symbol, SymbolKind, word_at};
use super::view::View;
use crate::diagnostic::{Span, quoted_list};
use crate::shipped;
use crate::strategy::Strategy;
use crate::strategy::catalog::{self, BOARD_WORDS, KeySpec};
use crate::tables::{Needs, size_text};
use crate::text::{compact, thousands};
use gen_lsp_types::{Contents, Hover, MarkupContent, MarkupKind};

pub const IMPORT_HELP: &str = "brings in all of a shipped strategy or of another file; \
    what this file says replaces what has the same name there";
/// A longer declaration is cut.
const MOST_LINES: usize = 12;

/// `report` gives the values that only the checker knows.
pub fn hover(view: &View, report: Option<&Report>, cursor: usize) -> Option<Hover> {
    let file = view.file();
    let merged = view.sources.merged();
    let names = Names::new(&merged);
    let words = names.words(&file.tree, &view.tokens(file));
    // A report's spans mean nothing unless it is of the same text.
    let report = report.filter(|report| report.sources.text() == view.sources.text());
    let strategy = report.and_then(|report| report.strategy.as_ref());
    let (span, value) = match word_at(&words, cursor) {
        Some((span, Meaning::Own(symbol))) => (span, describe_own(view, symbol, strategy)),
        Some((span, meaning)) => {
            let mut text = describe(view.text(span), meaning);
            // The word TABLE gives that table's size, as its name does.
            let block = file
                .tree
                .blocks
                .iter()
                .find(|block| block.keyword.span == span);
            if let (Some(strategy), Some(label)) = (strategy, block.and_then(Symbol::of_label))
                && let Some(facts) = table_facts(strategy, label)
            {
                text += &format!("\n\n{facts}");
            }
            (span, text)
        }
        None => describe_import(view, cursor)?,
    };
    let kind = MarkupKind::Markdown;
    Some(Hover {
        contents: Contents::MarkupContent(MarkupContent { kind, value }),
        range: Some(view.range(span)),
    })
}

/// One line on a word of the language.
pub fn help_of(meaning: Meaning) -> String {
    match meaning {
        Meaning::Import => IMPORT_HELP.into(),
        Meaning::As => {
            "labels a component: for reports, for SCORE, and to replace an imported one".into()
        }
        Meaning::Block(spec) => spec.help.into(),
        Meaning::Component(spec) => spec.help.into(),
        Meaning::Key(key) => key.help.into(),
        Meaning::Word(key) => format!("a value of `{}`: {}", key.name, key.help),
        Meaning::Variable(variable) => variable.meaning.into(),
        Meaning::Borrowed(name) => {
            let own = catalog::all_keys().flat_map(|(_, key)| key.variables);
            let mut meanings = Vec::new();
            for variable in BOARD_WORDS.iter().chain(own) {
                if variable.name == name && !meanings.contains(&variable.meaning) {
                    meanings.push(variable.meaning);
                }
            }
            meanings.join("; or ")
        }
        Meaning::Function(function) => function.help.into(),
        Meaning::Own(_) => String::new(),
    }
}

fn describe(word: &str, meaning: Meaning) -> String {
    let title = match meaning {
        Meaning::Function(function) => function.call,
        _ => word,
    };
    let mut text = format!("`{title}`: {}", help_of(meaning));
    let keys =
        |keys: &[KeySpec]| format!("\n\nKeys: {}", quoted_list(keys.iter().map(|key| key.name)));
    match meaning {
        Meaning::Block(spec) if !spec.keys.is_empty() => text += &keys(spec.keys),
        Meaning::Component(spec) => {
            text += &format!("{}\n\n{}", keys(spec.keys), code(spec.example))
        }
        Meaning::Key(key) => {
            let board = if key.sees_board() { BOARD_WORDS } else { &[] };
            text += "\n";
            for variable in key.variables.iter().chain(board) {
                text += &format!("\n- `{}`: {}", variable.name, variable.meaning);
            }
        }
        Meaning::Borrowed(_) => text += "\n\nIt comes from the formula that uses this definition.",
        _ => {}
    }
    text
}

fn describe_own(view: &View, symbol: Symbol, strategy: Option<&Strategy>) -> String {
    let mut text = code(with_comments(view, symbol.declaration));
    let facts = match symbol.kind {
        SymbolKind::Parameter => strategy.and_then(|strategy| parameter_facts(strategy, symbol)),
        SymbolKind::Table => strategy.and_then(|strategy| table_facts(strategy, symbol)),
        SymbolKind::Argument => Some(format!(
            "`{}` is an argument of this definition.",
            symbol.name.text
        )),
        SymbolKind::Definition | SymbolKind::Label => None,
    };
    if let Some(facts) = facts {
        text += &format!("\n\n{facts}");
    }
    if !view.file().span.contains(symbol.declaration) {
        let file = view.sources.file_at(symbol.declaration.start);
        text += &format!("\n\nFrom {}", inline_code(&file.name));
    }
    text
}

fn parameter_facts(strategy: &Strategy, symbol: Symbol) -> Option<String> {
    let mut parameters = strategy.parameters.iter();
    let parameter = parameters.find(|parameter| symbol.declaration.contains(parameter.span))?;
    let value = compact(parameter.value, 10);
    let Some(range) = &parameter.range else {
        return Some(format!(
            "A parameter, {value}. It has no range, so `tune` leaves it."
        ));
    };
    let (low, high) = (compact(*range.start(), 10), compact(*range.end(), 10));
    Some(format!(
        "A parameter, {value}. `tune` may move it from {low} to {high}."
    ))
}

fn table_facts(strategy: &Strategy, symbol: Symbol) -> Option<String> {
    let mut tables = strategy.tables.iter();
    let table = tables.find(|table| table.header == symbol.declaration)?;
    let needs = Needs::of(table);
    Some(format!(
        "{} boards. It takes up to {} on disk, and {} of memory to solve.",
        thousands(table.formation.boards() as f64),
        size_text(needs.disk),
        size_text(needs.memory),
    ))
}

/// The first comment of the file that the IMPORT at the cursor names.
fn describe_import(view: &View, cursor: usize) -> Option<(Span, String)> {
    let mut imports = view.file().imports.iter();
    let &(line, number) = imports.find(|(line, _)| line.contains(Span::at(cursor)))?;
    let file = &view.sources.files()[number];
    let source = view.text(file.span);
    let mut text = inline_code(&file.name);
    if source.starts_with("//") {
        text += &format!("\n\n{}", code(&format!("// {}", shipped::summary(source))));
    }
    Some((line, text))
}

/// A declaration, with the comment lines just above it and the comment after it.
fn with_comments<'a>(view: &View<'a>, declaration: Span) -> &'a str {
    let file = view.sources.file_at(declaration.start);
    let comments = &file.tree.comments;
    let between = |start, end| view.text(Span::new(start, end));
    let is_blank = |text: &str| text.trim().is_empty();
    let starts_line = |offset| {
        is_blank(
            between(file.span.start, offset)
                .rsplit('\n')
                .next()
                .unwrap_or_default(),
        )
    };
    let mut span = declaration;
    for comment in comments
        .iter()
        .rev()
        .filter(|comment| comment.end <= declaration.start)
    {
        let gap = between(comment.end, span.start);
        if !is_blank(gap) || gap.matches('\n').count() > 1 || !starts_line(comment.start) {
            break;
        }
        span.start = comment.start;
    }
    if let Some(comment) = comments
        .iter()
        .find(|comment| comment.start >= declaration.end)
    {
        let gap = between(span.end, comment.start);
        if is_blank(gap) && !gap.contains('\n') {
            span.end = comment.end;
        }
    }
    view.text(span)
}

/// More backticks than `text` has in a row, so that an author's text stays text.
fn fence(text: &str, least: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

fn inline_code(text: &str) -> String {
    format!("{0} {1} {0}", fence(text, 1), text.replace('\n', " "))
}

fn code(text: &str) -> String {
    // The first line has lost its indent, so the others lose one level too.
    let mut lines: Vec<&str> = text
        .lines()
        .map(|line| line.strip_prefix("  ").unwrap_or(line))
        .collect();
    if lines.len() > MOST_LINES {
        lines.splice(MOST_LINES.., ["…"]);
    }
    format!("{0}strat\n{1}\n{0}", fence(text, 3), lines.join("\n"))
}
