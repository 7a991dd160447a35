//! Finds a strategy's errors, warnings and notes, as `augur check` does.
//!
//! ```
//! use augur::check::{Options, check};
//! use augur::source::Sources;
//!
//! let sources = Sources::from_text("SEARCH {} COMPONENT empty_cells { formula: cuont }");
//! let report = check(&sources, [], &Options::default());
//! assert_eq!(report.diagnostics[0].fix()[0].text, "count");
//! ```

pub use crate::diagnostic::{Location, Replacement};

use crate::diagnostic::{Diagnostic, Finding, Severity};
use crate::error::Error;
use crate::lint::diagnose;
use crate::source::Sources;
use serde::Serialize;

/// How to [`check`].
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Values in place of those parameters' own.
    pub overrides: Vec<(String, f64)>,
    /// A warning fails the check too.
    pub deny_warnings: bool,
}

/// What [`check`] finds in one file. It serialises to the JSON of `augur check`.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    /// The file's name.
    pub path: String,
    /// Whether it passes.
    pub ok: bool,
    /// The file that it was checked through, which imports it and has what it lacks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub part_of: Option<String>,
    /// In the order of their places.
    pub diagnostics: Vec<Diagnostic>,
}

/// Checks a file. One that is only a part is checked through the first of `others` that imports it
/// and completes it.
pub fn check<'a>(
    file: &'a Sources,
    others: impl IntoIterator<Item = &'a Sources>,
    options: &Options,
) -> Report {
    let importer = others.into_iter().find(|other| other.completes(file));
    let sources = importer.unwrap_or(file);
    let mut findings = diagnose(sources, &options.overrides);
    if importer.is_some() {
        findings.retain(|found| sources.file_at(found.span.start).origin == file.root().origin);
    }
    let fails = |found: &Finding| match found.code.severity() {
        Severity::Error => true,
        Severity::Warning => options.deny_warnings,
        Severity::Note => false,
    };
    Report {
        path: file.name().into(),
        ok: !findings.iter().any(fails),
        part_of: importer.map(|importer| importer.name().into()),
        diagnostics: sources.locate(&findings),
    }
}

impl Report {
    /// For a file that gave this error when it was opened.
    pub fn unreadable(path: &str, error: &Error) -> Self {
        Self {
            path: path.into(),
            ok: false,
            part_of: None,
            diagnostics: error.diagnostics().to_vec(),
        }
    }
}
