//! `augur check`.

use super::flags::SetFlags;
use super::output::{self, Reported, unless_pipe_closed, usage_error};
use super::progress::spinner;
use super::{input, interrupt};
use anyhow::Result;
use augur::check::{Options, Report};
use augur::source::Sources;
use augur::text::{counted, printable};
use augur::{Error, Severity};
use crossterm::cursor::MoveTo;
use crossterm::terminal::{Clear, ClearType};
use std::path::PathBuf;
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
        let report = check(args, input, &inputs);
        unless_pipe_closed(print(&report, args.json))?;
        if !report.ok {
            outcome = Err(Reported.into());
        }
    }
    outcome
}

fn watch(args: &Args) -> Result<()> {
    if args.files.iter().any(|file| file.as_path() == "-") {
        return Err(usage_error("--watch cannot watch stdin"));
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
                print(&check(args, input, &seen), args.json)?;
            }
            note!("watching for changes; Ctrl-C stops");
            checked = previous;
        }
        interrupt::sleep(WATCH_INTERVAL);
    }
    Ok(())
}

struct Input {
    name: String,
    sources: Result<Sources, Error>,
}

impl PartialEq for Input {
    fn eq(&self, other: &Self) -> bool {
        let [own, other] = [self, other].map(|one| one.sources.as_ref().map_err(Error::to_string));
        own == other
    }
}

fn read_all(args: &Args) -> Vec<Input> {
    let read = |file: &PathBuf| Input {
        name: file.display().to_string(),
        sources: input::sources(file),
    };
    args.files.iter().map(read).collect()
}

fn check(args: &Args, input: &Input, all: &[Input]) -> Report {
    let sources = match &input.sources {
        Ok(sources) => sources,
        Err(error) => return Report::unreadable(&input.name, error),
    };
    let others = all.iter().flat_map(|other| &other.sources);
    let options = Options {
        overrides: args.parameters.set.clone(),
        deny_warnings: args.deny_warnings,
    };
    let _spinner = spinner(&format!("checking {}", input.name));
    augur::check::check(sources, others, &options)
}

fn print(report: &Report, json: bool) -> Result<()> {
    if json {
        return output::json(report);
    }
    let diagnostics = || report.diagnostics.iter();
    let mut line = format!(
        "{}: {}",
        report.path,
        if report.ok { "ok" } else { "failed" }
    );
    for severity in [Severity::Error, Severity::Warning, Severity::Note] {
        let count = diagnostics()
            .filter(|found| found.severity() == severity)
            .count();
        if count > 0 {
            line += &format!(", {}", counted(count, severity.name()));
        }
    }
    if let Some(importer) = &report.part_of {
        // The importer's own report shows the diagnostics.
        line += &format!(", as part of {importer}");
    } else {
        output::diagnostics(&report.diagnostics);
    }
    if diagnostics().any(|found| found.code() == "missing-block") {
        note!("note: to check a file that is only imported, also name a file that imports it");
    }
    say!("{}", printable(&line))
}
