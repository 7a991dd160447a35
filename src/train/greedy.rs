//! Chooses moves with no search, for several games at once.

use crate::game::bitboard::Bits;
use crate::learned::logit::Logit;
use crate::learned::network::{FILLER, Lookup, Network};
use crate::learned::vector::Lanes;
use crate::simd::{Simd, Slides};
use std::hint::select_unpredictable;

/// Games that a thread plays in step, so that their cache misses overlap. They fill one vector,
/// and a checkpoint stores this many.
pub const GAMES: usize = 8;
pub const MOVES: usize = 4 * GAMES;

/// The safest move of a position.
#[derive(Clone, Copy)]
pub struct Choice {
    /// The board that the move leaves.
    pub board: Bits,
    pub logit: Logit,
}

/// The choice for each position, or `None` where the game is lost.
#[inline(always)]
pub fn choose<L: Lanes>(
    lanes: L,
    simd: Simd,
    network: &Network,
    positions: &[Bits; GAMES],
    lookup: &mut Lookup<MOVES>,
) -> [Option<Choice>; GAMES] {
    let [left, right, up, down] = simd.run(Slides(positions));
    // The boards of all legal moves, side by side, and the place of each game's moves among them.
    let mut boards = [FILLER; MOVES];
    let mut places = [[MOVES; 4]; GAMES];
    let mut count = 0;
    for (game, (&position, places)) in positions.iter().zip(&mut places).enumerate() {
        let moves = [up[game], right[game], down[game], left[game]];
        for (board, place) in moves.into_iter().zip(places) {
            let is_legal = board != position;
            boards[count] = board;
            *place = select_unpredictable(is_legal, count, MOVES);
            count += usize::from(is_legal);
        }
    }
    network.look_up(&boards, count, lookup);
    // Illegal moves point to the extra place, which no logit is worse than.
    let mut logits = [Logit(i32::MAX); MOVES + 1];
    logits[..MOVES].copy_from_slice(&network.logits(lanes, lookup, count));

    let mut choices = [None; GAMES];
    for (choice, places) in choices.iter_mut().zip(places) {
        let mut best = places[0];
        for &place in &places[1..] {
            best = select_unpredictable(logits[place] < logits[best], place, best);
        }
        let logit = logits[best];
        *choice = boards.get(best).map(|&board| Choice { board, logit });
    }
    choices
}
