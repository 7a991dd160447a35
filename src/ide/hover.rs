//! What a name means, in a few lines.

use super::meaning::{Meaning, Names, Symbol, SymbolKind, word_at};
use super::view::View;
use super::{Analysis, Position, Range, Result, Workspace};
use crate::diagnostic::{Span, quoted_list};
use crate::source::shipped;
use crate::strategy::StrategyModel;
use crate::strategy::catalog::{self, BOARD_WORDS, KeySpec};
use crate::tables::Needs;
use crate::text::{compact, size_text, thousands};
use serde::Serialize;

pub const IMPORT_HELP: &str = "brings in all of a shipped strategy or of another file; \
    what this file says replaces what has the same name there";
/// A longer declaration is cut.
const MOST_LINES: usize = 12;

/// What a word means.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Hover {
    /// The word.
    pub range: Range,
    /// The author's own text is only ever in it as code.
    pub markdown: String,
    /// The same, for an editor that shows no Markdown.
    pub plain_text: String,
}

impl Workspace {
    /// What the word at a position means. An `analysis` of the same text adds a parameter's value
    /// and a table's size.
    pub fn hover(
        &self,
        name: &str,
        position: Position,
        analysis: Option<&Analysis>,
    ) -> Result<Option<Hover>> {
        self.query(name, |view| {
            Ok(hover(view, analysis, view.offset(position)))
        })
    }
}

enum Paragraph {
    /// Our own words, which read well with or without Markdown.
    Text(String),
    Code(String),
    /// A few words, and then a file's name.
    File(&'static str, String),
}

impl Paragraph {
    fn markdown(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Code(code) => format!("{0}strat\n{code}\n{0}", fence(code, 3)),
            Self::File(words, name) => {
                format!(
                    "{words}{0} {1} {0}",
                    fence(name, 1),
                    name.replace('\n', " ")
                )
            }
        }
    }

    fn plain_text(&self) -> String {
        match self {
            Self::Text(text) | Self::Code(text) => text.clone(),
            Self::File(words, name) => format!("{words}{name}"),
        }
    }
}

fn hover(view: &View, analysis: Option<&Analysis>, cursor: usize) -> Option<Hover> {
    let file = view.file();
    let merged = view.sources.merged();
    let names = Names::new(&merged);
    let words = names.words(&file.tree, &view.tokens(file));
    // Its spans mean nothing unless it is of the same text.
    let analysis = analysis.filter(|analysis| analysis.sources.text() == view.sources.text());
    let strategy = analysis.and_then(|analysis| analysis.strategy.as_ref());
    let (span, paragraphs) = match word_at(&words, cursor) {
        Some((span, Meaning::Own(symbol))) => (span, describe_own(view, symbol, strategy)),
        Some((span, meaning)) => {
            let mut paragraphs = describe(view.text(span), meaning);
            // The word TABLE gives that table's size, as its name does.
            let block = file
                .tree
                .blocks
                .iter()
                .find(|block| block.keyword.span == span);
            if let (Some(strategy), Some(label)) = (strategy, block.and_then(Symbol::of_label))
                && let Some(facts) = table_facts(strategy, label)
            {
                paragraphs.push(Paragraph::Text(facts));
            }
            (span, paragraphs)
        }
        None => describe_import(view, cursor)?,
    };
    let joined = |show: fn(&Paragraph) -> String| {
        let shown: Vec<String> = paragraphs.iter().map(show).collect();
        shown.join("\n\n")
    };
    Some(Hover {
        range: view.range(span),
        markdown: joined(Paragraph::markdown),
        plain_text: joined(Paragraph::plain_text),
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

fn describe(word: &str, meaning: Meaning) -> Vec<Paragraph> {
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
            return vec![Paragraph::Text(text + &keys(spec.keys)), code(spec.example)];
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
    vec![Paragraph::Text(text)]
}

fn describe_own(view: &View, symbol: Symbol, strategy: Option<&StrategyModel>) -> Vec<Paragraph> {
    let mut paragraphs = vec![code(with_comments(view, symbol.declaration))];
    let facts = match symbol.kind {
        SymbolKind::Parameter => strategy.and_then(|strategy| parameter_facts(strategy, symbol)),
        SymbolKind::Table => strategy.and_then(|strategy| table_facts(strategy, symbol)),
        SymbolKind::Argument => Some(format!(
            "`{}` is an argument of this definition.",
            symbol.name.text
        )),
        SymbolKind::Definition | SymbolKind::Label => None,
    };
    paragraphs.extend(facts.map(Paragraph::Text));
    if !view.file().span.contains(symbol.declaration) {
        let file = view.sources.file_at(symbol.declaration.start);
        paragraphs.push(Paragraph::File("From ", file.name.clone()));
    }
    paragraphs
}

fn parameter_facts(strategy: &StrategyModel, symbol: Symbol) -> Option<String> {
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

fn table_facts(strategy: &StrategyModel, symbol: Symbol) -> Option<String> {
    let mut tables = strategy.tables.iter();
    let table = tables.find(|table| table.header == symbol.declaration)?;
    let needs = Needs::of(table);
    Some(format!(
        "{} boards. It takes up to {} on disk, and {} of memory to solve.",
        thousands(table.boards() as f64),
        size_text(needs.disk),
        size_text(needs.memory),
    ))
}

/// The first comment of the file that the IMPORT at the cursor names.
fn describe_import(view: &View, cursor: usize) -> Option<(Span, Vec<Paragraph>)> {
    let mut imports = view.file().imports.iter();
    let &(line, number) = imports.find(|(line, _)| line.contains(Span::at(cursor)))?;
    let file = &view.sources.files()[number];
    let source = view.text(file.span);
    let mut paragraphs = vec![Paragraph::File("", file.name.clone())];
    if source.starts_with("//") {
        paragraphs.push(code(&format!("// {}", shipped::summary(source))));
    }
    Some((line, paragraphs))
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

fn code(text: &str) -> Paragraph {
    // The first line has lost its indent, so the others lose one level too.
    let mut lines: Vec<&str> = text
        .lines()
        .map(|line| line.strip_prefix("  ").unwrap_or(line))
        .collect();
    if lines.len() > MOST_LINES {
        lines.splice(MOST_LINES.., ["…"]);
    }
    Paragraph::Code(lines.join("\n"))
}
