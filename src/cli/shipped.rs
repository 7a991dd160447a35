//! `list`, `show` and `new`: the strategies that are built in.

use super::{output, words};
use anyhow::{Result, bail};
use augur::source::Sources;
use augur::source::shipped::{SHIPPED, summary};
use augur::{files, text::printable};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

const STARTER: &str = include_str!("starter.strat");
const LEARNED_STARTER: &str = include_str!("starter-learned.strat");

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
    say!("{}", Sources::shipped(&args.name)?.root_text().trim_end())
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
    let (text, advice, command) = if args.learned {
        (learned_starter(&path)?, "Teach it to play", "train")
    } else {
        (STARTER.into(), "Watch it play", "run")
    };
    files::create_new(&path, text.as_bytes())?;
    let name = printable(&path.display().to_string());
    let quoted = words::quote(&name);
    say!("Wrote {name}. {advice} with `augur {command} {quoted}`.")
}

/// For `new --learned`: a strategy whose weights are named after it.
fn learned_starter(path: &Path) -> Result<String> {
    let weights = path.with_extension("weights");
    let name = weights.file_name().and_then(OsStr::to_str);
    let Some(name) = name.filter(|name| !name.contains(['"', '“', '”', '„', '\n', '\r']))
    else {
        bail!(
            "the weights are named after the strategy, so its name must be plain text without quotes"
        );
    };
    Ok(LEARNED_STARTER.replace("WEIGHTS", name))
}
