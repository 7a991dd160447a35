//! A web page as a game. Its interface is blocking: tokio and chromiumoxide stay inside.

mod chrome;
mod connection;
mod controls;
mod probe;
mod readers;
mod server;
mod session;
mod tab;
mod turn;

pub use probe::{Probe, probe};
pub use session::{Options, Session, Site};
pub use turn::{Stuck, Table};

use anyhow::Result;
use std::time::{Duration, Instant};

/// Asks until there is an answer or `patience` runs out: at once at first, then less often.
fn poll<T>(patience: Duration, mut ask: impl FnMut() -> Result<Option<T>>) -> Result<Option<T>> {
    let start = Instant::now();
    loop {
        let is_last = start.elapsed() >= patience;
        let answer = ask()?;
        if answer.is_some() || is_last {
            return Ok(answer);
        }
        crate::interrupt::check()?;
        std::thread::sleep((start.elapsed() / 8).min(Duration::from_millis(25)));
    }
}
