//! Chance in self-play.

use crate::game::bitboard::{Bits, count_empty, nth_empty};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use xxhash_rust::xxh3::xxh3_64;

pub struct Random {
    generator: Xoshiro256PlusPlus,
    /// 32 random bits below this make a 4.
    four_below: u64,
}

impl Random {
    /// A stream of its own for each list of seeds.
    pub fn new(seeds: [u64; 3], four_chance: f64) -> Self {
        let seed = xxh3_64(seeds.map(u64::to_le_bytes).as_flattened());
        Self {
            generator: Xoshiro256PlusPlus::seed_from_u64(seed),
            four_below: (four_chance * (1_u64 << 32) as f64) as u64,
        }
    }

    /// A number from 0 to `count - 1`.
    #[inline(always)]
    pub fn below(&mut self, count: usize) -> usize {
        (((self.generator.next_u64() >> 32) * count as u64) >> 32) as usize
    }

    /// A number from 0 up to 1.
    #[inline(always)]
    pub fn fraction(&mut self) -> f32 {
        (self.generator.next_u64() >> 40) as f32 / (1 << 24) as f32
    }

    pub fn one_of<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    /// A place in `weights`, each as likely as its weight. If all are 0, it is the first.
    pub fn weighted(&mut self, weights: &[f32]) -> usize {
        let mut left = self.fraction() * weights.iter().sum::<f32>();
        for (place, &weight) in weights.iter().enumerate() {
            if left < weight {
                return place;
            }
            left -= weight;
        }
        weights.iter().position(|&weight| weight > 0.0).unwrap_or(0)
    }

    /// The rank of a new tile.
    #[inline(always)]
    pub fn rank(&mut self) -> u64 {
        1 + u64::from(self.generator.next_u64() >> 32 < self.four_below)
    }

    /// A board with one tile. The next spawn makes it the start of a game.
    pub fn first_tile(&mut self) -> Bits {
        self.rank() << (4 * self.below(16))
    }

    /// The lowest bit of one of the empty cells of a board that is neither empty nor full.
    #[inline(always)]
    pub fn empty_cell(&mut self, board: Bits) -> Bits {
        1 << (4 * nth_empty(board, self.below(count_empty(board))))
    }

    /// Adds a tile to such a board, and gives the tile's face value too.
    #[inline(always)]
    pub fn spawn(&mut self, board: Bits) -> (Bits, u32) {
        let cell = self.empty_cell(board);
        let rank = self.rank();
        (board | (rank * cell), 1 << rank)
    }
}
