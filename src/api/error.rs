use super::Diagnostic;
use std::fmt;

/// Why a call failed. It prints as a message for people, and [`kind`](Self::kind) is for programs.
#[derive(Clone)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    diagnostics: Vec<Diagnostic>,
}

/// The kinds of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A strategy's file cannot be read, or no shipped strategy has that name.
    Unreadable,
    /// A strategy has mistakes, which [`Error::diagnostics`] lists.
    InvalidStrategy,
    /// Some text or numbers are not a board.
    InvalidBoard,
    /// A player's setting, or the `AUGUR_SIMD` variable, is out of its range.
    InvalidSetting,
    /// The move would change nothing on the board.
    IllegalMove,
    /// The strategy's score of some board is infinite, or not a number.
    NoFiniteScore,
    /// An endgame table cannot be solved, stored or read.
    Table,
    /// The system refused the memory or the threads for a search.
    System,
    /// The work was stopped through a [`Cancel`](crate::Cancel) token.
    Cancelled,
}

impl Error {
    pub(super) fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        Self {
            kind,
            // The alternate form of an internal error includes its causes.
            message: format!("{message:#}"),
            diagnostics: Vec::new(),
        }
    }

    pub(super) fn invalid_strategy(diagnostics: Vec<Diagnostic>) -> Self {
        let reports: Vec<String> = diagnostics.iter().map(Diagnostic::to_string).collect();
        Self {
            kind: ErrorKind::InvalidStrategy,
            message: reports.join("\n\n"),
            diagnostics,
        }
    }

    /// What kind of failure this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The mistakes of an [invalid strategy](ErrorKind::InvalidStrategy). Other kinds have none.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

/// `unwrap` and an error from `main` print this form, so it keeps the message readable.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:?}\n{}", self.kind, self.message)
    }
}

impl std::error::Error for Error {}
