//! What kind of word belongs at the cursor. A file that is being typed seldom parses as it is
//! meant, so this goes by the tokens before the cursor.

use super::view::View;
use crate::diagnostic::Span;
use crate::syntax::{Block, Entry, Token, TokenKind};

pub enum Context<'a> {
    /// In a comment, or where the author makes up a name.
    Nothing,
    Block,
    ImportTarget,
    ComponentKind,
    As,
    Label,
    Key(&'a Block),
    /// After an operand: an operator, or another key on the same line.
    Operator(&'a Block),
    Operand {
        block: &'a Block,
        entry: &'a Entry,
        in_parentheses: bool,
    },
}

/// The context at `cursor`, and the text that a completion there replaces.
pub fn at<'a>(view: &View<'a>, cursor: usize) -> (Context<'a>, Span) {
    let file = view.file();
    let mut tokens = view.tokens(file);
    tokens.retain(|token| token.span.start < cursor);
    let last = tokens.last().copied();
    let touched = last.filter(|token| token.span.end >= cursor);
    if touched.is_some_and(|token| is_open_comment(token, cursor)) {
        return (Context::Nothing, Span::at(cursor));
    }
    tokens.retain(|token| token.kind != TokenKind::Comment);
    let before = view.text(Span::new(file.span.start, cursor));
    let line_start = file.span.start + before.rfind('\n').map_or(0, |newline| newline + 1);
    let brace = tokens
        .iter()
        .rposition(|token| matches!(token.text, "{" | "}"));
    let after_brace = &tokens[brace.map_or(0, |brace| brace + 1)..];
    let line = &after_brace[after_brace.partition_point(|token| token.span.start < line_start)..];
    let starts_import =
        |token: &Token| token.text.eq_ignore_ascii_case("IMPORT") && token.span.end < cursor;
    let opening = brace
        .map(|brace| tokens[brace])
        .filter(|brace| brace.text == "{");

    if opening.is_none()
        && let Some(import) = line.iter().rposition(starts_import)
    {
        return import_target(&line[import + 1..], cursor);
    }
    let word = match touched {
        Some(token) if token.kind == TokenKind::Number => return (Context::Nothing, token.span),
        Some(token) if matches!(token.kind, TokenKind::Name | TokenKind::Logic) => token.span,
        _ => Span::at(cursor),
    };
    let earlier = |tokens: &[Token<'a>]| -> Vec<Token<'a>> {
        let is_earlier =
            |token: &&Token| token.span.end <= word.start && token.kind != TokenKind::Quote;
        tokens.iter().filter(is_earlier).copied().collect()
    };
    let line = earlier(line);
    let block = opening.and_then(|brace| {
        let mut blocks = file.tree.blocks.iter();
        blocks.rfind(|block| block.span.start <= brace.span.start)
    });
    // A header may also follow a block that still lacks its `}`.
    let starts_component = line.first().is_some_and(|first| first.text == "COMPONENT");
    let context = match block {
        Some(block) if !starts_component => in_block(block, &earlier(after_brace), line.is_empty()),
        _ => in_header(&line),
    };
    (context, word)
}

fn is_open_comment(token: Token, cursor: usize) -> bool {
    let is_closed = token.text.starts_with("/*") && token.text.ends_with("*/");
    token.kind == TokenKind::Comment && !(is_closed && token.span.end == cursor)
}

/// `typed` is what stands between IMPORT and the cursor.
fn import_target<'a>(typed: &[Token], cursor: usize) -> (Context<'a>, Span) {
    let mut target = typed.iter().filter(|token| token.text != ":");
    let Some(first) = target.next() else {
        return (Context::ImportTarget, Span::at(cursor));
    };
    let end = target.next_back().unwrap_or(first).span.end;
    if end < cursor {
        return (Context::Nothing, Span::at(cursor));
    }
    (Context::ImportTarget, Span::new(first.span.start, end))
}

fn in_header<'a>(line: &[Token]) -> Context<'a> {
    match line {
        [] => Context::Block,
        [keyword, ..] if !keyword.text.eq_ignore_ascii_case("COMPONENT") => Context::Nothing,
        [_] => Context::ComponentKind,
        [_, _] => Context::As,
        [_, _, _] => Context::Label,
        _ => Context::Nothing,
    }
}

/// `body` is the block's tokens before the word at the cursor.
fn in_block<'a>(block: &'a Block, body: &[Token], starts_line: bool) -> Context<'a> {
    let Some(previous) = body.last() else {
        return Context::Key(block);
    };
    let outside_a_value = if starts_line {
        Context::Key(block)
    } else {
        Context::Nothing
    };
    let mut entries = block.entries.iter();
    let Some(entry) = entries.rfind(|entry| entry.span.start <= previous.span.start) else {
        return outside_a_value;
    };
    let value = &body[body.partition_point(|token| token.span.start < entry.key.span.end)..];
    if !value.iter().any(|token| token.text == ":") {
        // Among the arguments of a definition, or after a key that has no colon.
        return outside_a_value;
    }
    let mut brackets = Vec::new();
    for token in value {
        match token.text {
            "(" | "[" => brackets.push(token.text),
            ")" | "]" => drop(brackets.pop()),
            _ => {}
        }
    }
    let ends_entry = matches!(previous.text, "," | ";") && brackets.is_empty();
    let ends_operand = matches!(previous.text, ")" | "]")
        || matches!(
            previous.kind,
            TokenKind::Name | TokenKind::Number | TokenKind::Path(_)
        );
    if ends_entry || (ends_operand && starts_line) {
        Context::Key(block)
    } else if ends_operand {
        Context::Operator(block)
    } else {
        let in_parentheses = brackets.contains(&"(");
        Context::Operand {
            block,
            entry,
            in_parentheses,
        }
    }
}
