//! From text to a tree with spans. Parsing never fails: it gives a tree and diagnostics.

mod ast;
mod format;
mod meaning;
mod mistakes;
mod outline;
#[cfg(test)]
mod tests;
mod tokens;
mod value;

pub use ast::{Block, Entry, Expr, ExprKind, File, Import, Name, Operator, Value};
pub use format::format;
pub use outline::{parse, parse_from};
pub use tokens::{Token, TokenKind, quoted, tokens};

use crate::diagnostic::Span;

pub const MAX_FILE_BYTES: usize = 256 * 1024;
/// Brackets inside brackets.
pub const MAX_NESTING: usize = 64;
/// Operators and commas in one value, as written.
pub const MAX_OPERATORS: usize = 1000;

#[derive(pest_derive::Parser)]
#[grammar = "grammar/strategy.pest"]
struct Grammar;

type Pair<'text> = pest::iterators::Pair<'text, Rule>;

/// The span of a pair that was parsed from text starting at `offset`.
fn span_of(pair: &Pair, offset: usize) -> Span {
    Span::new(
        offset + pair.as_span().start(),
        offset + pair.as_span().end(),
    )
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}' | '\u{1a}')
}
