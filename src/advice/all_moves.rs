//! Measures every legal move of a board, for a hint.

use super::outlook::Outlook;
use super::trial::{Means, Trial};
use super::{Assessment, Chance};
use crate::error::Result;
use crate::game::{Direction, furthest_risk};

/// Each move's batches of play-outs at first, and those that a later round shares among its moves.
const FIRST_BATCHES: usize = 2;
const ROUND_BATCHES: usize = 4;
/// A round is for the moves whose margins are at least this share of the widest.
const NEARLY: f64 = 0.8;
/// A chance is measured until its margin is this small.
const MARGIN: f64 = 0.015;
/// A difference between two moves that is smaller than this does not matter.
const NEGLIGIBLE: f64 = 0.003;
/// No round starts once this many nodes have been searched.
const MOST_WORK: u64 = 3_200_000;
/// The boards that each move's exact bound may take.
const BOUND_BOARDS: usize = 8000;
/// A move with no risk and a higher value has hardly any that a longer look would find.
const NO_RISK: f64 = 0.99;
/// The margins by which a move must lead the favourite: if the lead outweighs the search, and if not.
const LIKELY: f64 = 1.0;
const BEYOND_DOUBT: f64 = 1.5;
/// A hint's search is deep, so its error is only about this share of the network's, and of the danger
/// that it sees.
const ERROR_LEFT: f64 = 0.3;

/// The play-outs' verdict. Its moves are those of the outlook's board.
pub struct Measured<'a> {
    pub outlook: &'a Outlook,
    pub trial: Trial<'a>,
    pub best: Direction,
    /// By `Direction`, the highest chance that the exact risks allow.
    bounds: [f64; 4],
}

impl<'a> Measured<'a> {
    /// `risks` are by `Direction`, within any number of new tiles up to the horizon.
    pub fn of(outlook: &'a Outlook, risks: [Option<f64>; 4], means: Means<'a>) -> Result<Self> {
        let mut trial = Trial::new(outlook, means, 0);
        trial.play(&Vec::from_iter(outlook.legal()), FIRST_BATCHES)?;
        while !trial.has_spent(MOST_WORK) {
            let vague = vaguest(outlook, &trial);
            if vague.is_empty() {
                break;
            }
            trial.play(&vague, ROUND_BATCHES.div_ceil(vague.len()))?;
        }

        let bound = |&direction: &Direction| {
            let mut risk = risks[direction as usize].unwrap_or(1.0);
            if let Some((after, _)) = outlook.board.slide(direction)
                && (risk > 0.0 || outlook.value(direction) < NO_RISK)
            {
                risk = risk.max(furthest_risk(after, means.policy.four_chance, BOUND_BOARDS));
            }
            Ok((1.0 - risk).clamp(0.0, outlook.bound(direction)))
        };
        let bounds = means.map(&Direction::ALL, bound, || ())?;
        Ok(Self {
            outlook,
            best: leader(outlook, &trial),
            trial,
            bounds: std::array::from_fn(|way| bounds[way]),
        })
    }

    /// If another move's play-outs did better than the best move's, the two count as equals, halfway.
    pub fn chance(&self, direction: Direction) -> Chance {
        let measured = |way: Direction| self.trial.chance(way).chance(self.bounds[way as usize]);
        let estimates = self.outlook.legal().map(|way| measured(way).estimate);
        let highest = estimates.fold(0.0, f64::max);
        let halfway = measured(self.best).estimate.midpoint(highest);
        let top = halfway.min(self.bounds[self.best as usize]);
        let Chance {
            estimate,
            ci95: [low, high],
        } = measured(direction);
        let estimate = if direction == self.best {
            top
        } else {
            estimate.min(top)
        };
        Chance {
            estimate,
            ci95: [low.min(estimate), high.max(estimate)],
        }
    }

    /// The interval of the best move's chance minus this one's.
    pub fn cost_interval(&self, direction: Direction) -> [f64; 2] {
        if direction == self.best {
            return [0.0; 2];
        }
        let cost = self.chance(self.best).estimate - self.chance(direction).estimate;
        self.trial.lead(self.best, direction).cost_interval(cost)
    }

    pub fn assessment(&self) -> Assessment {
        let outlook = self.outlook;
        Assessment {
            best: outlook.turn_back(self.best),
            chances: outlook.by_asked_move(|direction| self.chance(direction).estimate),
            costs_ci95: outlook.by_asked_move(|direction| self.cost_interval(direction)),
            risks: outlook.symmetry.turn_back(outlook.risks),
        }
    }
}

/// The favourite, which is the best in the long run, unless another move shows itself safer.
fn leader(outlook: &Outlook, trial: &Trial) -> Direction {
    let favourite = outlook.favourite;
    outlook.highest(|direction| {
        let lead = trial.lead(direction, favourite);
        // On a board that the network knows well, the search is more precise than the play-outs.
        // So each one's verdict is weighed by the other's squared error.
        let deficit = outlook.value(favourite) - outlook.value(direction);
        let danger = 1.0 - outlook.value(favourite);
        let error = ERROR_LEFT * outlook.error(favourite, direction).min(danger);
        let outweighs = lead.mean * error * error > deficit * lead.margin * lead.margin;
        let is_likely = outweighs && lead.mean > MARGIN.max(LIKELY * lead.margin);
        let is_certain = lead.mean > NEGLIGIBLE.max(BEYOND_DOUBT * lead.margin);
        if (is_likely || is_certain) && direction != favourite {
            lead.mean
        } else {
            0.0
        }
    })
}

/// The moves whose chances are too vague, and about as vague as any.
fn vaguest(outlook: &Outlook, trial: &Trial) -> Vec<Direction> {
    let margin = |direction: Direction| trial.chance(direction).margin;
    let widest = outlook.legal().map(margin).fold(0.0, f64::max);
    let is_vague = |&direction: &Direction| margin(direction) > MARGIN.max(NEARLY * widest);
    outlook.legal().filter(is_vague).collect()
}
