//! The library's errors as Python's exceptions.

use augur::{Error, ErrorKind};
use pyo3::exceptions::{PyFileExistsError, PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use std::io;

pyo3::import_exception!(augur2048._strategy, StrategyError);

pub fn exception(error: Error) -> PyErr {
    // The library words its advice for the command.
    let message = (error.to_string())
        .replace("add --force", "pass force=True")
        .replace(
            "`-` for stdin, or a name from `augur list`",
            "or a name from Strategy.shipped()",
        )
        .replace("add --ranks", "give them as an array");
    match error.kind() {
        ErrorKind::Unreadable if !error.diagnostics().is_empty() => {
            StrategyError::new_err(format!("{message}; {}", error.diagnostics()[0].help()))
        }
        ErrorKind::Unreadable | ErrorKind::InvalidStrategy | ErrorKind::NoFiniteScore => {
            StrategyError::new_err(message)
        }
        ErrorKind::InvalidBoard
        | ErrorKind::InvalidSetting
        | ErrorKind::IllegalMove
        | ErrorKind::InvalidFile => PyValueError::new_err(message),
        ErrorKind::WouldOverwrite => PyFileExistsError::new_err(message),
        ErrorKind::Io => match error.downcast_ref::<io::Error>() {
            Some(cause) => io::Error::new(cause.kind(), message).into(),
            None => PyOSError::new_err(message),
        },
        _ => PyRuntimeError::new_err(message),
    }
}
