//! The boards that the four moves leave, component by component.

use super::BoardScore;
use crate::game::{Board, Direction, Symmetry};
use crate::play::{Decision, Player};
use crate::search::ONE_TURN;
use crate::strategy::{Breakdown, StrategyModel};
use crate::text::compact;

/// What sets a decision's best move apart.
#[derive(Clone, Debug)]
pub struct Why {
    /// By [`Direction`], the score of the board that each legal move leaves.
    pub scores: [Option<BoardScore>; 4],
    /// One sentence; `None` if there is no legal move.
    pub verdict: Option<String>,
}

impl Why {
    pub(super) fn new(player: &Player, board: Board, decision: &Decision) -> Self {
        // What `orient` does to the board before the strategy sees it.
        let symmetry = if player.search.orient {
            player.best_symmetry(board)
        } else {
            Symmetry::IDENTITY
        };
        let position = symmetry.board(board);
        let model = player.strategy.model();
        let mut breakdowns = [const { None }; 4];
        let mut scores = [const { None }; 4];
        for (direction, after) in board.moves() {
            let breakdown = model.breakdown_in(position, symmetry.board(after));
            let score = BoardScore::new(&player.strategy, after, position, &breakdown);
            scores[direction as usize] = Some(score);
            breakdowns[direction as usize] = Some(breakdown);
        }
        let verdict = decision
            .best
            .map(|best| verdict(model, &breakdowns, best, decision));
        Self { scores, verdict }
    }
}

/// What sets the best move apart from the next best.
fn verdict(
    model: &StrategyModel,
    scores: &[Option<Breakdown>; 4],
    best: Direction,
    decision: &Decision,
) -> String {
    let value = |direction| decision.value(direction);
    let others = Direction::ALL.into_iter().filter(|&other| other != best);
    let rival = others
        .filter_map(|other| Some((other, value(other)?, scores[other as usize].as_ref()?)))
        .max_by(|one, other| one.1.total_cmp(&other.1));
    let (Some((rival, rival_value, theirs)), Some(best_value), Some(ours)) =
        (rival, value(best), &scores[best as usize])
    else {
        return format!("{best} is the only legal move.");
    };
    if decision.table.is_some() {
        return format!("A table chose {best}, so the components had no say.");
    }
    if rival_value > best_value {
        return format!("{rival} is worth more than {best}, but MOVES avoids it.");
    }
    if rival_value == best_value
        && decision.analysis.depth >= ONE_TURN
        && model.search.rules.loss == Some(best_value)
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
    let (index, gain) = largest_gain(model, ours, theirs);
    format!(
        "{best} leaves a board that scores {} more than {rival}'s does; `{}` adds the most, {}.",
        compact(ours.total - theirs.total, 3),
        model.components[index].name(),
        compact(gain, 3)
    )
}

/// The component that would cost our board most if it had their board's score. Going through
/// SCORE counts each component at its real weight.
fn largest_gain(model: &StrategyModel, ours: &Breakdown, theirs: &Breakdown) -> (usize, f64) {
    let mut largest = (0, f64::NEG_INFINITY);
    for index in 0..ours.components.len() {
        let mut components = ours.components.clone();
        components[index] = theirs.components[index];
        let gain = ours.total - model.combine(&components, ours.board);
        if gain > largest.1 {
            largest = (index, gain);
        }
    }
    largest
}
