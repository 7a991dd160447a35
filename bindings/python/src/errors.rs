//! The library's errors as Python's exceptions.

use augur::{Error, ErrorKind};
use pyo3::exceptions::{PyFileExistsError, PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use std::io;

pyo3::import_exception!(augur2048._strategy, StrategyError);

/// The library words its advice for the command.
const ADVICE: [(&str, &str); 4] = [
    ("add --force", "pass force=True"),
    ("add --ranks", "give them as an array"),
    (", `-` for stdin,", ""),
    ("`augur list`", "Strategy.shipped()"),
];

pub fn exception(error: Error) -> PyErr {
    let mut message = error.to_string();
    if let (ErrorKind::Unreadable, [diagnostic]) = (error.kind(), error.diagnostics()) {
        message += &format!("; {}", diagnostic.help());
    }
    for (for_command, for_python) in ADVICE {
        message = message.replace(for_command, for_python);
    }
    match error.kind() {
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
