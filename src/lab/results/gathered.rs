//! The games of one run, from any number of files, in an order of their own.

use super::EntrantRun;
use super::file::read;
use crate::error::{Context, Result, bail};
use crate::files::cannot_read;
use crate::game::GameResult;
use crate::lab::pool::GameId;
use crate::lab::summary::FinishedGame;
use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;
use xxhash_rust::xxh3::xxh3_64;

/// Nothing that it gives depends on the order in which the games were added.
#[derive(Default)]
pub struct Gathered {
    /// By slot.
    runs: BTreeMap<usize, EntrantRun>,
    games: BTreeMap<GameId, FinishedGame>,
    /// The most games of any run that had no margin.
    fixed_games: u64,
    /// Of the game with the latest seed: its place in its run, and that run's games and margin.
    latest: (u64, u64, Option<f64>),
    /// A seed for each game that was there already.
    pub repeated: Vec<u64>,
    /// The games that were played twice and went differently, with two of their scores.
    pub differing: BTreeMap<GameId, [u64; 2]>,
    /// The place of each last line that was only the start of a game.
    pub cut_off: Vec<String>,
}

impl Gathered {
    pub fn add_file(&mut self, path: &Path) -> Result<()> {
        let file = File::open(path).with_context(|| cannot_read(path))?;
        let extent = read(&file, path, |run, seed, game| self.add(run, seed, game))?;
        if let Some(line) = extent.cut_off {
            self.cut_off
                .push(format!("{}, line {}", path.display(), line.number));
        }
        Ok(())
    }

    pub(super) fn add(&mut self, run: EntrantRun, seed: u64, game: FinishedGame) -> Result<()> {
        let id = GameId {
            slot: run.slot,
            seed,
        };
        if run.margin.is_none() {
            self.fixed_games = self.fixed_games.max(run.games);
        }
        let place = (seed.wrapping_sub(run.first_seed), run.games, run.margin);
        if place > self.latest {
            self.latest = place;
        }
        self.add_run(run)?;
        let Some(known) = self.games.get_mut(&id) else {
            self.games.insert(id, game);
            return Ok(());
        };
        self.repeated.push(seed);
        if !is_same_game(&known.result, &game.result) {
            let mut scores = [known.result.score, game.result.score];
            scores.sort_unstable();
            self.differing.insert(id, scores);
        }
        if lot(&game) < lot(known) {
            *known = game;
        }
        Ok(())
    }

    fn add_run(&mut self, run: EntrantRun) -> Result<()> {
        if let Some(known) = self.runs.get(&run.slot).or(self.runs.values().next()) {
            known
                .check_matches(&run)
                .context("this game does not match those before it")?;
        }
        let Some(known) = self.runs.get_mut(&run.slot) else {
            self.runs.insert(run.slot, run);
            return Ok(());
        };
        known.repeats = known.repeats.max(run.repeats);
        if run.identity.strategy < known.identity.strategy {
            known.identity = run.identity;
        }
        Ok(())
    }

    /// Fails if a seed gave two different games where it cannot have.
    pub fn check_repeats(&self) -> Result<()> {
        for (id, [low, high]) in &self.differing {
            let run = &self.runs[&id.slot];
            if run.must_repeat() {
                bail!(
                    InvalidFile,
                    "seed {} of {} gave two different games, with scores of {low} and {high}, though it has no time limit; \
                     a file was changed, or comes from another platform or version of augur",
                    id.seed,
                    run.identity.strategy
                );
            }
        }
        Ok(())
    }

    /// By slot. A slot with no games has none. Where commands with and without a margin have added
    /// to the games, the one that played the latest seed says when the run stops.
    pub fn runs(&self) -> Vec<EntrantRun> {
        let (games, margin) = match self.latest {
            (_, games, Some(margin)) => (games, Some(margin)),
            _ => (self.fixed_games, None),
        };
        let whole = |run: &EntrantRun| EntrantRun {
            games,
            margin,
            ..run.clone()
        };
        self.runs.values().map(whole).collect()
    }

    /// By slot, then by seed.
    pub fn games(&self) -> &BTreeMap<GameId, FinishedGame> {
        &self.games
    }

    /// How many games a run with no margin is missing, and their seeds.
    pub fn missing(&self) -> (u64, impl Iterator<Item = u64>) {
        let run = self.runs.values().next();
        let first_seed = run.map_or(0, |run| run.first_seed);
        let games = self.fixed_games;
        let slots = run.map_or(0, |run| run.slots);
        let count = games.saturating_mul(slots as u64) - self.games.len() as u64;
        let is_missing = move |&seed: &u64| {
            (0..slots).any(|slot| !self.games.contains_key(&GameId { slot, seed }))
        };
        let seeds = (0..games).map(move |game| first_seed.wrapping_add(game));
        (count, seeds.filter(is_missing))
    }
}

/// The same but for how long it took.
pub fn is_same_game(first: &GameResult, second: &GameResult) -> bool {
    let timeless = |result: &GameResult| GameResult {
        seconds: 0.0,
        slowest_move_ms: 0.0,
        ..*result
    };
    timeless(first) == timeless(second)
}

/// Of two games with one seed, the one with the lower lot counts. Keeping the higher or the lower
/// score would bias the mean.
fn lot(game: &FinishedGame) -> u64 {
    xxh3_64(&serde_json::to_vec(game).expect("a game is plain data"))
}
