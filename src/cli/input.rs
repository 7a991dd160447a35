//! Strategies and other text from files and stdin.

use super::output::{self, Reported};
use crate::diagnostic::{Diagnostic, render};
use crate::paste::{Numbers, parse_board};
use crate::source::{self, Origin, Sources};
use crate::strategy::{Strategy, check_sources};
use crate::text::{self, TextFormat, printable};
use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

/// For lists of boards and for records.
const MAX_LIST_BYTES: u64 = 256 << 20;
/// Work that takes longer than this says that it is going on.
const PROGRESS_DELAY: Duration = Duration::from_secs(1);

/// `-` is stdin.
pub fn read_text(path: &Path) -> Result<String> {
    let limit = MAX_LIST_BYTES >> 20;
    let too_large = format!("{} is larger than the limit of {limit} MB", path.display());
    let size = path.metadata().map_or(0, |file| file.len());
    ensure!(size <= MAX_LIST_BYTES, too_large);
    let cannot_read = || format!("cannot read {}", path.display());
    let source: Box<dyn Read> = if path == "-" {
        Box::new(io::stdin())
    } else {
        Box::new(std::fs::File::open(path).with_context(cannot_read)?)
    };
    let mut bytes = Vec::new();
    let read = source.take(MAX_LIST_BYTES + 1).read_to_end(&mut bytes);
    ensure!(
        read.with_context(cannot_read)? as u64 <= MAX_LIST_BYTES,
        too_large
    );
    Ok(text::decode(&bytes).0)
}

/// A strategy that was named on the command line.
pub struct Source {
    /// As the user gave it.
    pub name: String,
    pub text: String,
    pub flavour: TextFormat,
    /// `None` for stdin and for a shipped strategy.
    pub path: Option<PathBuf>,
    /// The same text, with the files that it imports.
    pub sources: Sources,
}

impl Source {
    /// `-` is stdin. A file comes before a shipped strategy of the same name.
    pub fn read(file: &Path) -> Result<Self, Box<Diagnostic>> {
        let name = file.display().to_string();
        let (origin, bytes) = if file == "-" {
            let read = source::read_at_most(io::stdin());
            let bytes = read.map_err(|error| source::unreadable(file, &error))?;
            (Origin::Text, bytes)
        } else {
            source::find(file).map_err(|unreadable| explain_argument_order(file, unreadable))?
        };
        let (text, flavour) = text::decode(&bytes);
        Ok(Self {
            path: origin.path().map(|_| file.into()),
            sources: Sources::new(&name, origin, &text, std::sync::Arc::new(source::Disk)),
            name,
            text,
            flavour,
        })
    }

    /// As `read`, and prints the error.
    pub fn open(file: &Path) -> Result<Self> {
        Self::read(file).map_err(|unreadable| {
            let colour = output::can_colour(&io::stderr());
            note!(
                "{}\n",
                render(&unreadable, &file.to_string_lossy(), "", colour)
            );
            Reported.into()
        })
    }

    /// The checked strategy; prints its errors.
    pub fn strategy(&self, overrides: &[(String, f64)]) -> Result<Strategy> {
        let doing = format!("checking {}", self.name);
        let checked = with_progress(&doing, || check_sources(&self.sources, overrides));
        show(&self.sources, &checked.diagnostics);
        Ok(checked.strategy.ok_or(Reported)?)
    }
}

/// Rewords the error for a "file" that is a board, or the first cell of one.
fn explain_argument_order(file: &Path, mut unreadable: Box<Diagnostic>) -> Box<Diagnostic> {
    let name = file.to_string_lossy();
    let is_board = name.parse::<u32>().is_ok() || parse_board(&name, Numbers::FaceValues).is_ok();
    if is_board && !file.exists() {
        unreadable.message = "this looks like a board, but the strategy comes first".into();
        unreadable.help =
            "name a strategy before the board, as in `augur hint champion BOARD`".into();
    }
    unreadable
}

pub fn show(sources: &Sources, diagnostics: &[Diagnostic]) {
    let colour = output::can_colour(&io::stderr());
    for diagnostic in diagnostics {
        note!("{}\n", sources.render(diagnostic, colour));
    }
}

/// Runs `work`, which must print nothing. If it is slow, stderr shows what is being done.
pub fn with_progress<T>(doing: &str, work: impl FnOnce() -> T) -> T {
    let (working, finished) = mpsc::channel::<()>();
    let show_progress = move || {
        if finished.recv_timeout(PROGRESS_DELAY) != Err(RecvTimeoutError::Timeout) {
            return;
        }
        if !output::can_redraw(&io::stderr()) {
            return note!("{}…", printable(doing));
        }
        let style = ProgressStyle::with_template("{spinner} {msg} ({elapsed})");
        let spinner = ProgressBar::new_spinner()
            .with_style(style.expect("the template is valid"))
            .with_message(printable(doing))
            .with_elapsed(PROGRESS_DELAY);
        spinner.enable_steady_tick(Duration::from_millis(100));
        _ = finished.recv();
        spinner.finish_and_clear();
    };
    std::thread::scope(|scope| {
        scope.spawn(show_progress);
        // Dropped when the work returns or panics, which ends the wait above.
        let _working = working;
        work()
    })
}

/// Lets a command whose exit code is its verdict go on when nobody reads its output.
pub fn unless_pipe_closed(printed: Result<()>) -> Result<()> {
    match printed {
        Err(error) if is_closed_pipe(&error) => Ok(()),
        other => other,
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let cause = error.downcast_ref::<io::Error>();
    cause.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
