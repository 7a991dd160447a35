//! `augur hint`: each move's value on a board.

use super::advice::Advice;
use super::boards::BoardArgs;
use super::coach;
use super::flags::SearchFlags;
use super::input::Source;
use super::why::Why;
use crate::game::{Board, Direction, MAX_RISK_TILES, Symmetry, risks};
use crate::interrupt;
use crate::play::{DecidedBy, Engine, Player, SearchOptions};
use crate::strategy::Strategy;
use anyhow::{Error, Result};
use clap::value_parser;
use std::{path::PathBuf, time::Instant};

/// The coach shows the risk within this many new tiles, which takes no time that a person notices.
const COACH_RISK_TILES: u32 = 5;

#[derive(clap::Args)]
pub struct Args {
    /// A strategy file, `-` for stdin, or a name from `augur list`
    file: PathBuf,
    #[command(flatten)]
    boards: BoardArgs,
    /// Show the four moves component by component, and what sets the best apart
    #[arg(long)]
    why: bool,
    /// Show each move's exact chance of dying within N new tiles
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(MAX_RISK_TILES)))]
    risk: Option<u32>,
    /// Print one JSON object for each board
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    search: SearchFlags,
}

pub fn run(args: &Args) -> Result<()> {
    if !args.boards.is_given() && args.file.as_path() == "-" {
        return Err(super::usage_error(
            "the coach reads moves from stdin, so the strategy cannot come from there",
        ));
    }
    let mut adviser = Adviser::new(args)?;
    if args.boards.is_given() {
        let advise = |board| adviser.advise(board).map(drop);
        args.boards.for_each(&args.file, args.json, advise)
    } else {
        coach::run(args.boards.numbers(), &mut |board| adviser.advise(board))
    }
}

struct Adviser<'a> {
    args: &'a Args,
    source: Source,
    strategy: Strategy,
    options: SearchOptions,
    engine: Engine,
    player: Player,
    risk_tiles: Option<u32>,
    /// It is said once, since it costs a second search, and a program may not be reading stderr.
    has_suggested_orient: bool,
}

impl<'a> Adviser<'a> {
    fn new(args: &'a Args) -> Result<Self> {
        let source = Source::open(&args.file)?;
        let strategy = source.strategy(&args.search.parameters.set)?;
        let is_coach = !args.boards.is_given();
        let mut options = args.search.options();
        // A person's big tiles are in whichever corner they like.
        options.orient |= is_coach || strategy.search.orient;
        let engine = args.search.compile(strategy.clone())?.with(options);
        Ok(Self {
            args,
            source,
            strategy,
            options,
            player: engine.player(args.search.threads(), interrupt::token())?,
            engine,
            risk_tiles: args.risk.or(is_coach.then_some(COACH_RISK_TILES)),
            has_suggested_orient: false,
        })
    }

    /// Prints each move's value, and gives the move to play.
    fn advise(&mut self, board: Board) -> Result<Option<Direction>> {
        self.player.prepare(board);
        let start = Instant::now();
        let decision = self.player.analyse(board)?;
        let time = start.elapsed();
        let advice = Advice {
            board,
            decision,
            time,
            table: match decision.decided_by {
                DecidedBy::Search => None,
                DecidedBy::Table(table) => Some(&self.strategy.tables[table].label),
            },
            risk: self.risk(board)?,
            why: self.args.why.then(|| self.why(board)),
        };
        if self.args.json {
            advice.print_json()?;
        } else {
            advice.print()?;
        }
        if !self.has_suggested_orient
            && let Some(other) = self.player.move_if_oriented(board, &decision)?
        {
            self.has_suggested_orient = true;
            note!(
                "note: {board} has its big tiles away from the corner that this strategy is built \
                 for; with --orient it would play {other}"
            );
        }
        Ok(decision.best)
    }

    fn risk(&self, board: Board) -> Result<Option<(u32, [Option<f64>; 4])>> {
        let Some(tiles) = self.risk_tiles else {
            return Ok(None);
        };
        let risks = risks(board, tiles, self.engine.four_chance()).map_err(Error::msg)?;
        Ok(Some((tiles, risks)))
    }

    fn why(&self, board: Board) -> Why<'_> {
        let symmetry = if self.options.orient {
            self.engine.best_symmetry(board)
        } else {
            Symmetry::IDENTITY
        };
        Why::new(&self.source, &self.strategy, board, symmetry)
    }
}
