//! Highlights, as the protocol packs them.

use super::capabilities::Client;
use augur::ide::{Highlight, HighlightKind, Position};
use gen_lsp_types::{SemanticToken, SemanticTokens, SemanticTokensLegend};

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

/// Leaves out the types and modifiers that the client does not know.
pub fn encode(client: &Client, highlights: &[Highlight]) -> SemanticTokens {
    let knows = |list: &Option<Vec<String>>, name: &str| {
        list.as_ref()
            .is_none_or(|list| list.iter().any(|known| known == name))
    };
    let bits = (0..MODIFIERS.len()).filter(|&bit| knows(&client.token_modifiers, MODIFIERS[bit]));
    let known_modifiers: u32 = bits.map(|bit| 1 << bit).sum();
    let mut data = Vec::new();
    let mut previous = Position::default();
    for highlight in highlights {
        let (name, mut modifiers) = style(highlight.kind);
        if !knows(&client.token_types, name) {
            continue;
        }
        if highlight.is_declaration {
            modifiers |= DECLARATION;
        }
        let start = highlight.range.start;
        if start.line > previous.line {
            previous.column = 0;
        }
        let number = TYPES.iter().position(|&known| known == name);
        data.push(SemanticToken {
            delta_line: start.line - previous.line,
            delta_start: start.column - previous.column,
            length: highlight.range.end.column - start.column,
            token_type: number.expect("each style's type is in the legend") as u32,
            token_modifiers_bitset: modifiers & known_modifiers,
        });
        previous = start;
    }
    SemanticTokens {
        result_id: None,
        data,
    }
}

fn style(kind: HighlightKind) -> (&'static str, u32) {
    match kind {
        HighlightKind::Keyword => ("keyword", 0),
        HighlightKind::Comment => ("comment", 0),
        HighlightKind::Number => ("number", 0),
        HighlightKind::Path => ("string", 0),
        HighlightKind::Operator => ("operator", 0),
        HighlightKind::Shipped => ("namespace", BUILT_IN),
        HighlightKind::Component => ("class", BUILT_IN),
        HighlightKind::Label => ("struct", 0),
        HighlightKind::Key => ("property", 0),
        HighlightKind::Word => ("enumMember", 0),
        HighlightKind::Variable => ("variable", BUILT_IN),
        HighlightKind::Function => ("function", BUILT_IN),
        HighlightKind::Parameter => ("variable", READONLY),
        HighlightKind::Definition => ("function", 0),
        HighlightKind::Argument => ("parameter", 0),
    }
}
