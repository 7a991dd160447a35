//! Turns a strategy's values into costs, and judges a whole game on several threads.

use super::{Judged, Opinion, Review};
use crate::error::{Result, error};
use crate::game::{Board, Direction, Position, Step, risks};
use crate::load::Strategy;
use crate::play::{Player, PlayerBuilder, Record, SearchOptions};
use crate::source::Sources;
use crate::text::depth_text;
use crate::work::Host;
use std::path::PathBuf;

/// How many new tiles a review's risks look ahead.
pub const RISK_TILES: u32 = 6;

/// A strategy that judges moves. It turns each board as suits it, so a game may be in any corner.
#[derive(Clone, Debug)]
pub struct Judge {
    player: PlayerBuilder,
    /// The one that it was given, which comes before any game's.
    four_chance: Option<f64>,
}

impl Judge {
    /// A judge that values moves as this player does.
    pub fn new(player: PlayerBuilder) -> Self {
        Self {
            four_chance: player.options.four_chance,
            player: player.orient(),
        }
    }

    /// `champion` with these `overrides`, at depth 7 unless the options have a budget.
    ///
    /// # Errors
    /// As for [`Strategy::new`].
    pub fn standard(options: SearchOptions, overrides: &[(String, f64)]) -> Result<Self> {
        let strategy = Strategy::new(Sources::shipped("champion")?, overrides)?;
        Ok(Self::new(
            Player::builder(&strategy).options(options.or_depth(7)),
        ))
    }

    /// Such as "champion at depth 7 (4 moves)".
    pub fn name(&self) -> String {
        let name = self.player.strategy.sources().name();
        match self.player.options.depth {
            Some(depth) => format!("{name} at {}", depth_text(depth)),
            None => name.into(),
        }
    }

    /// The files that its strategy was read from.
    pub fn inputs(&self) -> Vec<PathBuf> {
        self.player.strategy.inputs()
    }

    /// A player for [`Opinion::of`], in a game with this chance of a 4.
    ///
    /// # Errors
    /// As for [`PlayerBuilder::build`].
    pub fn player(&mut self, four_chance: f64, host: &mut Host) -> Result<Player> {
        self.prepare(Some(four_chance), host)?;
        self.player.clone().build()
    }

    /// Judges every move of a game. The host's threads change nothing in the result.
    ///
    /// # Errors
    /// As for [`PlayerBuilder::choose_all`].
    pub fn review(&mut self, record: &Record, host: &mut Host) -> Result<Review> {
        self.prepare(record.four_chance, host)?;
        let mut moves: Vec<(Position, Direction)> = Vec::new();
        for (position, step) in record.positions().zip(&record.steps) {
            if let Step::Move(played, _) = *step {
                moves.push((position, played));
            }
        }
        let judged = self
            .player
            .map(&moves, host, |player, &(position, played)| {
                Ok(Judged {
                    position,
                    played,
                    opinion: Opinion::of(player, position.board)?,
                })
            });
        Ok(Review {
            moves: judged?,
            last: record.positions().last().unwrap_or(record.start),
            judge: self.name(),
        })
    }

    /// Games that share their chance of a 4 share this work.
    fn prepare(&mut self, four_chance: Option<f64>, host: &mut Host) -> Result<()> {
        self.player.options.four_chance = self.four_chance.or(four_chance);
        self.player = self.player.hosted(host)?;
        Ok(())
    }
}

impl Opinion {
    /// What a [judge's player](Judge::player) makes of a board.
    ///
    /// # Errors
    /// [`IllegalMove`](crate::ErrorKind::IllegalMove) if the board has no legal move, or as for
    /// [`Player::choose`].
    pub fn of(player: &mut Player, board: Board) -> Result<Self> {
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
        Ok(Self {
            best,
            values,
            costs: Direction::ALL.map(cost),
            risks,
        })
    }
}
