//! `augur hint`: each move's value on a board.

use super::boards::BoardArgs;
use super::flags::SearchFlags;
use super::output::{self, usage_error};
use super::{advice, coach};
use anyhow::Result;
use augur::explain::{HintOptions, hint};
use augur::game::MAX_RISK_TILES;
use clap::value_parser;
use std::path::PathBuf;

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
    let is_coach = !args.boards.is_given();
    if is_coach && args.file.as_path() == "-" {
        return Err(usage_error(
            "the coach reads moves from stdin, so the strategy cannot come from there",
        ));
    }
    let mut builder = args.search.player(&args.file)?;
    // A person's big tiles are in whichever corner they like.
    if is_coach {
        builder = builder.orient();
    }
    let builder = builder.prepare(&mut *args.search.host(false).observer)?;
    let mut player = builder.threads(args.search.threads()).build()?;
    let options = HintOptions {
        risk_tiles: args.risk.or(is_coach.then_some(COACH_RISK_TILES)),
        why: args.why,
    };
    // It is said once, since it costs a second search, and a program may not be reading stderr.
    let mut has_suggested_orient = false;
    let mut advise = |board| {
        let hint = hint(&mut player, board, options)?;
        if args.json {
            output::json(&hint)?;
        } else {
            advice::print(&hint)?;
        }
        if !has_suggested_orient
            && let Some(other) = player.move_if_oriented(board, &hint.decision)?
        {
            has_suggested_orient = true;
            note!(
                "note: {board} has its big tiles away from the corner that this strategy is built \
                 for; with --orient it would play {other}"
            );
        }
        anyhow::Ok(hint.decision.best())
    };
    if is_coach {
        return coach::run(args.boards.numbers(), &mut advise);
    }
    args.boards
        .for_each(&args.file, args.json, |board| advise(board).map(drop))
}
