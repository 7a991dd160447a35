//! `cargo bench --bench wide` times the search on positions with a 65536, which need wide boards,
//! beside the same positions with their own largest tile, which fit bitboards.

mod common;

use anyhow::Result;
use augur::Cancel;
use augur::unstable::{Board, Player, SearchOptions, positions};
use common::{Targets, engine, median, text_of, timed};
use std::process::ExitCode;

/// The two take turns this often, so that a change in the machine's speed falls on both.
const TURNS: usize = 5;
/// Each turn searches the positions again until it has this many nodes.
const NODES_PER_TURN: u64 = 500_000;

fn main() -> Result<ExitCode> {
    let packed = positions::for_sweeps();
    let wide: Vec<Board> = packed.iter().copied().map(with_65536).collect();
    let mut targets = Targets::default();
    for name in ["nneonneo", "champion", "snake", "learner"] {
        let engine = engine(text_of(name), SearchOptions::default());
        for depth in [1, 3, 5, 9] {
            let options = SearchOptions {
                depth: Some(depth),
                ..SearchOptions::default()
            };
            let mut player = engine.clone().with(options).player(1, Cancel::new())?;
            player.prepare(wide[0]);
            let mut ratios = Vec::new();
            for _ in 0..TURNS {
                ratios.push(
                    seconds_a_node(&mut player, &wide)? / seconds_a_node(&mut player, &packed)?,
                );
            }
            let what = format!("{name} at depth {depth}: time with a 65536, over that without");
            targets.at_most(&what, median(ratios), 5.0);
        }
    }
    Ok(targets.exit_code())
}

fn with_65536(board: Board) -> Board {
    let largest = board.max_rank();
    Board(board.0.map(|rank| if rank == largest { 16 } else { rank }))
}

/// By the node, because other scores may prune other boards.
fn seconds_a_node(player: &mut Player, boards: &[Board]) -> Result<f64> {
    let (nodes, seconds) = timed(|| {
        let mut nodes = 0;
        while nodes < NODES_PER_TURN {
            for &board in boards {
                nodes += player.analyse(board)?.analysis.nodes;
            }
        }
        anyhow::Ok(nodes)
    });
    Ok(seconds / nodes? as f64)
}
