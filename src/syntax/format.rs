//! The standard layout. It re-spaces tokens, so comments and the author's line breaks survive.

use super::{Grammar, Pair, Rule, parse};
use crate::diagnostic::Diagnostic;
use pest::Parser;
use std::collections::HashSet;

/// The text in the standard layout, or the syntax errors that prevent it.
pub fn format(text: &str) -> Result<String, Vec<Diagnostic>> {
    let (file, diagnostics) = parse(text);
    if !diagnostics.is_empty() {
        return Err(diagnostics);
    }
    let keys = file
        .blocks
        .iter()
        .flat_map(|block| &block.entries)
        .map(|entry| entry.key.span.start);
    let mut layout = Layout {
        blocks: file.blocks.iter().map(|block| block.span.start).collect(),
        keys: keys.collect(),
        ..Layout::default()
    };
    let mut end = 0;
    let mut gap = String::new();
    for token in Grammar::parse(Rule::tokens, text)
        .into_iter()
        .flatten()
        .flat_map(Pair::into_inner)
    {
        gap += &text[end..token.as_span().start()];
        end = token.as_span().end();
        if !layout.drops(&token) {
            layout.push(&token, &std::mem::take(&mut gap));
        }
    }
    Ok(layout.text + "\n")
}

#[derive(Default)]
struct Layout {
    blocks: HashSet<usize>,
    keys: HashSet<usize>,
    text: String,
    /// The last token that was not a comment.
    previous: String,
    previous_is_sign: bool,
    after_comment: bool,
    in_header: bool,
    in_block: bool,
    /// A block has closed, and the blank line after it is still to come.
    block_ended: bool,
    /// For each open bracket, itself and the indent of its line.
    brackets: Vec<(char, usize)>,
    indent: usize,
}

impl Layout {
    fn drops(&self, token: &Pair) -> bool {
        let text = token.as_str();
        matches!(token.as_rule(), Rule::quote_mark | Rule::EOI)
            || text.starts_with("```")
            || text.starts_with("~~~")
            || (matches!(text, "," | ";") && self.brackets.is_empty())
            || (text == ":" && self.in_header)
    }

    fn push(&mut self, token: &Pair, gap: &str) {
        let start = token.as_span().start();
        let (is_comment, starts_block) = (
            token.as_rule() == Rule::comment,
            self.blocks.contains(&start),
        );
        let word = if starts_block {
            token.as_str().to_uppercase()
        } else {
            spelling(token)
        };
        let starts_line = starts_block || self.keys.contains(&start) || word == "}";
        let newlines = gap.matches('\n').count();
        let joins_header = self.in_header && !self.after_comment && !is_comment;
        if self.text.is_empty() {
        } else if starts_line || (newlines > 0 && !joins_header) {
            let hugs = word == "}" || (self.previous == "{" && !self.after_comment);
            let blank = std::mem::take(&mut self.block_ended) || (newlines > 1 && !hugs);
            self.text += if blank { "\n\n" } else { "\n" };
            self.indent = match self.brackets.last() {
                Some(&(_, indent)) if matches!(word.as_str(), ")" | "]") => indent,
                Some(&(_, indent)) => indent + 2,
                None if !self.in_block || word == "}" => 0,
                None if starts_line || is_comment => 2,
                None => 4,
            };
            self.text += &" ".repeat(self.indent);
        } else {
            self.text += &" ".repeat(self.spaces_before(&word, is_comment, gap));
        }
        self.text += &word;
        self.after_comment = is_comment;
        if !is_comment {
            self.in_header |= starts_block;
            self.note(word);
        }
    }

    fn spaces_before(&self, word: &str, is_comment: bool, gap: &str) -> usize {
        let previous = self.previous.as_str();
        let in_list = self
            .brackets
            .last()
            .is_some_and(|&(bracket, _)| bracket == '[');
        if is_comment || self.after_comment {
            gap.chars().count().max(1)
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
            "(" | "[" => self
                .brackets
                .push((if word == "(" { '(' } else { '[' }, self.indent)),
            ")" | "]" => drop(self.brackets.pop()),
            "{" => (self.in_header, self.in_block) = (false, true),
            "}" => (self.in_block, self.block_ended) = (false, true),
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

fn spelling(token: &Pair) -> String {
    let text = token.as_str();
    match token.as_rule() {
        Rule::comment => text.trim_end().into(),
        Rule::number | Rule::duration => {
            let kept = text.chars().filter(|&c| !super::is_blank(c));
            kept.map(|c| if c.is_ascii() { c } else { '-' }).collect()
        }
        Rule::dots => "..".into(),
        Rule::subtract => "-".into(),
        Rule::multiply => "*".into(),
        Rule::divide => "/".into(),
        Rule::power => "^".into(),
        Rule::at_most => "<=".into(),
        Rule::at_least => ">=".into(),
        Rule::unequal => "!=".into(),
        _ => text.into(),
    }
}
