//! Errors, warnings and notes as plain data, and their rendering.
//!
//! The parser and the checker report a [`Finding`], whose places are byte offsets. With its files,
//! lines and columns it becomes a [`Diagnostic`], which is what users get.

#[allow(missing_docs, reason = "`docs/checking.md` explains each code")]
mod code;
mod located;
mod render;
mod suggest;

pub use code::Code;
pub use located::{Diagnostic, Location, Replacement};
pub use render::Excerpt;
pub use suggest::{closest, quoted_list};

/// A range of bytes in a strategy's text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    pub fn at(offset: usize) -> Self {
        Self::new(offset, offset)
    }

    pub fn to(self, last: Self) -> Self {
        Self::new(self.start, last.end)
    }

    pub fn contains(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    pub fn of(self, text: &str) -> &str {
        &text[self.start..self.end]
    }
}

/// How serious a [`Diagnostic`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// The strategy cannot be loaded.
    Error,
    /// The strategy plays, but likely not as its author meant.
    Warning,
    /// Something that is worth knowing.
    Note,
}

impl Severity {
    /// `error`, `warning` or `note`.
    pub fn name(self) -> &'static str {
        ["error", "warning", "note"][self as usize]
    }
}

/// Text to put in place of a span.
#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Edit {
    pub fn new(span: Span, text: impl Into<String>) -> Self {
        let text = text.into();
        Self { span, text }
    }
}

/// Applies edits that do not overlap.
pub fn apply_edits(text: &str, edits: &[Edit]) -> String {
    let mut edits: Vec<&Edit> = edits.iter().collect();
    edits.sort_by_key(|edit| edit.span.start);
    let (mut edited, mut copied) = (String::new(), 0);
    for edit in edits {
        edited += &text[copied..edit.span.start];
        edited += &edit.text;
        copied = edit.span.end;
    }
    edited + &text[copied..]
}

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub code: Code,
    pub span: Span,
    pub message: String,
    pub help: String,
    /// A second place that explains the first.
    pub related: Option<(Span, &'static str)>,
    /// Edits that together do what `help` says.
    pub fix: Vec<Edit>,
}

impl Finding {
    pub fn new(
        code: Code,
        span: Span,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Self {
        Self {
            code,
            span,
            message: message.into(),
            help: help.into(),
            related: None,
            fix: Vec::new(),
        }
    }

    pub fn related(mut self, span: Span, label: &'static str) -> Self {
        self.related = Some((span, label));
        self
    }

    pub fn fix(mut self, span: Span, text: impl Into<String>) -> Self {
        self.fix.push(Edit::new(span, text));
        self
    }
}
