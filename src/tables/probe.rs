//! Looks a position up in one solved table.

use super::file::Solved;
use crate::error::{Result, error};
use crate::game::{Board, Direction, Symmetry};
use crate::strategy::Table;
use std::sync::Arc;

/// By `Direction`, each move's chance, or `None` if it is illegal.
pub type Chances = [Option<f64>; 4];

pub fn best_of(chances: Chances) -> f64 {
    chances.into_iter().flatten().fold(0.0, f64::max)
}

pub struct OpenTable {
    pub table: Table,
    /// For each decision that it makes.
    pub label: Arc<str>,
    pub solved: Solved,
}

impl OpenTable {
    /// The chances in the image that fits best. `images` are in the order of `Symmetry::ALL`.
    pub fn chances(&self, images: &[Board; 8]) -> Result<Option<Chances>> {
        let mut best: Option<Chances> = None;
        for (symmetry, &image) in Symmetry::ALL.into_iter().zip(images) {
            if let Some(chances) = self.chances_as_turned(image)?
                && best.is_none_or(|best| best_of(chances) > best_of(best))
            {
                best = Some(symmetry.turn_back(chances));
            }
        }
        Ok(best)
    }

    /// `None` if the position does not fit as it is, or the table did not keep all that it needs.
    pub(super) fn chances_as_turned(&self, position: Board) -> Result<Option<Chances>> {
        let table = &self.table;
        let Some(fitted) = table.formation.fit(position) else {
            return Ok(None);
        };
        if table
            .when
            .as_ref()
            .is_some_and(|when| !when.holds(position))
            || table.goal.holds(fitted)
        {
            return Ok(None);
        }
        let mut chances = [None; 4];
        for (direction, after) in position.moves() {
            let chance = match self.afterstate(position, fitted, direction, after) {
                Some(afterstate) => self.stored_chance(afterstate)?,
                None => Some(0.0),
            };
            if chance.is_none() {
                return Ok(None);
            }
            chances[direction as usize] = chance;
        }
        Ok(Some(chances))
    }

    /// The board that a move leaves, with its walls marked. `None` if the move breaks the formation.
    fn afterstate(
        &self,
        position: Board,
        fitted: Board,
        direction: Direction,
        after: Board,
    ) -> Option<Board> {
        let formation = &self.table.formation;
        let (afterstate, _) = fitted.slide(direction)?;
        // A real wall may be small enough to merge, which the table knows nothing of.
        let mut walls = (0..16).filter(|&cell| formation.is_wall(cell));
        let has_merged = walls.any(|wall| after.0[wall] != position.0[wall]);
        (formation.holds(afterstate) && !has_merged).then_some(afterstate)
    }

    fn stored_chance(&self, afterstate: Board) -> Result<Option<f64>> {
        let layout = &self.solved.layout;
        let found = self.solved.find(layout.place(layout.turn(afterstate)));
        let found = found.map_err(|why| {
            error!(Table, "the file of the table `{}` is damaged: {why}; `augur solve` on this strategy replaces {}", self.table.label, self.solved.path.display())
        })?;
        Ok(match (found, self.table.keep) {
            (Some(chance), _) => Some(chance.value()),
            // A whole table leaves out only its zeros.
            (None, None) => Some(0.0),
            (None, Some(_)) => None,
        })
    }
}
