use super::boards::BoardArgs;
use super::flags::SearchFlags;
use super::input::Source;
use super::{coach, output};
use crate::game::{Board, Direction};
use crate::play::Player;
use crate::text::{compact, thousands};
use anyhow::Result;
use serde_json::{Map, Value, json};
use std::{path::PathBuf, time::Instant};

#[derive(clap::Args)]
pub struct Args {
    /// A strategy file, `-` for stdin, or a name from `augur list`
    file: PathBuf,
    #[command(flatten)]
    boards: BoardArgs,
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
    let mut player = args
        .search
        .engine(&Source::open(&args.file)?)?
        .player(args.search.threads(), crate::interrupt::token())?;
    let mut advise = |board| advise(&mut player, board, args.json);
    if args.boards.is_given() {
        args.boards
            .for_each(&args.file, args.json, |board| advise(board).map(drop))
    } else {
        coach::run(args.boards.numbers(), &mut advise)
    }
}

/// Prints each move's value, and gives the best move.
fn advise(player: &mut Player, board: Board, json: bool) -> Result<Option<Direction>> {
    let start = Instant::now();
    let decision = player.analyse(board)?;
    let (analysis, micros) = (decision.analysis, start.elapsed().as_micros() as u64);
    let values = Direction::ALL.into_iter().zip(analysis.values);
    if json {
        let values: Map<String, Value> = values
            .map(|(direction, value)| (direction.name().into(), value.into()))
            .collect();
        let best = decision.best.map(Direction::name);
        output::json(
            &json!({"board": board, "best": best, "depth": analysis.depth, "values": values, "nodes": analysis.nodes, "micros": micros}),
        )?;
        return Ok(decision.best);
    }
    say!("{}\n", board.grid())?;
    let Some((best, top)) = decision
        .best
        .and_then(|best| Some((best, analysis.values[best as usize]?)))
    else {
        return say!("no legal move\n").map(|()| None);
    };
    let mut rows = vec![row!["move", "value", "behind by"]];
    rows.extend(values.map(|(direction, value)| match value {
        Some(value) => row![
            direction,
            compact(value, 12),
            if direction == best {
                "best".into()
            } else {
                compact(top - value, 3)
            }
        ],
        None => row![direction, "illegal"],
    }));
    output::table(&rows)?;
    say!(
        "play {best}: {}, {} nodes in {} ms\n",
        output::depth(analysis.depth),
        thousands(analysis.nodes as f64),
        compact(micros as f64 / 1e3, 3)
    )?;
    Ok(Some(best))
}
