use crate::diagnostic as inner;
use crate::source::Sources;
use std::fmt;

/// An error, a warning or a note about one place in a strategy.
///
/// It prints as `augur check` shows it, with the lines in question and without colour.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    severity: Severity,
    code: &'static str,
    message: String,
    help: String,
    file: String,
    line: usize,
    column: usize,
    report: String,
}

/// How serious a [`Diagnostic`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// The strategy cannot be loaded.
    Error,
    /// The strategy plays, but likely not as its author meant.
    Warning,
    /// Something that is worth knowing.
    Note,
}

impl Diagnostic {
    pub(super) fn new(diagnostic: &inner::Diagnostic, sources: &Sources) -> Self {
        let place = sources.place(diagnostic.span.start);
        Self {
            severity: match diagnostic.code.severity() {
                inner::Severity::Error => Severity::Error,
                inner::Severity::Warning => Severity::Warning,
                inner::Severity::Note => Severity::Note,
            },
            code: diagnostic.code.name(),
            message: diagnostic.message.clone(),
            help: diagnostic.help.clone(),
            file: place.file.name.clone(),
            line: place.line,
            column: place.column,
            report: sources.render(diagnostic, false).trim_end().into(),
        }
    }

    /// How serious it is.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// A stable name for this kind of mistake, such as `unknown-key`.
    pub fn code(&self) -> &str {
        self.code
    }

    /// What is wrong, in one sentence.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What to do about it.
    pub fn help(&self) -> &str {
        &self.help
    }

    /// The name of the file, which may be one that the strategy imports.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The line, counted from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The column in characters, counted from 1.
    pub fn column(&self) -> usize {
        self.column
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.report)
    }
}
