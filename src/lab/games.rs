//! Which games are played, and playing them in order.

use super::entrant::Entrant;
use super::pool::{GameId, GamePool};
use crate::error::{Result, check_range, ensure};
use crate::play::{GameSettings, Record};
use crate::work::Host;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

/// The [margin](Games::margin) of [`Games::until_decided`].
pub const DEFAULT_MARGIN: f64 = 0.05;
/// The [margins](Games::margin) that a comparison can have.
pub const MARGINS: RangeInclusive<f64> = 0.001..=1.0;

/// Which games to play.
#[derive(Clone, Copy, Debug)]
pub struct Games {
    /// How many, over all shards. With a margin, it is the most.
    pub count: u64,
    /// Each later game adds 1.
    pub first_seed: u64,
    /// The part of them that is played here.
    pub shard: Shard,
    /// How each starts, spawns and stops.
    pub settings: GameSettings,
    /// With one, a comparison stops as soon as a sequential test finds each later entrant better than
    /// the first, worse, or within this share of the first's mean.
    pub margin: Option<f64>,
}

/// One of the equal parts into which a run is split: every `count`th game, from the `number`th.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    /// From 1.
    pub number: u64,
    /// How many parts there are.
    pub count: u64,
}

impl Games {
    /// This many standard games, from seed 1.
    pub fn new(count: u64) -> Self {
        Self {
            count,
            first_seed: 1,
            shard: Shard {
                number: 1,
                count: 1,
            },
            settings: GameSettings::default(),
            margin: None,
        }
    }

    /// As many standard games as a comparison needs for its verdict, from seed 1; at most a million.
    pub fn until_decided() -> Self {
        Self {
            margin: Some(DEFAULT_MARGIN),
            ..Self::new(1_000_000)
        }
    }

    pub(super) fn check(self, entrants: usize) -> Result<()> {
        let Shard { number, count } = self.shard;
        check_range("the shard", number, 1..=count)?;
        ensure!(
            number <= self.count,
            InvalidSetting,
            "shard {number}/{count} has no games: there are only {}",
            self.count
        );
        if let Some(margin) = self.margin {
            check_range("the margin", margin, MARGINS)?;
            ensure!(
                entrants > 1,
                InvalidSetting,
                "only a comparison can stop when it is decided; give a number of games"
            );
            ensure!(
                count == 1,
                InvalidSetting,
                "a shard cannot stop when the comparison is decided, since it lacks the others' games"
            );
        }
        check_range("four_chance", self.settings.four_chance, 0.0..=1.0)
    }

    pub(super) fn in_shard(self) -> u64 {
        (self.count - self.shard.number + 1).div_ceil(self.shard.count)
    }

    pub(super) fn contains(self, seed: u64) -> bool {
        let game = seed.wrapping_sub(self.first_seed);
        game < self.count && game % self.shard.count == self.shard.number - 1
    }

    /// The entrants take turns, so that a machine whose speed drifts treats them alike.
    pub(super) fn ids(self, slots: usize) -> impl Iterator<Item = GameId> {
        (0..self.in_shard()).flat_map(move |index| {
            let game = index * self.shard.count + self.shard.number - 1;
            let seed = self.first_seed.wrapping_add(game);
            (0..slots).map(move |slot| GameId { slot, seed })
        })
    }
}

/// Plays games on the host's threads, and gives `each` their records in the order of their seeds. A
/// game that a cancel or another game's error cuts short is given too, as interrupted.
///
/// # Errors
/// The first of the player's or of `each`.
pub fn play_games(
    entrant: &Entrant,
    games: Games,
    host: &mut Host,
    mut each: impl FnMut(Record) -> Result<()> + Send,
) -> Result<()> {
    games.check(1)?;
    let entrants = [entrant.hosted(host)?];
    let mut waiting = BTreeMap::new();
    let mut next = 0;
    let mut pool = GamePool::new(games.settings, host);
    let mut outcome = pool.play(&entrants, games.ids(1), |id, record| {
        let place = id.seed.wrapping_sub(games.first_seed) / games.shard.count;
        waiting.insert(place, record);
        while let Some(record) = waiting.remove(&next) {
            next += 1;
            each(record)?;
        }
        Ok(())
    });
    // Even after an error, the caller may be able to save these.
    for record in waiting.into_values() {
        outcome = outcome.and(each(record));
    }
    outcome
}
