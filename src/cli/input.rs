//! Strategies and boards from files, stdin and arguments.

use super::output::{self, Reported};
use crate::diagnostic::{Code, Diagnostic, Span, closest, render};
use crate::game::{Board, Numbers, parse_board, parse_board_list};
use crate::strategy::{Strategy, check, shipped};
use crate::syntax::MAX_FILE_BYTES;
use crate::text::{self, Flavour, printable};
use anyhow::{Context, Error, Result, ensure};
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
}

impl Source {
    /// A file comes before a shipped strategy of the same name.
    pub fn read(file: &Path) -> Result<Self, Box<Diagnostic>> {
        let name = file.display().to_string();
        let shipped = shipped::text_of(&name).filter(|_| !file.is_file());
        // UTF-16 with CRLF takes up to four bytes for one; the parser applies the real limit.
        let bytes = shipped.map_or_else(
            || read_bytes(file, 4 * MAX_FILE_BYTES + 8),
            |text| Ok(text.into()),
        );
        let (text, flavour) = text::decode(&bytes.map_err(|error| unreadable(file, &error))?);
        Ok(Self {
            name,
            text,
            flavour,
            path: (shipped.is_none() && file != "-").then(|| file.into()),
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

#[derive(clap::Args)]
pub struct BoardArgs {
    /// 16 ranks such as 0000001000120135, or 16 face values, or JSON; `-` reads it from stdin
    #[arg(conflicts_with = "boards", allow_hyphen_values = true, value_parser = not_a_flag)]
    board: Option<String>,
    /// The rest of a board that is typed without quotes
    #[arg(hide = true, allow_negative_numbers = true)]
    more_cells: Vec<String>,
    /// Read boards from a file (or `-`), one a line
    #[arg(long, value_name = "PATH")]
    boards: Option<PathBuf>,
    /// Separated numbers are ranks (1 is a 2, 11 is 2048), not face values
    #[arg(long)]
    ranks: bool,
}

/// A board may start with `-` for an empty cell, but a misspelt flag is no board.
fn not_a_flag(text: &str) -> Result<String, &'static str> {
    let is_flag = text.starts_with('-')
        && text.len() > 1
        && text.len() != 16
        && !text.contains(|c: char| c.is_ascii_digit());
    if is_flag {
        Err("there is no such flag")
    } else {
        Ok(text.into())
    }
}

pub fn numbers(ranks: bool) -> Numbers {
    if ranks {
        Numbers::Ranks
    } else {
        Numbers::FaceValues
    }
}

impl BoardArgs {
    pub fn is_given(&self) -> bool {
        self.board.is_some() || self.boards.is_some()
    }

    pub fn numbers(&self) -> Numbers {
        numbers(self.ranks)
    }

    /// Calls `visit` for each board. In a list, a bad line is reported in its place and the rest go on.
    pub fn for_each(
        &self,
        strategy_file: &Path,
        json: bool,
        mut visit: impl FnMut(Board) -> Result<()>,
    ) -> Result<()> {
        let typed: Vec<&str> = self
            .board
            .iter()
            .chain(&self.more_cells)
            .map(String::as_str)
            .collect();
        let reads_stdin = typed == ["-"] || self.boards.as_deref() == Some(Path::new("-"));
        if reads_stdin && strategy_file == "-" {
            return Err(super::usage_error(
                "the strategy and the boards cannot both come from stdin",
            ));
        }
        let Some(path) = &self.boards else {
            let text = if reads_stdin {
                read_text(Path::new("-"))?
            } else {
                typed.join(" ")
            };
            return visit(
                parse_board(&text, self.numbers())
                    .map_err(Error::msg)
                    .context("bad board")?,
            );
        };
        let (mut all_good, mut any) = (true, false);
        for (line, board) in parse_board_list(&read_text(path)?, self.numbers()) {
            any = true;
            match board.map_err(Error::msg).and_then(&mut visit) {
                Ok(()) => continue,
                Err(error) if error.is::<io::Error>() => return Err(error),
                Err(error) if json => {
                    output::json(&serde_json::json!({"line": line, "error": error.to_string()}))?
                }
                Err(error) => note!("error: {}, line {line}: {error}", path.display()),
            }
            all_good = false;
        }
        ensure!(any, "{} has no boards", path.display());
        if all_good {
            Ok(())
        } else {
            Err(Reported.into())
        }
    }
}
