//! The standard layout. It re-spaces tokens, so comments and the author's line breaks survive.

use super::meaning::first_difference;
use super::{File, MAX_FILE_BYTES, Token, TokenKind, is_blank, parse, quoted, tokens};
use crate::diagnostic::{Code, Finding, Span};
use std::collections::HashSet;

/// The text in the standard layout, or the errors that prevent it. The result is read back, and
/// is given only if it means what `text` does.
pub fn format(text: &str) -> Result<String, Vec<Finding>> {
    let (file, diagnostics) = parse(text);
    if !diagnostics.is_empty() {
        return Err(diagnostics);
    }
    let formatted = lay_out(text, &file);
    match objection(&file, &formatted) {
        Some(objection) => Err(vec![objection]),
        None => Ok(formatted),
    }
}

/// Why `formatted` cannot take the place of `file`, if it cannot.
pub(super) fn objection(file: &File, formatted: &str) -> Option<Finding> {
    if formatted.len() > MAX_FILE_BYTES {
        let limit = MAX_FILE_BYTES / 1024;
        let message = format!("formatting would take the file past the limit of {limit} KB");
        let help = "it is left as it is; move a part to another file, and IMPORT that";
        return Some(Finding::new(Code::Limit, Span::at(0), message, help));
    }
    let (after, mistakes) = parse(formatted);
    let span = match first_difference(file, &after) {
        Some(span) => span,
        None if mistakes.is_empty() => return None,
        None => Span::at(0),
    };
    let message = "formatting would change what this means";
    let help = "the file is left as it is; write this part more plainly, and format it again";
    Some(Finding::new(Code::UnexpectedText, span, message, help))
}

fn lay_out(text: &str, file: &File) -> String {
    let mut layout = Layout {
        imports: file.imports.iter().map(|line| line.span.start).collect(),
        blocks: file.blocks.iter().map(|block| block.span.start).collect(),
        keys: file.entries().map(|entry| entry.key.span.start).collect(),
        ..Layout::default()
    };
    let mut end = 0;
    let mut gap = String::new();
    for token in tokens(text, Span::new(0, text.len()), file) {
        gap += &text[end..token.span.start];
        end = token.span.end;
        if !layout.drops(token) {
            layout.push(token, &std::mem::take(&mut gap));
        }
    }
    layout.text + "\n"
}

/// The part of a file that the last token was in.
#[derive(Clone, Copy, Default, PartialEq)]
enum Part {
    #[default]
    Outside,
    Import,
    Header,
    Body,
}

#[derive(Default)]
struct Layout {
    /// The offsets at which these start.
    imports: HashSet<usize>,
    blocks: HashSet<usize>,
    keys: HashSet<usize>,
    text: String,
    /// The last token that was not a comment.
    previous: String,
    previous_is_sign: bool,
    after_comment: bool,
    part: Part,
    /// A block has closed, and the blank line after it is still to come.
    block_ended: bool,
    /// For each open bracket, itself and the indent of its line.
    brackets: Vec<(char, usize)>,
    indent: usize,
}

impl Layout {
    fn drops(&self, token: Token) -> bool {
        match token.kind {
            TokenKind::Quote => true,
            TokenKind::Comment => token.text.starts_with("```") || token.text.starts_with("~~~"),
            TokenKind::Symbol if token.text == ":" => self.part != Part::Body,
            TokenKind::Symbol => matches!(token.text, "," | ";") && self.brackets.is_empty(),
            _ => false,
        }
    }

