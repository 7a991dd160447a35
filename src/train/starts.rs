//! Where self-play starts its games: mostly where games are lost.
//!
//! A game is cut into stages by its tile sum. Whole games would spend most of their moves on easy
//! stages, and seldom reach the late ones.

use super::random::Random;
use crate::game::bitboard::{Bits, empties, unpack};
use serde::{Deserialize, Serialize};

/// The tile sum that a stage spans: about 465 moves.
const STAGE_SUM: u32 = 1024;
/// They end where a bitboard does, at a sum of 65536.
const STAGES: usize = 64;
/// The boards that a stage remembers.
const KEPT_BOARDS: usize = 512;
/// How far one game moves a stage's death rate.
const RATE_STEP: f32 = 0.01;

/// A game in progress. It lasts for a stage or two.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Episode {
    /// The board that the last move left.
    pub board: Bits,
    tile_sum: u32,
    last_stage: usize,
}

impl Episode {
    fn stage(&self) -> usize {
        (self.tile_sum / STAGE_SUM) as usize
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Stage {
    /// The latest boards with which games entered it.
    boards: Vec<Bits>,
    entries: usize,
    death_rate: f32,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Starts {
    stages: Vec<Stage>,
}

impl Starts {
    pub fn new() -> Self {
        Self {
            stages: vec![Stage::default(); STAGES],
        }
    }

    /// Whether play can go on from these starts and `episodes`, which come from a file.
    pub fn can_resume(&self, episodes: &[Episode]) -> bool {
        let can_start = |board: Bits, stage: usize| {
            let sum = unpack(board).tile_sum();
            sum > 0 && (sum / STAGE_SUM) as usize == stage && empties(board) != 0
        };
        let has_good_boards = |(number, stage): (usize, &Stage)| {
            stage.boards.iter().all(|&board| can_start(board, number))
        };
        let is_in_play = |episode: &Episode| {
            episode.stage() <= episode.last_stage
                && episode.last_stage < STAGES
                && can_start(episode.board, episode.stage())
        };
        self.stages.len() == STAGES
            && self.stages.iter().enumerate().all(has_good_boards)
            && episodes.iter().all(is_in_play)
    }

    pub fn begin(&self, random: &mut Random) -> Episode {
        let stage = self.pick_stage(random);
        let boards = &self.stages[stage].boards;
        let board = match stage {
            0 => random.first_tile(),
            _ => boards[random.below(boards.len())],
        };
        Episode {
            board,
            tile_sum: unpack(board).tile_sum(),
            last_stage: (stage + random.below(2)).min(STAGES - 1),
        }
    }

    fn pick_stage(&self, random: &mut Random) -> usize {
        let shares: [f32; STAGES] = std::array::from_fn(|stage| self.share(stage));
        let mut left = random.fraction() * shares.iter().sum::<f32>();
        for (stage, share) in shares.into_iter().enumerate() {
            if left < share {
                return stage;
            }
            left -= share;
        }
        0
    }

    fn share(&self, stage: usize) -> f32 {
        if stage > 0 && self.stages[stage].boards.is_empty() {
            return 0.0;
        }
        // Each bit of the stage's number is a tile of 1024 or more, which crowds the board.
        let crowding = (1.0 + stage.count_ones() as f32).sqrt();
        // Past 32768, the stages look much like the earlier ones.
        let novelty = if stage < STAGES / 2 { 1.0 } else { 0.1 };
        (0.05 + self.stages[stage].death_rate) * crowding * novelty
    }

    /// Takes an episode on by a new tile and a move, and says whether it goes on.
    #[inline(always)]
    pub fn advance(&mut self, episode: &mut Episode, new_tile: u32, board: Bits) -> bool {
        let stage = episode.stage();
        episode.tile_sum += new_tile;
        episode.board = board;
        if episode.stage() != stage {
            self.record_passage(stage, board);
        }
        episode.stage() <= episode.last_stage
    }

    #[cold]
    fn record_passage(&mut self, stage: usize, board: Bits) {
        self.stages[stage].death_rate *= 1.0 - RATE_STEP;
        let Some(next) = self.stages.get_mut(stage + 1) else {
            return;
        };
        match next.boards.get_mut(next.entries % KEPT_BOARDS) {
            Some(oldest) => *oldest = board,
            None => next.boards.push(board),
        }
        next.entries += 1;
    }

    pub fn record_death(&mut self, episode: &Episode) {
        let rate = &mut self.stages[episode.stage()].death_rate;
        *rate += RATE_STEP * (1.0 - *rate);
    }
}
