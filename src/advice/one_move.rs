//! Judges a move that was played. The search screens it, a first trial finds the best rival of a
//! doubtful one, and a second trial measures the two on fresh new tiles. Only that one can show a
//! mistake, so the luck that made a rival stand out is not counted in its favour.

use super::Assessment;
use super::outlook::Outlook;
use super::playout::Policy;
use super::trial::{Estimate, Means, Trial};
use crate::error::Result;
use crate::game::Direction;

/// A move that cannot well cost more than this is not played out.
const LEAST_DOUBT: f64 = 0.015;
/// A search's value may be off by about this many times its distance from the network's own.
const ERROR_PER_CHANGE: f64 = 1.0;
/// Each move's batches of play-outs in the first trial, and in each round of the second.
const BATCHES: usize = 2;
/// The second trial is for a rival that seems to lead by this much.
const LEAST_LEAD: f64 = 0.008;
/// It ends when the margin is this small, or this share of the cost.
const MARGIN: f64 = 0.006;
const SHARE_OF_COST: f64 = 0.25;
/// No round of it starts once this many boards have been scored.
const MOST_WORK: u64 = 2_000_000;

/// A move with what the search makes of it. Its moves are those of the outlook's board.
pub struct Screened {
    outlook: Outlook,
    played: Direction,
    /// By `Direction`, how far each value may be off. Where a search changes the network's values
    /// much, the network does not know the board well.
    errors: [f64; 4],
}

impl Screened {
    /// `played` is a legal move of the asked board.
    pub fn new(outlook: Outlook, played: Direction, policy: &Policy) -> Self {
        let unsearched = policy.values(outlook.board);
        let error = |direction: Direction| {
            let change = unsearched[direction as usize].unwrap_or(0.0) - outlook.value(direction);
            ERROR_PER_CHANGE * change.abs()
        };
        Self {
            played: outlook.symmetry.direction(played),
            errors: Direction::ALL.map(error),
            outlook,
        }
    }

    /// How much the move may cost, if that is enough to play it out.
    pub fn doubt(&self) -> Option<f64> {
        let leads = self.rivals().map(|rival| self.possible_lead(rival));
        leads.reduce(f64::max)
    }

    /// The moves that may be better by enough to matter. A table's move has none.
    fn rivals(&self) -> impl Iterator<Item = Direction> {
        let outlook = &self.outlook;
        let is_proven = outlook.table.is_some() && self.played == outlook.favourite;
        outlook.legal().filter(move |&direction| {
            direction != self.played && !is_proven && self.possible_lead(direction) > LEAST_DOUBT
        })
    }

    fn possible_lead(&self, rival: Direction) -> f64 {
        let error = self.errors[rival as usize] + self.errors[self.played as usize];
        self.searched_lead(rival) + error
    }

    fn searched_lead(&self, rival: Direction) -> f64 {
        self.outlook.value(rival) - self.outlook.value(self.played)
    }

    /// By the search alone, which shows no mistake.
    pub fn estimate(&self) -> Assessment {
        self.assessment(&[], None)
    }

    /// By play-outs, if the move is doubtful.
    pub fn play_out(&self, means: Means) -> Result<Assessment> {
        let played = self.played;
        let mut moves: Vec<Direction> = self.rivals().collect();
        if moves.is_empty() {
            return Ok(self.estimate());
        }
        moves.push(played);
        let mut first = Trial::new(&self.outlook, means, 1);
        first.play(&moves, BATCHES)?;
        // So few play-outs are about as good a guide as the search.
        let lead = |direction: Direction| {
            if !first.has_played(direction) {
                return f64::NEG_INFINITY;
            }
            let measured = first.lead(direction, played).mean;
            measured.midpoint(self.searched_lead(direction))
        };
        let rival = self.outlook.highest(lead);
        if lead(rival) < LEAST_LEAD {
            return Ok(self.assessment(&[&first], None));
        }

        let mut second = Trial::new(&self.outlook, means, 2);
        second.play(&[rival, played], 2 * BATCHES)?;
        while !second.has_spent(MOST_WORK) && !is_settled(second.lead(rival, played)) {
            second.play(&[rival, played], BATCHES)?;
        }
        let cost = second.lead(rival, played);
        let fault = (cost.low() > 0.0).then_some((rival, cost));
        Ok(self.assessment(&[&second, &first], fault))
    }

    /// A move's chance comes from the first of the `trials` that played it. A `fault` is a move that
    /// was shown to be better, with its lead.
    fn assessment(&self, trials: &[&Trial], fault: Option<(Direction, Estimate)>) -> Assessment {
        let outlook = &self.outlook;
        let best = fault.map_or(outlook.favourite, |(rival, _)| rival);
        let measured = |direction: Direction| {
            let trial = trials.iter().find(|trial| trial.has_played(direction))?;
            let chance = trial.chance(direction).chance(outlook.bound(direction));
            Some(chance.estimate)
        };
        let guessed = |direction: Direction| chance_of_value(outlook.value(direction));
        // A guess is moved as far as play-outs moved that for the played move.
        let correction = measured(self.played).map_or(0.0, |chance| chance - guessed(self.played));
        let chances = Direction::ALL.map(|direction| {
            let chance = measured(direction).unwrap_or_else(|| guessed(direction) + correction);
            chance.clamp(0.0, outlook.bound(direction))
        });
        let top = chances[best as usize];
        let chance = |direction: Direction| chances[direction as usize].min(top);
        let cost_interval = |direction: Direction| {
            let cost = top - chance(direction);
            let error = self.errors[best as usize] + self.errors[direction as usize];
            match fault {
                _ if direction == best => [0.0; 2],
                Some((_, lead)) if direction == self.played => lead.cost_interval(cost),
                _ => [0.0, (2.0 * cost + error).min(1.0)],
            }
        };
        Assessment {
            best: outlook.turn_back(best),
            chances: outlook.by_asked_move(chance),
            costs_ci95: outlook.by_asked_move(cost_interval),
            risks: outlook.symmetry.turn_back(outlook.risks),
        }
    }
}

fn is_settled(cost: Estimate) -> bool {
    cost.margin <= MARGIN.max(SHARE_OF_COST * cost.mean) || cost.high() < LEAST_DOUBT
}

/// The chance that play-outs give, on average, to a move with this value. A value also counts
/// deaths beyond the horizon, and is for play with no search.
fn chance_of_value(value: f64) -> f64 {
    let danger = 1.0 - value;
    1.0 - danger * (0.4 + 0.6 * danger)
}
