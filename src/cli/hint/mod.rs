//! `augur hint`: the best move on a board, by the adviser or by a strategy.

mod chances;
mod coach;
mod first_word;
mod values;

use super::boards::{BoardArgs, Visitor};
use super::flags::SearchFlags;
use super::output::{self, usage_error};
use anyhow::Result;
use augur::advice::{Adviser, RISK_TILES};
use augur::explain::{Hint, HintOptions, hint, hints};
use augur::game::MAX_RISK_TILES;
use augur::play::Chooser;
use augur::{Board, Direction, Player};
use clap::value_parser;
use std::collections::VecDeque;
use std::path::{Path, PathBuf};

/// A strategy's coach shows the risk within this many new tiles, which takes no time that a person notices.
const COACH_RISK_TILES: u32 = 5;

#[derive(clap::Args)]
#[command(override_usage = "\
augur hint BOARD         the adviser's move, and why
       augur hint               the same, move after move
       augur hint FILE [BOARD]  how a strategy values each move")]
pub struct Args {
    /// A strategy file, `-` for stdin, or a name from `augur list` [default: the adviser]
    #[arg(allow_hyphen_values = true, value_parser = first_word::parser())]
    file: Option<PathBuf>,
    #[command(flatten)]
    boards: BoardArgs,
    /// Show a strategy's four moves component by component; the adviser always says why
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
    let Some(first) = &args.file else {
        return ask_adviser(args, &args.boards);
    };
    match first_word::as_board(first, &args.boards) {
        Some(boards) => ask_adviser(args, &boards),
        None => ask_strategy(args, first),
    }
}

fn ask_adviser(args: &Args, boards: &BoardArgs) -> Result<()> {
    if !args.search.parameters.set.is_empty() {
        return Err(usage_error(
            "--set is for a strategy's parameters; name the strategy before the board",
        ));
    }
    let adviser = Adviser::new()?
        .options(args.search.options())
        .risk_tiles(args.risk.unwrap_or(RISK_TILES));
    let mut host = args.search.host(true);
    let mut advise = |board| {
        let advice = adviser.advise(board, &mut host)?;
        if args.json {
            output::json(&advice)?;
        } else {
            chances::print(&advice)?;
        }
        anyhow::Ok(advice.best)
    };
    if !boards.is_given() {
        return coach::run(boards.numbers(), &mut advise);
    }
    boards.for_each(None, args.json, |board| advise(board).map(drop))
}

fn ask_strategy(args: &Args, file: &Path) -> Result<()> {
    let is_coach = !args.boards.is_given();
    if is_coach && file == "-" {
        return Err(usage_error(
            "the coach reads moves from stdin, so the strategy cannot come from there",
        ));
    }
    let builder = args.search.player(file);
    let mut builder = builder.map_err(|error| first_word::unless_it_holds_a_board(file, error))?;
    // A person's big tiles are in whichever corner they like.
    if is_coach {
        builder = builder.orient();
    }
    let builder = builder.prepare(&mut *args.search.host(false).observer)?;
    let mut hinter = Hinter {
        player: builder.threads(args.search.threads()).build()?,
        options: HintOptions {
            risk_tiles: args.risk.or(is_coach.then_some(COACH_RISK_TILES)),
            why: args.why,
        },
        json: args.json,
        foreseen: VecDeque::new(),
        has_suggested_orient: false,
    };
    if is_coach {
        return coach::run(args.boards.numbers(), &mut |board| hinter.print(board));
    }
    args.boards.visit_all(Some(file), args.json, &mut hinter)
}

/// Prints a strategy's hints.
struct Hinter {
    player: Player,
    options: HintOptions,
    json: bool,
    /// Those of the next boards.
    foreseen: VecDeque<Result<Hint, augur::Error>>,
    /// It is said once, since it costs a second search, and a program may not be reading stderr.
    has_suggested_orient: bool,
}

impl Hinter {
    /// Gives the move.
    fn print(&mut self, board: Board) -> Result<Option<Direction>> {
        let foreseen = self.foreseen.pop_front();
        let hint = foreseen.unwrap_or_else(|| hint(&mut self.player, board, self.options))?;
        if self.json {
            output::json(&hint)?;
        } else {
            values::print(&hint, hint.goal(&self.player).as_deref())?;
        }
        if !self.has_suggested_orient
            && let Some(other) = self.player.move_if_oriented(board, &hint.decision)?
        {
            self.has_suggested_orient = true;
            note!(
                "note: this board has its big tiles away from the corner that the strategy is \
                 built for; with --orient it would play {other}"
            );
        }
        Ok(hint.decision.best())
    }
}

impl Visitor for Hinter {
    fn visit(&mut self, board: Board) -> Result<()> {
        self.print(board).map(drop)
    }

    fn boards_at_once(&self) -> usize {
        // An exact risk can take long, and the first answer must not wait for the others'.
        match self.options.risk_tiles {
            Some(_) => 1,
            None => self.player.games_at_once(),
        }
    }

    fn foresee(&mut self, boards: &[Board]) {
        self.foreseen = hints(&mut self.player, boards, self.options).into();
    }
}
