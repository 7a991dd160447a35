//! Looks boards up in a solved table whose walls may move.

use super::boards::{ILLEGAL, MOVER, Rules};
use super::guide::{Guide, scaled};
use super::layer::Value;
use super::page::Page;
use crate::error::Result;
use crate::game::bitboard::{Bits, pack};
use crate::game::{Board, face_value};
use crate::strategy::{Table, WALL};
use crate::tables::file::Solved;
use crate::tables::numbering::sum_of;
use crate::tables::probe::Chances;

/// The table has no answer if a move that it lacks may be the best: if this much of the guide's
/// guess for it is above the best estimate.
const TRUST_IN_PLAY: f32 = 0.95;

/// A position that fits a table.
pub struct Fitted<'a> {
    table: &'a Table,
    rules: Rules<'a>,
    solved: &'a Solved,
    position: Board,
    /// The rank of its smallest wall.
    least_wall: u8,
    /// The sum of its walls' tiles.
    wall_sum: u32,
}

impl<'a> Fitted<'a> {
    /// `images` are those of the position.
    pub fn new(
        table: &'a Table,
        solved: &'a Solved,
        position: Board,
        images: &[Board; 8],
    ) -> Option<Self> {
        let mut ranks = position.0;
        ranks.sort_unstable();
        let first_wall = 16 - table.formation.walls();
        let walls_differ = ranks[first_wall - 1..].is_sorted_by(|lower, higher| lower < higher);
        if !walls_differ || ranks[first_wall - 1] > table.formation.highest_limit() {
            return None;
        }
        let fitted = Self {
            table,
            rules: Rules::new(table),
            solved,
            position,
            least_wall: ranks[first_wall],
            wall_sum: ranks[first_wall..].iter().copied().map(face_value).sum(),
        };
        let fits = |&image: &Board| {
            fitted.rules.is_near_written(pack(fitted.marked(image)))
                && table.when.as_ref().is_none_or(|when| when.holds(image))
        };
        let is_open =
            images.iter().any(fits) && !fitted.rules.meets_goal(pack(fitted.marked(position)));
        is_open.then_some(fitted)
    }

    fn marked(&self, board: Board) -> Board {
        Board(
            board
                .0
                .map(|rank| if rank < self.least_wall { rank } else { WALL }),
        )
    }

    fn page_of(&self, marked: Board) -> Result<Page<'a>> {
        let layer = sum_of(&marked.0);
        let is_stored = layer < self.solved.pages();
        Ok(Page::new(if is_stored {
            self.solved.page(layer)?
        } else {
            &[]
        }))
    }

    /// `None` if the board was dropped, or never reached.
    fn value(&self, page: &Page, board: Bits) -> Option<Value> {
        if !self.rules.holds(board) {
            return Some(Value::default());
        }
        page.find(board)
            .or_else(|| self.rules.meets_goal(board).then_some(Value::CERTAIN))
    }

    /// Lower bounds, in the order of the moves' estimates. `None` leaves the move to the search.
    pub fn chances(&self, guide: &Guide) -> Result<Option<Chances>> {
        let marked = self.marked(self.position);
        let page = self.page_of(marked)?;
        let mut values = [None; 4];
        let mut dropped = Vec::new();
        let mut best = Value::default();
        for (value, board) in values.iter_mut().zip(MOVER.moves(pack(marked))) {
            if board != ILLEGAL {
                let found = self.value(&page, board).unwrap_or_else(|| {
                    dropped.push(board);
                    Value::default()
                });
                if (found.estimate, found.bound) > (best.estimate, best.bound) {
                    best = found;
                }
                *value = Some(found);
            }
        }
        let may_be_best = |guess: f32| TRUST_IN_PLAY * scaled(guess, page.scale) > best.estimate;
        if guide.guesses(&dropped).into_iter().any(may_be_best) {
            return Ok(None);
        }
        // A worse move may have a higher bound. Lowering that leaves it a bound.
        let certainty = f64::from(best.bound) / f64::from(best.estimate).max(f64::MIN_POSITIVE);
        let chance =
            |value: Value| f64::from(value.bound).min(certainty * f64::from(value.estimate));
        Ok(Some(values.map(|value| value.map(chance))))
    }

    /// For boards that a search of the position has reached.
    pub fn add_bonuses(&self, boards: impl Iterator<Item = Board>, scores: &mut [f64]) {
        for (score, board) in scores.iter_mut().zip(boards) {
            *score += self.bonus(board);
        }
    }

    fn bonus(&self, board: Board) -> f64 {
        let large = board.0.into_iter().filter(|&rank| rank >= self.least_wall);
        if large.map(face_value).sum::<u32>() > self.wall_sum {
            // A free tile has grown to a wall's size, which the search must not be kept from.
            return self.table.bonus;
        }
        let marked = self.marked(board);
        let limit = self.table.formation.highest_limit();
        if marked.0.iter().any(|&rank| rank != WALL && rank > limit) {
            return 0.0;
        }
        // A damaged page is reported when a position asks for it.
        let page = self.page_of(marked).ok();
        let value = page.and_then(|page| self.value(&page, MOVER.standard(pack(marked))));
        self.table.bonus * f64::from(value.unwrap_or_default().bound)
    }
}
