//! The flags that choose who judges moves.

use super::flags::SearchFlags;
use anyhow::Result;
use augur::review::Judge;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct JudgeFlags {
    /// The strategy that judges [default: the adviser]
    #[arg(long, value_name = "FILE")]
    with: Option<PathBuf>,
    #[command(flatten)]
    pub search: SearchFlags,
}

impl JudgeFlags {
    pub fn is_from_stdin(&self) -> bool {
        self.with.as_ref().is_some_and(|file| file == "-")
    }

    pub fn open(&self) -> Result<Judge> {
        let search = &self.search;
        Ok(match &self.with {
            Some(file) => Judge::new(search.player(file)?),
            None => Judge::standard(search.options(), &search.parameters.set)?,
        })
    }
}
