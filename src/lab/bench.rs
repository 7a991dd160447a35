//! Plays one or more entrants on the same seeds: the work of `bench` and `compare`.

use super::counter::Counter;
use super::pool::{GameId, GamePool};
use super::results::{EntrantRun, Gathered, MAX_STRATEGIES, ResultsFile, is_same_game};
use super::summary::FinishedGame;
use super::{Entrant, Games, RecordFile, Standings};
use crate::error::{Error, ErrorKind, Result, check_range, ensure};
use crate::files::OutputFile;
use crate::game::{End, GameResult};
use crate::play::Record;
use crate::statistics::SequentialTest;
use crate::text::counted;
use crate::work::{Host, Observer};
use std::collections::{BTreeMap, BTreeSet};

/// Where each game of a [`bench()`] goes as it ends. By default, nowhere.
#[derive(Default)]
pub struct BenchFiles {
    /// A line for each game. The games that it has already are counted, and not played again.
    pub results: Option<OutputFile>,
    /// The caller vouches that each external player is the one that played the games in `results`.
    pub resumes_externals: bool,
    /// The games, move by move.
    pub records: Option<OutputFile>,
    /// A row for each game.
    pub csv: Option<OutputFile>,
}

/// What a [`bench()`] came to.
pub struct Outcome {
    /// Of the games that were finished.
    pub standings: Standings,
    /// What stopped the games early. Those that were finished are counted and saved all the same.
    pub error: Option<Error>,
    record_numbers: BTreeMap<GameId, usize>,
}

impl Outcome {
    /// A game's number in the file of records, from 1. `entrant` is a place in the list, from 0.
    pub fn record_number(&self, entrant: usize, seed: u64) -> Option<usize> {
        self.record_numbers
            .get(&GameId {
                slot: entrant,
                seed,
            })
            .copied()
    }
}

/// Plays each entrant on the same seeds, a game to each of the host's threads. With several entrants,
/// each later one is compared with the first. After a cancel, it gives the games that were finished.
///
/// With a [margin](Games::margin), it counts the seeds in their order, tells the
/// [observer](Observer::compared) of each, and stops at the first that decides. So the outcome does
/// not depend on the threads.
///
/// # Errors
/// Only those before the first game: of the settings, the files, and preparing the strategies. A
/// later one is in the outcome.
pub fn bench(
    entrants: &[Entrant],
    games: Games,
    mut files: BenchFiles,
    host: &mut Host,
) -> Result<Outcome> {
    ensure!(!entrants.is_empty(), InvalidSetting, "no one is to play");
    games.check(entrants.len())?;
    if files.results.is_some() {
        check_range("the number of entrants", entrants.len(), 1..=MAX_STRATEGIES)?;
    }
    let entrants = entrants.iter().map(|entrant| entrant.hosted(host));
    let entrants = entrants.collect::<Result<Vec<Entrant>>>()?;
    let mut pool = GamePool::new(games.settings, host);
    let observer = &mut *host.observer;
    let mut collector = Collector::new(&entrants, games, files.csv.take());
    let done = collector.open(files, &entrants, games, observer)?;
    let total = games.in_shard().saturating_mul(entrants.len() as u64);
    observer.started(total - done.len() as u64);

    let to_play = games.ids(entrants.len()).filter(|id| !done.contains(id));
    let mut error = None;
    if !collector.needs_no_more() {
        let played = pool.play(&entrants, to_play, |id, record| {
            if record.result.end == End::Interrupted || collector.needs_no_more() {
                return Ok(());
            }
            observer.advanced(1);
            collector.enter(id, &record, observer)?;
            // An error is what stops the games that the other threads are playing.
            ensure!(!collector.needs_no_more(), Cancelled, "it is decided");
            Ok(())
        });
        error = played.err();
    }
    if collector.needs_no_more() {
        error = error.filter(|error| error.kind() != ErrorKind::Cancelled);
    }
    Ok(Outcome {
        standings: Standings::of_runs(collector.runs, collector.counter.into_tallies()),
        record_numbers: collector.record_numbers,
        error,
    })
}

/// Everywhere that a finished game is counted or written.
struct Collector {
    runs: Vec<EntrantRun>,
    counter: Counter,
    results: Option<ResultsFile>,
    records: Option<RecordFile>,
    record_numbers: BTreeMap<GameId, usize>,
    /// The games that have a result, and are still to be played again for the record.
    replays: BTreeSet<GameId>,
}

impl Collector {
    fn new(entrants: &[Entrant], games: Games, csv: Option<OutputFile>) -> Self {
        let run = |(slot, entrant): (usize, &Entrant)| {
            let tables = entrant
                .player()
                .into_iter()
                .flat_map(|player| &player.strategy.model().tables);
            EntrantRun {
                identity: entrant.identity(games.settings),
                first_seed: games.first_seed,
                games: games.count,
                margin: games.margin,
                slot,
                slots: entrants.len(),
                repeats: Some(entrant.repeats()),
                tables: tables.map(|table| table.label.clone()).collect(),
            }
        };
        let runs: Vec<EntrantRun> = entrants.iter().enumerate().map(run).collect();
        Self {
            counter: Counter::new(&runs, csv),
            runs,
            results: None,
            records: None,
            record_numbers: BTreeMap::new(),
            replays: BTreeSet::new(),
        }
    }

