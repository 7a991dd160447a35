//! Semantic tokens. They cover every word, since Neovim has no other colours for the language.

use super::meaning::{Meaning, Names, SymbolKind};
use super::view::View;
use crate::diagnostic::Span;
use crate::syntax::TokenKind;
use gen_lsp_types::{Position, SemanticToken, SemanticTokens, SemanticTokensLegend};

/// In the order of `TYPES`.
#[derive(Clone, Copy)]
enum Type {
    Keyword,
    Comment,
    Number,
    String,
    Operator,
    Namespace,
    Class,
    Struct,
    Property,
    EnumMember,
    Variable,
    Parameter,
    Function,
}

const TYPES: [&str; 13] = [
    "keyword",
    "comment",
    "number",
    "string",
    "operator",
    "namespace",
    "class",
    "struct",
    "property",
    "enumMember",
    "variable",
    "parameter",
    "function",
];

/// In the order of their bits.
const MODIFIERS: [&str; 3] = ["declaration", "readonly", "defaultLibrary"];
const DECLARATION: u32 = 1;
const READONLY: u32 = 2;
const BUILT_IN: u32 = 4;

pub fn legend() -> SemanticTokensLegend {
    SemanticTokensLegend {
        token_types: TYPES.map(String::from).into(),
        token_modifiers: MODIFIERS.map(String::from).into(),
    }
}

pub fn highlight(view: &View) -> SemanticTokens {
    let file = view.file();
    let tokens = view.tokens(file);
    let merged = view.sources.merged();
    let words = Names::new(&merged).words(&file.tree, &tokens);
    let mut data = Vec::new();
    let mut previous = Position::default();
    for token in tokens {
        let word = words.binary_search_by_key(&token.span.start, |(span, _)| span.start);
        let (kind, modifiers) = match (token.kind, word) {
            (TokenKind::Name, Ok(word)) => style(token.span, words[word].1),
            (TokenKind::Comment, _) => (Type::Comment, 0),
            (TokenKind::Number, _) => (Type::Number, 0),
            (TokenKind::Logic, _) => (Type::Keyword, 0),
            (TokenKind::Operator(_), _) => (Type::Operator, 0),
            (TokenKind::Path(_), _) => (Type::String, 0),
            (TokenKind::ShippedName, _) => (Type::Namespace, BUILT_IN),
            (TokenKind::Name | TokenKind::Quote | TokenKind::Symbol, _) => continue,
        };
        // Not every editor takes a token of several lines.
        let mut offset = token.span.start;
        for line in token.text.split('\n') {
            let range = view.range(Span::new(offset, offset + line.len()));
            offset += line.len() + 1;
            if line.is_empty() {
                continue;
            }
            if range.start.line > previous.line {
                previous.character = 0;
            }
            data.push(SemanticToken {
                delta_line: range.start.line - previous.line,
                delta_start: range.start.character - previous.character,
                length: range.end.character - range.start.character,
                token_type: kind as u32,
                token_modifiers_bitset: modifiers,
            });
            previous = range.start;
        }
    }
    SemanticTokens {
        result_id: None,
        data,
    }
}

fn style(span: Span, meaning: Meaning) -> (Type, u32) {
    match meaning {
        Meaning::Import | Meaning::As | Meaning::Block(_) => (Type::Keyword, 0),
        Meaning::Component(_) => (Type::Class, BUILT_IN),
        Meaning::Key(_) => (Type::Property, 0),
        Meaning::Word(_) => (Type::EnumMember, 0),
        Meaning::Variable(_) | Meaning::Borrowed(_) => (Type::Variable, BUILT_IN),
        Meaning::Function(_) => (Type::Function, BUILT_IN),
        Meaning::Own(symbol) => {
            let declaration = if symbol.name.span == span {
                DECLARATION
            } else {
                0
            };
            match symbol.kind {
                SymbolKind::Parameter => (Type::Variable, declaration | READONLY),
                SymbolKind::Definition => (Type::Function, declaration),
                SymbolKind::Argument => (Type::Parameter, declaration),
                SymbolKind::Label | SymbolKind::Table => (Type::Struct, declaration),
            }
        }
    }
}
