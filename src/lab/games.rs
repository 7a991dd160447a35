//! Many games at once, one to a thread.

use super::bot::Bot;
use super::contestant::Brain;
use super::parallel::in_parallel;
use crate::cancel::Cancel;
use crate::play::{Frame, GameSettings, Player, Record, play_game};
use anyhow::Result;
use std::collections::btree_map::{BTreeMap, Entry};

/// A game to play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct GameId {
    /// The place of its player among those that are compared, from 0.
    pub slot: usize,
    pub seed: u64,
}

/// Plays games on several threads. Dropping it ends the bots that it started.
pub struct GamePool {
    workers: Vec<Worker>,
    settings: GameSettings,
    cancel: Cancel,
}

/// What one thread keeps from game to game, because setting it up is a large part of a short one.
#[derive(Default)]
struct Worker {
    player: Option<Player>,
    /// The slot whose strategy the player has.
    slot: Option<usize>,
    bots: BTreeMap<usize, Bot>,
}

impl GamePool {
    pub fn new(settings: GameSettings, threads: usize, cancel: &Cancel) -> Self {
        Self {
            workers: (0..threads).map(|_| Worker::default()).collect(),
            settings,
            cancel: cancel.clone(),
        }
    }

    /// Plays the ids, with `brains` by slot. A game that a cancel or another game's error
    /// cuts short is handed over as interrupted.
    pub fn play(
        &mut self,
        brains: &[&Brain],
        ids: impl Iterator<Item = GameId> + Send,
        mut finished: impl FnMut(GameId, Record) -> Result<()> + Send,
    ) -> Result<()> {
        // The slots of an earlier call meant other players.
        for worker in &mut self.workers {
            worker.slot = None;
            worker.bots.clear();
        }
        let play = |worker: &mut Worker, id: GameId, failed: &Cancel| {
            let goes_on = |_: &Frame| !failed.is_cancelled();
            let brain = brains[id.slot];
            let record = worker.play(brain, id, self.settings, &self.cancel, goes_on)?;
            Ok((id, record))
        };
        let hand_over = |(id, record)| finished(id, record);
        in_parallel(&mut self.workers, ids, &self.cancel, play, hand_over)
    }
}

impl Worker {
    fn play(
        &mut self,
        brain: &Brain,
        GameId { slot, seed }: GameId,
        settings: GameSettings,
        cancel: &Cancel,
        goes_on: impl FnMut(&Frame) -> bool,
    ) -> Result<Record> {
        match brain {
            Brain::Strategy(engine) => {
                let player = match &mut self.player {
                    Some(player) => player,
                    none => none.insert(engine.player(1, cancel.clone())?),
                };
                if self.slot != Some(slot) {
                    player.switch_to(engine);
                    self.slot = Some(slot);
                }
                play_game(player, seed, settings, goes_on)
            }
            Brain::Program(program) => {
                let bot = match self.bots.entry(slot) {
                    Entry::Occupied(running) => running.into_mut(),
                    Entry::Vacant(none) => none.insert(Bot::start(program, cancel.clone())?),
                };
                play_game(bot, seed, settings, goes_on)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::play::{Engine, SearchOptions};
    use crate::{simd::Simd, testing::strategy};

    fn brain(text: &str) -> Brain {
        let options = SearchOptions {
            depth: Some(3),
            ..SearchOptions::default()
        };
        Brain::Strategy(Engine::new(strategy(text), options, Simd::Scalar))
    }

    #[test]
    fn a_player_that_changes_strategy_plays_as_a_new_one_does() {
        let first =
            brain("SEARCH { pruning: probability(0.1) } COMPONENT lines { formula: count }");
        let second = brain("SEARCH { four_chance: 0.9 } COMPONENT lines { formula: a * b }");
        let mut settings = GameSettings::default();
        settings.limits.max_moves = Some(60);
        let mut pool = GamePool::new(settings, 1, &Cancel::new());
        let mut games = 0;
        for brains in [[&first, &second], [&second, &first]] {
            let ids = [(0, 1), (1, 1), (0, 2)].map(|(slot, seed)| GameId { slot, seed });
            let check = |GameId { slot, seed }, record: Record| {
                let mut fresh = brains[slot].chooser(1, Cancel::new())?;
                let expected = play_game(&mut *fresh, seed, settings, |_| true)?;
                assert_eq!(record.steps, expected.steps);
                games += 1;
                Ok(())
            };
            pool.play(&brains, ids.into_iter(), check).unwrap();
        }
        assert_eq!(games, 6);
    }

    #[test]
    fn a_cancel_stops_only_its_own_arena() {
        let brain = brain("SEARCH { max_depth: 3 } COMPONENT empty_cells { formula: count }");
        let games_played = |cancel_after: usize| {
            let cancel = Cancel::new();
            let mut games = 0;
            let ids = (0..4).map(|seed| GameId { slot: 0, seed });
            let mut pool = GamePool::new(GameSettings::default(), 1, &cancel);
            let count = |_, _| {
                games += 1;
                if games == cancel_after {
                    cancel.cancel();
                }
                Ok(())
            };
            pool.play(&[&brain], ids, count).unwrap();
            games
        };
        assert_eq!([games_played(1), games_played(9)], [1, 4]);
    }
}
