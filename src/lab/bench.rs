//! Plays one or more contestants on the same seeds: the work of `bench` and `compare`.

use super::Observer;
use super::contestant::{Brain, Contestant};
use super::export::CsvFile;
use super::games::{GameId, GamePool};
use super::records::RecordFile;
use super::results::{Gathered, ResultsFile, Run, is_same_game};
use super::summary::{FinishedGame, Tally};
use crate::cancel::Cancel;
use crate::files::OutputFile;
use crate::game::{End, GameResult};
use crate::play::Record;
use crate::text::counted;
use anyhow::{Error, Result, ensure};
use std::collections::{BTreeMap, BTreeSet};

pub struct Config<'a> {
    /// They all have the same game settings.
    pub contestants: &'a [Contestant],
    pub seeds: Seeds,
    pub threads: usize,
    pub cancel: Cancel,
    pub files: Files,
}

/// Where each game goes as it ends.
#[derive(Default)]
pub struct Files {
    /// The games that it has already are counted, and not played again.
    pub results: Option<OutputFile>,
    /// The user vouches that each bot is the one that played the games in `results`.
    pub resumes_bots: bool,
    pub records: Option<OutputFile>,
    pub csv: Option<OutputFile>,
}

pub struct Outcome {
    /// By slot, as are the tallies.
    pub runs: Vec<Run>,
    pub tallies: Vec<Tally>,
    /// Each game's number in the file of records, from 1.
    pub record_numbers: BTreeMap<GameId, usize>,
    /// What stopped the games early. Those that were finished are counted and saved all the same.
    pub error: Option<Error>,
}

/// One of the equal parts into which a run is split: every `count`th game, from the `number`th.
#[derive(Clone, Copy)]
pub struct Shard {
    /// From 1.
    pub number: u64,
    pub count: u64,
}

impl Shard {
    pub const WHOLE: Self = Self {
        number: 1,
        count: 1,
    };
}

#[derive(Clone, Copy)]
pub struct Seeds {
    first: u64,
    games: u64,
    shard: Shard,
}

impl Seeds {
    /// A shard's part of `games` seeds, from `first` on.
    pub fn new(first: u64, games: u64, shard: Shard) -> Result<Self> {
        ensure!(
            shard.number <= games,
            "shard {}/{} has no games: there are only {games}",
            shard.number,
            shard.count
        );
        Ok(Self {
            first,
            games,
            shard,
        })
    }

    fn count(self) -> u64 {
        (self.games - self.shard.number + 1).div_ceil(self.shard.count)
    }

    fn contains(self, seed: u64) -> bool {
        let game = seed.wrapping_sub(self.first);
        game < self.games && game % self.shard.count == self.shard.number - 1
    }

    /// The contestants take turns, so that a machine whose speed drifts treats them alike.
    fn ids(self, slots: usize) -> impl Iterator<Item = GameId> {
        (0..self.count()).flat_map(move |index| {
            let game = index * self.shard.count + self.shard.number - 1;
            let seed = self.first.wrapping_add(game);
            (0..slots).map(move |slot| GameId { slot, seed })
        })
    }
}

/// Fails only before the first game; a later error is in the outcome.
pub fn run(config: Config, observer: &mut dyn Observer) -> Result<Outcome> {
    let Config {
        contestants,
        seeds,
        threads,
        cancel,
        files,
    } = config;
    let mut collector = Collector::new(contestants, seeds);
    let done = collector.open(files, contestants, seeds, observer)?;
    let total = seeds.count().saturating_mul(contestants.len() as u64);
    observer.started(total - done.len() as u64);

    let ids = seeds.ids(contestants.len());
    let to_play = ids.filter(|id| !done.contains(id));
    let brains: Vec<&Brain> = contestants
        .iter()
        .map(|contestant| &contestant.brain)
        .collect();
    let mut pool = GamePool::new(contestants[0].identity.settings.game, threads, &cancel);
    let played = pool.play(&brains, to_play, |id, record| {
        if record.result.end == End::Interrupted {
            return Ok(());
        }
        observer.game_ended();
        collector.enter(id, &record)
    });
    Ok(Outcome {
        runs: collector.runs,
        tallies: collector.tallies,
        record_numbers: collector.record_numbers,
        error: played.err(),
    })
}

