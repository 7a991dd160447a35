//! Opens version 1 of the checkpoint, which has each generation's scores and not the optimiser's state.
//!
//! The `cmaes` crate drew those candidates, so only the same version of it can replay the scores.
//! This is its only use.

use super::Generation;
use super::checkpoint::{Setup, State};
use super::optimiser::Optimiser;
use crate::error::{Result, error};
use crate::text::counted;
use crate::work::Observer;
use cmaes::{CMAESOptions, DVector, Mode};
use serde::Deserialize;
use std::cell::RefCell;

/// The mean of this many candidates misses the centre by about as much as a generation moves it.
const SAMPLE: usize = 8;

#[derive(Deserialize)]
pub struct Scored {
    /// Shows whether the replay leads to the candidates that were scored.
    first_candidate: Vec<f64>,
    scores: Vec<f64>,
}

/// On another processor, rounding may lead the replay to other candidates than were scored. If it
/// gets near the end, the rest is played again. If not, the stored candidates show where tuning stood.
pub fn restore(
    start: &[f64],
    setup: &Setup,
    stored: &[Scored],
    observer: &mut dyn Observer,
) -> Result<State> {
    let mut state = replay(start, setup, stored)?;
    let replayed = state.generations.len();
    let remedy = match stored.len() - replayed {
        0 => return Ok(state),
        1..SAMPLE => "the rest are played again",
        _ => {
            let last = &stored[stored.len() - SAMPLE..];
            let points: Vec<&[f64]> = last.iter().map(|one| &*one.first_candidate).collect();
            state = State {
                generations: stored
                    .iter()
                    .map(|one| Generation::of(&one.scores))
                    .collect(),
                optimiser: Optimiser::around(&points, setup.population, setup.seed),
            };
            "tuning goes on from the mean and the spread of its last candidates"
        }
    };
    observer.warn(&format!(
        "this processor can replay only {replayed} of the {} in this version 1 checkpoint; {remedy}",
        counted(stored.len(), "generation")
    ));
    Ok(state)
}

/// The state after as many of the generations as lead to the candidates that were scored.
fn replay(start: &[f64], setup: &Setup, generations: &[Scored]) -> Result<State> {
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
        .map_err(|error| error!(InvalidFile, "cannot start CMA-ES: {error:?}"))?;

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
            Some(stored) if stored.is_of(&candidates) => {
                history.push(Generation::of(&stored.scores))
            }
            _ => {
                let optimiser =
                    Optimiser::at(&mean, step_size, covariance, &candidates, setup.seed);
                return Ok(State {
                    generations: history,
                    optimiser,
                });
            }
        }
    }
}

impl Scored {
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
