//! The first pass: imports, blocks, entries and comments.

use super::{Block, Entry, Expr, ExprKind, File, Import, Name, Value};
use super::{Grammar, MAX_FILE_BYTES, Pair, Rule, is_blank, mistakes, span_of, value};
use crate::diagnostic::{Code, Finding, Span};
use pest::Parser;

pub fn parse(text: &str) -> (File, Vec<Finding>) {
    parse_from(text, 0)
}

/// Parses the file that starts at `start` and runs to the end of `text`. Spans are into `text`.
pub fn parse_from(text: &str, start: usize) -> (File, Vec<Finding>) {
    let mut outline = Outline {
        text,
        start,
        blanked: " ".repeat(start),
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
    start: usize,
    /// The text with spaces in place of comments, so that offsets stay the same.
    blanked: String,
    file: File,
    diagnostics: Vec<Finding>,
}

impl<'text> Outline<'text> {
    fn pairs(&self) -> Result<Pair<'text>, Box<Finding>> {
        let text = &self.text[self.start..];
        let refuse = |code, message: &str, help| {
            Box::new(Finding::new(code, Span::at(self.start), message, help))
        };
        if text.len() > MAX_FILE_BYTES {
            let limit = MAX_FILE_BYTES / 1024;
            let message = format!("the file is larger than the limit of {limit} KB");
            let help = "check that this is a strategy file";
            return Err(refuse(Code::Limit, &message, help));
        }
        let not_text = || {
            let help = "save the strategy as plain text";
            refuse(Code::Unreadable, "this is not a text file", help)
        };
        if text.contains('\0') {
            return Err(not_text());
        }
        Grammar::parse(Rule::file, text)
            .ok()
            .and_then(|mut pairs| pairs.next())
            .ok_or_else(not_text)
    }

    fn span(&self, pair: &Pair) -> Span {
        span_of(pair, self.start)
    }

    /// A pair's span without the blanks and comments at its ends.
    fn trimmed(&self, pair: &Pair) -> Span {
        let span = self.span(pair);
        let kept = span.of(&self.blanked).trim_end_matches(is_blank);
        let end = span.start + kept.len();
        Span::new(end - kept.trim_start_matches(is_blank).len(), end)
    }

    fn name(&self, pair: &Pair) -> Name {
        Name {
            text: pair.as_str().into(),
            span: self.span(pair),
        }
    }

    fn error(&mut self, code: Code, span: Span, message: &str, help: &str) {
        self.diagnostics
            .push(Finding::new(code, span, message, help));
    }

    fn read_file(&mut self, root: Pair) {
        self.read_comments(&root);
        let mut follows_stray = false;
        for pair in root.into_inner() {
            let rule = pair.as_rule();
            match rule {
                Rule::import => self.read_import(pair),
                Rule::block => self.read_block(pair),
                // A run of stray lines is one mistake.
                Rule::stray if !follows_stray => {
                    self.file.has_stray_text = true;
                    let import = self.file.imports.last().map(|import| import.span);
                    let stray = mistakes::stray(&self.blanked, self.trimmed(&pair), import);
                    self.file.has_broken_import |= stray.code == Code::BadImport;
                    self.diagnostics.push(stray);
                }
                _ => continue,
            }
            follows_stray = rule == Rule::stray;
        }
    }

    fn read_comments(&mut self, root: &Pair) {
        let pairs = root.clone().into_inner().flatten();
        for comment in pairs.filter(|pair| pair.as_rule() == Rule::comment) {
            let span = self.span(&comment);
            self.blanked += &self.text[self.blanked.len()..span.start];
            self.blanked += &" ".repeat(comment.as_str().len());
            self.file.comments.push(span);
            let body = comment.as_str().strip_prefix("/*");
            if body.is_some_and(|body| !body.ends_with("*/")) {
                self.file.has_stray_text = true;
                let opening = Span::new(span.start, span.start + 2);
                let message = "this comment is never closed";
                self.error(Code::Unclosed, opening, message, "end it with `*/`");
            }
        }
        self.blanked += &self.text[self.blanked.len()..];
    }

    fn read_import(&mut self, pair: Pair) {
        let span = self.trimmed(&pair);
        let mut parts = pair.into_inner();
        let written = parts.find(|part| matches!(part.as_rule(), Rule::quoted | Rule::bare_target));
        let is_empty = |written: &Pair| written.as_str().chars().all(|c| "\"'“”‘’".contains(c));
        let Some(written) = written.filter(|written| !is_empty(written)) else {
            self.file.has_broken_import = true;
            let help = "write a shipped name, as in `IMPORT champion`, or a path, as in `IMPORT \"base.strat\"`";
            return self.error(Code::MissingValue, span, "IMPORT names no file", help);
        };
        let is_path =
            written.as_rule() == Rule::quoted || written.as_str().contains(['.', '/', '\\']);
        match self.file_name(written) {
            Some(target) => self.file.imports.push(Import {
                target,
                is_path,
                span,
            }),
            None => self.file.has_broken_import = true,
        }
    }

    /// Reads a file's name, with or without quotes.
    fn file_name(&mut self, pair: Pair) -> Option<Name> {
        let mut name = self.name(&pair);
        if pair.as_rule() != Rule::quoted {
            return Some(name);
        }
        let mut parts = pair.into_inner();
        let inside = self.name(&parts.next()?);
        if parts.next().is_none() {
            let opening = Span::new(name.span.start, inside.span.start);
            let message = "this quote is never closed";
            self.error(
                Code::Unclosed,
                opening,
                message,
                "close it on the same line",
            );
            return None;
        }
        name.text = inside.text;
        Some(name)
    }

    fn read_block(&mut self, pair: Pair) {
        let span = self.trimmed(&pair);
        let runs_into_comment = self.span(&pair).end == self.text.len()
            && self
                .diagnostics
                .first()
                .is_some_and(|first| first.code == Code::Unclosed && first.span.start > span.start);
        let mut words = Vec::new();
        let mut entries = Vec::new();
        let mut imports = Vec::new();
        let mut opened = false;
        let mut closing = None;
        let mut has_junk = runs_into_comment;
        for part in pair.into_inner() {
            match part.as_rule() {
                Rule::header => {
                    for word in part.into_inner() {
                        match word.as_rule() {
                            Rule::keyword | Rule::name => words.push(self.name(&word)),
                            rule => opened |= rule == Rule::open,
                        }
                    }
                }
                Rule::entry | Rule::file_entry => entries.extend(self.read_entry(part)),
                Rule::import => {
                    imports.push(self.trimmed(&part));
                    self.read_import(part);
                }
                Rule::junk => {
                    has_junk = true;
                    let help = "each entry is a name, a colon and a value, such as `max_depth: 8`";
                    let span = self.trimmed(&part);
                    self.error(Code::StrayText, span, "expected `key: value`", help);
                }
                Rule::close => closing = Some(self.span(&part).start),
                _ => {}
            }
        }
        let block = Block {
            keyword: words.remove(0),
            words,
            entries,
            span,
            closing: closing.unwrap_or(span.end),
            has_junk,
        };
        let header = block.header();
        let unclosed = |message, help| Finding::new(Code::Unclosed, header, message, help);
        if !opened {
            let diagnostic = unclosed("this block has no `{`", "open it with `{`");
            self.diagnostics
                .push(diagnostic.fix(Span::at(header.end), " {"));
        } else if closing.is_some() {
            for import in imports {
                self.refuse_inner_import(import, span);
            }
        } else if !runs_into_comment {
            let diagnostic = unclosed("this block is never closed", "end it with `}`");
            self.diagnostics
                .push(diagnostic.fix(Span::at(span.end), "\n}"));
        }
        self.file.blocks.push(block);
    }

    fn refuse_inner_import(&mut self, import: Span, block: Span) {
        let message = "IMPORT cannot be inside a block";
        let diagnostic = Finding::new(Code::StrayText, import, message, "move it above the block")
            .fix(
                Span::at(block.start),
                format!("{}\n\n", import.of(self.text)),
            )
            .fix(import, "");
        self.diagnostics.push(diagnostic);
    }

    fn read_entry(&mut self, pair: Pair) -> Option<Entry> {
        let span = self.trimmed(&pair);
        let mut parts = pair.into_inner();
        let mut head = parts.next()?.into_inner();
        let key = self.name(&head.next()?);
        let mut parameters = None;
        let mut before_sign = key.span.end;
        let mut sign = None;
        for part in head {
            match part.as_rule() {
                Rule::parameters => {
                    before_sign = self.span(&part).end;
                    let names = part
                        .into_inner()
                        .filter(|word| word.as_rule() == Rule::name);
                    parameters = Some(names.map(|name| self.name(&name)).collect());
                }
                Rule::assign => sign = Some(self.span(&part)),
                _ => {}
            }
        }
        let help = "put a colon between a key and its value";
        match sign {
            Some(sign) if sign.of(self.text) == ":" => {}
            Some(sign) => {
                // The fix takes the blanks before the sign too, but no comment.
                let kept = self.text[before_sign..sign.start].trim_end_matches(is_blank);
                let replaced = Span::new(before_sign + kept.len(), sign.end);
                let message = "expected `:`, found `=`";
                let diagnostic = Finding::new(Code::MissingColon, sign, message, help);
                self.diagnostics.push(diagnostic.fix(replaced, ":"));
            }
            None => {
                let message = format!("expected `:` after `{}`", key.text);
                let diagnostic = Finding::new(Code::MissingColon, key.span, message, help);
                self.diagnostics
                    .push(diagnostic.fix(Span::at(before_sign), ":"));
            }
        }
        let written = parts.find(|part| part.as_rule() != Rule::comment)?;
        let value = self.read_value(written, &key);
        Some(Entry {
            key,
            parameters,
            value,
            span,
        })
    }

    fn read_value(&mut self, pair: Pair, key: &Name) -> Option<Value> {
        if pair.as_rule() != Rule::raw_value {
            let Name { text, span } = self.file_name(pair)?;
            let kind = ExprKind::Text(text);
            return Some(Value {
                expr: Expr { kind, span },
                range: None,
            });
        }
        match value::parse(&self.blanked, self.trimmed(&pair), key) {
            Ok(value) => Some(value),
            Err(diagnostic) => {
                self.diagnostics.push(*diagnostic);
                None
            }
        }
    }
}
