//! `augur check`.

use super::flags::SetFlags;
use super::input::{self, Source, unless_pipe_closed};
use super::output::{self, Reported};
use crate::diagnostic::{Code, Diagnostic, Severity, Span};
use crate::source::{self, Origin, Sources};
use crate::text::{counted, printable};
use crate::{interrupt, lint::review_sources};
use anyhow::Result;
use crossterm::cursor::MoveTo;
use crossterm::terminal::{Clear, ClearType};
use serde::Serialize;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Polling sees every way that an editor can save: in place, or by renaming a new file over the old.
const WATCH_INTERVAL: Duration = Duration::from_millis(150);

#[derive(clap::Args)]
pub struct Args {
    /// Strategy files, `-` for stdin, or names from `augur list`
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Fail on warnings too
    #[arg(long)]
    deny_warnings: bool,
    /// Check again whenever a file, or one that it imports, changes
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    parameters: SetFlags,
    /// Print one JSON object for each file
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    if args.watch {
        return watch(args);
    }
    let inputs = read_all(args);
    let mut outcome = Ok(());
    for input in &inputs {
        let verdict = check(args, input, &inputs);
        unless_pipe_closed(verdict.print(args.json))?;
        if !verdict.ok {
            outcome = Err(Reported.into());
        }
    }
    outcome
}

fn watch(args: &Args) -> Result<()> {
    if args.files.iter().any(|file| file.as_path() == "-") {
        return Err(super::usage_error("--watch cannot watch stdin"));
    }
    interrupt::listen()?;
    let mut checked = Vec::new();
    let mut seen = read_all(args);
    while !interrupt::requested() {
        // Two equal reads, so that a half-saved file is not judged.
        let previous = std::mem::replace(&mut seen, read_all(args));
        if seen == previous && seen != checked {
            if output::can_redraw(&std::io::stderr()) {
                crossterm::execute!(std::io::stderr(), Clear(ClearType::All), MoveTo(0, 0))?;
            }
            for input in &seen {
                check(args, input, &seen).print(args.json)?;
            }
            note!("watching for changes; Ctrl-C stops");
            checked = previous;
        }
        interrupt::sleep(WATCH_INTERVAL);
    }
    Ok(())
}

#[derive(PartialEq)]
struct Input {
    /// Empty if the file is unreadable.
    sources: Sources,
    unreadable: Option<Diagnostic>,
}

fn read_all(args: &Args) -> Vec<Input> {
    args.files.iter().map(|file| read(file)).collect()
}

fn read(file: &Path) -> Input {
    match Source::read(file) {
        Ok(source) => Input {
            sources: source.sources,
            unreadable: None,
        },
        Err(unreadable) => Input {
            sources: Sources::new(
                &file.to_string_lossy(),
                Origin::Text,
                "",
                &source::read_import,
            ),
            unreadable: Some(*unreadable),
        },
    }
}

struct Verdict<'a> {
    name: &'a str,
    /// Another of the inputs, which imports this one and has what it lacks.
    importer: Option<&'a str>,
    /// What the diagnostics point into.
    sources: &'a Sources,
    diagnostics: Vec<Diagnostic>,
    ok: bool,
}

fn check<'a>(args: &Args, input: &'a Input, all: &'a [Input]) -> Verdict<'a> {
    let root = input.sources.root();
    let mut others = all.iter().map(|other| &other.sources);
    let importer = others.find(|other| other.completes(&input.sources));
    let sources = importer.unwrap_or(&input.sources);
    let review = || review_sources(sources, &args.parameters.set);
    let mut diagnostics = match &input.unreadable {
        Some(unreadable) => vec![unreadable.clone()],
        None => input::with_progress(&format!("checking {}", root.name), review),
    };
    if importer.is_some() {
        diagnostics.retain(|found| sources.file_at(found.span.start).origin == root.origin);
    }
    let fails = |diagnostic: &Diagnostic| match diagnostic.code.severity() {
        Severity::Error => true,
        Severity::Warning => args.deny_warnings,
        Severity::Note => false,
    };
    Verdict {
        name: &root.name,
        importer: importer.map(|importer| importer.root().name.as_str()),
        sources,
        ok: !diagnostics.iter().any(fails),
        diagnostics,
    }
}

impl Verdict<'_> {
    fn print(&self, json: bool) -> Result<()> {
        if json {
            return output::json(&self.as_json());
        }
        let mut line = format!("{}: {}", self.name, if self.ok { "ok" } else { "failed" });
        for severity in [Severity::Error, Severity::Warning, Severity::Note] {
            let all = self.diagnostics.iter();
            let count = all
                .filter(|found| found.code.severity() == severity)
                .count();
            if count > 0 {
                line += &format!(", {}", counted(count, severity.name()));
            }
        }
        match self.importer {
            // The importer's own verdict shows the diagnostics.
            Some(importer) => line += &format!(", as part of {importer}"),
            None => input::show(self.sources, &self.diagnostics),
        }
        if self
            .diagnostics
            .iter()
            .any(|found| found.code == Code::MissingBlock)
        {
            note!("note: to check a file that is only imported, also name a file that imports it");
        }
        say!("{}", printable(&line))
    }

    fn as_json(&self) -> FileJson<'_> {
        let diagnostics = self.diagnostics.iter().map(|diagnostic| {
            let edits = diagnostic.fix.iter().map(|edit| EditJson {
                place: self.place(edit.span),
                text: &edit.text,
            });
            let chain = self.sources.chain(diagnostic.span);
            DiagnosticJson {
                severity: diagnostic.code.severity().name(),
                code: diagnostic.code.name(),
                message: &diagnostic.message,
                place: self.place(diagnostic.span),
                help: &diagnostic.help,
                fix: edits.collect(),
                imported_at: chain.map(|import| self.place(import)).collect(),
            }
        });
        FileJson {
            path: self.name,
            ok: self.ok,
            part_of: self.importer,
            diagnostics: diagnostics.collect(),
        }
    }

    fn place(&self, span: Span) -> PlaceJson<'_> {
        let start = self.sources.place(span.start);
        let end = self.sources.place(span.end);
        PlaceJson {
            path: &start.file.name,
            line: start.line,
            column: start.column,
            end_line: end.line,
            end_column: end.column,
        }
    }
}

#[derive(Serialize)]
struct FileJson<'a> {
    path: &'a str,
    ok: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    part_of: Option<&'a str>,
    diagnostics: Vec<DiagnosticJson<'a>>,
}

#[derive(Serialize)]
struct DiagnosticJson<'a> {
    severity: &'a str,
    code: &'a str,
    message: &'a str,
    #[serde(flatten)]
    place: PlaceJson<'a>,
    help: &'a str,
    fix: Vec<EditJson<'a>>,
    imported_at: Vec<PlaceJson<'a>>,
}

#[derive(Serialize)]
struct EditJson<'a> {
    #[serde(flatten)]
    place: PlaceJson<'a>,
    text: &'a str,
}

/// The end is just after the last character.
#[derive(Serialize)]
struct PlaceJson<'a> {
    path: &'a str,
    line: usize,
    column: usize,
    end_line: usize,
    end_column: usize,
}