    fn push(&mut self, token: Token, gap: &str) {
        let is_comment = token.kind == TokenKind::Comment;
        let starts_import = self.imports.contains(&token.span.start);
        let starts_block = self.blocks.contains(&token.span.start);
        let word = if starts_import || starts_block {
            token.text.to_uppercase()
        } else {
            self.spelling(token)
        };
        let starts_line =
            starts_import || starts_block || self.keys.contains(&token.span.start) || word == "}";
        let newlines = gap.matches('\n').count();
        let joins_header = self.part == Part::Header && !self.after_comment && !is_comment;
        if self.text.is_empty() {
            // Nothing comes before the first word.
        } else if starts_line || (newlines > 0 && !joins_header) {
            let hugs = word == "}" || (self.previous == "{" && !self.after_comment);
            let ends_imports = starts_block && self.part == Part::Import && !self.after_comment;
            let blank = self.block_ended || ends_imports || (newlines > 1 && !hugs);
            self.block_ended = false;
            self.text += if blank { "\n\n" } else { "\n" };
            self.indent = match self.brackets.last() {
                Some(&(_, indent)) if matches!(word.as_str(), ")" | "]") => indent,
                Some(&(_, indent)) => indent + 2,
                None if self.part != Part::Body || word == "}" => 0,
                None if starts_line || is_comment => 2,
                None => 4,
            };
            self.text += &" ".repeat(self.indent);
        } else if word == ".." && self.previous.ends_with('.') && !self.after_comment {
            // The point of `1.` would run into the `..` after it.
            self.text += "0";
        } else {
            self.text += &" ".repeat(self.spaces_before(&word, is_comment, gap));
        }
        self.text += &word;
        self.after_comment = is_comment;
        if starts_import {
            self.part = Part::Import;
        } else if starts_block {
            self.part = Part::Header;
        }
        if !is_comment {
            self.note(word);
        }
    }

    fn spelling(&self, token: Token) -> String {
        match token.kind {
            TokenKind::Comment => token.text.trim_end().into(),
            TokenKind::Number => {
                // The point of `.9` would run into the `..` before it.
                let needs_zero = self.previous == ".." && token.text.starts_with('.');
                let mut number = String::from(if needs_zero { "0" } else { "" });
                let kept = token.text.chars().filter(|&c| !is_blank(c));
                number.extend(kept.map(|c| if c.is_ascii() { c } else { '-' }));
                number
            }
            // In brackets, dots are not a range but an ellipsis.
            TokenKind::Operator("..") if !self.brackets.is_empty() => "...".into(),
            TokenKind::Operator(standard) => standard.into(),
            TokenKind::Path(name) => quoted(name),
            _ => token.text.into(),
        }
    }

    fn spaces_before(&self, word: &str, is_comment: bool, gap: &str) -> usize {
        let previous = self.previous.as_str();
        let in_list = matches!(self.brackets.last(), Some(('[', _)));
        if is_comment || self.after_comment {
            let may_touch = matches!(word, ")" | "]" | "," | ":")
                || (!self.after_comment && matches!(previous, "(" | "["));
            gap.chars().count().max(usize::from(!may_touch))
        } else if in_list && matches!(previous, "," | "[") {
            // Authors line up their grids.
            gap.chars().count()
        } else {
            let tight = matches!(word, ")" | "]" | "," | ":" | "^" | "..")
                || matches!(previous, "(" | "[" | "^" | "..")
                || self.previous_is_sign
                || (word == "(" && ends_operand(previous));
            usize::from(!tight)
        }
    }

    fn note(&mut self, word: String) {
        match word.as_str() {
            "(" => self.brackets.push(('(', self.indent)),
            "[" => self.brackets.push(('[', self.indent)),
            ")" | "]" => drop(self.brackets.pop()),
            "{" => self.part = Part::Body,
            "}" => {
                self.part = Part::Outside;
                self.block_ended = true;
            }
            _ => {}
        }
        self.previous_is_sign = matches!(word.as_str(), "-" | "+") && !ends_operand(&self.previous);
        self.previous = word;
    }
}

fn ends_operand(word: &str) -> bool {
    let is_logic = ["and", "or", "not", "in"]
        .iter()
        .any(|logic| word.eq_ignore_ascii_case(logic));
    !is_logic
        && word != ".."
        && word.ends_with(|c: char| c.is_ascii_alphanumeric() || "_.)]".contains(c))
}
