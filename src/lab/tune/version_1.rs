//! Opens version 1 of the checkpoint, which has each generation's scores and not the optimiser's state.
//!
//! The `cmaes` crate drew those candidates, so only the same version of it can replay the scores.
//! This is its only use.

use super::Progress;
use super::checkpoint::Setup;
use super::optimiser::Optimiser;
use anyhow::{Result, anyhow};
use cmaes::{CMAESOptions, DVector, Mode};
use serde::Deserialize;
use std::cell::RefCell;

#[derive(Deserialize)]
pub struct Generation {
    /// Shows whether the replay leads to the candidates that were scored.
    first_candidate: Vec<f64>,
    scores: Vec<f64>,
}

/// The optimiser after as many of the generations as can be replayed, and their figures. On another
/// processor, rounding may lead to other candidates before the last.
pub fn replay(
    start: &[f64],
    setup: &Setup,
    generations: &[Generation],
) -> Result<(Optimiser, Vec<Progress>)> {
    let mut scores = generations.iter().flat_map(|generation| &generation.scores);
    let asked = RefCell::new(Vec::new());
    let objective = |point: &DVector<f64>| {
        asked.borrow_mut().push(point.as_slice().to_vec());
        scores.next().copied().unwrap_or(0.0)
    };
    let mut cmaes = CMAESOptions::new(start.to_vec(), setup.step)
        .mode(Mode::Maximize)
        .population_size(setup.population)
        .seed(setup.seed)
        .build(objective)
        .map_err(|error| anyhow!("cannot start CMA-ES: {error:?}"))?;

    let mut history = Vec::new();
    loop {
        let mean = cmaes.mean().as_slice().to_vec();
        let step_size = cmaes.sigma();
        let rows = cmaes.covariance_matrix().row_iter();
        let covariance = rows.map(|row| row.iter().copied().collect()).collect();
        // Its reasons to stop early assume an objective without noise.
        _ = cmaes.next();
        let candidates = asked.take();
        match generations.get(history.len()) {
            Some(stored) if stored.is_of(&candidates) => history.push(Progress::of(&stored.scores)),
            _ => {
                let optimiser =
                    Optimiser::at(&mean, step_size, covariance, &candidates, setup.seed);
                return Ok((optimiser, history));
            }
        }
    }
}

impl Generation {
    pub fn is_possible(&self, setup: &Setup) -> bool {
        self.first_candidate.len() == setup.knobs.len()
            && self.scores.len() == setup.population
            && self.scores.iter().all(|&score| score >= 0.0)
    }

    fn is_of(&self, candidates: &[Vec<f64>]) -> bool {
        candidates.first().is_some_and(|first| {
            let mut pairs = first.iter().zip(&self.first_candidate);
            pairs.all(|(now, then)| (now - then).abs() < 1e-6)
        })
    }
}
