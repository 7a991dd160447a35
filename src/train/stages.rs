//! Where self-play takes up its own games: mostly where they are lost.
//!
//! A game is cut into stages by its tile sum. Whole games would spend most of their moves on easy
//! stages, and seldom reach the late ones.

use super::random::Random;
use crate::game::Board;
use crate::game::bitboard::{Bits, empties, unpack};
use serde::{Deserialize, Serialize};

/// The tile sum that a stage spans: about 465 moves.
pub const STAGE_SUM: u32 = 1024;
/// They end where a bitboard does, at a sum of 65536.
pub const STAGES: usize = 64;
/// The boards that a stage remembers.
const KEPT_BOARDS: usize = 512;
/// How far one game moves a stage's death rate.
const RATE_STEP: f32 = 0.01;

pub fn stage_of(tile_sum: u32) -> usize {
    (tile_sum / STAGE_SUM) as usize
}

/// Whether play can go on from a board that comes from a file.
pub fn can_start(board: Bits, stage: usize) -> bool {
    let sum = unpack(board).tile_sum();
    sum > 0 && stage_of(sum) == stage && empties(board) != 0
}

/// Whether there are two 32768s, whose merger a bitboard cannot hold.
#[inline(always)]
pub fn would_overflow(board: Bits) -> bool {
    empties(!board).count_ones() > 1
}

/// Whether a position has a move, and tiles that the stages span.
pub fn can_start_from(position: Board) -> bool {
    position.moves().next().is_some() && stage_of(position.tile_sum()) < STAGES
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Stage {
    /// The latest boards with which games entered it.
    boards: Vec<Bits>,
    entries: usize,
    death_rate: f32,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Stages {
    stages: Vec<Stage>,
}

impl Stages {
    pub fn new() -> Self {
        Self {
            stages: vec![Stage::default(); STAGES],
        }
    }

    pub fn can_resume(&self) -> bool {
        let has_good_boards = |(number, stage): (usize, &Stage)| {
            stage.boards.iter().all(|&board| can_start(board, number))
        };
        self.stages.len() == STAGES && self.stages.iter().enumerate().all(has_good_boards)
    }

    /// A board with which a game entered some stage.
    pub fn pick(&self, random: &mut Random) -> Bits {
        let shares: [f32; STAGES] = std::array::from_fn(|stage| self.share(stage));
        match random.weighted(&shares) {
            0 => random.first_tile(),
            stage => random.one_of(&self.stages[stage].boards),
        }
    }

    fn share(&self, stage: usize) -> f32 {
        if stage > 0 && self.stages[stage].boards.is_empty() {
            return 0.0;
        }
        // Each bit of the stage's number is a tile of 1024 or more, which crowds the board.
        let crowding = (1.0 + stage.count_ones() as f32).sqrt();
        // Past 32768, the stages look much like the earlier ones.
        let novelty = if stage < STAGES / 2 { 1.0 } else { 0.15 };
        (0.04 + self.stages[stage].death_rate) * crowding * novelty
    }

    /// A game has left `stage` with this board.
    #[cold]
    pub fn record_passage(&mut self, stage: usize, board: Bits) {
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

    pub fn record_death(&mut self, stage: usize) {
        let rate = &mut self.stages[stage].death_rate;
        *rate += RATE_STEP * (1.0 - *rate);
    }
}
