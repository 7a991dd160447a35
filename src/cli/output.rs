//! Printing that never panics: results to stdout, everything else to stderr.

use super::interrupt;
use anstream::{AutoStream, ColorChoice, stream::RawStream};
use anyhow::{Error, Result};
use augur::{Diagnostic, ErrorKind, text::printable};
use comfy_table::{CellAlignment, Table, presets};
use serde::Serialize;
use std::fmt;
use std::io::{self, IsTerminal};

/// Prints a line of results. A closed pipe is an error, which `main` keeps quiet about.
macro_rules! say {
    ($($format:tt)*) => {{
        use std::io::Write;
        anyhow::Context::context(writeln!(std::io::stdout(), $($format)*), "cannot print")
    }};
}

/// Prints a line of progress or a diagnostic.
macro_rules! note {
    ($($format:tt)*) => {{
        use std::io::Write;
        _ = writeln!(std::io::stderr(), $($format)*);
    }};
}

/// A failure whose message is already printed.
#[derive(Debug, thiserror::Error)]
#[error("see the errors above")]
pub struct Reported;

/// Flags that do not go together, in a way that clap cannot express.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Usage(pub String);

pub fn usage_error(message: &str) -> Error {
    Usage(message.into()).into()
}

/// The error of this type behind `error`, even if it has passed through the library.
pub fn cause<T: fmt::Display + fmt::Debug + Send + Sync + 'static>(error: &Error) -> Option<&T> {
    match error.downcast_ref::<augur::Error>() {
        Some(library) => library
            .downcast_ref()
            .or_else(|| cause(library.downcast_ref()?)),
        None => error.downcast_ref(),
    }
}

pub fn is_closed_pipe(error: &Error) -> bool {
    cause::<io::Error>(error).is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

/// Lets a command whose exit code is its verdict go on when nobody reads its output.
pub fn unless_pipe_closed(printed: Result<()>) -> Result<()> {
    match printed {
        Err(error) if is_closed_pipe(&error) => Ok(()),
        other => other,
    }
}

pub fn error(error: &Error) {
    match error.downcast_ref::<augur::Error>() {
        Some(library) if !library.diagnostics().is_empty() => diagnostics(library.diagnostics()),
        // A signal is reported as the program ends.
        Some(library) if library.kind() == ErrorKind::Cancelled && interrupt::requested() => {}
        _ if error.is::<Reported>() => {}
        _ => note!("error: {}", printable(&format!("{error:#}"))),
    }
}

pub fn diagnostics(diagnostics: &[Diagnostic]) {
    let colour = can_colour(&io::stderr());
    for diagnostic in diagnostics {
        note!("{}\n", diagnostic.render(colour));
    }
}

pub fn json(value: &impl Serialize) -> Result<()> {
    say!("{}", serde_json::to_string(value)?)
}

/// Prints sentences and an empty line. Only for a terminal are they broken into lines, between words.
pub fn paragraph(text: &str) -> Result<()> {
    let text = printable(text);
    match io::stdout().is_terminal().then(crossterm::terminal::size) {
        Some(Ok((columns @ 1.., _))) => {
            say!("{}\n", textwrap::fill(&text, usize::from(columns)))
        }
        _ => say!("{text}\n"),
    }
}

pub fn can_redraw(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("TERM").is_none_or(|terminal| terminal != "dumb")
}

/// Whether a person is at the keyboard and the screen.
pub fn is_interactive() -> bool {
    std::io::stdin().is_terminal()
        && can_redraw(&std::io::stdout())
        && can_redraw(&std::io::stderr())
}

pub fn can_colour(stream: &impl RawStream) -> bool {
    stream.is_terminal() && AutoStream::choice(stream) != ColorChoice::Never
}

/// Prints rows with the first column to the left and the others to the right.
pub fn table(rows: &[Vec<String>]) -> Result<()> {
    let mut table = Table::new();
    table.load_style(presets::NOTHING);
    for row in rows {
        table.add_row(row.iter().map(|cell| printable(cell)));
    }
    for (index, column) in table.column_iter_mut().enumerate() {
        if index == 0 {
            column.set_padding((0, 0));
        } else {
            column.set_padding((2, 0));
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    say!("{}", table.trim_fmt())
}

/// A row of a `table`, from anything that can be shown.
macro_rules! row {
    ($($cell:expr),* $(,)?) => { vec![$($cell.to_string()),*] };
}
