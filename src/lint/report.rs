//! What `augur check` finds in one file, as data. It serialises to that command's JSON.

use super::diagnose_sources;
use crate::diagnostic::{Code, Diagnostic, Severity, Span};
use crate::source::{MemoryFiles, Origin, Sources};
use serde::Serialize;
use std::sync::Arc;

#[derive(Clone, Debug, Default)]
pub struct CheckOptions {
    /// Values in place of those parameters' own.
    pub overrides: Vec<(String, f64)>,
    /// A warning fails the check too.
    pub deny_warnings: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct CheckReport {
    pub path: String,
    pub ok: bool,
    /// The file that it was checked through, which imports it and has what it lacks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub part_of: Option<String>,
    pub diagnostics: Vec<LocatedDiagnostic>,
    /// The same diagnostics, and the text that they point into.
    #[serde(skip)]
    to_render: (Vec<Diagnostic>, Sources),
}

#[derive(Clone, Debug, Serialize)]
pub struct LocatedDiagnostic {
    pub severity: Severity,
    pub code: Code,
    pub message: String,
    #[serde(flatten)]
    pub location: Location,
    pub help: String,
    /// Edits that together do what `help` says.
    pub fix: Vec<LocatedEdit>,
    /// The IMPORT lines that lead to it, from the nearest to the root's.
    pub imported_at: Vec<Location>,
}

#[derive(Clone, Debug, Serialize)]
pub struct LocatedEdit {
    #[serde(flatten)]
    pub location: Location,
    pub text: String,
}

/// Lines and columns count from 1, and columns count characters. The end is just after the last
/// character.
#[derive(Clone, Debug, Serialize)]
pub struct Location {
    pub path: String,
    pub line: usize,
    pub column: usize,
    pub end_line: usize,
    pub end_column: usize,
}

impl CheckReport {
    /// Checks a file. One that is only a part is checked through the first of `others` that
    /// imports it and completes it.
    pub fn new<'a>(
        file: &'a Sources,
        others: impl IntoIterator<Item = &'a Sources>,
        options: &CheckOptions,
    ) -> Self {
        let root = file.root();
        let importer = others.into_iter().find(|other| other.completes(file));
        let sources = importer.unwrap_or(file);
        let mut diagnostics = diagnose_sources(sources, &options.overrides);
        if importer.is_some() {
            diagnostics.retain(|found| sources.file_at(found.span.start).origin == root.origin);
        }
        let fails = |diagnostic: &Diagnostic| match diagnostic.code.severity() {
            Severity::Error => true,
            Severity::Warning => options.deny_warnings,
            Severity::Note => false,
        };
        Self {
            path: root.name.clone(),
            ok: !diagnostics.iter().any(fails),
            part_of: importer.map(|importer| importer.root().name.clone()),
            diagnostics: diagnostics
                .iter()
                .map(|found| locate(sources, found))
                .collect(),
            to_render: (diagnostics, sources.clone()),
        }
    }

    /// For a file that could not be read.
    pub fn unreadable(path: &str, error: Diagnostic) -> Self {
        let empty = Sources::new(path, Origin::Text, "", Arc::new(MemoryFiles::default()));
        Self {
            path: path.into(),
            ok: false,
            part_of: None,
            diagnostics: vec![locate(&empty, &error)],
            to_render: (vec![error], empty),
        }
    }

    /// Each diagnostic, drawn with the lines in question.
    pub fn render(&self, colour: bool) -> impl Iterator<Item = String> {
        let (diagnostics, sources) = &self.to_render;
        diagnostics
            .iter()
            .map(move |found| sources.render(found, colour))
    }
}

fn locate(sources: &Sources, diagnostic: &Diagnostic) -> LocatedDiagnostic {
    let location = |span: Span| {
        let (start, end) = (sources.place(span.start), sources.place(span.end));
        Location {
            path: start.file.name.clone(),
            line: start.line,
            column: start.column,
            end_line: end.line,
            end_column: end.column,
        }
    };
    let edits = diagnostic.fix.iter().map(|edit| LocatedEdit {
        location: location(edit.span),
        text: edit.text.clone(),
    });
    LocatedDiagnostic {
        severity: diagnostic.code.severity(),
        code: diagnostic.code,
        message: diagnostic.message.clone(),
        location: location(diagnostic.span),
        help: diagnostic.help.clone(),
        fix: edits.collect(),
        imported_at: sources.chain(diagnostic.span).map(location).collect(),
    }
}
