//! Flags that several commands share.

use super::boards::NumberFlags;
use super::input::Source;
use crate::files::Outputs;
use crate::game::{FOUR_CHANCE, Limits, parse_board, rank_of};
use crate::lab::settings::Settings;
use crate::play::{Engine, GameSettings, SearchOptions};
use crate::search::{MAX_DEPTH, Pruning};
use crate::strategy::parse_pruning;
use anyhow::{Context, Error, Result, ensure};
use clap::value_parser;
use std::path::Path;
use std::time::Duration;

#[derive(clap::Args)]
pub struct ForceFlag {
    /// Write an output even over a strategy, an input, or another kind of augur's files
    #[arg(long)]
    force: bool,
}

impl ForceFlag {
    /// Where a command that reads `inputs` claims the files that it will write.
    pub fn outputs(&self, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Outputs {
        Outputs::new(inputs, self.force)
    }
}

#[derive(clap::Args)]
pub struct SetFlags {
    /// Give a parameter another value
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    pub set: Vec<(String, f64)>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Search")]
pub struct SearchFlags {
    /// Search exactly this deep (a move is 1, a new tile is 1), with no time limit
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(MAX_DEPTH)))]
    depth: Option<u32>,
    /// Search each move for this long, as deep as that allows
    #[arg(long, value_name = "MS", value_parser = milliseconds)]
    budget_ms: Option<Duration>,
    /// Deepen until this many nodes are passed; unlike a time, it repeats exactly
    #[arg(long, value_name = "N", value_parser = whole_number)]
    nodes: Option<u64>,
    /// none, top_3_cells, tile_sum or probability(P); or several, with commas
    #[arg(long, value_name = "P", value_parser = parse_pruning)]
    pruning: Option<Pruning>,
    /// The chance that a new tile is a 4, in the game and in the search
    #[arg(long, value_name = "P", value_parser = chance)]
    four_chance: Option<f64>,
    #[command(flatten)]
    pub parameters: SetFlags,
    /// [default: all cores]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// The most memory that one game's search may use
    #[arg(long, value_name = "MB", default_value_t = SearchOptions::DEFAULT_MEMORY_MB as u16, value_parser = value_parser!(u16).range(1..=16384))]
    memory_mb: u16,
}

impl SearchFlags {
    pub fn options(&self) -> SearchOptions {
        let Self {
            depth,
            nodes,
            pruning,
            four_chance,
            ..
        } = *self;
        SearchOptions {
            depth,
            time: self.budget_ms,
            nodes,
            pruning,
            four_chance,
            memory_mb: self.memory_mb.into(),
            ..SearchOptions::default()
        }
    }

    pub fn threads(&self) -> usize {
        self.threads.map_or_else(
            || std::thread::available_parallelism().map_or(1, usize::from),
            usize::from,
        )
    }

    pub fn engine(&self, source: &Source) -> Result<Engine> {
        Ok(Engine::new(
            source.strategy(&self.parameters.set)?,
            self.options(),
            super::simd()?,
        ))
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Games")]
pub struct GameFlags {
    /// Stop a game after this many moves
    #[arg(long, value_name = "N")]
    max_moves: Option<u64>,
    /// Stop a game when it reaches this tile
    #[arg(long, value_name = "T", value_parser = tile)]
    until_tile: Option<u32>,
    /// Start from this board
    #[arg(long, value_name = "B", allow_hyphen_values = true)]
    board: Option<String>,
    #[command(flatten)]
    pub notation: NumberFlags,
}

impl GameFlags {
    pub fn settings(&self, search: &SearchFlags) -> Result<Settings> {
        let board = self
            .board
            .as_ref()
            .map(|board| parse_board(board, self.notation.numbers()));
        let board = board
            .transpose()
            .map_err(Error::msg)
            .context("bad --board")?;
        ensure!(
            board.is_none_or(|board| board.max_rank() > 0),
            "bad --board: it has no tiles, so there is no legal move"
        );
        let limits = Limits {
            max_moves: self.max_moves,
            until_tile: self.until_tile,
        };
        let game = GameSettings {
            board,
            four_chance: search.four_chance.unwrap_or(FOUR_CHANCE),
            limits,
        };
        Ok(Settings::new(
            search.options(),
            game,
            &search.parameters.set,
        ))
    }
}

pub fn number(text: &str) -> Result<f64, String> {
    text.trim()
        .replace('_', "")
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite())
        .ok_or_else(|| format!("`{text}` is not a number"))
}

/// At least 1; `1e6` will do.
pub fn whole_number(text: &str) -> Result<u64, String> {
    let number = number(text)?;
    (number.fract() == 0.0 && (1.0..=1e18).contains(&number))
        .then_some(number as u64)
        .ok_or_else(|| "expected a whole number from 1 to 1e18".into())
}

pub fn milliseconds(text: &str) -> Result<Duration, String> {
    let milliseconds = number(text.trim_end_matches("ms"))?;
    let time = (0.001..=86_400_000.0)
        .contains(&milliseconds)
        .then(|| Duration::from_nanos((milliseconds * 1e6).round() as u64));
    time.ok_or_else(|| "expected milliseconds, above 0 and at most a day".into())
}

pub fn chance(text: &str) -> Result<f64, String> {
    Some(number(text)?)
        .filter(|chance| (0.0..=1.0).contains(chance))
        .ok_or_else(|| "expected a number from 0 to 1".into())
}

fn tile(text: &str) -> Result<u32, String> {
    let tile = text
        .parse::<u32>()
        .ok()
        .filter(|&tile| tile > 0 && rank_of(tile.into()).is_some());
    tile.ok_or_else(|| "expected a tile: a power of two from 2 to 131072".into())
}

fn assignment(text: &str) -> Result<(String, f64), String> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    Ok((name.trim().into(), number(value)?))
}
