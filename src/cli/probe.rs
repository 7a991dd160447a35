//! `probe`: what augur sees on a web page.

use super::{browse::PageFlags, drawing, interrupt, output};
use crate::browser::{self, Probe};
use anyhow::{Result, bail};

#[derive(clap::Args)]
pub struct Args {
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    page: PageFlags,
}

pub fn run(args: &Args) -> Result<()> {
    interrupt::listen()?;
    let session = args.page.open();
    let probe = session.and_then(|session| browser::probe(&session));
    let probe = probe.unwrap_or_else(|error| Probe {
        problem: Some(format!("{error:#}")),
        ..Probe::default()
    });
    if args.json {
        output::json(&probe)?;
    } else {
        print(&probe)?;
    }
    match probe.problem {
        // A signal is reported as the program ends.
        Some(problem) if !interrupt::requested() => bail!(problem),
        _ => Ok(()),
    }
}

fn print(probe: &Probe) -> Result<()> {
    say!("reader:       {}", probe.reader.unwrap_or("none fits"))?;
    if let Some(board) = probe.board {
        let score = probe.score.map(|score| score.to_string());
        let keys = if probe.input { "" } else { "not " };
        let orientation = probe.orientation.as_deref().unwrap_or("unknown");
        say!("board:\n{}", drawing::draw(board, drawing::look(false)))?;
        say!("score:        {}", score.as_deref().unwrap_or("not shown"))?;
        say!("keys:         {keys}accepted")?;
        say!("orientation:  {orientation}")?;
    }
    if let Some(cover) = &probe.cover {
        say!("covered by:   {cover}")?;
    }
    if probe.storage_keys.is_empty() {
        say!("storage keys: none")
    } else {
        say!("storage keys: {}", probe.storage_keys.join(", "))
    }
}