/// Everywhere that a finished game is counted or written.
struct Collector {
    runs: Vec<Run>,
    tallies: Vec<Tally>,
    results: Option<ResultsFile>,
    csv: Option<CsvFile>,
    records: Option<RecordFile>,
    record_numbers: BTreeMap<GameId, usize>,
}

impl Collector {
    fn new(contestants: &[Contestant], seeds: Seeds) -> Self {
        let run = |(slot, contestant): (usize, &Contestant)| Run {
            identity: contestant.identity.clone(),
            first_seed: seeds.first,
            games: seeds.games,
            slot,
            slots: contestants.len(),
            repeats: Some(contestant.repeats),
            tables: contestant.tables.clone(),
        };
        let runs: Vec<Run> = contestants.iter().enumerate().map(run).collect();
        Self {
            tallies: runs.iter().map(Run::new_tally).collect(),
            runs,
            results: None,
            csv: None,
            records: None,
            record_numbers: BTreeMap::new(),
        }
    }

    /// Counts what the files hold already, and gives the games that need not be played.
    fn open(
        &mut self,
        files: Files,
        contestants: &[Contestant],
        seeds: Seeds,
        observer: &mut dyn Observer,
    ) -> Result<BTreeSet<GameId>> {
        let mut earlier = Gathered::default();
        if let Some(output) = files.results {
            let mut results = ResultsFile::resume(output, &self.runs, &mut earlier)?;
            let is_bot = |one: &&Contestant| matches!(one.brain, Brain::Program(_));
            if let Some(bot) = contestants.iter().find(is_bot)
                && !files.resumes_bots
                && !earlier.games().is_empty()
            {
                ensure!(
                    results.output().is_forced(),
                    "{} holds games of `{}`, and augur cannot know whether that program has changed; \
                     add --resume to count them, or --force to start anew",
                    results.output().path().display(),
                    bot.identity.strategy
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
        self.csv = files.csv.map(CsvFile::new);
        let mut done = BTreeSet::new();
        for (&id, game) in earlier.games() {
            if seeds.contains(id.seed) {
                self.count(id, game)?;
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
    fn replay_unrecorded(&self, done: &mut BTreeSet<GameId>, observer: &mut dyn Observer) {
        let is_recorded = |id: &GameId| self.record_numbers.contains_key(id);
        let finished = done.len();
        done.retain(|id| is_recorded(id) || !self.runs[id.slot].must_repeat());
        if done.len() < finished {
            let games = counted(finished - done.len(), "finished game");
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

    fn count(&mut self, id: GameId, game: &FinishedGame) -> Result<()> {
        self.tallies[id.slot].add_game(id.seed, game);
        match &mut self.csv {
            Some(csv) => csv.append(&self.runs[id.slot].identity.strategy, &game.result),
            None => Ok(()),
        }
    }

    /// A file that cannot be written does not keep the game from the others.
    fn enter(&mut self, id: GameId, record: &Record) -> Result<()> {
        // The record goes first: after a kill between the two, the game is played again.
        let recorded = self.save_record(id, record);
        if self.tallies[id.slot].has(id.seed) {
            return recorded;
        }
        let game = FinishedGame::of(record);
        let saved = match &mut self.results {
            Some(results) => results.append(&self.runs[id.slot], &game),
            None => Ok(()),
        };
        let counted = self.count(id, &game);
        saved.and(recorded).and(counted)
    }

    fn save_record(&mut self, id: GameId, record: &Record) -> Result<()> {
        if let Some(records) = &mut self.records {
            let run = &self.runs[id.slot];
            let number = records.append(record, &run.identity, run.must_repeat())?;
            self.record_numbers.insert(id, number);
        }
        Ok(())
    }
}
