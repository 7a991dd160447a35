//! Judges the moves of a game, as `augur review` does. `docs/advice.md` defines the costs and the grades.
//!
//! ```
//! use augur::play::{GameSettings, SearchOptions, play_game};
//! use augur::review::Judge;
//! use augur::{Host, Player, Strategy};
//!
//! let mut player = Player::new(&Strategy::shipped("random")?)?;
//! let record = play_game(&mut player, 1, GameSettings::default(), |_| true)?;
//! let mut judge = Judge::standard(SearchOptions::default(), &[])?;
//! let review = judge.review(&record, &mut Host::default())?;
//! println!("accuracy {}. {}", review.accuracy(), review.ending());
//! # Ok::<(), augur::Error>(())
//! ```

pub mod drill;

mod ending;
mod episode;
mod judge;
mod report;
#[cfg(test)]
mod tests;
mod wording;

pub use crate::advice::RISK_TILES;
pub use ending::CauseOfLoss;
pub use episode::Episode;
pub use judge::Judge;
pub use report::{View, page};

use crate::game::{Direction, Position};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

/// The least cost of a [`Grade::Mistake`].
const LEAST_MISTAKE: f64 = 0.015;

/// How good a move was, by what it surely cost: the low end of its [interval](Opinion::costs_ci95).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Grade {
    /// There was no other move.
    Forced,
    /// It cost nothing.
    Best,
    /// Less than 0.2%.
    Good,
    /// Less than 1.5%.
    Inaccuracy,
    /// Less than 5%.
    Mistake,
    /// 5% or more.
    Blunder,
}

impl Grade {
    /// In order.
    pub const ALL: [Self; 6] = [
        Self::Forced,
        Self::Best,
        Self::Good,
        Self::Inaccuracy,
        Self::Mistake,
        Self::Blunder,
    ];

    fn of_cost(cost: f64, least_cost: f64) -> Self {
        match least_cost {
            _ if cost <= 0.0 => Self::Best,
            ..0.002 => Self::Good,
            ..LEAST_MISTAKE => Self::Inaccuracy,
            ..0.05 => Self::Mistake,
            _ => Self::Blunder,
        }
    }

    /// As JSON has it.
    pub fn name(self) -> &'static str {
        ["forced", "best", "good", "inaccuracy", "mistake", "blunder"][self as usize]
    }
}

/// What the judge makes of one position that has a legal move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Opinion {
    /// The move to play. No move has a higher value.
    pub best: Direction,
    /// By `Direction`; `None` for an illegal move. The adviser's values are chances of lasting.
    pub values: [Option<f64>; 4],
    /// Each legal move's cost, from 0 for the best to 1 for a sure loss.
    pub costs: [Option<f64>; 4],
    /// The 95% interval of each cost. A strategy's have no width, and that of a move which the
    /// adviser did not play out starts at 0.
    pub costs_ci95: [Option<[f64; 2]>; 4],
    /// Each legal move's exact chance of dying within `RISK_TILES` new tiles.
    pub risks: [Option<f64>; 4],
    /// The adviser's chance of lasting after the best move; `None` from a strategy.
    pub chance: Option<f64>,
}

impl Opinion {
    /// Of one move; 1 if it is illegal.
    pub fn cost(&self, played: Direction) -> f64 {
        self.costs[played as usize].unwrap_or(1.0)
    }

    /// Of one move's cost.
    pub fn cost_ci95(&self, played: Direction) -> [f64; 2] {
        self.costs_ci95[played as usize].unwrap_or([1.0; 2])
    }

    /// Of one move.
    pub fn grade(&self, played: Direction) -> Grade {
        if self.costs.iter().flatten().count() == 1 {
            return Grade::Forced;
        }
        Grade::of_cost(self.cost(played), self.cost_ci95(played)[0])
    }

    /// The risk of the safest move.
    pub fn least_risk(&self) -> f64 {
        self.risks.into_iter().flatten().fold(1.0, f64::min)
    }

    /// What a move that is picked at random costs. The adviser seldom shows a cost below a mistake's,
    /// so of its costs only the larger ones count.
    fn mean_cost(&self) -> f64 {
        let costs = || self.costs.into_iter().flatten();
        let counts = |&cost: &f64| self.chance.is_none() || cost >= LEAST_MISTAKE;
        costs().filter(counts).sum::<f64>() / costs().count() as f64
    }
}

