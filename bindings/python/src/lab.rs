//! `bench` and `compare`.

use crate::episode::GameOptions;
use crate::player::Player;
use crate::{agent, work};
use augur::Error;
use augur::files::{Kind, Outputs};
use augur::lab::{self, BenchFiles, Comparison, Entrant, Games, Outcome, telling_tiles};
use pyo3::prelude::*;
use serde_json::json;
use std::path::PathBuf;

#[derive(FromPyObject)]
pub enum Who {
    Player(Py<Player>),
    Function(Py<PyAny>),
}

/// As Python's `LabOptions` has them.
#[derive(FromPyObject)]
pub struct LabOptions {
    games: Option<u64>,
    margin: Option<f64>,
    seed: u64,
    game: GameOptions,
    batch_size: usize,
    threads: Option<usize>,
    record: Option<PathBuf>,
    report: Option<PathBuf>,
    force: bool,
}

/// Plays the named entrants on the same seeds, and gives the results as JSON.
#[pyfunction]
pub fn bench(py: Python<'_>, named: Vec<(String, Who)>, options: LabOptions) -> PyResult<String> {
    let planned = options.games.map_or_else(Games::until_decided, Games::new);
    let games = Games {
        margin: options.margin.or(planned.margin),
        first_seed: options.seed,
        settings: options.game.settings()?,
        ..planned
    };
    work::run(py, options.threads, move |host, caller| {
        let enter = |(name, who): (String, Who)| match who {
            Who::Function(function) => agent::entrant(&name, function, options.batch_size, caller),
            Who::Player(player) => {
                let mut entrant = Entrant::from(player.get().builder.clone());
                entrant.name = name;
                entrant
            }
        };
        let entrants: Vec<Entrant> = named.into_iter().map(enter).collect();
        let inputs = entrants.iter().flat_map(|entrant| &entrant.inputs);
        let mut outputs = Outputs::new(inputs, options.force);
        let files = BenchFiles {
            records: outputs.claim_if(options.record.as_deref(), Kind::Record)?,
            ..BenchFiles::default()
        };
        let report = outputs.claim_if(options.report.as_deref(), Kind::Report)?;

        let outcome = lab::bench(&entrants, games, files, host)?;
        if let Some(error) = outcome.error {
            return Err(error);
        }
        // A report of some of the games is not to replace one of them all.
        if let Some(mut report) = report.filter(|_| !host.cancel.is_cancelled()) {
            report.write(outcome.standings.page().as_bytes())?;
        }
        Ok::<_, Error>(results(&outcome))
    })
}

fn results(outcome: &Outcome) -> String {
    let standings = &outcome.standings;
    let summaries = standings.summaries();
    let tiles = telling_tiles(&summaries);
    let mut entrants = Vec::new();
    for (place, (summary, tally)) in summaries.iter().zip(&standings.tallies).enumerate() {
        let seeds = (0..tally.len() as u64).map(|game| standings.first_seed + game);
        let numbers = seeds.map_while(|seed| outcome.record_number(place, seed));
        let shares = tiles.iter().map(|&tile| (tile, summary.share_text(tile)));
        entrants.push(json!({
            "scores": tally.scores(),
            "record_numbers": Vec::from_iter(numbers),
            "shares": Vec::from_iter(shares),
        }));
    }
    let sentences = Vec::from_iter(standings.comparisons().iter().map(Comparison::sentence));
    json!({"command": standings, "entrants": entrants, "sentences": sentences}).to_string()
}
