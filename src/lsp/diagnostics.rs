//! What the editor is told of errors and warnings.

use super::checks::Checks;
use super::convert::Converter;
use augur::ide::{self, Workspace};
use gen_lsp_types as lsp;
use gen_lsp_types::{PublishDiagnosticsParams, Uri};
use std::collections::HashMap;

/// Remembers what the editor has, and sends only what differs.
#[derive(Default)]
pub struct Publisher {
    /// What each open document's check gives, in whichever files.
    by_document: HashMap<String, Vec<(Uri, lsp::Diagnostic)>>,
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

    /// Takes in the analysis of a document that has just been checked or linted.
    pub fn take_in(&mut self, to: &Converter, checks: &Checks, uri: &str) {
        let analysis = checks.current(uri);
        let found = analysis.and_then(|analysis| to.workspace.diagnostics(analysis).ok());
        let convert =
            |found: &ide::Marker| Some((to.location(&found.location)?.uri, to.diagnostic(found)));
        let converted = found.iter().flatten().filter_map(convert).collect();
        self.by_document.insert(uri.into(), converted);
    }

    /// The notifications that bring the editor up to date.
    pub fn updates(
        &mut self,
        workspace: &Workspace,
        checks: &Checks,
        versions: &HashMap<String, i32>,
    ) -> Vec<PublishDiagnosticsParams> {
        let mut wanted = self.gather(workspace, checks);
        for uri in self.published.keys() {
            wanted.entry(uri.clone()).or_default();
        }
        let mut updates = Vec::new();
        for (uri, diagnostics) in wanted {
            let version = versions.get(&uri.0).copied();
            // A file that is not open keeps what it has until all that import it are checked.
            if checks.is_checking(&uri.0) || (version.is_none() && !checks.is_idle()) {
                continue;
            }
            let is_due = self.saved.contains(&uri) && !checks.is_linting(&uri.0);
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
        self.by_document.retain(|uri, _| workspace.is_open(uri));
        let mut by_file: HashMap<Uri, Vec<lsp::Diagnostic>> = HashMap::new();
        for document in workspace.documents() {
            by_file.entry(document.into()).or_default();
            if checks.is_checking(document) {
                continue;
            }
            let mut news = Vec::new();
            for (uri, diagnostic) in self.by_document.get(document).into_iter().flatten() {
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
