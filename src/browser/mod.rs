//! A web page as a game. Its interface is blocking: tokio and chromiumoxide stay inside.
//!
//! A `Session` is a browser with a `Tab`. A `BoardView` is one board in one of the tab's frames, as
//! one reader sees it; `find` picks the view that answers the keys. A `PageGame` plays that view, one
//! `KeyPress` at a time.

mod address;
mod attach;
mod chrome;
mod connection;
mod controls;
mod dialogs;
mod find;
mod frames;
mod installed;
mod key_press;
mod page_game;
mod probe;
mod readers;
mod score;
mod server;
mod session;
mod tab;
mod timing;
mod trial;
mod view;

pub use page_game::{PageGame, Stuck};
pub use probe::{Probe, probe};
pub use session::{Options, Session, Site};

use anyhow::{Result, ensure};
use augur::Cancel;
use std::time::{Duration, Instant};

/// The error that ends a wait when the session's token is cancelled.
#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub struct Cancelled;

/// Asks until there is an answer or `timeout` runs out: at once at first, then less often.
fn poll<T>(
    cancel: &Cancel,
    timeout: Duration,
    mut ask: impl FnMut() -> Result<Option<T>>,
) -> Result<Option<T>> {
    let start = Instant::now();
    loop {
        let is_last = start.elapsed() >= timeout;
        let answer = ask()?;
        if answer.is_some() || is_last {
            return Ok(answer);
        }
        ensure!(!cancel.is_cancelled(), Cancelled);
        std::thread::sleep((start.elapsed() / 8).min(Duration::from_millis(25)));
    }
}

fn sleep(cancel: &Cancel, time: Duration) -> Result<()> {
    poll(cancel, time, || Ok(None::<()>))?;
    Ok(())
}
