//! The games in a file: augur's records, or a 2048verse replay.

use super::input::read_text;
use crate::play::{Record, verse};
use anyhow::{Context, Result, ensure};
use clap::value_parser;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct GameFile {
    /// A file from `augur run --record`, a 2048verse replay, or `-`
    pub record: PathBuf,
    /// Only this game of the file, from 1
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    game: Option<u64>,
}

impl GameFile {
    pub fn title(&self, game: u64) -> String {
        format!("{}, game {game}", self.record.display())
    }

    pub fn read(&self) -> Result<Games<'_>> {
        let text = read_text(&self.record)?;
        let games = Games { file: self, text };
        let count = games.entries().count() as u64;
        let name = self.record.display();
        ensure!(count > 0, "{name} has no games");
        ensure!(
            self.game.is_none_or(|game| game <= count),
            "there is no such --game: the last in {name} is {count}"
        );
        Ok(games)
    }
}

pub struct Games<'a> {
    file: &'a GameFile,
    text: String,
}

impl Games<'_> {
    /// Each game's text, and the line that it starts on.
    fn entries(&self) -> Box<dyn Iterator<Item = (usize, &str)> + '_> {
        if verse::is_replay(&self.text) {
            return Box::new([(1, self.text.as_str())].into_iter());
        }
        let lines = (1..).zip(self.text.lines());
        Box::new(lines.filter(|(_, line)| !line.trim().is_empty()))
    }

    pub fn is_one(&self) -> bool {
        self.file.game.is_some() || self.entries().count() == 1
    }

    /// The chosen games with their numbers. Each is checked move by move when it is reached.
    pub fn records(&self) -> impl Iterator<Item = Result<(u64, Record)>> {
        let name = self.file.record.display();
        let is_replay = verse::is_replay(&self.text);
        (1..)
            .zip(self.entries())
            .filter(|&(number, _)| self.file.game.is_none_or(|game| game == number))
            .map(move |(number, (line, text))| {
                let record = if is_replay {
                    verse::read(text).with_context(|| name.to_string())
                } else {
                    Record::from_line(text).with_context(|| format!("{name}, line {line}"))
                };
                Ok((number, record?))
            })
    }
}
