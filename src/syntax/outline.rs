//! The first pass: blocks, entries and comments.

use super::{
    Block, Entry, File, Grammar, MAX_FILE_BYTES, Name, Pair, Rule, is_blank, span_of, value,
};
use crate::diagnostic::{Code, Diagnostic, Span};
use pest::Parser;

pub fn parse(text: &str) -> (File, Vec<Diagnostic>) {
    let mut outline = Outline {
        text,
        blanked: String::new(),
        file: File::default(),
        diagnostics: Vec::new(),
    };
    match outline.pairs() {
        Ok(root) => outline.read_file(root),
        Err(diagnostic) => {
            outline.file.has_stray_text = true;
            outline.diagnostics.push(*diagnostic);
        }
    }
    (outline.file, outline.diagnostics)
}

struct Outline<'text> {
    text: &'text str,
    /// The text with spaces in place of comments, so that offsets stay the same.
    blanked: String,
    file: File,
    diagnostics: Vec<Diagnostic>,
}

fn name(pair: &Pair) -> Name {
    Name {
        text: pair.as_str().into(),
        span: span_of(pair, 0),
    }
}

impl<'text> Outline<'text> {
    fn pairs(&self) -> Result<Pair<'text>, Box<Diagnostic>> {
        let refuse = |code, message: String, help| {
            Box::new(Diagnostic::new(code, Span::at(0), message, help))
        };
        if self.text.len() > MAX_FILE_BYTES {
            let message = format!(
                "the file is larger than the limit of {} KB",
                MAX_FILE_BYTES / 1024
            );
            return Err(refuse(
                Code::Limit,
                message,
                "check that this is a strategy file",
            ));
        }
        let not_text = || {
            refuse(
                Code::Unreadable,
                "this is not a text file".into(),
                "save the strategy as plain text",
            )
        };
        if self.text.contains('\0') {
            return Err(not_text());
        }
        Grammar::parse(Rule::file, self.text)
            .ok()
            .and_then(|mut pairs| pairs.next())
            .ok_or_else(not_text)
    }

    fn read_file(&mut self, root: Pair) {
        self.read_comments(&root);
        let mut follows_stray = false;
        for pair in root.into_inner() {
            match pair.as_rule() {
                Rule::block => {
                    self.read_block(pair);
                    follows_stray = false;
                }
                // A run of stray lines is one mistake.
                Rule::stray if !follows_stray => {
                    follows_stray = true;
                    self.file.has_stray_text = true;
                    let span = self.trimmed(span_of(&pair, 0));
                    let (message, help) = match pair.as_str().starts_with('}') {
                        true => (
                            "this `}` closes nothing",
                            "remove it, or look for a `}` too many above",
                        ),
                        false => (
                            "this text is outside every block",
                            "put `key: value` lines inside a block such as `SEARCH { … }`; start a comment with `//`",
                        ),
                    };
                    self.diagnostics
                        .push(Diagnostic::new(Code::StrayText, span, message, help));
                }
                _ => {}
            }
        }
    }

    fn read_comments(&mut self, root: &Pair) {
        for pair in root
            .clone()
            .into_inner()
            .flatten()
            .filter(|pair| pair.as_rule() == Rule::comment)
        {
            let (span, comment) = (span_of(&pair, 0), pair.as_str());
            self.blanked += &self.text[self.blanked.len()..span.start];
            self.blanked += &" ".repeat(comment.len());
            self.file.comments.push(span);
            if comment
                .strip_prefix("/*")
                .is_some_and(|body| !body.ends_with("*/"))
            {
                self.file.has_stray_text = true;
                let opening = Span::new(span.start, span.start + 2);
                let message = "this comment is never closed";
                self.diagnostics.push(Diagnostic::new(
                    Code::Unclosed,
                    opening,
                    message,
                    "end it with `*/`",
                ));
            }
        }
        self.blanked += &self.text[self.blanked.len()..];
    }

    /// A span without the blanks and comments at its ends.
    fn trimmed(&self, span: Span) -> Span {
        let kept = span.of(&self.blanked).trim_end_matches(is_blank);
        let end = span.start + kept.len();
        Span::new(end - kept.trim_start_matches(is_blank).len(), end)
    }

    fn read_block(&mut self, pair: Pair) {
        let span = self.trimmed(span_of(&pair, 0));
        let runs_into_comment = pair.as_span().end() == self.text.len()
            && self
                .diagnostics
                .first()
                .is_some_and(|first| first.code == Code::Unclosed && first.span.start > span.start);
        let (mut words, mut entries) = (Vec::new(), Vec::new());
        let (mut opened, mut closing, mut has_junk) = (false, None, runs_into_comment);
        for part in pair.into_inner() {
            match part.as_rule() {
                Rule::header => {
                    for word in part.into_inner() {
                        match word.as_rule() {
                            Rule::keyword | Rule::name => words.push(name(&word)),
                            rule => opened |= rule == Rule::open,
                        }
                    }
                }
                Rule::entry => entries.extend(self.read_entry(part)),
                Rule::junk => {
                    has_junk = true;
                    let help = "each entry is a name, a colon and a value, such as `max_depth: 8`";
                    let span = self.trimmed(span_of(&part, 0));
                    self.diagnostics.push(Diagnostic::new(
                        Code::StrayText,
                        span,
                        "expected `key: value`",
                        help,
                    ));
                }
                Rule::close => closing = Some(part.as_span().start()),
                _ => {}
            }
        }
        let keyword = words.remove(0);
        let block = Block {
            keyword,
            words,
            entries,
            span,
            closing: closing.unwrap_or(span.end),
            has_junk,
        };
        let header = block.header();
        if !opened {
            let diagnostic = Diagnostic::new(
                Code::Unclosed,
                header,
                "this block has no `{`",
                "open it with `{`",
            );
            self.diagnostics
                .push(diagnostic.fix(Span::at(header.end), " {"));
        } else if closing.is_none() && !runs_into_comment {
            let diagnostic = Diagnostic::new(
                Code::Unclosed,
                header,
                "this block is never closed",
                "end it with `}`",
            );
            self.diagnostics
                .push(diagnostic.fix(Span::at(span.end), "\n}"));
        }
        self.file.blocks.push(block);
    }

    fn read_entry(&mut self, pair: Pair) -> Option<Entry> {
        let span = self.trimmed(span_of(&pair, 0));
        let mut parts = pair.into_inner();
        let (head, raw_value) = (parts.next()?, parts.next()?);
        let mut head = head.into_inner();
        let key = name(&head.next()?);
        let (mut parameters, mut before_sign, mut sign) = (None, key.span.end, None);
        for part in head {
            if part.as_rule() == Rule::parameters {
                before_sign = part.as_span().end();
                parameters = Some(
                    part.into_inner()
                        .map(|parameter| name(&parameter))
                        .collect(),
                );
            } else {
                sign = Some(span_of(&part, 0));
            }
        }
        let help = "put a colon between a key and its value";
        match sign {
            Some(sign) if sign.of(self.text) == ":" => {}
            Some(sign) => self.diagnostics.push(
                Diagnostic::new(Code::MissingColon, sign, "expected `:`, found `=`", help)
                    .fix(Span::new(before_sign, sign.end), ":"),
            ),
            None => self.diagnostics.push(
                Diagnostic::new(
                    Code::MissingColon,
                    key.span,
                    format!("expected `:` after `{}`", key.text),
                    help,
                )
                .fix(Span::at(before_sign), ":"),
            ),
        }
        let value = value::parse(&self.blanked, self.trimmed(span_of(&raw_value, 0)), &key);
        let value = value
            .map_err(|diagnostic| self.diagnostics.push(*diagnostic))
            .ok();
        Some(Entry {
            key,
            parameters,
            value,
            span,
        })
    }
}
