//! What the editor is told of errors and warnings.

use super::checks::{Checks, Report};
use super::view::View;
use super::workspace::Workspace;
use crate::diagnostic::{Code, Diagnostic, Severity, Span};
use gen_lsp_types as lsp;
use gen_lsp_types::{PublishDiagnosticsParams, Uri};
use std::collections::HashMap;

/// One place at which a diagnostic is shown.
pub struct Shown<'a> {
    pub found: &'a Diagnostic,
    pub span: Span,
}

/// A diagnostic is shown in its own file. If the document imports that file, it is shown at the
/// IMPORT line too, when it stops the document from loading or lies in a shipped file.
pub fn places<'a>(view: &View, report: &'a Report) -> Vec<Shown<'a>> {
    let mut places = Vec::new();
    for found in report.errors.iter().chain(&report.warnings) {
        let has_file = view.uri(found.span).is_some();
        if has_file {
            let span = found.span;
            places.push(Shown { found, span });
        }
        let mut chain = view.sources.chain(found.span);
        if let Some(span) = chain.find(|&import| view.file().span.contains(import))
            && (!has_file || found.code.severity() == Severity::Error)
        {
            places.push(Shown { found, span });
        }
    }
    places
}

impl Shown<'_> {
    pub fn convert(&self, view: &View) -> lsp::Diagnostic {
        let found = self.found;
        let mut message = format!("{}\nhelp: {}", found.message, found.help);
        let mut related: Vec<(Span, &str)> = found.related.into_iter().collect();
        if self.span != found.span {
            let place = view.sources.place(found.span.start);
            message = format!("in {}, line {}: {message}", place.file.name, place.line);
            related.insert(0, (found.span, "here"));
        }
        let related = related.into_iter().filter_map(|(span, label)| {
            Some(lsp::DiagnosticRelatedInformation {
                location: view.location(span)?,
                message: label.into(),
            })
        });
        let is_unused = matches!(found.code, Code::UnusedParameter | Code::UnusedComponent);
        lsp::Diagnostic {
            range: view.range(self.span),
            severity: Some(match found.code.severity() {
                Severity::Error => lsp::DiagnosticSeverity::Error,
                Severity::Warning => lsp::DiagnosticSeverity::Warning,
                Severity::Note => lsp::DiagnosticSeverity::Information,
            }),
            code: Some(lsp::Code::String(found.code.name().into())),
            source: Some("augur".into()),
            message: lsp::Message::String(message),
            tags: is_unused.then(|| vec![lsp::DiagnosticTag::Unnecessary]),
            related_information: Some(related.collect()),
            ..Default::default()
        }
    }
}

/// Remembers what the editor has, and sends only what differs.
#[derive(Default)]
pub struct Publisher {
    /// What each open document's check gives, in whichever files.
    by_document: HashMap<Uri, Vec<(Uri, lsp::Diagnostic)>>,
    published: HashMap<Uri, PublishDiagnosticsParams>,
    /// A save is always answered, once its warnings are in.
    saved: Vec<Uri>,
}

impl Publisher {
    pub fn answer_save(&mut self, uri: Uri) {
        if !self.saved.contains(&uri) {
            self.saved.push(uri);
        }
    }

    /// Takes in the report of a document that has just been checked or linted.
    pub fn take_in(&mut self, workspace: &Workspace, checks: &Checks, uri: &Uri) {
        let (Some(document), Some(report)) = (workspace.document(uri), checks.current(uri)) else {
            self.by_document.remove(uri);
            return;
        };
        let view = View::new(workspace, document, &report.sources);
        let convert = |shown: &Shown| Some((view.uri(shown.span)?.clone(), shown.convert(&view)));
        let converted = places(&view, report).iter().filter_map(convert).collect();
        self.by_document.insert(uri.clone(), converted);
    }

    /// The notifications that bring the editor up to date.
    pub fn updates(
        &mut self,
        workspace: &Workspace,
        checks: &Checks,
    ) -> Vec<PublishDiagnosticsParams> {
        let mut wanted = self.gather(workspace, checks);
        for uri in self.published.keys() {
            wanted.entry(uri.clone()).or_default();
        }
        let mut updates = Vec::new();
        for (uri, diagnostics) in wanted {
            let version = workspace.document(&uri).map(|open| open.version);
            // A file that is not open keeps what it has until all that import it are checked.
            if checks.is_checking(&uri) || (version.is_none() && !checks.is_idle()) {
                continue;
            }
            let is_due = self.saved.contains(&uri) && !checks.is_linting(&uri);
            if is_due {
                self.saved.retain(|saved| *saved != uri);
            }
            let update = PublishDiagnosticsParams {
                uri: uri.clone(),
                version,
                diagnostics,
            };
            if is_due || self.published.get(&uri) != Some(&update) {
                updates.push(update.clone());
            }
            if version.is_none() && update.diagnostics.is_empty() {
                self.published.remove(&uri);
            } else {
                self.published.insert(uri, update);
            }
        }
        updates
    }

    /// For each file, what the current checks of all documents give. What several of them
    /// give is there once.
    fn gather(
        &mut self,
        workspace: &Workspace,
        checks: &Checks,
    ) -> HashMap<Uri, Vec<lsp::Diagnostic>> {
        self.by_document
            .retain(|uri, _| workspace.document(uri).is_some());
        let mut by_file: HashMap<Uri, Vec<lsp::Diagnostic>> = HashMap::new();
        for document in workspace.documents() {
            by_file.entry(document.uri.clone()).or_default();
            if checks.is_checking(&document.uri) {
                continue;
            }
            let mut news = Vec::new();
            for (uri, diagnostic) in self.by_document.get(&document.uri).into_iter().flatten() {
                if !by_file
                    .get(uri)
                    .is_some_and(|known| known.contains(diagnostic))
                {
                    news.push((uri.clone(), diagnostic.clone()));
                }
            }
            for (uri, diagnostic) in news {
                by_file.entry(uri).or_default().push(diagnostic);
            }
        }
        by_file
    }
}
