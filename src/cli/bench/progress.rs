//! Says how long the games will take, and where a sequential comparison stands. A game can take
//! minutes, so a thread does that by the clock, and not as games end.

use crate::cli::progress::{Clock, FIRST_FORECAST, FORECAST_INTERVAL, bar};
use augur::lab::{Entrant, Games, Interim, Verdict};
use augur::text::{counted, printable, thousands};
use augur::{Host, Observer, Preparing};
use indicatif::{HumanDuration, ProgressBar};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

const TICK: Duration = Duration::from_millis(250);
/// The sequential test decides on no fewer games of each entrant.
const FEWEST_GAMES: u64 = 8;
/// Of many comparisons that are still unclear, this many are shown.
const COMPARISONS_SHOWN: usize = 4;

/// Has the host show a forecast in place of its count of games. Its other messages stay.
pub fn with_forecast(host: Host<'static>, entrants: &[Entrant], games: Games) -> Host<'static> {
    let names = entrants.iter().map(|entrant| printable(&entrant.name));
    let progress = Progress {
        names: names.collect(),
        threads: host.threads.max(1) as u64,
        most_games: games.margin.map(|_| games.count),
        total: 0,
        done: 0,
        interim: None,
    };
    let observer = Box::new(Forecaster {
        messages: host.observer,
        progress: Arc::new(Mutex::new(progress)),
        bar: ProgressBar::hidden(),
        clock: None,
    });
    Host { observer, ..host }
}

struct Progress {
    names: Vec<String>,
    threads: u64,
    /// Of each entrant, in a sequential comparison.
    most_games: Option<u64>,
    /// Of all entrants, without the games that were resumed.
    total: u64,
    done: u64,
    interim: Option<Interim>,
}

impl Progress {
    fn entrants(&self) -> u64 {
        self.names.len() as u64
    }

    /// The `total` of a sequential comparison that stops when each entrant has had this many games.
    fn total_at(&self, games: u64) -> u64 {
        let spared = self.most_games.unwrap_or(0).saturating_sub(games);
        let spared = spared.saturating_mul(self.entrants());
        self.total.saturating_sub(spared).max(self.done + 1)
    }

    fn expected_total(&self) -> u64 {
        match (&self.interim, self.most_games) {
            (Some(interim), _) => self.total_at(interim.games_expected),
            (None, Some(_)) => self.total_at(FEWEST_GAMES),
            (None, None) => self.total,
        }
    }

    /// Whether even the slowest entrant has finished a game. Until it has, no more of the others'
    /// games can end than it takes for its own to fill the threads.
    fn is_pace_known(&self) -> bool {
        let others = self.threads * (self.entrants() - 1);
        self.done > others && self.interim.is_some() == self.most_games.is_some()
    }

    fn time_left(&self, total: u64, elapsed: Duration) -> HumanDuration {
        let left = total.saturating_sub(self.done);
        // The games that are being played are half done, on average.
        let begun = left.min(self.threads) as f64 / 2.0;
        scaled(elapsed, (left as f64 - begun) / (self.done as f64 + begun))
    }

    /// "12 of 100 games, about 3 minutes left".
    fn forecast(&self, elapsed: Duration) -> String {
        let total = self.expected_total();
        let count = match (&self.interim, self.most_games) {
            (Some(interim), _) => counted(interim.games as usize, "game") + " each",
            (None, Some(_)) => "playing until the verdict is clear".into(),
            (None, None) => {
                let total = counted(total as usize, "game");
                format!("{} of {total}", thousands(self.done as f64))
            }
        };
        if !self.is_pace_known() {
            let rounds = (total / self.entrants()).div_ceil(self.threads);
            if rounds < 2 || elapsed < Duration::from_secs(1) {
                return count;
            }
            let least = scaled(elapsed, (rounds - 1) as f64);
            return format!("{count}, at least {least} left");
        }
        let expected = format!("{count}, about {} left", self.time_left(total, elapsed));
        match &self.interim {
            None => expected,
            // So few games say too little of the spread.
            Some(interim) if interim.games < FEWEST_GAMES => format!("{expected} if this holds"),
            Some(interim) => {
                let most = self.time_left(self.total_at(interim.games_at_most), elapsed);
                format!("{expected} if this holds ({most} at most)")
            }
        }
    }

    /// A line for each comparison, with those that are unclear first. Each starts with a line break.
    fn comparisons(&self) -> String {
        let differences = self.interim.iter().flat_map(|interim| &interim.differences);
        let mut named: Vec<_> = self.names[1..].iter().zip(differences).collect();
        named.sort_by_key(|(_, difference)| difference.verdict != Verdict::Unclear);
        let mut lines = String::new();
        for (name, difference) in named.into_iter().take(COMPARISONS_SHOWN) {
            lines += &format!("\n  {name} against {} so far: {difference}", self.names[0]);
        }
        lines
    }
}

fn scaled(time: Duration, factor: f64) -> HumanDuration {
    // More would overflow in printing.
    let seconds = (time.as_secs_f64() * factor).min(1e15);
    HumanDuration(Duration::from_secs_f64(seconds))
}

fn lock(progress: &Mutex<Progress>) -> MutexGuard<'_, Progress> {
    progress.lock().expect("no thread has panicked")
}

