use super::flags::SetFlags;
use super::input::{self, Source};
use super::output::{self, Reported};
use crate::diagnostic::{Diagnostic, Severity, line_and_column};
use crate::text::{counted, printable};
use crate::{interrupt, lint::review};
use anyhow::Result;
use serde_json::{Value, json};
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
    /// Check again whenever a file changes
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    parameters: SetFlags,
    /// Print one JSON object for each file
    #[arg(long)]
    json: bool,
}

type Content = Result<String, Box<Diagnostic>>;

pub fn run(args: &Args) -> Result<()> {
    let read = || {
        args.files
            .iter()
            .map(|file| Source::read(file).map(|source| source.text))
            .collect::<Vec<Content>>()
    };
    let check_all = |contents: &[Content]| {
        args.files
            .iter()
            .zip(contents)
            .try_fold(true, |ok, (file, content)| {
                anyhow::Ok(check(args, file, content)? && ok)
            })
    };
    if !args.watch {
        return if check_all(&read())? {
            Ok(())
        } else {
            Err(Reported.into())
        };
    }
    if args.files.iter().any(|file| file.as_path() == "-") {
        return Err(super::usage_error("--watch cannot watch stdin"));
    }
    interrupt::listen()?;
    let (mut checked, mut seen) = (Vec::new(), read());
    while !interrupt::requested() {
        // Two equal reads, so that a half-saved file is not judged.
        let previous = std::mem::replace(&mut seen, read());
        if seen == previous && seen != checked {
            if output::can_redraw(&std::io::stderr()) {
                use crossterm::{
                    cursor::MoveTo,
                    terminal::{Clear, ClearType},
                };
                crossterm::execute!(std::io::stderr(), Clear(ClearType::All), MoveTo(0, 0))?;
            }
            check_all(&seen)?;
            note!("watching for changes; Ctrl-C stops");
            checked = previous;
        }
        interrupt::sleep(WATCH_INTERVAL);
    }
    Ok(())
}

/// Gives whether the file passes.
fn check(args: &Args, file: &Path, content: &Content) -> Result<bool> {
    let (text, diagnostics) = match content {
        Ok(text) => (text.as_str(), review(text, &args.parameters.set)),
        Err(unreadable) => ("", vec![(**unreadable).clone()]),
    };
    let count = |severity| {
        diagnostics
            .iter()
            .filter(|diagnostic| diagnostic.code.severity() == severity)
            .count()
    };
    let ok = count(Severity::Error) == 0 && !(args.deny_warnings && count(Severity::Warning) > 0);
    let name = file.display().to_string();
    if args.json {
        let diagnostics: Vec<Value> = diagnostics
            .iter()
            .map(|diagnostic| as_json(diagnostic, text))
            .collect();
        return output::json(&json!({"path": name, "ok": ok, "diagnostics": diagnostics}))
            .map(|()| ok);
    }
    input::show(&name, text, &diagnostics);
    let found = [Severity::Error, Severity::Warning, Severity::Note]
        .into_iter()
        .filter(|&severity| count(severity) > 0);
    let found: String = found
        .map(|severity| format!(", {}", counted(count(severity), severity.name())))
        .collect();
    say!(
        "{}: {}{found}",
        printable(&name),
        if ok { "ok" } else { "failed" }
    )
    .map(|()| ok)
}

fn as_json(diagnostic: &Diagnostic, text: &str) -> Value {
    let (line, column) = line_and_column(text, diagnostic.span.start);
    let edit = |edit: &crate::diagnostic::Edit| {
        let ((line, column), (end_line, end_column)) = (
            line_and_column(text, edit.span.start),
            line_and_column(text, edit.span.end),
        );
        json!({"line": line, "column": column, "end_line": end_line, "end_column": end_column, "text": edit.text})
    };
    json!({
        "severity": diagnostic.code.severity().name(),
        "code": diagnostic.code.name(),
        "message": diagnostic.message,
        "line": line,
        "column": column,
        "help": diagnostic.help,
        "fix": diagnostic.fix.iter().map(edit).collect::<Vec<_>>(),
    })
}
