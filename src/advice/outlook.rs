//! What is known of a board before any play-out: a search's values, the exact risks, and what a
//! solved table says.

use super::RISK_TILES;
use super::playout::Policy;
use crate::error::Result;
use crate::game::{Board, Direction, Symmetry, risks};
use crate::play::Player;
use crate::tables::{Answer, OpenTables};

/// A table's chance is that of keeping its formation. If the search's value is higher by more than
/// this, giving the formation up looks better, and the table is not heeded.
const TABLE_SHORTFALL: f64 = 0.1;

/// All of its moves are those of `board`, and each array is by `Direction`.
pub struct Outlook {
    /// The *standard image*: one of the asked board's rotations and mirrors, and the same for all
    /// eight, so that the advice does not depend on the corner.
    pub board: Board,
    /// Turns the asked board into that image.
    pub symmetry: Symmetry,
    /// The move to play unless play-outs show a better one: a table's, or else the search's.
    pub favourite: Direction,
    /// The search's: each legal move's worth in the long run, from 0 to 1.
    pub values: [Option<f64>; 4],
    /// The network's own values, with no search.
    unsearched: [Option<f64>; 4],
    /// Within `RISK_TILES`.
    pub risks: [Option<f64>; 4],
    pub table: Option<Answer>,
    pub depth: u32,
    pub nodes: u64,
}

impl Outlook {
    /// `None` if the board is lost.
    pub fn of(
        asked: Board,
        player: &mut Player,
        policy: &Policy,
        tables: &OpenTables,
    ) -> Result<Option<Self>> {
        let images = Symmetry::ALL.into_iter().zip(asked.images());
        let (symmetry, board) = images
            .max_by_key(|(_, image)| image.ranks())
            .expect("a board has images");
        let decision = player.choose(board)?;
        let Some(best) = decision.best() else {
            return Ok(None);
        };
        let values = decision.values();
        let mut outlook = Self {
            board,
            symmetry,
            favourite: best,
            values,
            unsearched: policy.values(board),
            risks: risks(board, RISK_TILES, policy.four_chance)?,
            table: None,
            depth: decision.depth(),
            nodes: decision.nodes(),
        };
        // The advice needs no table, so a damaged one counts as missing.
        if let Ok(Some(answer)) = tables.probe(board) {
            outlook.heed(answer);
        }
        Ok(Some(outlook))
    }

    fn heed(&mut self, answer: Answer) {
        let chance = |direction: Direction| answer.chances[direction as usize].unwrap_or(0.0);
        let best = self.highest(|direction| (chance(direction), self.value(direction)));
        if chance(best) >= self.value(self.favourite) - TABLE_SHORTFALL {
            self.favourite = best;
            self.table = Some(answer);
        }
    }

    pub fn legal(&self) -> impl Iterator<Item = Direction> {
        let is_legal = |&direction: &Direction| self.values[direction as usize].is_some();
        Direction::ALL.into_iter().filter(is_legal)
    }

    /// The legal move with the highest `key`. The favourite wins a tie.
    pub fn highest<Key: PartialOrd>(&self, key: impl Fn(Direction) -> Key) -> Direction {
        let higher = |best, next| if key(next) > key(best) { next } else { best };
        self.legal().fold(self.favourite, higher)
    }

    /// The search's value, or less if the exact risk allows no more.
    pub fn value(&self, direction: Direction) -> f64 {
        let value = self.values[direction as usize].unwrap_or(0.0);
        value.min(self.bound(direction)).max(0.0)
    }

    /// How far the difference between two moves' values may be off. Where a search changes the
    /// network's values much, the network does not know the board well.
    pub fn error(&self, one: Direction, other: Direction) -> f64 {
        let change =
            |way: Direction| self.unsearched[way as usize].unwrap_or(0.0) - self.value(way);
        change(one).abs() + change(other).abs()
    }

    /// The highest chance that the exact risk allows.
    pub fn bound(&self, direction: Direction) -> f64 {
        (1.0 - self.risks[direction as usize].unwrap_or(1.0)).max(0.0)
    }

    /// The move on the asked board.
    pub fn turn_back(&self, direction: Direction) -> Direction {
        self.symmetry.inverse().direction(direction)
    }

    /// An item for each legal move, by the move on the asked board.
    pub fn by_asked_move<T: Copy>(&self, item: impl Fn(Direction) -> T) -> [Option<T>; 4] {
        let items = Direction::ALL.map(|way| self.values[way as usize].map(|_| item(way)));
        self.symmetry.turn_back(items)
    }
}
