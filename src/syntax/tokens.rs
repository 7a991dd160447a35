//! A file as a flat list of words and signs. Unlike the tree, it covers half-written values too.

use super::{File, Grammar, Rule, span_of};
use crate::diagnostic::Span;
use pest::Parser;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Token<'text> {
    pub kind: TokenKind<'text>,
    pub span: Span,
    pub text: &'text str,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TokenKind<'text> {
    Comment,
    /// With its unit, if it is a time.
    Number,
    Name,
    /// `and`, `or`, `not` and `in`.
    Logic,
    /// Holds its standard spelling.
    Operator(&'text str),
    /// Holds the name without its quotes.
    Path(&'text str),
    /// The target of an IMPORT that is not a path.
    ShippedName,
    /// One that means nothing, around a key or a value.
    Quote,
    /// Any other character.
    Symbol,
}

/// The tokens of the file at `extent` of `text`, whose tree is `file`.
pub fn tokens<'text>(text: &'text str, extent: Span, file: &'text File) -> Vec<Token<'text>> {
    let mut tokens = Vec::new();
    let mut start = extent.start;
    // Only the tree knows where a file's name is, and a name may hold `#` or `}`.
    for (span, kind) in file_names(file) {
        add_tokens(text, Span::new(start, span.start), &mut tokens);
        tokens.push(Token {
            kind,
            span,
            text: span.of(text),
        });
        start = span.end;
    }
    add_tokens(text, Span::new(start, extent.end), &mut tokens);
    tokens
}

fn file_names(file: &File) -> Vec<(Span, TokenKind<'_>)> {
    let mut names = Vec::new();
    for import in &file.imports {
        let kind = if import.is_path {
            TokenKind::Path(&import.target.text)
        } else {
            TokenKind::ShippedName
        };
        names.push((import.target.span, kind));
    }
    for value in file.entries().filter_map(|entry| entry.value.as_ref()) {
        if let Some(name) = value.expr.text() {
            names.push((value.expr.span, TokenKind::Path(name)));
        }
    }
    names.sort_by_key(|(span, _)| span.start);
    names
}

fn add_tokens<'text>(text: &'text str, part: Span, tokens: &mut Vec<Token<'text>>) {
    let roots = Grammar::parse(Rule::tokens, part.of(text)).into_iter();
    for pair in roots.flatten().flat_map(|root| root.into_inner()) {
        let text = pair.as_str();
        let kind = match pair.as_rule() {
            Rule::EOI => continue,
            Rule::comment => TokenKind::Comment,
            Rule::number | Rule::duration => TokenKind::Number,
            Rule::logic_word => TokenKind::Logic,
            Rule::name => TokenKind::Name,
            Rule::quote_mark => TokenKind::Quote,
            Rule::symbol => TokenKind::Symbol,
            Rule::dots => TokenKind::Operator(".."),
            Rule::subtract => TokenKind::Operator("-"),
            Rule::multiply => TokenKind::Operator("*"),
            Rule::divide => TokenKind::Operator("/"),
            Rule::power => TokenKind::Operator("^"),
            Rule::at_most => TokenKind::Operator("<="),
            Rule::at_least => TokenKind::Operator(">="),
            Rule::unequal => TokenKind::Operator("!="),
            _ => TokenKind::Operator(text),
        };
        let span = span_of(&pair, part.start);
        tokens.push(Token { kind, span, text });
    }
}

/// A file's name as it is written in a strategy.
pub fn quoted(name: &str) -> String {
    if name.contains(['"', '“', '”', '„']) {
        format!("'{name}'")
    } else {
        format!("\"{name}\"")
    }
}
