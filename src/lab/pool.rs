//! Many games at once. A thread plays one at a time, or many in lockstep for a player that is quicker
//! with a batch of boards.

use super::entrant::{Agent, Entrant};
use crate::error::Result;
use crate::game::End;
use crate::play::{Chooser, Frame, GameSettings, Lockstep, Player, PlayerBuilder};
use crate::play::{Record, play_game};
use crate::work::{Cancel, Host, Queue, with_queue};
use std::collections::BTreeMap;

/// The most strategies of which a thread keeps games waiting, each with a player.
const MOST_PLAYERS: usize = 8;
/// See [`Thread::finish_overdue`].
const FIRST_BATCH: usize = 4;

/// A game to play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct GameId {
    /// The place of its player among those that are compared, from 0.
    pub slot: usize,
    pub seed: u64,
}

/// Plays games on several threads.
pub struct GamePool {
    /// For each thread, the players that no entrant uses. Setting one up is a large part of a short game.
    spares: Vec<Vec<Player>>,
    settings: GameSettings,
    cancel: Cancel,
}

/// An entrant's player on one thread, and the games that it has in lockstep.
struct Entry {
    player: Playing,
    /// If this is 1, each game is played as it comes.
    games_at_once: usize,
    games: Lockstep,
}

enum Playing {
    Strategy(Box<Player>),
    External(Box<dyn Chooser + Send>),
}

impl GamePool {
    pub fn new(settings: GameSettings, host: &Host) -> Self {
        Self {
            spares: (0..host.threads.max(1)).map(|_| Vec::new()).collect(),
            settings,
            cancel: host.cancel.clone(),
        }
    }

    /// Plays the ids, with prepared `entrants` by slot. A game that a cancel or another game's error
    /// cuts short is handed over as interrupted.
    pub fn play(
        &mut self,
        entrants: &[Entrant],
        mut ids: impl Iterator<Item = GameId> + Send,
        mut finished: impl FnMut(GameId, Record) -> Result<()> + Send,
    ) -> Result<()> {
        // If the games are few, one thread must not take them all.
        let threads = self.spares.len();
        let players = entrants.iter().filter_map(Entrant::player);
        let widest = players.map(PlayerBuilder::positions_at_once).max();
        let ahead = widest.filter(|&widest| widest > 1).unwrap_or(0) * threads * entrants.len();
        let first_ids: Vec<GameId> = ids.by_ref().take(ahead).collect();
        let fair_share = first_ids.len().div_ceil(threads * entrants.len().max(1));

        let work = |spare: &mut Vec<Player>, queue: &Queue<GameId, (GameId, Record)>| {
            let mut thread = Thread {
                spare,
                entries: BTreeMap::new(),
                queue,
                entrants,
                settings: self.settings,
                cancel: &self.cancel,
                fair_share,
            };
            thread.play_all().unwrap_or_else(|error| queue.fail(error));
            thread.close_all();
            Ok(())
        };
        let ids = first_ids.into_iter().chain(ids);
        let hand_over = |(id, record)| finished(id, record);
        with_queue(&mut self.spares, ids, &self.cancel, work, hand_over)
    }
}

/// One thread's part of [`GamePool::play`].
struct Thread<'a, 'q> {
    spare: &'a mut Vec<Player>,
    /// By slot.
    entries: BTreeMap<usize, Entry>,
    queue: &'a Queue<'q, GameId, (GameId, Record)>,
    entrants: &'a [Entrant],
    settings: GameSettings,
    cancel: &'a Cancel,
    /// The most games of a strategy that this thread is to hold.
    fair_share: usize,
}

impl Thread<'_, '_> {
    fn play_all(&mut self) -> Result<()> {
        while let Some(id) = self.queue.take() {
            self.open(id.slot)?;
            let entry = self.entry(id.slot);
            if entry.games_at_once == 1 {
                self.play_alone(id)?;
                self.finish_overdue()?;
            } else {
                let with_room = entry.games_at_once - 1;
                entry.games.add(id.seed);
                self.play_until(id.slot, with_room)?;
            }
        }
        for slot in self.slots() {
            self.play_until(slot, 0)?;
        }
        Ok(())
    }