/// One move of a game, judged.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Judged {
    /// Before the move.
    pub position: Position,
    /// The move.
    pub played: Direction,
    /// Of the position before it.
    pub opinion: Opinion,
}

impl Judged {
    /// From 1.
    pub fn number(&self) -> u64 {
        self.position.moves + 1
    }

    /// Of the move that was played.
    pub fn cost(&self) -> f64 {
        self.opinion.cost(self.played)
    }

    /// The 95% interval of that cost.
    pub fn ci95(&self) -> [f64; 2] {
        self.opinion.cost_ci95(self.played)
    }

    /// The adviser's chance of lasting after the move that was played; `None` from a strategy.
    pub fn chance(&self) -> Option<f64> {
        self.opinion.chance?;
        self.opinion.values[self.played as usize]
    }

    /// Of the move that was played.
    pub fn grade(&self) -> Grade {
        self.opinion.grade(self.played)
    }

    /// The chance of dying within `RISK_TILES` new tiles after this move.
    pub fn risk(&self) -> f64 {
        self.opinion.risks[self.played as usize].unwrap_or(1.0)
    }
}

/// A game's moves, judged. It serialises as `augur review --json` has it, but for the game's number.
#[derive(Clone, Debug, PartialEq)]
pub struct Review {
    /// In order.
    pub moves: Vec<Judged>,
    /// Where the game stopped.
    pub last: Position,
    /// The [name](Judge::name) of who judged.
    pub judge: String,
    /// The judge's [horizon](Judge::horizon).
    pub horizon: Option<u32>,
}

impl Review {
    /// 1 if every move was the best, and 0 if they cost as much as random moves would have. A cost
    /// whose interval starts at 0 does not count.
    pub fn accuracy(&self) -> f64 {
        let shown = self.moves.iter().filter(|one| one.ci95()[0] > 0.0);
        let paid: f64 = shown.map(Judged::cost).sum();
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

    /// The mistakes in runs, the costliest first.
    pub fn episodes(&self) -> Vec<Episode> {
        Episode::all_in(&self.moves)
    }

    /// The move to look at first: the one that the [ending](Self::ending) names or, in an unfinished
    /// game, the costliest mistake.
    pub fn turning_point(&self) -> Option<&Judged> {
        match self.ending().turning_point() {
            Some(number) => self.moves.iter().rfind(|one| one.number() == number),
            None => self.mistakes().first().copied(),
        }
    }

    /// How many moves got this grade.
    pub fn count(&self, grade: Grade) -> usize {
        self.moves.iter().filter(|one| one.grade() == grade).count()
    }

    /// Whether the game was lost to bad play or to bad luck.
    pub fn ending(&self) -> CauseOfLoss {
        CauseOfLoss::of(self)
    }
}

impl Serialize for Review {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mistake = |one: &Judged| {
            json!({
                "move": one.number(),
                "board": one.position.board,
                "played": one.played,
                "best": one.opinion.best,
                "grade": one.grade(),
                "cost": one.cost(),
                "ci95": one.ci95(),
            })
        };
        let episode = |episode: &Episode| {
            let worst = episode.worst();
            json!({
                "first": episode.first(),
                "last": episode.last(),
                "moves": episode.mistakes.iter().map(Judged::number).collect::<Value>(),
                "worst": worst.number(),
                "grade": worst.grade(),
                "cost": worst.cost(),
                "ci95": worst.ci95(),
            })
        };
        let grades = Grade::ALL.map(|grade| (grade.name(), self.count(grade)));
        let ending = self.ending();
        let fields = json!({
            "moves": self.moves.len(),
            "score": self.last.score,
            "judge": self.judge,
            "horizon": self.horizon,
            "accuracy": self.accuracy(),
            "grades": grades.into_iter().collect::<Value>(),
            "ending": ending.name(),
            "turning_point": ending.turning_point(),
            "mistakes": self.mistakes().into_iter().map(mistake).collect::<Value>(),
            "episodes": self.episodes().iter().map(episode).collect::<Value>(),
        });
        fields.serialize(serializer)
    }
}
