//! A board's chance of being reached, as a whole number that is quick to store and compare.

use super::Rules;

/// The logarithm of how many times a board's chance exceeds the cutoff, in steps so small that chance 1
/// is `CERTAIN`.
pub type Odds = u32;

pub const CERTAIN: Odds = u32::MAX - 1;

/// These are by the number of cells tried, and then by tile.
pub struct Spawns {
    /// The chance of that tile in a given cell.
    pub shares: [[f64; 2]; 16],
    /// How much lower a reply's odds are than its board's. A board that cannot pay has them scored.
    pub costs: [[Odds; 2]; 16],
}

impl Spawns {
    pub fn new(rules: Rules) -> Self {
        let tiles = [1.0 - rules.four_chance, rules.four_chance];
        let shares = std::array::from_fn(|cells| tiles.map(|tile| tile / cells.max(1) as f64));
        let cost = |share: f64| {
            let part = (share.ln() / rules.pruning.probability.ln()).abs();
            // Rounding down lets a chance that equals the cutoff be searched.
            if share > 0.0 {
                (part * f64::from(CERTAIN)) as Odds
            } else {
                Odds::MAX
            }
        };
        Self {
            shares,
            costs: shares.map(|shares| shares.map(cost)),
        }
    }
}
