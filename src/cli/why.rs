//! `hint --why`: the boards that the four moves leave, component by component.

use super::input::Source;
use super::output;
use crate::explain::component_scores;
use crate::game::{Board, Direction, Symmetry};
use crate::play::{DecidedBy, Decision};
use crate::search::ONE_TURN;
use crate::strategy::{Breakdown, Strategy};
use crate::text::{compact, printable};
use anyhow::Result;
use serde_json::Value;

pub struct Why<'a> {
    source: &'a Source,
    strategy: &'a Strategy,
    /// The board as the strategy sees it.
    position: Board,
    /// By `Direction`; `None` for an illegal move.
    scores: [Option<Breakdown>; 4],
}

impl<'a> Why<'a> {
    /// `symmetry` is what `orient` does to the board before the strategy sees it.
    pub fn new(
        source: &'a Source,
        strategy: &'a Strategy,
        board: Board,
        symmetry: Symmetry,
    ) -> Self {
        let position = symmetry.board(board);
        let score = |direction| {
            let (after, _) = board.slide(direction)?;
            Some(strategy.breakdown_in(position, symmetry.board(after)))
        };
        Self {
            source,
            strategy,
            position,
            scores: Direction::ALL.map(score),
        }
    }

    /// By `Direction`: the components as `eval` gives them, or null.
    pub fn json(&self) -> [Value; 4] {
        let sources = &self.source.sources;
        self.scores.each_ref().map(|score| match score {
            Some(score) => serde_json::json!(component_scores(
                sources,
                self.strategy,
                self.position,
                score
            )),
            None => Value::Null,
        })
    }

    pub fn print(&self, best: Direction, decision: &Decision) -> Result<()> {
        let row = |name: &str, number: &dyn Fn(&Breakdown) -> f64| {
            let cells = self.scores.iter().map(|score| match score {
                Some(score) => compact(number(score), 9),
                None => "-".into(),
            });
            [name.to_string()].into_iter().chain(cells).collect()
        };
        let mut rows = vec![row!["after the move"]];
        rows[0].extend(Direction::ALL.map(|direction| direction.to_string()));
        for (index, component) in self.strategy.components.iter().enumerate() {
            rows.push(row(component.name(), &|score| score.components[index]));
        }
        rows.push(row("score", &|score| score.total));
        output::table(&rows)?;
        say!("{}\n", printable(&self.verdict(best, decision)))
    }

    /// What sets the best move apart from the next best.
    fn verdict(&self, best: Direction, decision: &Decision) -> String {
        let value = |direction: Direction| decision.analysis.values[direction as usize];
        let others = Direction::ALL.into_iter().filter(|&other| other != best);
        let rival = others
            .filter_map(|other| Some((other, value(other)?, self.scores[other as usize].as_ref()?)))
            .max_by(|one, other| one.1.total_cmp(&other.1));
        let (Some((rival, rival_value, theirs)), Some(best_value), Some(ours)) =
            (rival, value(best), &self.scores[best as usize])
        else {
            return format!("{best} is the only legal move.");
        };
        if decision.decided_by != DecidedBy::Search {
            return format!("A table chose {best}, so the components had no say.");
        }
        if rival_value > best_value {
            return format!("{rival} is worth more than {best}, but MOVES avoids it.");
        }
        if rival_value == best_value
            && decision.analysis.depth >= ONE_TURN
            && self.strategy.search.rules.loss == Some(best_value)
        {
            return format!(
                "{best} and {rival} are both worth `loss`, and {best} lives at least as long."
            );
        }
        if rival_value == best_value {
            return format!("{best} and {rival} are worth the same, so MOVES broke the tie.");
        }
        if ours.total <= theirs.total {
            return format!(
                "{rival} leaves a board that scores as well or better, but the search finds that \
                 {best} leads to more later."
            );
        }
        let (index, gain) = self.largest_gain(ours, theirs);
        format!(
            "{best} leaves a board that scores {} more than {rival}'s does; `{}` adds the most, {}.",
            compact(ours.total - theirs.total, 3),
            self.strategy.components[index].name(),
            compact(gain, 3)
        )
    }

    /// The component that would cost our board most if it had their board's score. Going through
    /// SCORE counts each component at its real weight.
    fn largest_gain(&self, ours: &Breakdown, theirs: &Breakdown) -> (usize, f64) {
        let mut largest = (0, f64::NEG_INFINITY);
        for index in 0..ours.components.len() {
            let mut components = ours.components.clone();
            components[index] = theirs.components[index];
            let gain = ours.total - self.strategy.combine(&components, ours.board);
            if gain > largest.1 {
                largest = (index, gain);
            }
        }
        largest
    }
}
