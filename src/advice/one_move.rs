//! Judges a move that was played. The search screens it, a first trial finds the best rival of a
//! doubtful one, and a second trial measures the two on fresh new tiles. Only that one can show a
//! mistake, so the luck that made a rival stand out is not counted in its favour.

use super::outlook::Outlook;
use super::playout::guessed_chance;
use super::trial::{Estimate, Means, Trial};
use super::{Assessment, HORIZON};
use crate::error::Result;
use crate::game::Direction;

/// A move is played out if a rival gives this much [doubt](Screened::doubt_from).
const LEAST_DOUBT: f64 = 0.035;
/// Each move's batches of play-outs in the first trial, and in each round of the second.
const BATCHES: usize = 2;
/// The second trial is for a rival that seems to lead by this much.
const LEAST_LEAD: f64 = 0.012;
/// It ends when the margin is this small, or this share of the cost, or the cost is surely small.
const MARGIN: f64 = 0.008;
const SHARE_OF_COST: f64 = 0.25;
const SMALL_COST: f64 = 0.02;
/// No round of it starts once this many nodes have been searched, or thrice as many for a large cost.
const MOST_WORK: u64 = 800_000;
const LARGE_COST: f64 = 0.045;

/// A move with what the search makes of it. Its moves are those of the outlook's board.
pub struct Screened {
    outlook: Outlook,
    played: Direction,
}

impl Screened {
    /// `played` is a legal move of the asked board.
    pub fn new(outlook: Outlook, played: Direction) -> Self {
        Self {
            played: outlook.symmetry.direction(played),
            outlook,
        }
    }

    /// How much the move calls for play-outs, if it does.
    pub fn doubt(&self) -> Option<f64> {
        let doubts = self.rivals().map(|rival| self.doubt_from(rival));
        doubts.reduce(f64::max)
    }

    /// The moves that may be better by enough to matter. A table's move has none.
    fn rivals(&self) -> impl Iterator<Item = Direction> {
        let outlook = &self.outlook;
        let is_proven = outlook.table.is_some() && self.played == outlook.favourite;
        outlook.legal().filter(move |&direction| {
            direction != self.played && !is_proven && self.doubt_from(direction) > LEAST_DOUBT
        })
    }

    /// About the most that a rival may lead by. A lead that the search sees counts twice.
    fn doubt_from(&self, rival: Direction) -> f64 {
        2.0 * self.searched_lead(rival) + self.outlook.error(rival, self.played)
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
        while !is_settled(&second, second.lead(rival, played)) {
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
        let guessed = |direction: Direction| guessed_chance(outlook.value(direction), HORIZON - 1);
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
            let error = outlook.error(best, direction);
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

fn is_settled(trial: &Trial, cost: Estimate) -> bool {
    let shares = if cost.mean >= LARGE_COST { 3 } else { 1 };
    trial.has_spent(shares * MOST_WORK)
        || cost.margin <= MARGIN.max(SHARE_OF_COST * cost.mean)
        || cost.high() < SMALL_COST
}
