//! `augur compare`, which plays until its verdict is clear.

use crate::files::{Source, Weights};
use crate::progress;
use anyhow::{Context, Result};
use augur::lab::{BenchFiles, Comparison, Entrant, Games, Interim, bench};
use augur::play::SearchOptions;
use augur::{Observer, Player};
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize)]
pub struct Request {
    /// The second is judged against the first.
    sources: [Source; 2],
    depth: Option<u32>,
}

/// Reports each pair of games, so that the page has a verdict whenever it stops the worker.
struct Reporter {
    names: [String; 2],
}

impl Observer for Reporter {
    fn compared(&mut self, interim: &Interim) {
        let [a, b] = self.names.clone();
        let difference = interim.differences[0];
        progress::report(&json!({
            "games": interim.games,
            "games_expected": interim.games_expected,
            "means": interim.means,
            "difference": difference,
            "sentence": Comparison { a, b, difference }.sentence(),
        }));
    }
}

/// Gives the command's verdict.
pub fn compare(request: Request, weights: &Weights) -> Result<Value> {
    let options = SearchOptions {
        depth: request.depth,
        ..SearchOptions::default()
    };
    let mut entrants = Vec::new();
    for source in &request.sources {
        let player = Player::builder(&source.load(weights)?).options(options);
        entrants.push(Entrant::from(player));
    }
    let names = request.sources.map(|source| source.name);
    let host = &mut progress::host(Reporter { names });
    let games = Games::until_decided();
    let outcome = bench(&entrants, games, BenchFiles::default(), host)?;
    if let Some(error) = outcome.error {
        return Err(error.into());
    }
    let comparison = outcome.standings.comparisons().pop();
    Ok(comparison
        .context("no game was finished")?
        .sentence()
        .into())
}
