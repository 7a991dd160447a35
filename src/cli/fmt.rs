use super::input::{self, Source};
use super::output::Reported;
use crate::{files, syntax, text::printable};
use anyhow::Result;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    /// Files to rewrite; `-` formats stdin to stdout
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Change nothing, and fail if a file would change
    #[arg(long)]
    check: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let mut outcome = Ok(());
    for file in &args.files {
        match format(file, args.check) {
            Err(error) if !error.is::<Reported>() => return Err(error),
            done => outcome = outcome.and(done),
        }
    }
    outcome
}

fn format(file: &Path, only_check: bool) -> Result<()> {
    let source = Source::open(file)?;
    let formatted = syntax::format(&source.text).map_err(|mistakes| {
        input::show(&source.name, &source.text, &mistakes);
        Reported
    })?;
    match &source.path {
        None if !only_check => say!("{}", formatted.trim_end()),
        _ if formatted == source.text => Ok(()),
        Some(path) if !only_check => files::replace(path, &source.flavour.encode(&formatted)),
        _ => say!("{} is not formatted", printable(&source.name)).and(Err(Reported.into())),
    }
}
