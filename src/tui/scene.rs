//! What there is to draw.

use augur::Decision;
use augur::game::{Direction, Position};
use augur::review::{Grade, Judged, Opinion};
use augur::text::percent;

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

    pub(super) fn judged(judged: &Judged) -> Self {
        Self {
            position: judged.position,
            played: Some(judged.played),
            figures: Figures::Opinion(judged.opinion),
        }
    }

    /// The move's grade, if it was judged to be an inaccuracy or worse.
    pub(super) fn fault(&self) -> Option<Grade> {
        let Figures::Opinion(opinion) = self.figures else {
            return None;
        };
        let grade = opinion.grade(self.played?);
        (grade >= Grade::Inaccuracy).then_some(grade)
    }

    /// A word on the move, if it was judged to be an inaccuracy or worse.
    pub(super) fn criticism(&self) -> Option<String> {
        let (Figures::Opinion(opinion), Some(played)) = (self.figures, self.played) else {
            return None;
        };
        Some(format!(
            "{}: {played} cost {}; {} was better.",
            self.fault()?.name(),
            percent(opinion.cost(played)),
            opinion.best
        ))
    }
}

pub struct Scene<'a> {
    pub title: &'a str,
    pub snapshot: Snapshot,
    /// Such as "paused".
    pub state: String,
    pub note: String,
    /// The game so far, and the place of `snapshot` in it.
    pub timeline: (&'a [Snapshot], usize),
    /// Each key, and what it does. The last ones are dropped first on a narrow screen.
    pub keys: Vec<(&'static str, &'static str)>,
}
