//! What the benchmarks share. Each prints its figures beside their targets, and fails on a miss.
#![allow(dead_code)] // Each benchmark uses a part.

use augur::play::SearchOptions;
use augur::source::shipped;
use augur::{Player, PlayerBuilder, Strategy};
use std::process::ExitCode;
use std::time::Instant;

/// The command line, without the flag that cargo adds.
pub fn arguments() -> Vec<String> {
    std::env::args()
        .skip(1)
        .filter(|argument| argument != "--bench")
        .collect()
}

pub fn text_of(name: &str) -> &'static str {
    shipped::text_of(name).expect("a shipped strategy")
}

pub fn builder(text: &str, options: SearchOptions) -> PlayerBuilder {
    Player::builder(&Strategy::from_text(text).expect("a valid strategy")).options(options)
}

/// The result, and the seconds that it took.
pub fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (work(), start.elapsed().as_secs_f64())
}

/// The middle one of an odd number of measurements.
pub fn median(mut measurements: Vec<f64>) -> f64 {
    measurements.sort_by(f64::total_cmp);
    measurements[measurements.len() / 2]
}

#[derive(Default)]
pub struct Targets {
    missed: usize,
}

impl Targets {
    pub fn at_least(&mut self, what: &str, measured: f64, target: f64) {
        self.print(
            what,
            measured,
            &format!("at least {target}"),
            measured >= target,
        );
    }

    pub fn at_most(&mut self, what: &str, measured: f64, target: f64) {
        self.print(
            what,
            measured,
            &format!("at most {target}"),
            measured <= target,
        );
    }

    fn print(&mut self, what: &str, measured: f64, target: &str, is_met: bool) {
        self.missed += usize::from(!is_met);
        println!(
            "{what:<66} {measured:>9.2}   {target:<13} {}",
            if is_met { "met" } else { "MISSED" }
        );
    }

    pub fn exit_code(&self) -> ExitCode {
        if self.missed == 0 {
            ExitCode::SUCCESS
        } else {
            ExitCode::FAILURE
        }
    }
}
