//! Turns a strategy's values into costs, and judges a whole game on several threads.

use super::{Judged, Opinion, Review};
use crate::cancel::Cancel;
use crate::game::{Board, Direction, Position, Step, risks};
use crate::lab::parallel::in_parallel;
use crate::play::{DecidedBy, Engine, Player, Record};
use anyhow::{Context, Error, Result, ensure};

/// The shipped strategy that judges unless another is named, and how deep it then searches.
pub const DEFAULT_JUDGE: &str = "champion";
pub const DEFAULT_DEPTH: u32 = 7;
/// How many new tiles a review's risks look ahead.
pub const RISK_TILES: u32 = 6;
/// The moves that a thread takes at a time.
const STRETCH: usize = 32;

pub struct Judge {
    engine: Engine,
    /// The value of a lost game, if the strategy's SEARCH states one.
    loss: Option<f64>,
}

impl Judge {
    /// The engine should orient, or it will hold a game in another corner against the player.
    pub fn new(engine: Engine, loss: Option<f64>) -> Self {
        Self { engine, loss }
    }

    /// A player for [`opinion`](Self::opinion).
    pub fn player(&self, cancel: Cancel) -> Result<Player> {
        self.engine.player(1, cancel)
    }

    /// Fails on a board with no legal move.
    pub fn opinion(&self, player: &mut Player, board: Board) -> Result<Opinion> {
        let decision = player.analyse(board)?;
        let values = decision.analysis.values;
        let advised = decision.best.context("there is no legal move")?;
        let risks = risks(board, RISK_TILES, self.engine.four_chance()).map_err(Error::msg)?;

        let legal = || values.into_iter().flatten();
        let top = legal().fold(f64::NEG_INFINITY, f64::max);
        // A strategy that puts no price on a loss is taken to stake its whole value.
        let stake = match (decision.decided_by, self.loss) {
            (DecidedBy::Table(_), _) => top,
            (DecidedBy::Search, Some(loss)) => top - loss,
            (DecidedBy::Search, None) => top.abs(),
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
        Ok(Opinion {
            best,
            values,
            costs: Direction::ALL.map(cost),
            risks,
        })
    }

    /// Judges every move. `advance` is called after each, from any thread.
    pub fn review(
        &self,
        record: &Record,
        threads: usize,
        cancel: &Cancel,
        advance: &(dyn Fn() + Sync),
    ) -> Result<Review> {
        let mut moves: Vec<(Position, Direction)> = Vec::new();
        for (position, step) in record.positions().zip(&record.steps) {
            if let Step::Move(played, _) = *step {
                moves.push((position, played));
            }
        }
        let mut judged: Vec<Option<Judged>> = vec![None; moves.len()];
        let needed = moves.len().div_ceil(STRETCH).clamp(1, threads);
        let players = (0..needed).map(|_| self.player(cancel.clone()));
        in_parallel(
            &mut players.collect::<Result<Vec<Player>>>()?,
            moves.chunks(STRETCH).zip(judged.chunks_mut(STRETCH)),
            cancel,
            |player, (moves, judged), _| {
                let wanted = moves.iter().zip(judged);
                for (&(position, played), slot) in wanted.take_while(|_| !cancel.is_cancelled()) {
                    *slot = Some(Judged {
                        position,
                        played,
                        opinion: self.opinion(player, position.board)?,
                    });
                    advance();
                }
                Ok(())
            },
            |()| Ok(()),
        )?;
        ensure!(!cancel.is_cancelled(), "the review was stopped");
        Ok(Review {
            moves: judged.into_iter().flatten().collect(),
            last: record.positions().last().unwrap_or(record.start),
        })
    }
}
