//! Strategies and other text from files and stdin.

use super::output::{self, Reported};
use crate::diagnostic::{Code, Diagnostic, Span, closest, render};
use crate::strategy::{Strategy, check, shipped};
use crate::syntax::MAX_FILE_BYTES;
use crate::text::{self, Flavour, printable};
use anyhow::{Context, Result, ensure};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// For lists of boards and for records.
const MAX_LIST_BYTES: usize = 256 << 20;

/// Reads at most one byte more than `limit`. `-` is stdin.
fn read_bytes(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    let source: Box<dyn Read> = if path == "-" {
        Box::new(io::stdin())
    } else {
        Box::new(std::fs::File::open(path)?)
    };
    let mut bytes = Vec::new();
    source.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub fn read_text(path: &Path) -> Result<String> {
    let too_large = || {
        format!(
            "{} is larger than the limit of {} MB",
            path.display(),
            MAX_LIST_BYTES >> 20
        )
    };
    ensure!(
        !path
            .metadata()
            .is_ok_and(|file| file.len() > MAX_LIST_BYTES as u64),
        too_large()
    );
    let bytes = read_bytes(path, MAX_LIST_BYTES)
        .with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(bytes.len() <= MAX_LIST_BYTES, too_large());
    Ok(text::decode(&bytes).0)
}

/// A strategy's text.
pub struct Source {
    /// As the user gave it.
    pub name: String,
    pub text: String,
    pub flavour: Flavour,
    /// `None` for stdin and for a shipped strategy.
    pub path: Option<PathBuf>,
    /// The same text, with the files that it imports.
    pub sources: crate::source::Sources,
}

impl Source {
    /// A file comes before a shipped strategy of the same name.
    pub fn read(file: &Path) -> Result<Self, Box<Diagnostic>> {
        let name = file.display().to_string();
        let (origin, bytes) = if file == "-" {
            let bytes = read_bytes(file, 4 * MAX_FILE_BYTES + 8);
            let bytes = bytes.map_err(|error| unreadable(file, &error))?;
            (crate::source::Origin::Text, bytes)
        } else {
            crate::source::find(file)?
        };
        let (text, flavour) = text::decode(&bytes);
        Ok(Self {
            path: origin.path().map(|_| file.into()),
            sources: crate::source::Sources::new(&name, origin, &text, &crate::source::read_import),
            name,
            text,
            flavour,
        })
    }

    /// As `read`, and prints the error.
    pub fn open(file: &Path) -> Result<Self> {
        Self::read(file).map_err(|diagnostic| {
            show(&file.display().to_string(), "", &[*diagnostic]);
            Reported.into()
        })
    }

    /// The checked strategy; prints its errors.
    pub fn strategy(&self, overrides: &[(String, f64)]) -> Result<Strategy> {
        let checked = check(&self.text, overrides);
        show(&self.name, &self.text, &checked.diagnostics);
        Ok(checked.strategy.ok_or(Reported)?)
    }
}

fn unreadable(file: &Path, error: &io::Error) -> Diagnostic {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let with_extension = file.with_extension("strat");
    let help = match closest(&stem, shipped::SHIPPED.iter().map(|&(name, _)| name)) {
        _ if error.kind() != io::ErrorKind::NotFound => {
            "give a strategy file that you may read".into()
        }
        _ if with_extension.is_file() => format!("did you mean `{}`?", with_extension.display()),
        Some(name) => format!("did you mean the shipped strategy `{name}`?"),
        None => "give a file's path, `-` for stdin, or a name from `augur list`".into(),
    };
    Diagnostic::new(
        Code::Unreadable,
        Span::at(0),
        format!("cannot read `{}`: {error}", file.display()),
        help,
    )
}

pub fn show(name: &str, text: &str, diagnostics: &[Diagnostic]) {
    for diagnostic in diagnostics {
        note!(
            "{}\n",
            render(
                diagnostic,
                &printable(name),
                text,
                output::can_colour(&io::stderr())
            )
        );
    }
}
