//! A judge's findings in a player's words, which every front end shares.

use super::{Episode, Grade, Judged, Opinion};
use crate::advice::{HORIZON, chance_text};
use crate::game::Direction;
use crate::text::{counted, percent, thousands};

impl Grade {
    /// Such as "a blunder".
    fn with_article(self) -> String {
        match self {
            Self::Forced | Self::Good => self.name().into(),
            Self::Best => "the best".into(),
            Self::Inaccuracy => "an inaccuracy".into(),
            Self::Mistake | Self::Blunder => format!("a {}", self.name()),
        }
    }
}

impl Opinion {
    /// What a player is shown for each legal move: the adviser's chances, or a strategy's costs.
    /// A strategy's own values mean nothing to a player.
    pub fn figures(&self) -> [Option<f64>; 4] {
        match self.chance {
            Some(_) => self.values,
            None => self.costs,
        }
    }

    /// What the [`figures`](Self::figures) are, such as "chance of lasting 200 more moves".
    pub fn figures_name(&self) -> String {
        match self.chance {
            Some(_) => format!("chance of lasting {HORIZON} more moves"),
            None => "cost".into(),
        }
    }

    /// The figures of a legal move and of the best one, with enough digits to tell them apart.
    pub fn beside_best(&self, played: Direction) -> [String; 2] {
        let figure = |direction: Direction| self.figures()[direction as usize].unwrap_or(0.0);
        let pair = [figure(played), figure(self.best)];
        let rounded = pair.map(chance_text);
        if self.chance.is_some() && rounded[0] != rounded[1] {
            rounded
        } else {
            pair.map(percent)
        }
    }

    /// A sentence that sets a legal move against the best one, calling the two by these names.
    pub(super) fn contrast(&self, played: Direction, [its_name, best]: [Direction; 2]) -> String {
        let [its_figure, best_figure] = self.beside_best(played);
        match self.chance {
            Some(_) => format!(
                "The {} is {its_figure} after {its_name}, and {best_figure} after {best}.",
                self.figures_name()
            ),
            None => format!("The judge rates {its_name} {its_figure} below {best}."),
        }
    }
}

impl Judged {
    /// Two sentences on an inaccuracy, a mistake or a blunder; `None` for any other move.
    pub fn criticism(&self) -> Option<String> {
        let (grade, played, best) = (self.grade(), self.played, self.opinion.best);
        (grade >= Grade::Inaccuracy).then(|| {
            format!(
                "Playing {played} was {}; {best} was better. {}",
                grade.with_article(),
                self.opinion.contrast(played, [played, best])
            )
        })
    }
}

impl Episode {
    /// Such as "Move 12: a blunder", or "Moves 12 to 17: 3 bad moves".
    pub fn title(&self) -> String {
        let [first, last] = [self.first(), self.last()].map(|number| thousands(number as f64));
        match &self.mistakes[..] {
            [only] => format!("Move {first}: {}", only.grade().with_article()),
            all => format!(
                "Moves {first} to {last}: {}",
                counted(all.len(), "bad move")
            ),
        }
    }

    /// Such as "The worst is move 13, a blunder."; `None` if there is only one mistake.
    pub fn subtitle(&self) -> Option<String> {
        let worst = self.worst();
        (self.mistakes.len() > 1).then(|| {
            format!(
                "The worst is move {}, {}.",
                thousands(worst.number() as f64),
                worst.grade().with_article()
            )
        })
    }
}
