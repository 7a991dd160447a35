//! The `cmaes` crate wants to call the objective one point at a time, and cannot be saved. It is
//! deterministic, though, so replaying the scores so far restores it and reveals the next points.

use super::checkpoint::Checkpoint;
use anyhow::{Result, anyhow, ensure};
use cmaes::{CMAESOptions, DVector, Mode};
use std::cell::RefCell;

pub struct State {
    pub centre: Vec<f64>,
    pub candidates: Vec<Vec<f64>>,
}

/// Twice the usual size, because scores are noisy.
pub fn default_population(knobs: usize) -> usize {
    2 * (4 + (3.0 * (knobs as f64).ln()) as usize)
}

pub fn replay(start: &[f64], checkpoint: &Checkpoint) -> Result<State> {
    let setup = &checkpoint.setup;
    let mut scores = checkpoint
        .generations
        .iter()
        .flat_map(|generation| &generation.scores);
    let asked = RefCell::new(Vec::new());
    let objective = |point: &DVector<f64>| {
        asked.borrow_mut().push(point.as_slice().to_vec());
        scores.next().copied().unwrap_or(0.0)
    };
    let options = CMAESOptions::new(start.to_vec(), setup.step)
        .mode(Mode::Maximize)
        .population_size(setup.population)
        .seed(setup.seed);
    let mut optimiser = options
        .build(objective)
        .map_err(|error| anyhow!("cannot start CMA-ES: {error:?}"))?;
    for generation in &checkpoint.generations {
        // Its reasons to stop early assume an objective without noise.
        _ = optimiser.next();
        let first = asked.take().into_iter().next().unwrap_or_default();
        let same = first
            .iter()
            .zip(&generation.first_candidate)
            .all(|(now, then)| (now - then).abs() < 1e-6);
        ensure!(
            same && generation.scores.len() == setup.population,
            "the checkpoint does not lead to the candidates that it scored; start again without --resume"
        );
    }
    let centre = optimiser.mean().as_slice().to_vec();
    _ = optimiser.next();
    Ok(State {
        centre,
        candidates: asked.take(),
    })
}
