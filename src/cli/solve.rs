//! `augur solve`.

use super::flags::{SetFlags, chance, threads_or_all};
use super::{input, interrupt, output, progress};
use anyhow::Result;
use augur::tables::{Cache, CachedTable, SolvedTable};
use augur::text::{counted, printable, size_text, thousands};
use clap::{ArgGroup, value_parser};
use std::path::{Path, PathBuf};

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
        return files.iter().try_for_each(output::json);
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

fn solve(file: &Path, cache: &Cache, args: &Args) -> Result<()> {
    let strategy = input::strategy(file, &args.parameters.set)?;
    interrupt::listen()?;
    let mut host = progress::host(threads_or_all(args.threads), "tables", false);
    let tables = cache.solve(&strategy, args.four_chance, &mut host, |table| {
        if args.json {
            output::json(table).map_err(augur::Error::external)?;
        }
        Ok(())
    })?;
    if tables.is_empty() {
        let name = printable(strategy.sources().name());
        note!("{name} has no TABLE, so there is nothing to solve");
    } else if !args.json {
        let mut rows = vec![row!["table", "boards", "size", "time"]];
        rows.extend(tables.iter().map(solved_row));
        output::table(&rows)?;
    }
    Ok(())
}

fn solved_row(solved: &SolvedTable) -> Vec<String> {
    let time = if solved.cached {
        "cached".into()
    } else {
        format!("{:.1} s", solved.seconds)
    };
    let boards = thousands(solved.boards as f64);
    row![solved.table, boards, size_text(solved.bytes), time]
}

fn listed_row(file: &CachedTable) -> Vec<String> {
    let name = file.path.file_name().unwrap_or_default().display();
    let size = size_text(file.bytes);
    match (&file.table, file.boards, file.four_chance) {
        _ if !file.finished => row!["(unfinished)", "", "", size, name],
        (Some(label), Some(boards), Some(four_chance)) => {
            row![label, thousands(boards as f64), four_chance, size, name]
        }
        _ => row!["(unreadable)", "", "", size, name],
    }
}
