//! A player's answer for one board, with what a person may want beside it.

use super::{Why, goal_in_words};
use crate::error::Result;
use crate::game::{Board, Direction, risks};
use crate::play::{Decision, Player};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};
use std::time::Duration;
use web_time::Instant;

/// What a [`hint`] is to have besides the values. By default, nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct HintOptions {
    /// Each move's exact chance of dying within this many new tiles.
    pub risk_tiles: Option<u32>,
    /// The four moves, component by component.
    pub why: bool,
}

/// What [`hint`] gives.
#[derive(Clone, Debug)]
pub struct Hint {
    /// The one that was asked about.
    pub board: Board,
    /// The best move, and each move's value.
    pub decision: Decision,
    /// How long the decision took.
    pub time: Duration,
    /// A number of new tiles, and by [`Direction`] each legal move's chance of dying within them.
    pub risk: Option<(u32, [Option<f64>; 4])>,
    /// What sets the best move apart.
    pub why: Option<Why>,
}

/// Values each move on a board.
///
/// # Errors
/// Those of [`Player::choose`] and of [`risks`].
pub fn hint(player: &mut Player, board: Board, options: HintOptions) -> Result<Hint> {
    player.warm_up(board);
    let start = Instant::now();
    let decision = player.choose(board)?;
    complete(player, board, decision, start.elapsed(), options)
}

/// [`hint`] for each board, by [`Player::choose_each`]. Each gets an equal share of the time.
pub fn hints(player: &mut Player, boards: &[Board], options: HintOptions) -> Vec<Result<Hint>> {
    boards.iter().for_each(|&board| player.warm_up(board));
    let start = Instant::now();
    let mut decisions = Vec::with_capacity(boards.len());
    let outcome = player.choose_each(boards, &mut decisions);
    let time = start.elapsed().div_f64(decisions.len().max(1) as f64);
    let mut boards = boards.iter().copied();
    let decided = decisions.into_iter().zip(&mut boards);
    let mut hints: Vec<Result<Hint>> = decided
        .map(|(decision, board)| complete(player, board, decision, time, options))
        .collect();
    if let Err(error) = outcome {
        hints.push(Err(error));
        hints.extend(boards.skip(1).map(|board| hint(player, board, options)));
    }
    hints
}

fn complete(
    player: &Player,
    board: Board,
    decision: Decision,
    time: Duration,
    options: HintOptions,
) -> Result<Hint> {
    let mut risk = None;
    if let Some(tiles) = options.risk_tiles {
        risk = Some((tiles, risks(board, tiles, player.search.rules.four_chance)?));
    }
    Ok(Hint {
        board,
        time,
        risk,
        why: options.why.then(|| Why::new(player, board, &decision)),
        decision,
    })
}

impl Hint {
    /// If one of this player's tables decided, its goal, in words that follow "the chance of".
    pub fn goal(&self, player: &Player) -> Option<String> {
        let &(place, _) = self.decision.table.as_ref()?;
        Some(goal_in_words(&player.strategy.model().tables[place]))
    }
}

impl Serialize for Hint {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let decision = &self.decision;
        let mut fields = json!({
            "board": self.board,
            "best": decision.best(),
            "depth": decision.depth(),
            "values": by_move(decision.values()),
            "nodes": decision.nodes(),
            "micros": self.time.as_micros() as u64,
            "source": if decision.table().is_some() { "table" } else { "search" },
            "table": decision.table(),
        });
        if let Some((_, risks)) = self.risk {
            fields["risk"] = by_move(risks);
        }
        if let Some(why) = &self.why {
            let scores = why.scores.each_ref();
            fields["why"] = by_move(scores.map(|score| Some(json!(score.as_ref()?.components))));
        }
        fields.serialize(serializer)
    }
}

/// An object with a field for each move.
pub(crate) fn by_move(items: [impl Into<Value>; 4]) -> Value {
    let names = Direction::ALL.map(Direction::name);
    names.into_iter().zip(items).collect()
}
