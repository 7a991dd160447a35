//! Whole games with no search. They show how well a network plays, and how well it predicts.

use super::calibration::Calibration;
use super::games::GAMES;
use super::random::Random;
use super::replies::Replies;
use super::stages::would_overflow;
use crate::game::bitboard::{Bits, unpack};
use crate::learned::logit::Logit;
use crate::learned::network::{FIRST_CELL_ROW, Network};
use crate::learned::vector::{self, Kernel, Lanes};
use crate::simd::Simd;
use rayon::prelude::*;

/// The games of one task. They do not depend on the number of threads.
const TASK_GAMES: usize = 2 * GAMES;

pub struct Evaluation<'a> {
    pub network: &'a Network,
    pub simd: Simd,
    pub seeds: [u64; 2],
    pub four_chance: f64,
}

#[derive(Default)]
pub struct Results {
    pub scores: Vec<f64>,
    pub calibration: Calibration,
}

impl Evaluation<'_> {
    pub fn play(&self, games: usize) -> Results {
        let run_task = |number: usize| {
            // Self-play's streams end in a thread's number, and these lie far from those.
            let seeds = [self.seeds[0], self.seeds[1], 1 << 63 | number as u64];
            vector::run(
                self.simd,
                Task {
                    network: self.network,
                    simd: self.simd,
                    random: Random::new(seeds, self.four_chance),
                    games: TASK_GAMES.min(games - number * TASK_GAMES),
                },
            )
        };
        let numbers = (0..games.div_ceil(TASK_GAMES)).into_par_iter();
        let mut all = Results::default();
        for task in numbers.map(run_task).collect::<Vec<_>>() {
            all.scores.extend(task.scores);
            all.calibration.merge(&task.calibration);
        }
        all
    }
}

struct TestGame {
    board: Bits,
    /// 4s that came as new tiles, and so scored nothing.
    fours: u64,
    /// What the network said after each move.
    predictions: Vec<Logit>,
}

impl TestGame {
    fn new(random: &mut Random) -> Self {
        let board = random.first_tile();
        Self {
            board,
            fours: u64::from(unpack(board).tile_sum() == 4),
            predictions: Vec::new(),
        }
    }

    fn score(&self) -> f64 {
        let points = |rank: u8| u64::from(rank.saturating_sub(1)) << rank;
        let from_twos: u64 = unpack(self.board).0.into_iter().map(points).sum();
        (from_twos - 4 * self.fours) as f64
    }
}

struct Task<'a> {
    network: &'a Network,
    simd: Simd,
    random: Random,
    games: usize,
}

impl Kernel for Task<'_> {
    type Output = Results;

    #[inline(always)]
    fn run<L: Lanes>(mut self, lanes: L) -> Results {
        let horizon = self.network.shape().horizon;
        let mut results = Results::default();
        let mut playing: Vec<TestGame> = Vec::new();
        let mut replies = Replies::new(FIRST_CELL_ROW);
        while results.scores.len() < self.games {
            while playing.len() < GAMES.min(self.games - results.scores.len()) {
                playing.push(TestGame::new(&mut self.random));
            }
            let mut positions = [0; GAMES];
            for (position, game) in positions.iter_mut().zip(&mut playing) {
                let (board, new_tile) = self.random.spawn(game.board);
                game.board = board;
                game.fours += u64::from(new_tile == 4);
                *position = board;
            }
            replies.value(lanes, self.simd, self.network, &positions[..playing.len()]);
            // Backwards, so that taking a game out moves only one that has had its turn.
            for at in (0..playing.len()).rev() {
                let game = &mut playing[at];
                match replies.best(at) {
                    None => results.calibration.add_game(&game.predictions, horizon),
                    Some(_) if would_overflow(game.board) => {}
                    Some(reply) => {
                        game.board = reply.board;
                        game.predictions.push(reply.logit);
                        continue;
                    }
                }
                results.scores.push(playing.swap_remove(at).score());
            }
        }
        results
    }
}
