//! Strategies and other text from files and stdin.

use super::progress::spinner;
use anyhow::{Context, Result, ensure};
use augur::source::Sources;
use augur::{Board, Strategy, text};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// For a list of boards that is read whole.
const MAX_LIST_BYTES: u64 = 256 << 20;

/// `-` is stdin.
pub fn open(path: &Path) -> Result<Box<dyn Read + Send>> {
    if path == "-" {
        return Ok(Box::new(io::stdin()));
    }
    Ok(Box::new(
        File::open(path).with_context(|| cannot_read(path))?,
    ))
}

pub fn cannot_read(path: &Path) -> String {
    format!("cannot read {}", path.display())
}

pub fn read_text(path: &Path) -> Result<String> {
    let limit = MAX_LIST_BYTES >> 20;
    let too_large = format!("{} is larger than the limit of {limit} MB", path.display());
    let size = path.metadata().map_or(0, |file| file.len());
    ensure!(size <= MAX_LIST_BYTES, too_large);
    let mut bytes = Vec::new();
    let read = open(path)?.take(MAX_LIST_BYTES + 1).read_to_end(&mut bytes);
    let size = read.with_context(|| cannot_read(path))?;
    ensure!(size as u64 <= MAX_LIST_BYTES, too_large);
    Ok(text::decode(&bytes).0)
}

/// A strategy's text. `-` is stdin, and a file comes before a shipped strategy of the same name.
pub fn sources(file: &Path) -> Result<Sources, augur::Error> {
    if file == "-" {
        return Sources::from_reader("-", io::stdin());
    }
    Sources::open(file).map_err(|unreadable| {
        let name = file.to_string_lossy();
        let is_board = name.parse::<u32>().is_ok() || name.parse::<Board>().is_ok();
        if !is_board || file.exists() {
            return unreadable;
        }
        augur::Error::unreadable(
            &name,
            "this looks like a board, but the strategy comes first",
            "name a strategy first, such as `champion`, and then the board",
        )
    })
}

pub fn strategy(file: &Path, overrides: &[(String, f64)]) -> Result<Strategy> {
    let sources = sources(file)?;
    let _spinner = spinner(&format!("checking {}", sources.name()));
    Ok(Strategy::new(sources, overrides)?)
}
