//! `augur lsp`.

use crate::lsp::{self, Ending};
use anyhow::{Context, Result, ensure};
use std::io::{self, IsTerminal};

#[derive(clap::Args)]
pub struct Args {
    /// Some editors pass this; there is no other channel
    #[arg(long, hide = true)]
    stdio: bool,
}

pub fn run(_: &Args) -> Result<()> {
    if io::stdin().is_terminal() {
        note!(
            "This is a language server, for an editor to start: see docs/editors.md. Ctrl-D stops it."
        );
    }
    let ending =
        lsp::serve(io::stdin(), &mut io::stdout()).context("cannot write to the editor")?;
    ensure!(
        ending == Ending::Orderly,
        "the editor sent `exit` before `shutdown`"
    );
    Ok(())
}
