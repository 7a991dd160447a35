//! The built-in network `learner`, which guesses at boards that the solver has not valued.

use super::boards::walls_of;
use crate::error::{Result, error};
use crate::game::bitboard::Bits;
use crate::learned::built_in;
use crate::learned::weights::Weights;
use crate::simd::Simd;
use crate::strategy::Table;

/// A guess counts this much against an estimate, since the best of many guesses is often too high.
pub const TRUST_IN_GUESS: f32 = 0.988;

/// A guess as an estimate, in a layer that has this scale.
#[inline(always)]
pub fn scaled(guess: f32, scale: f32) -> f32 {
    (guess * scale).min(1.0)
}

pub struct Guide {
    weights: &'static Weights,
    simd: Simd,
    /// The ranks that the network is shown for the first wall, and at least for any.
    first_wall: Bits,
    least_wall: Bits,
}

impl Guide {
    pub fn new(table: &Table, simd: Simd) -> Result<Self> {
        let weights = built_in::weights(built_in::LEARNER)
            .ok_or_else(|| error!(Table, "this build lacks the network that `loose` needs"))?;
        let least_wall = Bits::from(table.highest_rank_before_goal()) + 1;
        Ok(Self {
            weights,
            simd,
            first_wall: (least_wall + table.formation.walls() as Bits - 1).min(15),
            least_wall,
        })
    }

    /// Tells one guide from another, since a table's boards depend on it.
    pub fn checksum() -> Option<u64> {
        built_in::weights(built_in::LEARNER).map(|weights| weights.checksum)
    }

    /// The network's chance of survival for each board, which is in its standard form.
    pub fn guesses(&self, boards: &[Bits]) -> Vec<f32> {
        let shown: Vec<Bits> = boards.iter().map(|&board| self.shown(board)).collect();
        let mut chances = vec![0.0; boards.len()];
        let network = &self.weights.network;
        network.survival(self.simd, &shown, &mut chances);
        chances.iter().map(|&chance| chance as f32).collect()
    }

    /// The walls get falling ranks in reading order, as a tidy player has them.
    fn shown(&self, mut board: Bits) -> Bits {
        let mut walls = walls_of(board);
        let mut rank = self.first_wall;
        while walls != 0 {
            board -= (15 - rank) << walls.trailing_zeros();
            rank = (rank - 1).max(self.least_wall);
            walls &= walls - 1;
        }
        board
    }
}
