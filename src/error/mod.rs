//! The library's one error type. An error gets its kind where it arises, and words on the way up.

use crate::diagnostic::Diagnostic;
use std::any::Any;
use std::ops::RangeInclusive;
use std::panic::{AssertUnwindSafe, RefUnwindSafe};
use std::sync::Arc;
use std::{fmt, io};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. It prints as a message for people, and [`kind`](Self::kind) is for programs.
#[derive(Clone)]
pub struct Error(Box<Details>);

#[derive(Clone)]
struct Details {
    kind: ErrorKind,
    message: String,
    diagnostics: Vec<Diagnostic>,
    cause: Option<Arc<dyn Any + Send + Sync + RefUnwindSafe>>,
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
    /// A setting, or the `AUGUR_SIMD` variable, is out of its range or does not suit the strategy.
    InvalidSetting,
    /// The move would change nothing on the board, or its new tile's cell is taken.
    IllegalMove,
    /// The strategy's score of some board is infinite, or not a number.
    NoFiniteScore,
    /// An endgame table cannot be solved, stored or read.
    Table,
    /// The system refused memory or threads.
    System,
    /// The work was stopped through a [`Cancel`](crate::Cancel) token.
    Cancelled,
    /// A record, results, weights or a checkpoint is damaged, or belongs to other work.
    InvalidFile,
    /// A file is left as it is, because writing it would lose someone's work.
    WouldOverwrite,
    /// The system cannot read or write a file. [`Error::downcast_ref`] gives its `io::Error`.
    Io,
    /// The caller's own code failed: a player, a game or a callback.
    External,
}

impl Error {
    /// An error with this message.
    #[cold]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            kind,
            message: message.into(),
            diagnostics: Vec::new(),
            cause: None,
        }))
    }

    /// Carries the caller's own error through the library. [`downcast_ref`](Self::downcast_ref)
    /// gives it back.
    pub fn external(cause: impl fmt::Display + Send + Sync + 'static) -> Self {
        let mut error = Self::new(ErrorKind::External, format!("{cause:#}"));
        error.0.cause = Some(Arc::new(AssertUnwindSafe(cause)));
        error
    }

    /// The strategy with this name cannot be read. `help` says what to do about it.
    pub fn unreadable(name: &str, message: &str, help: &str) -> Self {
        let mut error = Self::new(ErrorKind::Unreadable, message);
        error.0.diagnostics = vec![Diagnostic::unreadable(name, message, help)];
        error
    }

    pub(crate) fn invalid_strategy(diagnostics: Vec<Diagnostic>) -> Self {
        let reports: Vec<String> = diagnostics.iter().map(Diagnostic::to_string).collect();
        let mut error = Self::new(ErrorKind::InvalidStrategy, reports.join("\n\n"));
        error.0.diagnostics = diagnostics;
        error
    }

    /// What kind of failure this is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The mistakes of an [invalid strategy](ErrorKind::InvalidStrategy), or the one diagnostic of a
    /// file that is [unreadable](ErrorKind::Unreadable). Other kinds have none.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0.diagnostics
    }

    /// The system's or the [caller's](Self::external) error behind this one, if it has this type.
    pub fn downcast_ref<E: 'static>(&self) -> Option<&E> {
        let cause: &dyn Any = self.0.cause.as_deref()?;
        Some(&cause.downcast_ref::<AssertUnwindSafe<E>>()?.0)
    }
}

impl From<io::Error> for Error {
    fn from(cause: io::Error) -> Self {
        let kind = match cause.kind() {
            io::ErrorKind::OutOfMemory => ErrorKind::System,
            _ => ErrorKind::Io,
        };
        let mut error = Self::external(cause);
        error.0.kind = kind;
        error
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

/// `unwrap` and an error from `main` print this form, so it keeps the message readable.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:?}\n{}", self.0.kind, self.0.message)
    }
}

impl std::error::Error for Error {}

/// Adds to an error what only the caller of the failed step knows.
pub trait Context<T>: Sized {
    /// Puts these words before the message.
    fn with_context<W: fmt::Display>(self, words: impl FnOnce() -> W) -> Result<T>;

    /// For a step whose failure means more here: an illegal move in a record is a damaged file.
    /// Cancelling stays what it is.
    fn with_kind(self, kind: ErrorKind) -> Result<T>;

    fn context(self, words: impl fmt::Display) -> Result<T> {
        self.with_context(|| words)
    }
}

impl<T, E: Into<Error>> Context<T> for Result<T, E> {
    fn with_context<W: fmt::Display>(self, words: impl FnOnce() -> W) -> Result<T> {
        self.map_err(E::into).map_err(|mut error| {
            error.0.message = format!("{}: {error}", words());
            error
        })
    }

    fn with_kind(self, kind: ErrorKind) -> Result<T> {
        self.map_err(E::into).map_err(|mut error| {
            if error.0.kind != ErrorKind::Cancelled {
                error.0.kind = kind;
            }
            error
        })
    }
}

/// `error!(InvalidFile, "line {number} is cut off")`.
macro_rules! error {
    ($kind:ident, $($message:tt)+) => {
        $crate::error::Error::new($crate::error::ErrorKind::$kind, format!($($message)+))
    };
}

/// Returns that error.
macro_rules! bail {
    ($($error:tt)+) => {
        return Err($crate::error::error!($($error)+))
    };
}

/// Returns that error, unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($error:tt)+) => {
        match $condition {
            true => {}
            false => $crate::error::bail!($($error)+),
        }
    };
}

pub(crate) use {bail, ensure, error};

/// Refuses a setting that is out of its range.
pub fn check_range<T>(name: &str, value: T, range: RangeInclusive<T>) -> Result<()>
where
    T: PartialOrd + fmt::Debug,
{
    let (least, most) = (range.start(), range.end());
    ensure!(
        range.contains(&value),
        InvalidSetting,
        "{name} is {value:?}, but must be from {least:?} to {most:?}"
    );
    Ok(())
}
