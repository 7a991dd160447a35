//! Runs the checker after each edit and the lint after each save, each on a thread of its own.
//!
//! A thread gets its next document only when it is idle, so a burst of edits costs one check.
//! Documents are known by their URIs.

use augur::ide::{self, Analysis, Warnings, Workspace};
use std::collections::{HashMap, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Sender};
use std::{io, thread};

/// As much as a main thread has, which is where `augur check` walks the same trees.
const STACK_BYTES: usize = 8 << 20;

pub struct Finished {
    pub uri: String,
    outcome: Outcome,
}

/// Each holds `None` if the work panicked, which is then on stderr.
enum Outcome {
    Checked(Option<Box<Analysis>>),
    Linted(Option<Warnings>),
}

struct Worker {
    jobs: Sender<(Workspace, String)>,
    queue: VecDeque<String>,
    running: Option<String>,
}

impl Worker {
    fn spawn<T: 'static>(
        work: fn(&Workspace, &str) -> Result<T, ide::Error>,
        wrap: fn(Option<T>) -> Outcome,
        report: impl Fn(Finished) + Send + 'static,
    ) -> io::Result<Self> {
        let (jobs, inbox) = mpsc::channel::<(Workspace, String)>();
        thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn(move || {
                for (workspace, uri) in inbox {
                    let result = catch_unwind(AssertUnwindSafe(|| work(&workspace, &uri)));
                    let outcome = wrap(result.ok().and_then(Result::ok));
                    report(Finished { uri, outcome });
                }
            })?;
        Ok(Self {
            jobs,
            queue: VecDeque::new(),
            running: None,
        })
    }

    fn add(&mut self, uri: &str) {
        if !self.queue.iter().any(|queued| queued == uri) {
            self.queue.push_back(uri.into());
        }
    }

    fn has(&self, uri: &str) -> bool {
        self.running.iter().chain(&self.queue).any(|own| own == uri)
    }

    fn start_next(&mut self, workspace: &Workspace) {
        while self.running.is_none()
            && let Some(uri) = self.queue.pop_front()
        {
            if workspace.is_open(&uri) {
                _ = self.jobs.send((workspace.clone(), uri.clone()));
                self.running = Some(uri);
            }
        }
    }
}

pub struct Checks {
    checker: Worker,
    linter: Worker,
    /// Documents to lint once their check is done.
    to_lint: Vec<String>,
    /// Each has those warnings of the last save that no edit has touched since.
    analyses: HashMap<String, Analysis>,
}

impl Checks {
    /// `report` is called on the thread that did the work.
    pub fn new(report: impl Fn(Finished) + Clone + Send + 'static) -> io::Result<Self> {
        let checked = |analysis: Option<Analysis>| Outcome::Checked(analysis.map(Box::new));
        Ok(Self {
            checker: Worker::spawn(Workspace::check, checked, report.clone())?,
            linter: Worker::spawn(Workspace::lint, Outcome::Linted, report)?,
            to_lint: Vec::new(),
            analyses: HashMap::new(),
        })
    }

    /// `None` while the document waits for a check.
    pub fn current(&self, uri: &str) -> Option<&Analysis> {
        self.analyses.get(uri).filter(|_| !self.is_checking(uri))
    }

    pub fn is_checking(&self, uri: &str) -> bool {
        self.checker.has(uri)
    }

    pub fn is_linting(&self, uri: &str) -> bool {
        self.to_lint.iter().any(|own| own == uri) || self.linter.has(uri)
    }

    pub fn is_idle(&self) -> bool {
        self.checker.running.is_none() && self.checker.queue.is_empty()
    }

    /// The document, and the open ones whose check reads it or misses a file.
    fn affected(&self, workspace: &Workspace, changed: &str) -> Vec<String> {
        // One that is being checked may have just begun to import it.
        let is_affected = |&uri: &&str| {
            let analysis = self.current(uri);
            uri != changed && analysis.is_none_or(|analysis| workspace.affects(changed, analysis))
        };
        let others = workspace.documents().filter(is_affected);
        std::iter::once(changed)
            .chain(others)
            .map(Into::into)
            .collect()
    }

    pub fn edited(&mut self, workspace: &Workspace, changed: &str) {
        for uri in self.affected(workspace, changed) {
            self.checker.add(&uri);
        }
    }

    /// Also for a document that has just been opened.
    pub fn saved(&mut self, workspace: &Workspace, changed: &str) {
        for uri in self.affected(workspace, changed) {
            self.checker.add(&uri);
            if !self.to_lint.contains(&uri) {
                self.to_lint.push(uri);
            }
        }
    }

    /// After a change that may bear on any document.
    pub fn check_all(&mut self, workspace: &Workspace) {
        self.analyses.retain(|uri, _| workspace.is_open(uri));
        self.to_lint.retain(|uri| workspace.is_open(uri));
        for uri in workspace.documents() {
            self.checker.add(uri);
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

    pub fn finish(&mut self, workspace: &mut Workspace, Finished { uri, outcome }: Finished) {
        match outcome {
            Outcome::Linted(warnings) => {
                self.linter.running = None;
                if let (Some(latest), Some(warnings)) = (self.analyses.get_mut(&uri), warnings) {
                    latest.set_warnings(warnings);
                }
            }
            Outcome::Checked(analysis) => {
                self.checker.running = None;
                let earlier = self.analyses.remove(&uri);
                let Some(mut analysis) = analysis.filter(|_| workspace.is_open(&uri)) else {
                    return;
                };
                if let Some(earlier) = earlier {
                    analysis.set_warnings(earlier.into_warnings());
                }
                if workspace.update_imports(&analysis) {
                    // Another document may have gained or lost the importer that completes it.
                    for other in workspace.documents().filter(|&other| other != uri) {
                        self.checker.add(other);
                    }
                }
                self.analyses.insert(uri, *analysis);
            }
        }
    }
}
