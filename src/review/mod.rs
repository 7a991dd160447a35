//! Judges the moves of a finished game. `docs/review.md` defines the costs and the grades.

mod ending;
mod judge;
pub mod report;
#[cfg(test)]
pub mod tests;

pub use ending::CauseOfLoss;
pub use judge::{DEFAULT_DEPTH, DEFAULT_JUDGE, Judge, RISK_TILES};

use crate::game::{Direction, Position};
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Grade {
    /// There was no other move.
    Forced,
    Best,
    Good,
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Grade {
    pub const ALL: [Self; 6] = [
        Self::Forced,
        Self::Best,
        Self::Good,
        Self::Inaccuracy,
        Self::Mistake,
        Self::Blunder,
    ];

    fn of_cost(cost: f64) -> Self {
        match cost {
            ..=0.0 => Self::Best,
            ..0.002 => Self::Good,
            ..0.015 => Self::Inaccuracy,
            ..0.05 => Self::Mistake,
            _ => Self::Blunder,
        }
    }

    pub fn name(self) -> &'static str {
        ["forced", "best", "good", "inaccuracy", "mistake", "blunder"][self as usize]
    }
}

/// What the judge makes of one position that has a legal move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Opinion {
    pub best: Direction,
    /// By `Direction`; `None` for an illegal move.
    pub values: [Option<f64>; 4],
    /// Each legal move's cost, from 0 for the best to 1 for a sure loss.
    pub costs: [Option<f64>; 4],
    /// Each legal move's exact chance of dying within `RISK_TILES` new tiles.
    pub risks: [Option<f64>; 4],
}

impl Opinion {
    pub fn cost(&self, played: Direction) -> f64 {
        self.costs[played as usize].unwrap_or(1.0)
    }

    pub fn grade(&self, played: Direction) -> Grade {
        if self.costs.iter().flatten().count() == 1 {
            return Grade::Forced;
        }
        Grade::of_cost(self.cost(played))
    }

    /// The risk of the safest move.
    pub fn least_risk(&self) -> f64 {
        self.risks.into_iter().flatten().fold(1.0, f64::min)
    }

    /// What a move that is picked at random costs.
    fn mean_cost(&self) -> f64 {
        let costs = || self.costs.into_iter().flatten();
        costs().sum::<f64>() / costs().count() as f64
    }
}

/// One move of a game, judged.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Judged {
    /// Before the move.
    pub position: Position,
    pub played: Direction,
    pub opinion: Opinion,
}

impl Judged {
    /// From 1.
    pub fn number(&self) -> u64 {
        self.position.moves + 1
    }

    pub fn cost(&self) -> f64 {
        self.opinion.cost(self.played)
    }

    pub fn grade(&self) -> Grade {
        self.opinion.grade(self.played)
    }

    /// The chance of dying within `RISK_TILES` new tiles after this move.
    pub fn risk(&self) -> f64 {
        self.opinion.risks[self.played as usize].unwrap_or(1.0)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Review {
    pub moves: Vec<Judged>,
    /// Where the game stopped.
    pub last: Position,
}

impl Review {
    /// 1 if every move was the best, and 0 if they cost as much as random moves would have.
    pub fn accuracy(&self) -> f64 {
        let paid: f64 = self.moves.iter().map(Judged::cost).sum();
        if paid <= 0.0 {
            return 1.0;
        }
        let at_random: f64 = self.moves.iter().map(|one| one.opinion.mean_cost()).sum();
        (1.0 - paid / at_random).max(0.0)
    }

    /// The inaccuracies, mistakes and blunders, the costliest first.
    pub fn mistakes(&self) -> Vec<&Judged> {
        let is_mistake = |one: &&Judged| one.grade() >= Grade::Inaccuracy;
        let mut mistakes: Vec<&Judged> = self.moves.iter().filter(is_mistake).collect();
        mistakes.sort_by(|one, other| other.cost().total_cmp(&one.cost()));
        mistakes
    }

    pub fn count(&self, grade: Grade) -> usize {
        self.moves.iter().filter(|one| one.grade() == grade).count()
    }

    pub fn ending(&self) -> CauseOfLoss {
        CauseOfLoss::of(self)
    }
}
