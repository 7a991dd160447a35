//! Whether a player that follows the advice lasts more often than `learner` at depth 5.
//!
//! Two separate games would differ mostly by their luck. So this plays only the follower's game.
//! Wherever depth 5 would move otherwise, it measures what the advised move gains if depth 5 plays
//! on after both. The sum of those gains is on average exactly the difference between the two
//! players' chances. That is the *performance difference identity*.

use crate::boards::crowded_boards;
use crate::common::Targets;
use crate::games::{FIRST_SEED, player};
use crate::plain::Learner;
use anyhow::Result;
use augur::advice::{Adviser, HORIZON};
use augur::{Board, Direction, Game, Host, Player};
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// From the games of each of six players.
const BOARDS_EACH: u64 = 20;
/// The advice is followed for this many moves, since each takes thousands of times as long as a
/// search. `learner` at depth 5 makes the rest.
const FOLLOWED_MOVES: u64 = 12;
/// Two moves get this many pairs of play-outs, times the root of their danger, as the noise grows.
const MOST_PAIRS: f64 = 120.0;

pub fn measure(adviser: &Adviser, targets: &mut Targets) -> Result<()> {
    let boards = crowded_boards(BOARDS_EACH)?;
    let follow = |(number, &board)| gains(adviser, board, FIRST_SEED + number as u64);
    let games = boards.par_iter().enumerate().with_max_len(1).map(follow);
    let games: Vec<Vec<f64>> = games.collect::<Result<_>>()?;
    println!(
        "the advice is followed for {FOLLOWED_MOVES} moves from {} boards, and differs from depth 5 in {} moves",
        boards.len(),
        games.iter().flatten().count()
    );

    let points = |gains: &Vec<f64>| 100.0 * gains.iter().sum::<f64>();
    let points: Vec<f64> = games.iter().map(points).collect();
    let count = points.len() as f64;
    let mean = points.iter().sum::<f64>() / count;
    let squares: f64 = points.iter().map(|one| (one - mean).powi(2)).sum();
    let margin = 2.0 * (squares / (count - 1.0) / count).sqrt();
    println!("it gains {mean:.2} ± {margin:.2} points of the chance of lasting {HORIZON} moves");
    targets.at_least("points gained by following the advice", mean, 0.0);
    Ok(())
}

/// Follows the advice, and gives the gain of each move that is not depth 5's.
fn gains(adviser: &Adviser, start: Board, seed: u64) -> Result<Vec<f64>> {
    let mut play_outs = PlayOuts::new()?;
    let mut game = Game::from_board(start, seed);
    let mut gains = Vec::new();
    while game.moves() < FOLLOWED_MOVES
        && let Some(searched) = play_outs.learner.best(game.board())?
    {
        let board = game.board();
        let advised = match board.legal_moves().count() {
            1 => searched,
            _ => {
                let advice = adviser.advise(board, &mut Host::default())?;
                advice.best.expect("a move is legal")
            }
        };
        if advised != searched {
            let moves_left = u64::from(HORIZON) - game.moves();
            gains.push(play_outs.lead(board, [advised, searched], moves_left, seed)?);
        }
        game.play(advised)?;
    }
    Ok(gains)
}

/// Games of `learner` at depth 5, with their *luck* taken off: the network's value after each new
/// tile, minus its mean over all new tiles. That is 0 on average for any player.
struct PlayOuts {
    learner: Learner,
    after_tile: Player,
    before_tile: Player,
}

impl PlayOuts {
    fn new() -> Result<Self> {
        Ok(Self {
            learner: Learner::at_depth(5)?,
            after_tile: player("learner", Some(1))?.build()?,
            before_tile: player("learner", Some(3))?.build()?,
        })
    }

    /// The first move's chance of lasting minus the second's. Both get the same random numbers.
    fn lead(
        &mut self,
        board: Board,
        [one, other]: [Direction; 2],
        moves: u64,
        seed: u64,
    ) -> Result<f64> {
        // The number is fixed beforehand, because stopping by the results would bias them.
        let value = self.expected(board, one)?.min(self.expected(board, other)?);
        let pairs = ((MOST_PAIRS * (1.0 - value).sqrt()) as u64).max(1);
        let first_seed = xxh3_64_with_seed(&board.ranks(), seed);
        let mut sum = 0.0;
        for pair in 0..pairs {
            let game = Game::from_board(board, first_seed.wrapping_add(pair));
            sum += self.result(game.clone(), one, moves)? - self.result(game, other, moves)?;
        }
        Ok(sum / pairs as f64)
    }

    /// 1 if the game lasts this many moves and 0 if not, minus its luck.
    fn result(&mut self, mut game: Game, first: Direction, moves: u64) -> Result<f64> {
        let mut luck = 0.0;
        let mut next = Some(first);
        while let Some(direction) = next {
            if game.moves() + 1 == moves {
                return Ok(1.0 - luck);
            }
            let expected = self.expected(game.board(), direction)?;
            game.play(direction)?;
            let values = self.after_tile.choose(game.board())?.values();
            luck += values.into_iter().flatten().fold(0.0, f64::max) - expected;
            next = self.learner.best(game.board())?;
        }
        Ok(-luck)
    }

    /// The network's value after a legal move's new tile, on average.
    fn expected(&mut self, board: Board, direction: Direction) -> Result<f64> {
        let value = self.before_tile.choose(board)?.value(direction);
        Ok(value.expect("the move is legal"))
    }
}
