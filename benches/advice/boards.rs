//! Crowded boards from the games of weak and strong players.

use crate::games::{FIRST_SEED, is_crowded, player, positions, shuffle, whole_game};
use anyhow::Result;
use augur::{Board, PlayerBuilder};
use rayon::prelude::*;

const WEAK: [(&str, u32); 3] = [("snake", 3), ("corner", 3), ("ovolve", 3)];
const STRONG: [(&str, u32); 3] = [("champion", 5), ("learner", 3), ("sage", 3)];
/// A board lies this many moves before the loss. Nearer ones are mostly hopeless.
const MOVES_BEFORE_LOSS: [usize; 2] = [7, 40];

/// One from each of this many games of each player, turned at random. The weak players' come first.
pub fn crowded_boards(games: u64) -> Result<Vec<Board>> {
    let mut boards = Vec::new();
    for (name, depth) in WEAK.into_iter().chain(STRONG) {
        let player = player(name, Some(depth))?;
        let seeds = (FIRST_SEED..FIRST_SEED + games).into_par_iter();
        let own: Result<Vec<Board>> = seeds.map(|seed| board_of(&player, seed)).collect();
        boards.extend(own?);
    }
    Ok(boards)
}

fn board_of(player: &PlayerBuilder, seed: u64) -> Result<Board> {
    let [nearest, furthest] = MOVES_BEFORE_LOSS;
    let last = positions(&whole_game(player, seed)?).into_iter().rev();
    let last = last.take(furthest).skip(nearest - 1);
    let boards = last.map(|position| position.board);
    let mut images: Vec<Board> = boards.flat_map(Board::images).collect();
    shuffle(&mut images, seed);
    let crowded = images.iter().copied().find(|&board| is_crowded(board));
    Ok(crowded.unwrap_or(images[0]))
}
