//! Many games at once, one to a thread.

use crate::interrupt;
use crate::play::{Engine, GameSettings, Player, Record, play_game};
use anyhow::{Context, Result};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, mpsc};
use std::thread;

/// A game to play: which of the engines, and the seed.
pub type Fixture = (usize, u64);

/// Runs `work` on each job, on `threads` threads, and hands each outcome to `finished` as it comes.
/// After an error or Ctrl-C no job is started, and `work` is told to give up; what it finishes all
/// the same is still handed over.
pub fn in_parallel<Job, Outcome: Send>(
    jobs: impl Iterator<Item = Job> + Send,
    threads: usize,
    work: impl Fn(Job, &AtomicBool) -> Result<Outcome> + Sync,
    mut finished: impl FnMut(Outcome) -> Result<()>,
) -> Result<()> {
    let (jobs, failed) = (Mutex::new(jobs), AtomicBool::new(false));
    let next = || {
        jobs.lock()
            .ok()?
            .next()
            .filter(|_| !failed.load(Relaxed) && !interrupt::requested())
    };
    thread::scope(|scope| {
        let (sender, outcomes) = mpsc::sync_channel(256);
        let mut result = Ok(());
        for _ in 0..threads {
            let (sender, work, failed) = (sender.clone(), &work, &failed);
            let worker = move || {
                std::iter::from_fn(next).try_for_each(|job| sender.send(work(job, failed)).ok())
            };
            result = result.and(
                thread::Builder::new()
                    .spawn_scoped(scope, worker)
                    .map(drop)
                    .context("cannot start a thread"),
            );
        }
        drop(sender);
        for outcome in outcomes {
            result = result.and(outcome.and_then(&mut finished));
            failed.store(result.is_err(), Relaxed);
        }
        result
    })
}

/// Plays the fixtures. A game that Ctrl-C or an error cuts short is handed over as interrupted.
pub fn play_all(
    engines: &[Engine],
    settings: GameSettings,
    fixtures: impl Iterator<Item = Fixture> + Send,
    threads: usize,
    mut finished: impl FnMut(Fixture, Record) -> Result<()>,
) -> Result<()> {
    // Players are used again, because setting up a search's memory is a large part of a short game.
    let idle = Mutex::new(Vec::<Player>::new());
    let play = |(engine, seed): Fixture, failed: &AtomicBool| {
        let spare = idle.lock().ok().and_then(|mut idle| idle.pop());
        let mut player = spare.map_or_else(|| engines[engine].player(1, interrupt::token()), Ok)?;
        player.switch_to(&engines[engine]);
        let record = play_game(&mut player, seed, settings, |_| !failed.load(Relaxed))?;
        if let Ok(mut idle) = idle.lock() {
            idle.push(player);
        }
        Ok(((engine, seed), record))
    };
    in_parallel(fixtures, threads, play, |(fixture, record)| {
        finished(fixture, record)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{play::SearchOptions, simd::Simd, testing::strategy};

    #[test]
    fn a_player_that_changes_strategy_plays_as_a_new_one_does() {
        let engines = [
            "SEARCH { max_time: none\n max_depth: 5\n pruning: probability(0.1) } COMPONENT lines { formula: count }",
            "SEARCH { max_time: none\n max_depth: 5\n four_chance: 0.9 } COMPONENT lines { formula: a * b }",
        ]
        .map(|text| Engine::new(strategy(text), SearchOptions::default(), Simd::Scalar));
        let (settings, mut games) = (GameSettings::default(), 0);
        let fixtures = [(0, 1), (1, 1), (0, 2)].into_iter();
        let check = |(engine, seed): Fixture, record: Record| {
            let fresh = play_game(
                &mut engines[engine].player(1, Default::default())?,
                seed,
                settings,
                |_| true,
            )?;
            assert_eq!(record.steps, fresh.steps);
            games += 1;
            Ok(())
        };
        play_all(&engines, settings, fixtures, 1, check).unwrap();
        assert_eq!(games, 3);
    }
}
