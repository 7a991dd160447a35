//! `augur fmt`.

use super::input;
use super::output::{self, Reported, unless_pipe_closed};
use anyhow::Result;
use augur::{files, text::printable};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    /// Files to rewrite (not those that they import); `-` formats stdin to stdout
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Change nothing, and fail if a file would change
    #[arg(long)]
    check: bool,
}

/// A file that fails does not stop the others.
pub fn run(args: &Args) -> Result<()> {
    let mut outcome = Ok(());
    for file in &args.files {
        if let Err(error) = format(file, args.check) {
            output::error(&error);
            outcome = Err(Reported.into());
        }
    }
    outcome
}

fn format(file: &Path, only_check: bool) -> Result<()> {
    let sources = input::sources(file)?;
    let formatted = sources.formatted()?;
    let is_tidy = formatted == sources.root_text();
    if only_check && !is_tidy {
        unless_pipe_closed(say!("{} is not formatted", printable(sources.name())))?;
        return Err(Reported.into());
    }
    if !sources.is_file() && !only_check {
        unless_pipe_closed(say!("{}", formatted.trim_end()))?;
    } else if !is_tidy {
        files::rewrite(file, sources.root_text(), &formatted)?;
    }
    Ok(())
}
