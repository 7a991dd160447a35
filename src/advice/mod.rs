//! The adviser: each move's chance of lasting, the move to play, and why. `docs/advice.md` has the
//! method and its figures.
//!
//! ```
//! use augur::advice::Adviser;
//! use augur::{Direction, Host};
//!
//! let advice = Adviser::new()?.advise("2340675885979868".parse()?, &mut Host::default())?;
//! assert_eq!(advice.best, Some(Direction::Right));
//! println!("{}", advice.reason);
//! # Ok::<(), augur::Error>(())
//! ```

// `outlook` is what a search and the exact risks say of a board. `playout` plays games on from it,
// and `trial` gathers them into estimates. `all_moves` measures a board for a hint, `one_move`
// and `game` judge moves for a review, and `reason` puts a hint into words.

mod adviser;
mod all_moves;
mod game;
mod one_move;
mod outlook;
mod playout;
mod reason;
#[cfg(test)]
mod tests;
mod trial;

pub use adviser::Adviser;
pub use reason::chance_text;

use crate::explain::by_move;
use crate::game::{Board, Direction};
use serde::{Serialize, Serializer};
use serde_json::json;
use std::time::Duration;

/// A chance is that of lasting this many moves, of which the advised one is the first.
pub const HORIZON: u32 = 200;

/// How many new tiles an exact risk looks ahead, unless [`Adviser::risk_tiles`] says otherwise.
pub const RISK_TILES: u32 = 6;

/// A move's chance of lasting, from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Chance {
    /// The best guess.
    pub estimate: f64,
    /// Its 95% interval.
    pub ci95: [f64; 2],
}

/// What the [`Adviser`] says of a board. It serialises as `augur hint --json` has it.
#[derive(Clone, Debug)]
pub struct Advice {
    /// The one that was asked about.
    pub board: Board,
    /// The move to play, or `None` if the board is lost. No move has a higher chance.
    pub best: Option<Direction>,
    /// The number of moves that the chances are for.
    pub horizon: u32,
    /// By [`Direction`], each legal move's chance of lasting that long when augur plays on.
    pub chances: [Option<Chance>; 4],
    /// The number of new tiles that the risks are for.
    pub risk_tiles: u32,
    /// By [`Direction`], each legal move's exact chance of losing within them, under the most
    /// careful play.
    pub risks: [Option<f64>; 4],
    /// Why that move, in a sentence or two.
    pub reason: String,
    /// The solved table that chose among the safest moves, if one did.
    pub table: Option<TableAdvice>,
    /// How many plies deep the search before the play-outs went.
    pub depth: u32,
    /// How many moves that search and the play-outs simulated.
    pub nodes: u64,
    /// How long the advice took.
    pub time: Duration,
}

/// What a solved table says of a board.
#[derive(Clone, Debug, PartialEq)]
pub struct TableAdvice {
    /// Its name.
    pub label: String,
    /// Its goal, in words that follow "the chance of".
    pub goal: String,
    /// By [`Direction`], each legal move's chance of reaching that goal.
    pub chances: [Option<f64>; 4],
}

/// What a review needs to know of a board that has a legal move. Each array is by [`Direction`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Assessment {
    pub best: Direction,
    /// None is above the best move's.
    pub chances: [Option<f64>; 4],
    /// The interval of the best move's chance minus each move's.
    pub costs_ci95: [Option<[f64; 2]>; 4],
    /// Within [`RISK_TILES`].
    pub risks: [Option<f64>; 4],
}

impl Serialize for Advice {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let table = self.table.as_ref();
        let chances = self.chances.map(|chance| Some(chance?.estimate));
        let fields = json!({
            "board": self.board,
            "best": self.best,
            "depth": self.depth,
            "values": by_move(table.map_or(chances, |table| table.chances)),
            "nodes": self.nodes,
            "micros": self.time.as_micros() as u64,
            "source": if table.is_some() { "table" } else { "search" },
            "table": table.map(|table| &table.label),
            "risk": by_move(self.risks),
            "horizon": self.horizon,
            "chances": by_move(chances),
            "chances_ci95": by_move(self.chances.map(|chance| Some(json!(chance?.ci95)))),
            "reason": self.reason,
            "goal": table.map(|table| &table.goal),
        });
        fields.serialize(serializer)
    }
}