/// Shows the progress until `goes_on`, which waits for a tick, gives false.
fn show(progress: &Mutex<Progress>, bar: &ProgressBar, goes_on: impl Fn() -> bool) {
    let started = Instant::now();
    let mut next_line = FIRST_FORECAST;
    let mut owes_estimate = false;
    while goes_on() {
        let elapsed = started.elapsed();
        let progress = lock(progress);
        let text = progress.forecast(elapsed) + &progress.comparisons();
        let is_pace_known = progress.is_pace_known();
        bar.set_length(progress.expected_total());
        bar.set_position(progress.done);
        drop(progress);
        if !bar.is_hidden() {
            bar.set_message(text);
        } else if elapsed >= next_line || (owes_estimate && is_pace_known) {
            note!("{text}");
            next_line = elapsed + FORECAST_INTERVAL;
            owes_estimate = !is_pace_known;
        }
    }
}

struct Forecaster {
    messages: Box<dyn Observer>,
    progress: Arc<Mutex<Progress>>,
    bar: ProgressBar,
    clock: Option<Clock>,
}

impl Observer for Forecaster {
    fn preparing(&mut self, step: Preparing) {
        self.messages.preparing(step);
    }

    fn started(&mut self, total: u64) {
        lock(&self.progress).total = total;
        self.bar = bar(total, "{bar:10} {msg}", false);
        let (progress, bar) = (self.progress.clone(), self.bar.clone());
        self.clock = Some(Clock::start(move |goes_on_after| {
            show(&progress, &bar, || goes_on_after(TICK));
        }));
    }

    fn advanced(&mut self, count: u64) {
        lock(&self.progress).done += count;
    }

    fn compared(&mut self, interim: &Interim) {
        lock(&self.progress).interim = Some(interim.clone());
    }

    fn note(&mut self, line: &str) {
        self.bar.suspend(|| self.messages.note(line));
    }

    fn warn(&mut self, line: &str) {
        self.bar.suspend(|| self.messages.warn(line));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn progress_of(entrants: usize, most_games: Option<u64>, done: u64) -> Progress {
        Progress {
            names: vec![String::new(); entrants],
            threads: 2,
            most_games,
            total: most_games.unwrap_or(100) * entrants as u64,
            done,
            interim: None,
        }
    }

    fn after_6_seconds(progress: &Progress) -> String {
        progress.forecast(Duration::from_secs(6))
    }

    #[test]
    fn the_time_left_is_a_bound_until_the_slowest_entrant_has_finished_a_game() {
        for (entrants, done, expected) in [
            (1, 0, "at least 5 minutes left"),
            (2, 2, "at least 5 minutes left"),
            (1, 1, "1 of 100 games, about 5 minutes left"),
            (1, 49, "49 of 100 games, about 6 seconds left"),
        ] {
            let text = after_6_seconds(&progress_of(entrants, None, done));
            assert!(text.ends_with(expected), "{text}");
        }
    }

    #[test]
    fn a_sequential_comparison_is_forecast_by_its_test_and_not_by_its_limit() {
        let mut progress = progress_of(2, Some(1_000_000), 9);
        assert!(after_6_seconds(&progress).ends_with("at least 18 seconds left"));
        progress.done = 19;
        progress.interim = Some(Interim {
            games: 9,
            means: Vec::new(),
            differences: Vec::new(),
            games_expected: 40,
            games_at_most: 3010,
        });
        assert_eq!(
            after_6_seconds(&progress),
            "9 games each, about 18 seconds left if this holds (30 minutes at most)"
        );
    }
}
