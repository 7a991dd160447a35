//! How likely a spawn is, and how likely a board is to be reached.

use crate::search::Rules;

/// A board's chance of being reached, as a whole number that is quick to store and compare.
///
/// It is the logarithm of chance ÷ cutoff, scaled so that 0 is the cutoff and `CERTAIN` is 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LogChance(u32);

/// What one spawn takes off a `LogChance`. With no cutoff it is 0, unless the spawn cannot happen.
#[derive(Clone, Copy, Debug)]
pub struct Cost(u32);

impl LogChance {
    /// The chance of the board after a first move.
    pub const CERTAIN: Self = Self(u32::MAX - 1);

    /// Whether the replies to a spawn are still as likely as the cutoff.
    #[inline(always)]
    pub fn can_pay(self, cost: Cost) -> bool {
        self.0 >= cost.0
    }

    /// The chance of the replies to a spawn that `can_pay` allows.
    #[inline(always)]
    pub fn pay(self, cost: Cost) -> Self {
        Self(self.0 - cost.0)
    }

    #[inline(always)]
    pub fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    #[inline(always)]
    pub fn to_bits(self) -> u32 {
        self.0
    }
}

impl Cost {
    /// Not even a certain board can pay this.
    const IMPOSSIBLE: Self = Self(u32::MAX);

    fn new(chance: f64, cutoff: f64) -> Self {
        if chance <= 0.0 {
            return Self::IMPOSSIBLE;
        }
        let part = (libm::log(chance) / libm::log(cutoff)).abs();
        // Rounding down lets a chance that equals the cutoff be searched.
        Self((part * f64::from(LogChance::CERTAIN.0)) as u32)
    }
}

/// The chance and the cost of each spawn, by the number of cells tried (at most 15).
pub struct Spawns {
    chances: [[f64; 2]; 16],
    costs: [[Cost; 2]; 16],
}

impl Spawns {
    pub fn new(rules: Rules) -> Self {
        let tiles = [1.0 - rules.four_chance, rules.four_chance];
        let chances = std::array::from_fn(|cells| tiles.map(|tile| tile / cells.max(1) as f64));
        let cost = |chance| Cost::new(chance, rules.pruning.probability);
        Self {
            chances,
            costs: chances.map(|pair| pair.map(cost)),
        }
    }

    /// The chance of a 2, and of a 4, in a given one of `cells` cells.
    #[inline(always)]
    pub fn chances(&self, cells: usize) -> [f64; 2] {
        self.chances[cells]
    }

    /// The cost of a 2, and of a 4, in a given one of `cells` cells.
    #[inline(always)]
    pub fn costs(&self, cells: usize) -> [Cost; 2] {
        self.costs[cells]
    }
}
