//! The editor's strategy at play.

use crate::files::{Source, Weights};
use crate::game::Game;
use anyhow::Result;
use augur::explain::{HintOptions, hint};
use augur::play::Chooser;
use augur::{Direction, Player};
use serde::Deserialize;
use serde_json::{Value, json};
use std::time::Duration;
use web_time::Instant;

#[derive(Deserialize)]
pub struct Request {
    source: Source,
    game: Game,
    /// It first plays on for this long, which may be 0.
    milliseconds: u64,
}

/// Keeps the last strategy's player, since making one takes far longer than a move.
#[derive(Default)]
pub struct Watcher(Option<(Source, Player)>);

impl Watcher {
    /// The moves that it played, and what it makes of the position after them.
    pub fn decide(&mut self, request: Request, weights: &Weights) -> Result<Value> {
        let player = self.player(request.source, weights)?;
        let mut replayed = request.game.replay()?;
        player.start_game(Some(replayed.seed));

        let mut played: Vec<Direction> = Vec::new();
        let start = Instant::now();
        while start.elapsed() < Duration::from_millis(request.milliseconds)
            && let Some(direction) = player.next_move(replayed.game.board())?.best()
        {
            replayed.play(direction)?;
            played.push(direction);
        }
        let seconds = start.elapsed().as_secs_f64();

        let options = HintOptions {
            why: true,
            ..HintOptions::default()
        };
        let hint = hint(player, replayed.game.board(), options)?;
        let why = hint.why.as_ref();
        let scores = |way: Direction| (way.name(), json!(why.map(|why| &why.scores[way as usize])));
        Ok(json!({
            "played": played,
            "seconds": seconds,
            "hint": hint,
            "scores": Direction::ALL.map(scores).into_iter().collect::<Value>(),
            "verdict": why.map(|why| &why.verdict),
        }))
    }

    fn player(&mut self, source: Source, weights: &Weights) -> Result<&mut Player> {
        // The old player goes first, to leave its memory to the new one.
        let player = match self.0.take().filter(|(kept, _)| *kept == source) {
            Some((_, player)) => player,
            None => Player::new(&source.load(weights)?)?,
        };
        Ok(&mut self.0.insert((source, player)).1)
    }
}
