//! Runs the checker and the lint on a document. Neither solves a table or trains.

use super::workspace::Imports;
use super::{Result, Workspace};
use crate::diagnostic::{Code, Finding, Severity, Span};
use crate::lint::diagnose;
use crate::source::Sources;
use crate::strategy::{StrategyModel, check_sources};

/// What a check found in a document. [`Workspace::diagnostics`] reads it.
pub struct Analysis {
    pub(super) document: String,
    pub(super) sources: Sources,
    /// Present if there is no error.
    pub(super) strategy: Option<StrategyModel>,
    pub(super) errors: Vec<Finding>,
    pub(super) warnings: Vec<Finding>,
    /// The document's own, even if it was checked through an importer.
    imports: Imports,
}

/// A document's warnings and notes, for [`Analysis::set_warnings`].
pub struct Warnings {
    /// What they point into.
    text: String,
    found: Vec<Finding>,
}

impl Analysis {
    /// Takes warnings that may be of an earlier text. Those that an edit has touched since then are
    /// dropped, and the others move with their text.
    pub fn set_warnings(&mut self, warnings: Warnings) {
        self.warnings = carry(warnings, self.sources.text());
    }

    /// Its warnings, to hand on to the next analysis of the same document.
    pub fn into_warnings(self) -> Warnings {
        Warnings {
            text: self.sources.text().into(),
            found: self.warnings,
        }
    }
}

impl Workspace {
    /// Finds a document's errors.
    pub fn check(&self, name: &str) -> Result<Analysis> {
        let own = self.own_sources(self.document(name)?);
        let imports = Imports::of(&own);
        let sources = self.whole(own);
        let checked = check_sources(&sources, &[]);
        Ok(Analysis {
            document: name.into(),
            sources,
            strategy: checked.strategy,
            errors: checked.diagnostics,
            warnings: Vec::new(),
            imports,
        })
    }

    /// Finds a document's warnings, by scoring a few hundred positions. It is slower than a check.
    pub fn lint(&self, name: &str) -> Result<Warnings> {
        let sources = self.whole(self.own_sources(self.document(name)?));
        let mut found = diagnose(&sources, &[]);
        found.retain(|found| found.code.severity() != Severity::Error);
        let text = sources.text().into();
        Ok(Warnings { text, found })
    }

    /// Notes what the checked document imports, without a [`scan`](Self::scan). If that has changed
    /// it gives true, and the other documents need a new check.
    pub fn update_imports(&mut self, analysis: &Analysis) -> bool {
        let document = self.document(&analysis.document).ok();
        let path = document.and_then(|open| Some(open.origin.path()?.to_path_buf()));
        path.is_some_and(|path| self.set_imports(&path, analysis.imports.clone()))
    }

    /// Whether an edit of the document `edited` may put `analysis` out of date.
    pub fn affects(&self, edited: &str, analysis: &Analysis) -> bool {
        let Ok(edited) = self.document(edited) else {
            return false;
        };
        let mut files = analysis.sources.files().iter();
        let mut errors = analysis.errors.iter();
        files.any(|file| file.origin == edited.origin)
            || errors.any(|error| error.code == Code::BadImport)
    }
}

/// Moves warnings to their places in an edited text, and drops any that the edit touches.
fn carry(warnings: Warnings, new: &str) -> Vec<Finding> {
    let old = warnings.text.as_str();
    if old == new {
        return warnings.found;
    }
    let is_same = |(first, second): &(u8, u8)| first == second;
    let head = old.bytes().zip(new.bytes()).take_while(is_same).count();
    let tail = old
        .bytes()
        .rev()
        .zip(new.bytes().rev())
        .take_while(is_same)
        .count();
    // Where text repeats, the edit could lie in several places; all of them count as touched.
    let shortest = old.len().min(new.len());
    let start = head.min(shortest - tail);
    let end = old.len() - tail.min(shortest - head);
    let moved = |span: Span| {
        if span.end < start {
            Some(span)
        } else if span.start > end {
            let shifted = |offset: usize| offset + new.len() - old.len();
            Some(Span::new(shifted(span.start), shifted(span.end)))
        } else {
            None
        }
    };
    let carry = |mut warning: Finding| {
        warning.span = moved(warning.span)?;
        if let Some((span, _)) = &mut warning.related {
            *span = moved(*span)?;
        }
        for edit in &mut warning.fix {
            edit.span = moved(edit.span)?;
        }
        Some(warning)
    };
    warnings.found.into_iter().filter_map(carry).collect()
}
