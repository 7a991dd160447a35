//! `augur fmt`.

use super::input::{self, Source, unless_pipe_closed};
use super::output::Reported;
use crate::{files, syntax, text::printable};
use anyhow::Result;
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
            if !error.is::<Reported>() {
                note!("error: {}", printable(&format!("{error:#}")));
            }
            outcome = Err(Reported.into());
        }
    }
    outcome
}

fn format(file: &Path, only_check: bool) -> Result<()> {
    let source = Source::open(file)?;
    let formatted = syntax::format(&source.text).map_err(|mistakes| {
        input::show(&source.sources, &mistakes);
        Reported
    })?;
    let is_tidy = formatted == source.text;
    if only_check && !is_tidy {
        unless_pipe_closed(say!("{} is not formatted", printable(&source.name)))?;
        return Err(Reported.into());
    }
    match &source.path {
        None if !only_check => unless_pipe_closed(say!("{}", formatted.trim_end())),
        Some(path) if !is_tidy => files::rewrite(path, &source.text, &formatted),
        _ => Ok(()),
    }
}