    /// Whether a sequential test is over, and each of its games has its record.
    fn needs_no_more(&self) -> bool {
        self.counter.test().is_some_and(SequentialTest::is_over)
            && !self.replays.iter().any(|&id| self.counter.has_counted(id))
    }

    /// Counts what the files hold already, and gives the games that need not be played.
    fn open(
        &mut self,
        files: BenchFiles,
        entrants: &[Entrant],
        games: Games,
        observer: &mut dyn Observer,
    ) -> Result<BTreeSet<GameId>> {
        let mut earlier = Gathered::default();
        if let Some(output) = files.results {
            let mut results = ResultsFile::resume(output, &self.runs, &mut earlier)?;
            if let Some(external) = entrants.iter().find(|one| one.player().is_none())
                && !files.resumes_externals
                && !earlier.games().is_empty()
            {
                ensure!(
                    results.output().is_forced(),
                    WouldOverwrite,
                    "{} holds games of `{}`, and augur cannot know whether that program has changed; \
                     add --resume to count them, or --force to start anew",
                    results.output().path().display(),
                    external.name
                );
                results.clear()?;
                earlier = Gathered::default();
            }
            earlier.check_repeats()?;
            if let Some(line) = results.repaired_line {
                observer.warn(&format!(
                    "line {line} of the results was cut off; it is dropped, and its game is played again"
                ));
            }
            self.results = Some(results);
        }
        let mut done = BTreeSet::new();
        for (&id, game) in earlier.games() {
            if games.contains(id.seed) {
                self.counter.add(id, game.clone(), observer)?;
                done.insert(id);
            }
        }
        if !done.is_empty() {
            observer.note(&format!(
                "resuming after {}",
                counted(done.len(), "finished game")
            ));
        }
        if let Some(output) = files.records {
            self.open_records(output, &earlier)?;
            self.replay_unrecorded(&mut done, observer);
        }
        Ok(done)
    }

    fn open_records(&mut self, output: OutputFile, earlier: &Gathered) -> Result<()> {
        if earlier.games().is_empty() {
            self.records = Some(RecordFile::new(output)?);
            return Ok(());
        }
        let belongs = |number: usize, result: &GameResult| {
            let Some(seed) = result.seed else {
                return false;
            };
            for slot in 0..self.runs.len() {
                let id = GameId { slot, seed };
                if let Some(game) = earlier.games().get(&id)
                    && is_same_game(&game.result, result)
                    && !self.record_numbers.contains_key(&id)
                {
                    self.record_numbers.insert(id, number);
                    return true;
                }
            }
            false
        };
        self.records = Some(RecordFile::resume(output, belongs)?);
        Ok(())
    }

    /// Takes the games that have a result but no record out of `done`, if they will go the same way.
    fn replay_unrecorded(&mut self, done: &mut BTreeSet<GameId>, observer: &mut dyn Observer) {
        let is_recorded = |id: &GameId| self.record_numbers.contains_key(id);
        let can_be_replayed = |id: &GameId| !is_recorded(id) && self.runs[id.slot].must_repeat();
        self.replays = done.extract_if(.., can_be_replayed).collect();
        if !self.replays.is_empty() {
            let games = counted(self.replays.len(), "finished game");
            observer.note(&format!("playing {games} again, for the record"));
        }
        let lacking = done.iter().filter(|id| !is_recorded(id)).count();
        if lacking > 0 {
            let games = counted(lacking, "finished game");
            observer.warn(&format!(
                "the record lacks {games}, which cannot be repeated exactly"
            ));
        }
    }

    /// A file that cannot be written does not keep the game from the others.
    fn enter(&mut self, id: GameId, record: &Record, observer: &mut dyn Observer) -> Result<()> {
        // The record goes first: after a kill between the two, the game is played again.
        let recorded = self.save_record(id, record);
        if self.replays.remove(&id) {
            return recorded;
        }
        let game = FinishedGame::of(record);
        let saved = match &mut self.results {
            Some(results) => results.append(&self.runs[id.slot], &game),
            None => Ok(()),
        };
        let counted = self.counter.add(id, game, observer);
        saved.and(recorded).and(counted)
    }

    fn save_record(&mut self, id: GameId, record: &Record) -> Result<()> {
        if let Some(records) = &mut self.records {
            let run = &self.runs[id.slot];
            let number = records.append_by(record, &run.identity, run.must_repeat())?;
            self.record_numbers.insert(id, number);
        }
        Ok(())
    }
}
