//! Runs of related mistakes.

use super::{Grade, Judged};

/// A mistake that comes within this many moves of another is mostly about the same trouble.
const MOST_MOVES_APART: u64 = 10;

/// A run of mistakes that follow closely on each other. Inaccuracies and blunders count too.
#[derive(Clone, Debug, PartialEq)]
pub struct Episode {
    /// In the order of the game. There is at least one.
    pub mistakes: Vec<Judged>,
}

impl Episode {
    /// Those of a game, the costliest first.
    pub(super) fn all_in(moves: &[Judged]) -> Vec<Self> {
        let is_mistake = |one: &&Judged| one.grade() >= Grade::Inaccuracy;
        let mistakes: Vec<Judged> = moves.iter().filter(is_mistake).copied().collect();
        let runs = mistakes.chunk_by(|one, next| next.number() - one.number() <= MOST_MOVES_APART);
        let episode = |run: &[Judged]| Self {
            mistakes: run.to_vec(),
        };
        let mut episodes: Vec<Self> = runs.map(episode).collect();
        episodes.sort_by(|one, other| other.worst().cost().total_cmp(&one.worst().cost()));
        episodes
    }

    /// The [number](Judged::number) of its first mistake.
    pub fn first(&self) -> u64 {
        self.mistakes[0].number()
    }

    /// That of its last.
    pub fn last(&self) -> u64 {
        self.mistakes[self.mistakes.len() - 1].number()
    }

    /// Its costliest mistake, or the first of several.
    pub fn worst(&self) -> &Judged {
        let worse = |worst, next| {
            let is_worse = Judged::cost(next) > Judged::cost(worst);
            if is_worse { next } else { worst }
        };
        self.mistakes.iter().fold(&self.mistakes[0], worse)
    }
}
