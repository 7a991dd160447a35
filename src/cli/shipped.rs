//! `list`, `show` and `new`: the strategies that are built in.

use super::output;
use crate::diagnostic::{closest, quoted_list};
use crate::lab::words;
use crate::shipped::{SHIPPED, summary, text_of};
use crate::{files, text::printable};
use anyhow::{Result, anyhow};
use std::path::PathBuf;

const STARTER: &str = include_str!("starter.strat");

#[derive(clap::Args)]
pub struct ListArgs {
    /// Print one JSON object for each strategy
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
pub struct ShowArgs {
    /// A name from `augur list`
    name: String,
}

#[derive(clap::Args)]
pub struct NewArgs {
    /// The file to write; `.strat` is added if it is missing
    name: PathBuf,
    /// Write a strategy that `augur train` teaches by self-play
    #[arg(long)]
    learned: bool,
}

pub fn list(args: &ListArgs) -> Result<()> {
    for (name, text) in SHIPPED {
        if args.json {
            output::json(&serde_json::json!({"name": name, "summary": summary(text)}))?;
        } else {
            say!("{name:<11} {}", summary(text))?;
        }
    }
    Ok(())
}

pub fn show(args: &ShowArgs) -> Result<()> {
    let names = || SHIPPED.iter().map(|&(name, _)| name);
    let text = text_of(&args.name).ok_or_else(|| match closest(&args.name, names()) {
        Some(meant) => anyhow!(
            "no strategy is called `{}`; did you mean `{meant}`?",
            args.name
        ),
        None => {
            anyhow!(
                "no strategy is called `{}`; there are {}",
                args.name,
                quoted_list(names())
            )
        }
    })?;
    say!("{}", text.trim_end())
}

pub fn new(args: &NewArgs) -> Result<()> {
    let has_extension = args
        .name
        .extension()
        .is_some_and(|extension| extension == "strat");
    let path = if has_extension {
        args.name.clone()
    } else {
        args.name.with_added_extension("strat")
    };
    if args.learned {
        return super::train::write_starter(&path);
    }
    files::create_new(&path, STARTER.as_bytes())?;
    let name = printable(&path.display().to_string());
    say!(
        "Wrote {name}. Watch it play with `augur run {}`.",
        words::quote(&name)
    )
}
