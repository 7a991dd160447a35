//! What a tree says, without where it says it. The checker sees nothing else of a file, so two
//! files with the same words here have the same checked meaning.

use super::{Entry, Expr, ExprKind, File, Operator};
use crate::diagnostic::Span;

/// One node of the tree. A node that has children says how many, so a list of words has one tree.
#[derive(Debug, PartialEq)]
enum Word<'file> {
    Import {
        target: &'file str,
        is_path: bool,
    },
    Block {
        keyword: String,
        entries: usize,
    },
    Header(&'file str),
    Key {
        name: &'file str,
        has_parameters: bool,
    },
    Parameter(&'file str),
    Range,
    Number(f64),
    Milliseconds(f64),
    Name(&'file str),
    Text(&'file str),
    Call(&'file str, usize),
    Operation(Operator, usize),
    Group,
    List(usize),
    Ellipsis,
}

/// The first place in `first` that `second` says differently, if there is one.
pub fn first_difference(first: &File, second: &File) -> Option<Span> {
    let (first, second) = (words(first), words(second));
    let mut pairs = first.iter().zip(&second);
    match pairs.find(|((ours, _), (theirs, _))| ours != theirs) {
        Some(((_, span), _)) => Some(*span),
        None if first.len() == second.len() => None,
        None => Some(first.last().map_or(Span::at(0), |&(_, span)| span)),
    }
}

type Words<'file> = Vec<(Word<'file>, Span)>;

fn words(file: &File) -> Words<'_> {
    let mut words = Vec::new();
    for import in &file.imports {
        let word = Word::Import {
            target: &import.target.text,
            is_path: import.is_path,
        };
        words.push((word, import.span));
    }
    for block in &file.blocks {
        let word = Word::Block {
            keyword: block.keyword.text.to_uppercase(),
            entries: block.entries.len(),
        };
        words.push((word, block.keyword.span));
        for name in &block.words {
            words.push((Word::Header(&name.text), name.span));
        }
        for entry in &block.entries {
            add_entry(entry, &mut words);
        }
    }
    words
}

fn add_entry<'file>(entry: &'file Entry, words: &mut Words<'file>) {
    let word = Word::Key {
        name: &entry.key.text,
        has_parameters: entry.parameters.is_some(),
    };
    words.push((word, entry.key.span));
    for name in entry.parameters.iter().flatten() {
        words.push((Word::Parameter(&name.text), name.span));
    }
    let Some(value) = &entry.value else { return };
    add_expr(&value.expr, words);
    if let Some([low, high]) = &value.range {
        words.push((Word::Range, low.span.to(high.span)));
        add_expr(low, words);
        add_expr(high, words);
    }
}

fn add_expr<'file>(expr: &'file Expr, words: &mut Words<'file>) {
    let mut pending = vec![expr];
    while let Some(expr) = pending.pop() {
        let word = match &expr.kind {
            ExprKind::Number(number) => Word::Number(*number),
            ExprKind::Milliseconds(time) => Word::Milliseconds(*time),
            ExprKind::Name(name) => Word::Name(name),
            ExprKind::Text(text) => Word::Text(text),
            ExprKind::Call(name, arguments) => Word::Call(&name.text, arguments.len()),
            ExprKind::Operation(operator, operands) => Word::Operation(*operator, operands.len()),
            ExprKind::Group(_) => Word::Group,
            ExprKind::List(items) => Word::List(items.len()),
            ExprKind::Ellipsis => Word::Ellipsis,
        };
        words.push((word, expr.span));
        pending.extend(expr.children().iter().rev());
    }
}
