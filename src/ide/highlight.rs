//! What each word is, for colouring. Every word is covered, since some editors have no other colours
//! for the language.

use super::meaning::{Meaning, Names, SymbolKind};
use super::view::View;
use super::{Range, Result, Workspace};
use crate::diagnostic::Span;
use crate::syntax::TokenKind;
use serde::Serialize;

/// A word, or one line of a comment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Highlight {
    /// It never spans lines.
    pub range: Range,
    /// What it is.
    pub kind: HighlightKind,
    /// This is where the author declares the name.
    pub is_declaration: bool,
}

/// What a [`Highlight`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum HighlightKind {
    /// Such as `SEARCH` or `and`.
    Keyword,
    /// Of any style.
    Comment,
    /// With its unit, if it is a time.
    Number,
    /// A file's name.
    Path,
    /// Such as `+` or `..`.
    Operator,
    /// The name of a shipped strategy.
    Shipped,
    /// A kind of component.
    Component,
    /// That of a component or a table.
    Label,
    /// A key of a block.
    Key,
    /// A word that a key takes, such as `none`.
    Word,
    /// One that is built in.
    Variable,
    /// One that is built in.
    Function,
    /// A name from PARAMS.
    Parameter,
    /// A name from DEFINE.
    Definition,
    /// That of a definition.
    Argument,
}

impl Workspace {
    /// A document's words, in order.
    pub fn highlight(&self, name: &str) -> Result<Vec<Highlight>> {
        self.query(name, |view| Ok(highlight(view)))
    }
}

fn highlight(view: &View) -> Vec<Highlight> {
    let file = view.file();
    let tokens = view.tokens(file);
    let merged = view.sources.merged();
    let words = Names::new(&merged).words(&file.tree, &tokens);
    let mut highlights = Vec::new();
    for token in tokens {
        let word = words.binary_search_by_key(&token.span.start, |(span, _)| span.start);
        let meaning = word.ok().map(|word| words[word].1);
        let kind = match (token.kind, meaning) {
            (TokenKind::Name, Some(meaning)) => kind_of(meaning),
            (TokenKind::Comment, _) => HighlightKind::Comment,
            (TokenKind::Number, _) => HighlightKind::Number,
            (TokenKind::Logic, _) => HighlightKind::Keyword,
            (TokenKind::Operator(_), _) => HighlightKind::Operator,
            (TokenKind::Path(_), _) => HighlightKind::Path,
            (TokenKind::ShippedName, _) => HighlightKind::Shipped,
            (TokenKind::Name | TokenKind::Quote | TokenKind::Symbol, _) => continue,
        };
        let is_declaration =
            matches!(meaning, Some(Meaning::Own(symbol)) if symbol.name.span == token.span);
        // Not every editor takes a token of several lines.
        let mut offset = token.span.start;
        for line in token.text.split('\n') {
            if !line.is_empty() {
                highlights.push(Highlight {
                    range: view.range(Span::new(offset, offset + line.len())),
                    kind,
                    is_declaration,
                });
            }
            offset += line.len() + 1;
        }
    }
    highlights
}

fn kind_of(meaning: Meaning) -> HighlightKind {
    match meaning {
        Meaning::Import | Meaning::As | Meaning::Block(_) => HighlightKind::Keyword,
        Meaning::Component(_) => HighlightKind::Component,
        Meaning::Key(_) => HighlightKind::Key,
        Meaning::Word(_) => HighlightKind::Word,
        Meaning::Variable(_) | Meaning::Borrowed(_) => HighlightKind::Variable,
        Meaning::Function(_) => HighlightKind::Function,
        Meaning::Own(symbol) => match symbol.kind {
            SymbolKind::Parameter => HighlightKind::Parameter,
            SymbolKind::Definition => HighlightKind::Definition,
            SymbolKind::Argument => HighlightKind::Argument,
            SymbolKind::Label | SymbolKind::Table => HighlightKind::Label,
        },
    }
}
