//! What there is to draw.

use augur::Decision;
use augur::game::{Direction, Position};
use augur::review::{Grade, Judged, Opinion};
use augur::text::{counted, thousands};

/// One position of a game, and what is known of the move from it.
#[derive(Clone, Copy, Debug)]
pub struct Snapshot {
    pub position: Position,
    pub played: Option<Direction>,
    pub figures: Figures,
}

/// Numbers for the four moves, by `Direction`.
#[derive(Clone, Copy, Debug)]
#[allow(clippy::large_enum_variant, reason = "a box would cost `Copy`")]
pub enum Figures {
    None,
    Values([Option<f64>; 4]),
    /// Values, of which only the order is shown.
    Order([Option<f64>; 4]),
    Chances([Option<f64>; 4]),
    Opinion(Opinion),
}

impl Snapshot {
    pub fn new(position: Position, played: Option<Direction>) -> Self {
        Self {
            position,
            played,
            figures: Figures::None,
        }
    }

    pub(super) fn decided(position: Position, decision: &Decision) -> Self {
        let values = decision.values();
        let figures = match decision.table() {
            _ if values == [None; 4] => Figures::None,
            None => Figures::Values(values),
            Some(_) => Figures::Chances(values),
        };
        Self {
            position,
            played: decision.best(),
            figures,
        }
    }

    /// The move, if it has been judged.
    pub(super) fn judged(&self) -> Option<Judged> {
        let Figures::Opinion(opinion) = self.figures else {
            return None;
        };
        Some(Judged {
            position: self.position,
            played: self.played?,
            opinion,
        })
    }

    /// The move's grade, if it was judged to be an inaccuracy or worse.
    pub(super) fn fault(&self) -> Option<Grade> {
        Some(self.judged()?.grade()).filter(|&grade| grade >= Grade::Inaccuracy)
    }

    pub(super) fn criticism(&self) -> Option<String> {
        self.judged()?.criticism()
    }
}

impl From<&Judged> for Snapshot {
    fn from(judged: &Judged) -> Self {
        Self {
            position: judged.position,
            played: Some(judged.played),
            figures: Figures::Opinion(judged.opinion),
        }
    }
}

/// The score, the number of the move to be made, and a `state` such as "paused".
pub(super) fn status(position: Position, is_last: bool, state: &str) -> String {
    let moves = if is_last {
        counted(position.moves as usize, "move")
    } else {
        format!("move {}", thousands((position.moves + 1) as f64))
    };
    let score = thousands(position.score as f64);
    format!("score {score}  {moves}  {state}")
}

pub struct Scene<'a> {
    pub title: &'a str,
    pub snapshot: Snapshot,
    /// The start of the top line.
    pub status: String,
    pub note: String,
    /// The game so far, and the place of `snapshot` in it.
    pub timeline: (&'a [Snapshot], usize),
    /// Each key, and what it does. The last ones are dropped first on a narrow screen.
    pub keys: Vec<(&'static str, &'static str)>,
}
