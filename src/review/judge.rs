//! Who judges moves: the adviser, or a strategy whose values are turned into costs.

use super::{Judged, Opinion, RISK_TILES, Review};
use crate::advice::{Adviser, Assessment, HORIZON};
use crate::error::{Result, error};
use crate::game::{Board, Direction, FOUR_CHANCE, Position, Step, risks};
use crate::load::Strategy;
use crate::play::{Player, PlayerBuilder, Record, SearchOptions};
use crate::source::Sources;
use crate::text::depth_text;
use crate::work::Host;
use std::path::PathBuf;

/// Judges moves. It turns each board as suits it, so a game may be in any corner.
#[derive(Clone, Debug)]
pub struct Judge {
    kind: Kind,
    /// The one that it was given, which comes before any game's.
    four_chance: Option<f64>,
}

#[derive(Clone, Debug)]
enum Kind {
    Adviser(Adviser),
    Strategy(PlayerBuilder),
}

impl Judge {
    /// A judge that values moves as this player does.
    pub fn new(player: PlayerBuilder) -> Self {
        Self {
            four_chance: player.options.four_chance,
            kind: Kind::Strategy(player.orient()),
        }
    }

    /// A judge whose costs are chances of lasting, as this adviser measures them.
    pub fn adviser(adviser: Adviser) -> Self {
        Self {
            four_chance: adviser.stated_four_chance(),
            kind: Kind::Adviser(adviser),
        }
    }

    /// The adviser with these [options](Adviser::options). The `overrides` are for `learner`, which
    /// it plays by.
    ///
    /// # Errors
    /// As for [`Strategy::new`].
    pub fn standard(options: SearchOptions, overrides: &[(String, f64)]) -> Result<Self> {
        let learner = Strategy::new(Sources::shipped("learner")?, overrides)?;
        let adviser = Adviser::with_strategy(&learner)?;
        Ok(Self::adviser(adviser.options(options)))
    }

    /// "the adviser", or such as "champion at depth 7 (4 moves)".
    pub fn name(&self) -> String {
        let Kind::Strategy(player) = &self.kind else {
            return "the adviser".into();
        };
        let name = player.strategy.sources().name();
        match player.options.depth {
            Some(depth) => format!("{name} at {}", depth_text(depth)),
            None => name.into(),
        }
    }

    /// The number of moves that the adviser's chances are for; `None` for a strategy.
    pub fn horizon(&self) -> Option<u32> {
        matches!(self.kind, Kind::Adviser(_)).then_some(HORIZON)
    }

    /// The files that its strategy was read from.
    pub fn inputs(&self) -> Vec<PathBuf> {
        match &self.kind {
            Kind::Adviser(_) => Vec::new(),
            Kind::Strategy(player) => player.strategy.inputs(),
        }
    }

    /// Does now what is slow for a game with this chance of a 4, such as solving a strategy's
    /// tables. The other calls do so when they must.
    ///
    /// # Errors
    /// As for [`PlayerBuilder::prepare`].
    pub fn prepare(&mut self, four_chance: Option<f64>, host: &mut Host) -> Result<()> {
        let four_chance = self.four_chance.or(four_chance);
        match &mut self.kind {
            Kind::Adviser(adviser) => {
                *adviser = adviser
                    .clone()
                    .four_chance(four_chance.unwrap_or(FOUR_CHANCE));
            }
            Kind::Strategy(player) => {
                player.options.four_chance = four_chance;
                *player = player.hosted(host)?;
            }
        }
        Ok(())
    }

