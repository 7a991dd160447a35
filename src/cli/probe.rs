use super::{browse::PageFlags, output};
use crate::{browser, interrupt};
use anyhow::{Error, Result};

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
    let probe = args
        .page
        .open()
        .and_then(|session| browser::probe(&session));
    let probe = probe.unwrap_or_else(|error| browser::Probe {
        problem: Some(format!("{error:#}")),
        ..Default::default()
    });
    if args.json {
        output::json(&probe)?;
    } else {
        say!("reader:       {}", probe.reader.unwrap_or("none fits"))?;
        if let Some(board) = probe.board {
            say!("board:        {board}\n{}", board.grid())?;
            say!(
                "score:        {}",
                probe
                    .score
                    .map_or("not shown".into(), |score| score.to_string())
            )?;
            say!(
                "keys:         {}",
                if probe.input {
                    "accepted"
                } else {
                    "not accepted"
                }
            )?;
            say!(
                "orientation:  {}",
                probe.orientation.as_deref().unwrap_or("unknown")
            )?;
        }
        say!(
            "storage keys: {}",
            if probe.storage_keys.is_empty() {
                "none".into()
            } else {
                probe.storage_keys.join(", ")
            }
        )?;
    }
    probe
        .problem
        .map_or(Ok(()), |problem| Err(Error::msg(problem)))
}
