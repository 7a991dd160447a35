//! Flags that several commands share.

use super::boards::NumberFlags;
use super::output::usage_error;
use super::{input, progress, words};
use anyhow::{Context, Result, ensure};
use augur::files::Outputs;
use augur::game::{FOUR_CHANCE, Limits, rank_of};
use augur::paste::parse_board;
use augur::play::{GameSettings, MAX_DEPTH, Pruning, SearchOptions};
use augur::text::printable;
use augur::{Board, Host, Player, PlayerBuilder};
use clap::{Parser, error::ErrorKind, value_parser};
use std::hash::{BuildHasher, RandomState};
use std::ops::RangeInclusive;
use std::path::Path;
use std::time::Duration;

#[derive(clap::Args)]
pub struct ForceFlag {
    /// Write an output even over an input, another kind of augur's files, or what cannot be made again
    #[arg(long)]
    force: bool,
}

impl ForceFlag {
    /// Where a command that reads `inputs` claims the files that it will write.
    pub fn outputs(&self, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Outputs {
        Outputs::new(inputs, self.force)
    }
}

#[derive(Clone, clap::Args)]
pub struct SetFlags {
    /// Give a parameter another value
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    pub set: Vec<(String, f64)>,
}

#[derive(Clone, clap::Args)]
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
    #[arg(long, value_name = "P")]
    pruning: Option<Pruning>,
    /// Turn each position to the rotation or mirror that scores highest, as `orient: best` does
    #[arg(long)]
    orient: bool,
    /// The chance that a new tile is a 4, in the game and in the search
    #[arg(long, value_name = "P", value_parser = chance)]
    four_chance: Option<f64>,
    #[command(flatten)]
    pub parameters: SetFlags,
    /// [default: all cores]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    #[arg(long, value_name = "MB", value_parser = value_parser!(u16).range(1..=16384))]
    #[arg(help = format!("The most memory that one game's search may use [default: {}]", SearchOptions::default().memory_mb))]
    memory_mb: Option<u16>,
}

/// The flags that follow one strategy's name, inside its quotes.
#[derive(Parser)]
#[command(no_binary_name = true, disable_help_flag = true)]
struct OwnFlags {
    #[command(flatten)]
    search: SearchFlags,
}

impl SearchFlags {
    pub fn options(&self) -> SearchOptions {
        SearchOptions {
            depth: self.depth,
            time: self.budget_ms,
            nodes: self.nodes,
            pruning: self.pruning,
            four_chance: self.four_chance,
            orient: self.orient,
            memory_mb: self
                .memory_mb
                .map_or(SearchOptions::default().memory_mb, usize::from),
        }
    }

    /// Of the built-in game.
    pub fn four_chance(&self) -> f64 {
        self.four_chance.unwrap_or(FOUR_CHANCE)
    }

    pub fn threads(&self) -> usize {
        threads_or_all(self.threads)
    }

    /// For a library call that plays games.
    pub fn host(&self, quiet: bool) -> Host<'static> {
        progress::host(self.threads(), "games", quiet)
    }

    /// Reads and checks a strategy. Nothing is compiled or solved yet, so that a command can refuse
    /// its outputs before any work.
    pub fn player(&self, file: &Path) -> Result<PlayerBuilder> {
        let strategy = input::strategy(file, &self.parameters.set)?;
        Ok(Player::builder(&strategy).options(self.options()))
    }

    /// These flags, with those that one strategy has to itself laid over them.
    pub fn with_own(&self, text: &str) -> Result<Self> {
        let refuse = |why: &str| usage_error(&printable(&format!("in `{}`: {why}", text.trim())));
        let only = "a strategy can have only --depth, --budget-ms, --nodes, --pruning, --orient and --set to itself";
        let words = words::split(text).map_err(|error| refuse(&error.to_string()))?;
        let mut own = match OwnFlags::try_parse_from(words) {
            Ok(own) => own.search,
            Err(error) if error.kind() == ErrorKind::UnknownArgument => return Err(refuse(only)),
            Err(error) => return Err(error.into()),
        };
        if own.four_chance.is_some() || own.threads.is_some() || own.memory_mb.is_some() {
            return Err(refuse(only));
        }

        let mut flags = self.clone();
        // As a budget on the command line replaces all of the file's.
        if own.options().has_budget() {
            flags.depth = own.depth;
            flags.budget_ms = own.budget_ms;
            flags.nodes = own.nodes;
        }
        flags.pruning = own.pruning.or(self.pruning);
        flags.orient |= own.orient;
        flags.parameters.set.append(&mut own.parameters.set);
        Ok(flags)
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
    #[command(flatten)]
    pub start: StartFlags,
}

impl GameFlags {
    pub fn settings(&self, search: &SearchFlags) -> Result<GameSettings> {
        Ok(GameSettings {
            board: self.start.board()?,
            four_chance: search.four_chance(),
            limits: Limits {
                max_moves: self.max_moves,
                until_tile: self.until_tile,
            },
        })
    }
}

#[derive(clap::Args)]
pub struct StartFlags {
    /// Start from this board
    #[arg(long, value_name = "B", allow_hyphen_values = true)]
    board: Option<String>,
    #[command(flatten)]
    pub notation: NumberFlags,
}

impl StartFlags {
    pub fn board(&self) -> Result<Option<Board>> {
        let Some(text) = &self.board else {
            return Ok(None);
        };
        let board = parse_board(text, self.notation.numbers()).context("bad --board")?;
        ensure!(
            board.max_rank() > 0,
            "bad --board: it has no tiles, so there is no legal move"
        );
        Ok(Some(board))
    }
}

pub fn threads_or_all(given: Option<u16>) -> usize {
    let all = || std::thread::available_parallelism().map_or(1, usize::from);
    given.map_or_else(all, usize::from).min(1024)
}

/// Short enough to type again.
pub fn random_seed() -> u64 {
    RandomState::new().hash_one(()) >> 32
}

pub fn number(text: &str) -> Result<f64, String> {
    text.trim()
        .replace('_', "")
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite())
        .ok_or_else(|| format!("`{text}` is not a number"))
}

/// `expected` puts the range in words.
pub fn number_in(text: &str, range: RangeInclusive<f64>, expected: &str) -> Result<f64, String> {
    let within = Some(number(text)?).filter(|number| range.contains(number));
    within.ok_or_else(|| format!("expected {expected}"))
}

/// At least 1; `1e6` will do.
pub fn whole_number(text: &str) -> Result<u64, String> {
    let number = number(text)?;
    if number.fract() != 0.0 || !(1.0..=1e18).contains(&number) {
        return Err("expected a whole number from 1 to 1e18".into());
    }
    Ok(number as u64)
}

pub fn milliseconds(text: &str) -> Result<Duration, String> {
    let expected = "milliseconds, above 0 and at most a day";
    let milliseconds = number_in(text.trim_end_matches("ms"), 0.001..=86_400_000.0, expected)?;
    Ok(Duration::from_nanos((milliseconds * 1e6).round() as u64))
}

pub fn chance(text: &str) -> Result<f64, String> {
    number_in(text, 0.0..=1.0, "a number from 0 to 1")
}

fn tile(text: &str) -> Result<u32, String> {
    match text.parse::<u32>() {
        Ok(tile) if tile > 0 && rank_of(tile.into()).is_some() => Ok(tile),
        _ => Err("expected a tile: a power of two from 2 to 131072".into()),
    }
}

fn assignment(text: &str) -> Result<(String, f64), String> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    Ok((name.trim().into(), number(value)?))
}
