//! A finding with its files, lines and columns. It serialises as `augur check --json` has it.

use super::render::{Excerpt, render};
use super::{Code, Finding, Severity, Span};
use serde::Serialize;
use std::{fmt, sync::Arc};

/// An error, a warning or a note about one place in a strategy.
///
/// It prints as `augur check` shows it, with the lines in question and without colour.
#[derive(Clone, Serialize)]
pub struct Diagnostic {
    severity: Severity,
    code: Code,
    message: String,
    #[serde(flatten)]
    location: Location,
    help: String,
    fix: Vec<Replacement>,
    imported_at: Vec<Location>,
    #[serde(skip)]
    to_render: (Finding, Arc<[Excerpt]>),
}

/// A stretch of a file. Lines and columns count from 1, and columns count characters.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Location {
    /// The file's name.
    pub path: String,
    /// Of the first character.
    pub line: usize,
    /// Of the first character.
    pub column: usize,
    /// Just after the last character.
    pub end_line: usize,
    /// Just after the last character.
    pub end_column: usize,
}

/// Text to put in place of a stretch of a file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Replacement {
    /// What is replaced.
    #[serde(flatten)]
    pub location: Location,
    /// What takes its place.
    pub text: String,
}

impl Diagnostic {
    pub(crate) fn new(
        finding: &Finding,
        imports: impl Iterator<Item = Span>,
        locate: impl Fn(Span) -> Location,
        files: Arc<[Excerpt]>,
    ) -> Self {
        let fix = finding.fix.iter().map(|edit| Replacement {
            location: locate(edit.span),
            text: edit.text.clone(),
        });
        Self {
            severity: finding.code.severity(),
            code: finding.code,
            message: finding.message.clone(),
            location: locate(finding.span),
            help: finding.help.clone(),
            fix: fix.collect(),
            imported_at: imports.map(&locate).collect(),
            to_render: (finding.clone(), files),
        }
    }

    pub(crate) fn unreadable(name: &str, message: &str, help: &str) -> Self {
        let finding = Finding::new(Code::Unreadable, Span::at(0), message, help);
        let start = |_| Location {
            path: name.into(),
            line: 1,
            column: 1,
            end_line: 1,
            end_column: 1,
        };
        let empty = Excerpt {
            path: name.into(),
            text: String::new(),
            start: 0,
        };
        Self::new(&finding, std::iter::empty(), start, Arc::new([empty]))
    }

    /// How serious it is.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// A stable name for this kind of mistake, such as `unknown-key`.
    pub fn code(&self) -> &str {
        self.code.name()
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
        &self.location.path
    }

    /// The line, counted from 1.
    pub fn line(&self) -> usize {
        self.location.line
    }

    /// The column in characters, counted from 1.
    pub fn column(&self) -> usize {
        self.location.column
    }

    /// Where it starts and ends.
    pub fn location(&self) -> &Location {
        &self.location
    }

    /// Replacements that together do what [`help`](Self::help) says. There may be none.
    pub fn fix(&self) -> &[Replacement] {
        &self.fix
    }

    /// As it prints, or with a terminal's colours.
    pub fn render(&self, colour: bool) -> String {
        let note = |at: &Location| format!("imported at {}:{}:{}", at.path, at.line, at.column);
        let notes: Vec<String> = self.imported_at.iter().map(note).collect();
        let (finding, files) = &self.to_render;
        render(finding, files, &notes, colour)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.render(false).trim_end())
    }
}

impl fmt::Debug for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Diagnostic")
            .field("code", &self.code())
            .field("message", &self.message)
            .field("location", &self.location)
            .finish_non_exhaustive()
    }
}
