//! Play-outs: games of `learner` at depth 3, to see whether a move lasts.
//!
//! Two things make them cheaper than counting plain games. Neither changes the mean, however wrong
//! the network is:
//!
//! - *Luck* is the value after a new tile, minus the mean of that over all new tiles. It is 0 on
//!   average, so taking it off a game's result only removes noise.
//! - Of the games that look safe only some go on, and what then happens to those counts for the
//!   others too. This is known as Russian roulette.
//!
//! The moves themselves take no shortcut. Where the network misjudges a board, a player that
//! searches only a little less lasts far more or far less often.

use super::HORIZON;
use crate::error::Result;
use crate::eval::{Evaluator, Fault};
use crate::game::{Board, Direction, FirstMoves, bitboard};
use crate::play::{Game, GameSettings, Player, PlayerBuilder, SearchOptions};
use crate::search::Pruning;
use crate::simd::Simd;
use foldhash::fast::FixedState;
use std::collections::HashMap;
use std::sync::Arc;

/// The play-outs of one job. Of those that look safe, the first ones go on.
pub const BATCH: usize = 16;

/// A search this deep gives a move the mean of the network's values after each new tile.
const DEPTH: u32 = 3;
/// The network can misjudge another player's board, so every game makes this many moves.
const LEAST_MOVES: u64 = 20;
/// *Danger* is 1 minus the value. All games go on that have this much, and as much as at their start.
const FULL_DANGER: f64 = 0.2;
/// Luck counts less and less over the last moves, since what it brings comes too late.
const FADING_MOVES: f64 = 20.0;

/// Who plays on, and in which game.
pub struct Policy {
    player: PlayerBuilder,
    evaluator: Arc<Evaluator>,
    pub four_chance: f64,
}

/// What a batch of play-outs gave.
#[derive(Default)]
pub struct Outcomes {
    /// On average, the chance of lasting. One alone may lie outside 0 to 1.
    pub results: [f64; BATCH],
    /// The nodes that were searched, which measure the work without a clock.
    pub work: u64,
    /// Those that were not known.
    pub turns: Turns,
}

/// The positions that have been searched. Late in a game, play-outs meet many of the same.
pub type Turns = HashMap<Board, Turn, FixedState>;

/// What a play-out needs to know of a position.
#[derive(Clone, Copy)]
pub struct Turn {
    /// The best move's value with no search, or 0 if the game is lost.
    unsearched: f64,
    /// The search's move, and its value.
    best: Option<(Direction, f64)>,
}

impl Policy {
    /// Of `learner`, only the strategy counts. Its scores must be chances.
    pub fn new(learner: &PlayerBuilder, four_chance: f64) -> Result<Self> {
        let options = SearchOptions {
            depth: Some(DEPTH),
            pruning: Some(Pruning::default()),
            four_chance: Some(four_chance),
            ..SearchOptions::default()
        };
        let simd = Simd::from_environment()?;
        Ok(Self {
            player: learner.clone().options(options).prepare(&mut ())?,
            evaluator: learner.strategy().evaluator(simd, &mut ()),
            four_chance,
        })
    }

    /// Plays a legal move out, with the seeds from `first_seed` on.
    pub fn play(
        &self,
        board: Board,
        first: Direction,
        first_seed: u64,
        known: &Turns,
    ) -> Result<Outcomes> {
        let mut player = self.player.clone().build()?;
        let value = player.choose(board)?.value(first).unwrap_or(0.0);
        let mut batch = Batch {
            policy: self,
            player,
            known,
            outcomes: Outcomes::default(),
        };
        let settings = GameSettings {
            board: Some(board),
            four_chance: self.four_chance,
            ..GameSettings::default()
        };
        for place in 0..BATCH {
            let game = Game::with_settings(first_seed.wrapping_add(place as u64), settings);
            batch.outcomes.results[place] = batch.play(game, first, value, place)?;
        }
        Ok(batch.outcomes)
    }

    /// By `Direction`, the network's value of the board that each legal move leaves.
    pub fn values(&self, board: Board) -> [Option<f64>; 4] {
        let fault = Fault::new();
        let moves = FirstMoves::of(board);
        let mut values = [0.0; 4];
        if moves.fit_bitboards(1) {
            let scorer = self.evaluator.scorer(board, &fault);
            scorer.score(&moves.afterstates, &mut values);
        } else {
            let scorer = self.evaluator.wide_scorer(board, &fault);
            scorer.score(&moves.wide_afterstates(), &mut values);
        }
        std::array::from_fn(|way| moves.is_legal[way].then_some(values[way]))
    }
}

/// Play-outs of one move that are under way.
struct Batch<'a> {
    policy: &'a Policy,
    player: Player,
    known: &'a Turns,
    outcomes: Outcomes,
}

impl Batch<'_> {
    /// The result of the game in this `place`, whose first move and its value are given.
    ///
    /// It is a first guess, plus each later change in the guess that was not luck. The last guess is
    /// 1 or 0, so for a game that is never weighted this is just that, minus all its luck.
    fn play(
        &mut self,
        mut game: Game,
        mut direction: Direction,
        mut value: f64,
        place: usize,
    ) -> Result<f64> {
        let full_danger = FULL_DANGER.max(1.0 - value);
        let mut guess = guessed_chance(value, HORIZON - 1);
        let mut result = guess;
        let mut going_on = BATCH;
        for tiles_left in (0..HORIZON - 1).rev() {
            if game.moves() >= LEAST_MOVES {
                going_on = going_on.min(games_worth_playing((1.0 - value) / full_danger));
            }
            if place >= going_on {
                break;
            }
            let weight = BATCH as f64 / going_on as f64;

            game.play(direction)?;
            let turn = self.turn(game.board())?;
            let fading = (f64::from(tiles_left) / FADING_MOVES).min(1.0);
            let luck = fading * (turn.unsearched - value);
            let next_guess = turn
                .best
                .map_or(0.0, |(_, value)| guessed_chance(value, tiles_left));
            result += weight * (next_guess - guess - luck);

            let Some(best) = turn.best else { break };
            (direction, value) = best;
            guess = next_guess;
        }
        Ok(result)
    }

    fn turn(&mut self, board: Board) -> Result<Turn> {
        let outcomes = &mut self.outcomes;
        outcomes.work += 1;
        if let Some(&turn) = self.known.get(&board).or(outcomes.turns.get(&board)) {
            return Ok(turn);
        }
        let decision = self.player.choose(board)?;
        // A wide board takes about twice as long.
        let is_wide = !bitboard::is_exact_for(board, 2);
        outcomes.work += decision.nodes() * (1 + u64::from(is_wide));
        let values = self.policy.values(board);
        let turn = Turn {
            unsearched: values.into_iter().flatten().fold(0.0, f64::max),
            best: decision
                .best()
                .and_then(|best| Some((best, decision.value(best)?))),
        };
        outcomes.turns.insert(board, turn);
        Ok(turn)
    }
}

/// About the chance that a move with this value outlasts this many new tiles. Most of a small danger
/// lies beyond the horizon, and all of a large one within it.
pub fn guessed_chance(value: f64, tiles: u32) -> f64 {
    let danger = 1.0 - value;
    1.0 - danger * (0.35 + danger).min(1.0) * f64::from(tiles) / f64::from(HORIZON - 1)
}

/// How many games of a batch should go on, with this share of the full danger. For the least noise
/// from the work, that is in proportion to their results' deviation, and so to the danger's root.
fn games_worth_playing(share: f64) -> usize {
    ((share.max(0.0).sqrt() * BATCH as f64).ceil() as usize).clamp(1, BATCH)
}
