//! `augur solve`, and the solving that other commands do before they play.

use super::flags::{SetFlags, chance};
use super::input::Source;
use super::output::{self, Reported};
use crate::interrupt;
use crate::strategy::{Formation, Table};
use crate::tables::{Cache, Checking, Listed, Progress, SolveOptions, Tables, size_text};
use crate::text::{counted, printable, thousands};
use anyhow::{Result, ensure};
use clap::{ArgGroup, value_parser};
use indicatif::{HumanDuration, ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use serde_json::json;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

#[derive(clap::Args)]
#[command(group(ArgGroup::new("job").required(true).args(["file", "list", "clear"])))]
#[command(after_help = "AUGUR_CACHE names the folder that keeps the tables.")]
pub struct Args {
    /// A strategy file, `-` for stdin, or a name from `augur list`
    file: Option<PathBuf>,
    /// List the cached tables
    #[arg(long, conflicts_with_all = ["set", "four_chance", "threads"])]
    list: bool,
    /// Delete the cached tables
    #[arg(long, conflicts_with_all = ["set", "four_chance", "threads"])]
    clear: bool,
    #[command(flatten)]
    parameters: SetFlags,
    /// The chance that a new tile is a 4
    #[arg(long, value_name = "P", value_parser = chance)]
    four_chance: Option<f64>,
    /// [default: all cores]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let cache = Cache::locate(None)?;
    if let Some(file) = &args.file {
        return solve(file, &cache, args);
    }
    let files = if args.clear {
        cache.clear()?
    } else {
        cache.list()?
    };
    if args.json {
        return files.iter().try_for_each(print_listed_json);
    }
    let count = counted(files.len(), "table");
    let size = size_text(files.iter().map(|file| file.bytes).sum());
    let folder = printable(&cache.folder.display().to_string());
    if args.clear {
        return say!("Deleted {count} ({size}) from {folder}");
    }
    if !files.is_empty() {
        let mut rows = vec![row!["table", "boards", "four_chance", "size", "file"]];
        rows.extend(files.iter().map(listed_row));
        output::table(&rows)?;
    }
    say!("{count} ({size}) in {folder}")
}

/// A strategy's tables, for a command that plays. It solves those that are missing, and says so.
pub fn tables_for(wanted: &[Table], four_chance: f64) -> Result<Tables> {
    let options = SolveOptions {
        cancel: interrupt::token(),
        ..SolveOptions::default()
    };
    let mut display = Display::default();
    let tables = Tables::open(wanted, four_chance, &options, &mut |progress| {
        display.show(progress)
    });
    ensure!(tables.is_ok() || !interrupt::requested(), Reported);
    tables
}

fn solve(file: &Path, cache: &Cache, args: &Args) -> Result<()> {
    let source = Source::open(file)?;
    let strategy = source.strategy(&args.parameters.set)?;
    if strategy.tables.is_empty() {
        note!(
            "{} has no TABLE, so there is nothing to solve",
            printable(&source.name)
        );
        return Ok(());
    }
    interrupt::listen()?;
    let four_chance = args
        .four_chance
        .unwrap_or(strategy.search.rules.four_chance);
    let options = SolveOptions {
        threads: args.threads.map_or(0, usize::from),
        cancel: interrupt::token(),
        ..SolveOptions::default()
    };
    let mut display = Display::default();
    let mut rows = vec![row!["table", "boards", "size", "time"]];
    for table in &strategy.tables {
        let start = Instant::now();
        let observer = &mut |progress: Progress| display.show(progress);
        let fetched = cache.fetch(table, four_chance, Checking::Everything, &options, observer);
        ensure!(!interrupt::requested(), Reported);
        let fetched = fetched?;
        let seconds = start.elapsed().as_secs_f64();
        let boards = table.formation.boards() as u64;
        let bytes = fetched.solved.size();
        if args.json {
            output::json(&json!({
                "table": table.label,
                "boards": boards,
                "bytes": bytes,
                "seconds": seconds,
                "cached": fetched.was_cached,
            }))?;
        }
        let time = if fetched.was_cached {
            "cached".into()
        } else {
            format!("{seconds:.1} s")
        };
        rows.push(row![
            table.label,
            thousands(boards as f64),
            size_text(bytes),
            time
        ]);
    }
    if args.json {
        Ok(())
    } else {
        output::table(&rows)
    }
}

fn listed_row(file: &Listed) -> Vec<String> {
    let name = file.path.file_name().unwrap_or_default().display();
    let size = size_text(file.bytes);
    match &file.header {
        Some(header) if file.is_finished => {
            let boards = thousands(Formation(header.meaning.cells).boards() as f64);
            row![header.label, boards, header.meaning.four_chance, size, name]
        }
        _ if file.is_finished => row!["(unreadable)", "", "", size, name],
        _ => row!["(unfinished)", "", "", size, name],
    }
}

fn print_listed_json(file: &Listed) -> Result<()> {
    let header = file.header.as_ref();
    output::json(&json!({
        "table": header.map(|header| &header.label),
        "boards": header.map(|header| Formation(header.meaning.cells).boards() as u64),
        "four_chance": header.map(|header| header.meaning.four_chance),
        "bytes": file.bytes,
        "finished": file.is_finished,
        "path": file.path.display().to_string(),
    }))
}

/// Reports on stderr: with a bar on a terminal, and elsewhere with a line now and then.
#[derive(Default)]
struct Display {
    bar: Option<ProgressBar>,
    /// How far into the table's solving the last line was printed.
    last_line: Duration,
}

impl Display {
    const STEPS: f64 = 10_000.0;
    const LINE_EVERY: Duration = Duration::from_secs(10);

    fn show(&mut self, progress: Progress) {
        match progress {
            Progress::Unusable { label, why } => {
                note!(
                    "the cached table `{label}` cannot be used: {}",
                    printable(&why)
                );
            }
            Progress::Waiting { label } => {
                note!("waiting for another process, which is solving the table `{label}`");
            }
            Progress::Started {
                label,
                boards,
                needs,
            } => {
                note!(
                    "solving the table `{label}`, once: {} boards, up to {} of memory and {} of disk",
                    thousands(boards as f64),
                    size_text(needs.memory),
                    size_text(needs.disk)
                );
                self.start();
            }
            Progress::Advanced { share } => self.advance(share),
            Progress::Finished { label, bytes } => {
                let seconds = self
                    .bar
                    .take()
                    .map_or(0.0, |bar| bar.elapsed().as_secs_f64());
                note!("solved `{label}` in {seconds:.1} s: {}", size_text(bytes));
            }
        }
    }

    fn start(&mut self) {
        let style = ProgressStyle::with_template("{bar:32} {percent}%, about {eta} left");
        let bar = ProgressBar::new(Self::STEPS as u64)
            .with_style(style.expect("the template is valid"))
            .with_finish(ProgressFinish::AndClear);
        if !output::can_redraw(&std::io::stderr()) {
            bar.set_draw_target(ProgressDrawTarget::hidden());
        }
        self.bar = Some(bar);
        self.last_line = Duration::ZERO;
    }

    fn advance(&mut self, share: f64) {
        let Some(bar) = &self.bar else { return };
        bar.set_position((share * Self::STEPS) as u64);
        if bar.is_hidden() && bar.elapsed() > self.last_line + Self::LINE_EVERY {
            self.last_line = bar.elapsed();
            note!(
                "{:.0}%, about {} left",
                100.0 * share,
                HumanDuration(bar.eta())
            );
        }
    }
}
