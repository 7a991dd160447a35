//! Counts finished games: all of them or, in a sequential comparison, those that its test takes.

use super::export::CsvFile;
use super::pool::GameId;
use super::results::EntrantRun;
use super::summary::{FinishedGame, Tally};
use crate::error::Result;
use crate::files::OutputFile;
use crate::statistics::SequentialTest;
use crate::work::Observer;
use std::collections::BTreeMap;

/// The games that count, in tallies and in the rows of a CSV file.
pub struct Counter {
    /// By slot.
    tallies: BTreeMap<usize, Tally>,
    csv: Option<CsvFile>,
    in_order: Option<InOrder>,
}

/// Gives a sequential test the seeds in their order. Short games end first, so taking games as they
/// end would favour low scores, and make the verdict depend on the threads.
struct InOrder {
    test: SequentialTest,
    first_seed: u64,
    slots: usize,
    waiting: BTreeMap<GameId, FinishedGame>,
}

impl InOrder {
    /// The next seed's games, if all are finished and the test wants more. They are added to the test.
    fn take_seed(&mut self) -> Option<Vec<(GameId, FinishedGame)>> {
        let seed = self.first_seed.wrapping_add(self.test.games());
        let ids = (0..self.slots).map(|slot| GameId { slot, seed });
        if !ids.clone().all(|id| self.waiting.contains_key(&id)) || self.test.is_over() {
            return None;
        }
        let games: Vec<_> = ids
            .filter_map(|id| self.waiting.remove_entry(&id))
            .collect();
        let scores = games.iter().map(|(_, game)| game.result.score as f64);
        self.test.add(&scores.collect::<Vec<f64>>());
        Some(games)
    }
}

impl Counter {
    pub fn new(runs: &[EntrantRun], csv: Option<OutputFile>) -> Self {
        let in_order = runs.first().and_then(|run| {
            Some(InOrder {
                test: SequentialTest::new(run.stopping_rule()?),
                first_seed: run.first_seed,
                slots: run.slots,
                waiting: BTreeMap::new(),
            })
        });
        Self {
            tallies: runs.iter().map(|run| (run.slot, run.new_tally())).collect(),
            csv: csv.map(CsvFile::new),
            in_order,
        }
    }

    /// Counts a game, now or when its turn comes. A row that cannot be written loses no game.
    pub fn add(
        &mut self,
        id: GameId,
        game: FinishedGame,
        observer: &mut dyn Observer,
    ) -> Result<()> {
        let Some(in_order) = &mut self.in_order else {
            return self.count(id, &game);
        };
        in_order.waiting.insert(id, game);
        let mut due = Vec::new();
        while let Some(games) = in_order.take_seed() {
            due.extend(games);
            observer.compared(&in_order.test.interim());
        }
        let mut written = Ok(());
        for (id, game) in due {
            written = written.and(self.count(id, &game));
        }
        written
    }

    fn count(&mut self, id: GameId, game: &FinishedGame) -> Result<()> {
        let tally = self.tallies.get_mut(&id.slot).expect("each slot has a run");
        tally.add_game(id.seed, game);
        match &mut self.csv {
            Some(csv) => csv.append(&tally.name, &game.result),
            None => Ok(()),
        }
    }

    /// Whether this game is in its tally.
    pub fn has_counted(&self, id: GameId) -> bool {
        self.tallies[&id.slot].has(id.seed)
    }

    /// The test of a sequential comparison.
    pub fn test(&self) -> Option<&SequentialTest> {
        self.in_order.as_ref().map(|in_order| &in_order.test)
    }

    /// One for each run.
    pub fn into_tallies(self) -> Vec<Tally> {
        self.tallies.into_values().collect()
    }
}