    /// What it makes of one board, in a game with this chance of a 4.
    ///
    /// The adviser judges the move that was `played` as in a review, and only estimates the others.
    /// With no move it measures them all, as for a hint.
    ///
    /// # Errors
    /// [`IllegalMove`](crate::ErrorKind::IllegalMove) if the board has no legal move, or as for
    /// [`review`](Self::review).
    pub fn opinion(
        &mut self,
        board: Board,
        played: Option<Direction>,
        four_chance: f64,
        host: &mut Host,
    ) -> Result<Opinion> {
        self.prepare(Some(four_chance), host)?;
        match &self.kind {
            Kind::Adviser(adviser) => adviser.assess(board, played, host).map(Opinion::of_adviser),
            Kind::Strategy(player) => Opinion::of_player(&mut player.clone().build()?, board),
        }
    }

    /// Judges every move of a game. The host's threads change nothing in the result.
    ///
    /// # Errors
    /// As for [`PlayerBuilder::choose_all`].
    pub fn review(&mut self, record: &Record, host: &mut Host) -> Result<Review> {
        self.prepare(record.four_chance, host)?;
        let mut positions: Vec<Position> = Vec::new();
        let mut moves: Vec<(Board, Direction)> = Vec::new();
        for (position, step) in record.positions().zip(&record.steps) {
            if let Step::Move(played, _) = *step {
                positions.push(position);
                moves.push((position.board, played));
            }
        }
        let opinions: Vec<Opinion> = match &self.kind {
            Kind::Adviser(adviser) => {
                let assessments = adviser.assess_game(&moves, host)?;
                assessments.into_iter().map(Opinion::of_adviser).collect()
            }
            Kind::Strategy(player) => player.map(&moves, host, |player, &(board, _)| {
                Opinion::of_player(player, board)
            })?,
        };
        let judged = |(number, opinion): (usize, Opinion)| Judged {
            position: positions[number],
            played: moves[number].1,
            opinion,
        };
        Ok(Review {
            moves: opinions.into_iter().enumerate().map(judged).collect(),
            last: record.positions().last().unwrap_or(record.start),
            judge: self.name(),
            horizon: self.horizon(),
        })
    }
}

impl Opinion {
    fn of_adviser(assessment: Assessment) -> Self {
        let chance = assessment.chances[assessment.best as usize];
        Self {
            best: assessment.best,
            values: assessment.chances,
            costs: assessment.chances.map(|own| Some(chance? - own?)),
            costs_ci95: assessment.costs_ci95,
            risks: assessment.risks,
            chance,
        }
    }

    fn of_player(player: &mut Player, board: Board) -> Result<Self> {
        let decision = player.choose(board)?;
        let values = decision.values();
        let advised = decision
            .best
            .ok_or_else(|| error!(IllegalMove, "there is no legal move"))?;
        let rules = player.search.rules;
        let risks = risks(board, RISK_TILES, rules.four_chance)?;

        let legal = || values.into_iter().flatten();
        let top = legal().fold(f64::NEG_INFINITY, f64::max);
        // A strategy that puts no price on a loss is taken to stake its whole value.
        let stake = match (decision.table(), rules.loss) {
            (Some(_), _) => top,
            (None, Some(loss)) => top - loss,
            (None, None) => top.abs(),
        };
        let is_best = |direction: &Direction| values[*direction as usize] == Some(top);
        let risk = |direction: Direction| risks[direction as usize].unwrap_or(1.0);
        // `avoid` binds the strategy's own play, not its opinion.
        let equals = [advised].into_iter().chain(Direction::ALL).filter(is_best);
        let safest = equals.min_by(|&one, &other| risk(one).total_cmp(&risk(other)));
        let best = safest.unwrap_or(advised);

        let cost = |direction: Direction| {
            let gap = top - values[direction as usize]?;
            let share = if gap > 0.0 { gap / stake.max(gap) } else { 0.0 };
            // The search may be too shallow to see a death that the exact risk does.
            Some(share.max(risk(direction) - risk(best)))
        };
        let costs = Direction::ALL.map(cost);
        Ok(Self {
            best,
            values,
            costs,
            costs_ci95: costs.map(|cost| Some([cost?; 2])),
            risks,
            chance: None,
        })
    }
}
