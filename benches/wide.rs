//! `cargo bench --bench wide` times the search on positions with a 65536, which need wide boards,
//! beside the same positions with their own largest tile, which fit bitboards.

mod common;

use anyhow::Result;
use augur::lab::sweep_boards;
use augur::play::SearchOptions;
use augur::{Board, Player};
use common::{Targets, builder, median, text_of, timed};
use std::process::ExitCode;

/// The two take turns this often, so that a change in the machine's speed falls on both.
const TURNS: usize = 5;
/// Each turn searches the positions again until it has this many nodes.
const NODES_PER_TURN: u64 = 500_000;

fn main() -> Result<ExitCode> {
    let packed = sweep_boards();
    let wide: Vec<Board> = packed.iter().copied().map(with_65536).collect();
    let mut targets = Targets::default();
    for name in ["nneonneo", "champion", "snake", "learner"] {
        let builder = builder(text_of(name), SearchOptions::default());
        for depth in [1, 3, 5, 9] {
            let mut player = builder.clone().depth(depth).build()?;
            player.warm_up(wide[0]);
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
    let ranks = board
        .ranks()
        .map(|rank| if rank == largest { 16 } else { rank });
    Board::from_ranks(ranks).expect("16 is a rank")
}

/// By the node, because other scores may prune other boards.
fn seconds_a_node(player: &mut Player, boards: &[Board]) -> Result<f64> {
    let (nodes, seconds) = timed(|| {
        let mut nodes = 0;
        while nodes < NODES_PER_TURN {
            for &board in boards {
                nodes += player.choose(board)?.nodes();
            }
        }
        anyhow::Ok(nodes)
    });
    Ok(seconds / nodes? as f64)
}
