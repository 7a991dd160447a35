//! What each time budget buys. A sweep of a parameter is a [`bench`](super::bench) of its values.

use crate::cancel::Cancel;
use crate::game::Board;
use crate::play::{Engine, SearchOptions};
use anyhow::Result;
use serde::Serialize;
use std::time::Duration;

pub struct Config<'a> {
    pub engine: &'a Engine,
    /// Each budget takes the place of their time.
    pub options: SearchOptions,
    pub budgets: &'a [Duration],
    pub boards: &'a [Board],
    pub threads: usize,
    pub cancel: Cancel,
}

/// How far a search gets in a time budget.
#[derive(Clone, Copy, Serialize)]
pub struct Reach {
    pub budget_ms: f64,
    pub mean_depth: f64,
    pub mean_nodes: f64,
}

/// Shows `observer` each budget as it is finished, and it gives whether to go on. One that a cancel
/// cuts short is left out.
pub fn run(config: &Config, mut observer: impl FnMut(&Reach) -> bool) -> Result<Vec<Reach>> {
    let mut reaches = Vec::new();
    for &budget in config.budgets {
        let reach = measure(config, budget)?;
        if config.cancel.is_cancelled() {
            break;
        }
        reaches.push(reach);
        if !observer(&reach) {
            break;
        }
    }
    Ok(reaches)
}

fn measure(config: &Config, budget: Duration) -> Result<Reach> {
    let engine = config.engine.clone().with(SearchOptions {
        time: Some(budget),
        ..config.options
    });
    let mut player = engine.player(config.threads, config.cancel.clone())?;
    let mut depths = 0.0;
    let mut nodes = 0.0;
    for &board in config.boards {
        let analysis = player.analyse(board)?.analysis;
        depths += f64::from(analysis.depth);
        nodes += analysis.nodes as f64;
    }
    let boards = config.boards.len() as f64;
    Ok(Reach {
        budget_ms: budget.as_nanos() as f64 / 1e6,
        mean_depth: depths / boards,
        mean_nodes: nodes / boards,
    })
}
