//! Runs the checker after each edit and the lint after each save, each on a thread of its own.
//!
//! A thread gets its next document only when it is idle, so a burst of edits costs one check.
//! Neither the checker nor the lint solves a table or trains.

use super::Event;
use super::workspace::{Document, Workspace};
use crate::diagnostic::{Code, Diagnostic, Severity, Span};
use crate::lint::review_sources;
use crate::source::Sources;
use crate::strategy::{Strategy, check_sources};
use gen_lsp_types::Uri;
use std::collections::{HashMap, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::mpsc::{self, Sender, SyncSender};
use std::{io, thread};

/// As much as a main thread has, which is where `augur check` walks the same trees.
const STACK_BYTES: usize = 8 << 20;

/// What is known of an open document.
pub struct Report {
    pub sources: Sources,
    /// Present if there is no error.
    pub strategy: Option<Strategy>,
    pub errors: Vec<Diagnostic>,
    /// Those of the last save that no edit has touched since.
    pub warnings: Vec<Diagnostic>,
}

pub struct Finished {
    pub uri: Uri,
    stage: Stage,
    /// `None` if the work panicked, which is then on stderr.
    outcome: Option<Outcome>,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Check,
    Lint,
}

struct Outcome {
    report: Report,
    /// The files on disk that the document itself imports.
    imported: Vec<PathBuf>,
}

struct Worker {
    jobs: Sender<(Workspace, Document)>,
    queue: VecDeque<Uri>,
    running: Option<Uri>,
}

impl Worker {
    fn spawn(stage: Stage, events: SyncSender<Event>) -> io::Result<Self> {
        let (jobs, inbox) = mpsc::channel::<(Workspace, Document)>();
        thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn(move || {
                for (workspace, document) in inbox {
                    let work = AssertUnwindSafe(|| examine(stage, &workspace, &document));
                    let outcome = catch_unwind(work).ok();
                    // The server's own copy must be the last, so that it removes its files on exit.
                    drop(workspace);
                    let uri = document.uri;
                    _ = events.send(Event::Finished(Box::new(Finished {
                        uri,
                        stage,
                        outcome,
                    })));
                }
            })?;
        Ok(Self {
            jobs,
            queue: VecDeque::new(),
            running: None,
        })
    }

    fn add(&mut self, uri: &Uri) {
        if !self.queue.contains(uri) {
            self.queue.push_back(uri.clone());
        }
    }

    fn has(&self, uri: &Uri) -> bool {
        self.running.as_ref() == Some(uri) || self.queue.contains(uri)
    }

    fn start_next(&mut self, workspace: &Workspace) {
        while self.running.is_none()
            && let Some(uri) = self.queue.pop_front()
        {
            if let Some(document) = workspace.document(&uri) {
                _ = self.jobs.send((workspace.clone(), document.clone()));
                self.running = Some(uri);
            }
        }
    }
}

fn examine(stage: Stage, workspace: &Workspace, document: &Document) -> Outcome {
    let own = workspace.own_sources(document);
    let imported = own.paths().skip(1).map(Into::into).collect();
    let mut report = Report {
        sources: workspace.whole(own),
        strategy: None,
        errors: Vec::new(),
        warnings: Vec::new(),
    };
    if stage == Stage::Check {
        let checked = check_sources(&report.sources, &[]);
        report.strategy = checked.strategy;
        report.errors = checked.diagnostics;
    } else {
        report.warnings = review_sources(&report.sources, &[]);
        report
            .warnings
            .retain(|found| found.code.severity() != Severity::Error);
    }
    Outcome { report, imported }
}

pub struct Checks {
    checker: Worker,
    linter: Worker,
    /// Documents to lint once their check is done.
    to_lint: Vec<Uri>,
    reports: HashMap<Uri, Report>,
}

impl Checks {
    pub fn new(events: &SyncSender<Event>) -> io::Result<Self> {
        Ok(Self {
            checker: Worker::spawn(Stage::Check, events.clone())?,
            linter: Worker::spawn(Stage::Lint, events.clone())?,
            to_lint: Vec::new(),
            reports: HashMap::new(),
        })
    }

    /// `None` while the document waits for a check.
    pub fn current(&self, uri: &Uri) -> Option<&Report> {
        if self.is_checking(uri) {
            return None;
        }
        self.reports.get(uri)
    }

    pub fn is_checking(&self, uri: &Uri) -> bool {
        self.checker.has(uri)
    }

    pub fn is_linting(&self, uri: &Uri) -> bool {
        self.to_lint.contains(uri) || self.linter.has(uri)
    }

    pub fn is_idle(&self) -> bool {
        self.checker.running.is_none() && self.checker.queue.is_empty()
    }

    /// The document, and the open ones whose check reads it or misses a file.
    fn affected(&self, workspace: &Workspace, changed: &Document) -> Vec<Uri> {
        let is_affected = |report: &Report| {
            let mut files = report.sources.files().iter();
            files.any(|file| file.origin == changed.origin)
                || report
                    .errors
                    .iter()
                    .any(|error| error.code == Code::BadImport)
        };
        let mut uris = vec![changed.uri.clone()];
        for other in workspace.documents() {
            // One that is being checked may have just begun to import it.
            if self.current(&other.uri).is_none_or(is_affected) && other.uri != changed.uri {
                uris.push(other.uri.clone());
            }
        }
        uris
    }

    pub fn edited(&mut self, workspace: &Workspace, document: &Document) {
        for uri in self.affected(workspace, document) {
            self.checker.add(&uri);
        }
    }

    /// Also for a document that has just been opened.
    pub fn saved(&mut self, workspace: &Workspace, document: &Document) {
        for uri in self.affected(workspace, document) {
            self.checker.add(&uri);
            if !self.to_lint.contains(&uri) {
                self.to_lint.push(uri);
            }
        }
    }

    /// After a change that may bear on any document.
    pub fn check_all(&mut self, workspace: &Workspace) {
        self.reports
            .retain(|uri, _| workspace.document(uri).is_some());
        self.to_lint.retain(|uri| workspace.document(uri).is_some());
        for document in workspace.documents() {
            self.checker.add(&document.uri);
        }
    }

    /// Gives work to the threads that are idle.
    pub fn start_next(&mut self, workspace: &Workspace) {
        self.checker.start_next(workspace);
        for uri in self.to_lint.extract_if(.., |uri| !self.checker.has(uri)) {
            self.linter.add(&uri);
        }
        self.linter.start_next(workspace);
    }

    pub fn finish(&mut self, workspace: &mut Workspace, finished: Finished) {
        let Finished {
            uri,
            stage,
            outcome,
        } = finished;
        match stage {
            Stage::Check => self.checker.running = None,
            Stage::Lint => self.linter.running = None,
        }
        let Some(document) = workspace.document(&uri).cloned() else {
            return;
        };
        let Some(Outcome {
            mut report,
            imported,
        }) = outcome
        else {
            self.reports.remove(&uri);
            return;
        };
        if stage == Stage::Lint {
            if let Some(latest) = self.reports.get_mut(&uri) {
                latest.warnings = carry_warnings(report, latest.sources.text());
            }
            return;
        }
        if let Some(earlier) = self.reports.remove(&uri) {
            report.warnings = carry_warnings(earlier, report.sources.text());
        }
        self.reports.insert(uri.clone(), report);
        if let Some(path) = document.origin.path()
            && workspace.set_imports(path, imported)
        {
            // Another document may have gained or lost the importer that it is judged through.
            for other in workspace.documents().filter(|other| other.uri != uri) {
                self.checker.add(&other.uri);
            }
        }
    }
}

/// Moves a report's warnings to their places in an edited text, and drops any that the edit touches.
fn carry_warnings(report: Report, new: &str) -> Vec<Diagnostic> {
    let old = report.sources.text();
    if old == new {
        return report.warnings;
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
    let carry = |mut warning: Diagnostic| {
        warning.span = moved(warning.span)?;
        if let Some((span, _)) = &mut warning.related {
            *span = moved(*span)?;
        }
        for edit in &mut warning.fix {
            edit.span = moved(edit.span)?;
        }
        Some(warning)
    };
    report.warnings.into_iter().filter_map(carry).collect()
}
