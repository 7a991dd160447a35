//! Many games at once, one to a thread.

use super::entrant::{Agent, Entrant};
use crate::error::Result;
use crate::play::{Chooser, Frame, GameSettings, Player, Record, play_game};
use crate::work::{Cancel, Host, in_parallel};
use std::collections::btree_map::{BTreeMap, Entry};

/// A game to play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct GameId {
    /// The place of its player among those that are compared, from 0.
    pub slot: usize,
    pub seed: u64,
}

/// Plays games on several threads. Dropping it drops the external players that it started.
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
    externals: BTreeMap<usize, Box<dyn Chooser + Send>>,
}

impl GamePool {
    pub fn new(settings: GameSettings, host: &Host) -> Self {
        Self {
            workers: (0..host.threads.max(1))
                .map(|_| Worker::default())
                .collect(),
            settings,
            cancel: host.cancel.clone(),
        }
    }

    /// Plays the ids, with prepared `entrants` by slot. A game that a cancel or another game's error
    /// cuts short is handed over as interrupted.
    pub fn play(
        &mut self,
        entrants: &[Entrant],
        ids: impl Iterator<Item = GameId> + Send,
        mut finished: impl FnMut(GameId, Record) -> Result<()> + Send,
    ) -> Result<()> {
        // The slots of an earlier call meant other players.
        for worker in &mut self.workers {
            worker.slot = None;
            worker.externals.clear();
        }
        let play = |worker: &mut Worker, id: GameId, failed: &Cancel| {
            let goes_on = |_: &Frame| !failed.is_cancelled();
            let entrant = &entrants[id.slot];
            let record = worker.play(entrant, id, self.settings, &self.cancel, goes_on)?;
            Ok((id, record))
        };
        let hand_over = |(id, record)| finished(id, record);
        in_parallel(&mut self.workers, ids, &self.cancel, play, hand_over)
    }
}

impl Worker {
    fn play(
        &mut self,
        entrant: &Entrant,
        GameId { slot, seed }: GameId,
        settings: GameSettings,
        cancel: &Cancel,
        goes_on: impl FnMut(&Frame) -> bool,
    ) -> Result<Record> {
        match &entrant.agent {
            Agent::Strategy(builder) => {
                let player = match &mut self.player {
                    Some(player) if self.slot == Some(slot) => player,
                    other => {
                        let player = builder.build_after(other.take())?;
                        other.insert(player)
                    }
                };
                self.slot = Some(slot);
                play_game(player, seed, settings, goes_on)
            }
            Agent::External { start, .. } => {
                let chooser = match self.externals.entry(slot) {
                    Entry::Occupied(running) => running.into_mut(),
                    Entry::Vacant(none) => none.insert(start(cancel)?),
                };
                play_game(&mut **chooser, seed, settings, goes_on)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::load::Strategy;

    fn entrant(text: &str) -> Entrant {
        Player::builder(&Strategy::from_text(text).unwrap())
            .depth(3)
            .into()
    }

    #[test]
    fn a_player_that_changes_strategy_plays_as_a_new_one_does() {
        let first =
            entrant("SEARCH { pruning: probability(0.1) } COMPONENT lines { formula: count }");
        let second = entrant("SEARCH { four_chance: 0.9 } COMPONENT lines { formula: a * b }");
        let mut settings = GameSettings::default();
        settings.limits.max_moves = Some(60);
        let mut pool = GamePool::new(settings, &Host::default());
        let mut games = 0;
        for entrants in [[first.clone(), second.clone()], [second, first]] {
            let ids = [(0, 1), (1, 1), (0, 2)].map(|(slot, seed)| GameId { slot, seed });
            let check = |GameId { slot, seed }, record: Record| {
                let mut fresh = entrants[slot].chooser(&mut Host::default())?;
                let expected = play_game(&mut *fresh, seed, settings, |_| true)?;
                assert_eq!(record.steps, expected.steps);
                games += 1;
                Ok(())
            };
            pool.play(&entrants, ids.into_iter(), check).unwrap();
        }
        assert_eq!(games, 6);
    }

    #[test]
    fn a_cancel_stops_only_its_own_pool() {
        let entrant = entrant("SEARCH { max_depth: 3 } COMPONENT empty_cells { formula: count }");
        let games_played = |cancel_after: usize| {
            let host = Host::default();
            let mut games = 0;
            let ids = (0..4).map(|seed| GameId { slot: 0, seed });
            let mut pool = GamePool::new(GameSettings::default(), &host);
            let count = |_, _| {
                games += 1;
                if games == cancel_after {
                    host.cancel.cancel();
                }
                Ok(())
            };
            pool.play(std::slice::from_ref(&entrant), ids, count)
                .unwrap();
            games
        };
        assert_eq!([games_played(1), games_played(9)], [1, 4]);
    }
}