    fn entry(&mut self, slot: usize) -> &mut Entry {
        self.entries.get_mut(&slot).expect("it is open")
    }

    fn slots(&self) -> Vec<usize> {
        self.entries.keys().copied().collect()
    }

    /// Gives an entrant a player, unless it has one.
    fn open(&mut self, slot: usize) -> Result<()> {
        if self.entries.contains_key(&slot) {
            return Ok(());
        }
        let (player, games_at_once) = match &self.entrants[slot].agent {
            Agent::Strategy(builder) => {
                self.free_players()?;
                let mut player = builder.build_after(self.spare.pop())?;
                player.spare_other_values();
                let games_at_once = player.games_at_once().min(self.fair_share);
                (Playing::Strategy(Box::new(player)), games_at_once)
            }
            Agent::External { start, .. } => {
                let chooser = start(self.cancel)?;
                let games_at_once = chooser.games_at_once();
                (Playing::External(chooser), games_at_once)
            }
        };
        let entry = Entry {
            player,
            games_at_once: games_at_once.max(1),
            games: Lockstep::new(self.settings)?,
        };
        self.entries.insert(slot, entry);
        Ok(())
    }

    /// Makes spare the players that have no game, as a deep search's memory is large; and, if too
    /// many have games, one of those.
    fn free_players(&mut self) -> Result<()> {
        let mut slots = self.slots();
        slots.retain(|&slot| self.entrants[slot].player().is_some());
        if slots.len() >= MOST_PLAYERS {
            self.play_until(slots[0], 0)?;
        }
        for slot in slots {
            if self.entry(slot).games.running() == 0 {
                self.close(slot);
            }
        }
        Ok(())
    }

    fn play_alone(&mut self, id: GameId) -> Result<()> {
        let (settings, queue) = (self.settings, self.queue);
        let goes_on = |_: &Frame| !queue.has_failed();
        let record = match &mut self.entry(id.slot).player {
            Playing::Strategy(player) => play_game(&mut **player, id.seed, settings, goes_on),
            Playing::External(chooser) => play_game(&mut **chooser, id.seed, settings, goes_on),
        };
        queue.hand_over((id, record?));
        Ok(())
    }

    /// Beside a slow player, games could wait long for their batch to fill. So they are played once
    /// they are as many as all before them.
    fn finish_overdue(&mut self) -> Result<()> {
        for slot in self.slots() {
            let games = &self.entry(slot).games;
            if games.running() >= games.taken().max(FIRST_BATCH) {
                self.play_until(slot, 0)?;
            }
        }
        Ok(())
    }

    /// Plays an entrant's games in lockstep until at most `left` go on, or the work is to stop.
    fn play_until(&mut self, slot: usize, left: usize) -> Result<()> {
        let queue = self.queue;
        let goes_on = || !queue.is_stopped();
        let Entry { player, games, .. } = self.entry(slot);
        loop {
            while let Some((seed, record)) = games.take() {
                queue.hand_over((GameId { slot, seed }, record));
            }
            if games.running() <= left || !goes_on() {
                return Ok(());
            }
            match player {
                Playing::Strategy(player) => games.play(&mut **player, goes_on)?,
                Playing::External(chooser) => games.play(chooser, goes_on)?,
            }
        }
    }

    fn close_all(&mut self) {
        for slot in self.slots() {
            self.close(slot);
        }
    }

    /// Hands over an entrant's games as they stand, but for those that never began.
    fn close(&mut self, slot: usize) {
        let mut entry = self.entries.remove(&slot).expect("it is open");
        entry.games.interrupt();
        while let Some((seed, record)) = entry.games.take() {
            if record.result.end != End::Interrupted || record.result.moves > 0 {
                self.queue.hand_over((GameId { slot, seed }, record));
            }
        }
        if let Playing::Strategy(player) = entry.player {
            self.spare.push(*player);
        }
    }
}

#[cfg(test)]
mod tests;
