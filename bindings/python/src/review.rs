//! Judges a recorded game.

use crate::player::Player;
use crate::work;
use augur::play::{Records, SearchOptions};
use augur::review::{Judge, page};
use augur::text::Lines;
use pyo3::prelude::*;
use serde_json::json;
use std::fs::File;
use std::path::PathBuf;

/// The review as JSON, its ending in words, and its page.
#[pyfunction]
pub fn review(
    py: Python<'_>,
    path: PathBuf,
    game: u64,
    judge: Option<Py<Player>>,
    threads: Option<usize>,
) -> PyResult<(String, String, String)> {
    let builder = judge.map(|player| player.get().builder.clone());
    work::run(py, threads, move |host, _| {
        let name = path.to_string_lossy();
        let named = |error: std::io::Error| {
            std::io::Error::new(error.kind(), format!("cannot read {name}: {error}"))
        };
        let lines = File::open(&path).and_then(Lines::new).map_err(named)?;
        let mut records = Records::new(&name, lines, Some(game))?;
        let (_, record) = records.next().expect("`Records::new` found the game")?;
        let mut judge = match builder {
            Some(builder) => Judge::new(builder),
            None => Judge::standard(SearchOptions::default(), &[])?,
        };
        let review = judge.review(&record, host)?;
        let (fields, ending) = (json!(review).to_string(), review.ending().to_string());
        Ok((fields, ending, page(&name, &[(game, review)])))
    })
}
