//! Looks a position up in one solved table.

use super::file::{Paging, Solved};
use super::loose::{Fitted, Guide};
use super::numbering::Numbering;
use super::page::{self, PAGE_SLOTS};
use crate::error::{Result, error};
use crate::game::{Board, Direction, Symmetry};
use crate::simd::Simd;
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
    walls: Walls,
}

enum Walls {
    Fixed(Box<Places>),
    Loose(Guide),
}

/// Where each board of a table with fixed walls is stored.
struct Places {
    numbering: Numbering,
    paging: Paging,
}

impl OpenTable {
    pub fn new(table: &Table, solved: Solved) -> Result<Self> {
        let walls = if table.loose == 0 {
            let numbering = Numbering::new(table.formation);
            let paging = Paging::new(&numbering);
            Walls::Fixed(Box::new(Places { numbering, paging }))
        } else {
            Walls::Loose(Guide::new(table, Simd::from_environment()?)?)
        };
        Ok(Self {
            table: table.clone(),
            label: table.label.as_str().into(),
            solved,
            walls,
        })
    }

    /// `None` if it has no answer. `images` are the position's, in the order of `Symmetry::ALL`.
    pub fn chances(&self, position: Board, images: &[Board; 8]) -> Result<Option<Chances>> {
        let chances = match &self.walls {
            Walls::Fixed(places) => self.chances_of_best_image(places, images),
            Walls::Loose(guide) => Fitted::new(&self.table, &self.solved, position, images)
                .map_or(Ok(None), |fitted| fitted.chances(guide)),
        };
        chances.map_err(|why| {
            error!(Table, "the file of the table `{}` is damaged: {why}; `augur solve` on this strategy replaces {}", self.table.label, self.solved.path.display())
        })
    }

    /// What a table with fixed walls says of one image.
    #[cfg(test)]
    pub fn chances_as_turned(&self, position: Board) -> Result<Option<Chances>> {
        match &self.walls {
            Walls::Fixed(places) => self.chances_of_image(places, position),
            Walls::Loose(_) => unreachable!("its walls are loose"),
        }
    }

    fn chances_of_best_image(
        &self,
        places: &Places,
        images: &[Board; 8],
    ) -> Result<Option<Chances>> {
        let mut best: Option<Chances> = None;
        for (symmetry, &image) in Symmetry::ALL.into_iter().zip(images) {
            if let Some(chances) = self.chances_of_image(places, image)?
                && best.is_none_or(|best| best_of(chances) > best_of(best))
            {
                best = Some(symmetry.turn_back(chances));
            }
        }
        Ok(best)
    }

    /// `None` if the position does not fit as it is, or the table did not keep all that it needs.
    fn chances_of_image(&self, places: &Places, position: Board) -> Result<Option<Chances>> {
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
                Some(afterstate) => self.stored_chance(places, afterstate)?,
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

    fn stored_chance(&self, places: &Places, afterstate: Board) -> Result<Option<f64>> {
        let place = places.numbering.place(places.numbering.turn(afterstate));
        let page = self.solved.page(places.paging.page_of(place))?;
        let found = page::find(page, place.slot % PAGE_SLOTS);
        Ok(match (found, self.table.keep) {
            (Some(chance), _) => Some(chance.value()),
            // A whole table leaves out only its zeros.
            (None, None) => Some(0.0),
            (None, Some(_)) => None,
        })
    }
}
