//! CMA-ES, Nikolaus Hansen's evolution strategy, with negative weights for the worse half.
//!
//! It is written here because the `cmaes` crate can neither store its state nor be given one, and
//! its linear algebra rounds differently from one processor to the next. This one's whole state is
//! plain data, which a checkpoint stores. It uses only IEEE arithmetic and libm, and so gives the same
//! candidates everywhere. A Cholesky factor stands in for the covariance's square root.

mod matrix;
mod rates;
#[cfg(test)]
mod tests;

use crate::error::{Result, ensure};
use crate::statistics;
use matrix::{Matrix, Triangle, dot, identity};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use rates::Rates;
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

/// Where scores tell candidates apart no more, the step size would drift to 0 or infinity.
const STEP_SIZES: RangeInclusive<f64> = 1e-15..=10.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Optimiser {
    /// How many generations are scored.
    generation: u32,
    mean: Vec<f64>,
    step_size: f64,
    covariance: Matrix,
    /// Fading sums of the mean's steps, which adapt the step size and the covariance.
    step_path: Vec<f64>,
    covariance_path: Vec<f64>,
    /// Each candidate of the next generation is `mean + step_size * step`.
    steps: Matrix,
    /// For the generation after that.
    seed: u64,
}

/// Twice the usual size, because scores are noisy.
pub fn default_population(dimension: usize) -> usize {
    2 * (4 + (3.0 * libm::log(dimension as f64)) as usize)
}

impl Optimiser {
    pub fn new(start: &[f64], step_size: f64, population: usize, seed: u64) -> Self {
        let mut optimiser = Self::at(start, step_size, identity(start.len()), &[], seed);
        optimiser.sample(population);
        optimiser
    }

    /// Starts with the points' mean and their spread along each axis.
    pub fn around(points: &[&[f64]], population: usize, seed: u64) -> Self {
        let mut centre = Vec::new();
        let mut covariance = identity(points[0].len());
        for (axis, row) in covariance.iter_mut().enumerate() {
            let values: Vec<f64> = points.iter().map(|point| point[axis]).collect();
            let estimate = statistics::estimate(&values);
            let spread = estimate.deviation.max(*STEP_SIZES.start());
            centre.push(estimate.mean);
            row[axis] = spread.min(*STEP_SIZES.end()).powi(2);
        }
        let mut optimiser = Self::at(&centre, 1.0, covariance, &[], seed);
        optimiser.sample(population);
        optimiser
    }

    /// Goes on from a distribution, and the next `candidates` that were drawn from it.
    pub fn at(
        mean: &[f64],
        step_size: f64,
        covariance: Matrix,
        candidates: &[Vec<f64>],
        seed: u64,
    ) -> Self {
        let step = |point: &Vec<f64>| {
            let offsets = point.iter().zip(mean).map(|(x, mean)| x - mean);
            offsets.map(|offset| offset / step_size).collect()
        };
        Self {
            generation: 0,
            mean: mean.into(),
            step_size,
            covariance,
            step_path: vec![0.0; mean.len()],
            covariance_path: vec![0.0; mean.len()],
            steps: candidates.iter().map(step).collect(),
            seed,
        }
    }

    /// Refuses a stored state that no run can have led to.
    pub fn check(&self, dimension: usize, population: usize) -> Result<()> {
        let vectors = [&self.mean, &self.step_path, &self.covariance_path];
        let mut vectors = vectors
            .into_iter()
            .chain(&self.covariance)
            .chain(&self.steps);
        ensure!(
            vectors.all(|vector| vector.len() == dimension)
                && self.covariance.len() == dimension
                && self.steps.len() == population
                && self.step_size > 0.0
                && Triangle::cholesky(&self.covariance).is_some(),
            InvalidFile,
            "the optimiser's state in the checkpoint is damaged"
        );
        Ok(())
    }

    /// The best guess so far. It averages the noise that the best single candidate rides on.
    pub fn mean(&self) -> &[f64] {
        &self.mean
    }

    pub fn candidates(&self) -> Vec<Vec<f64>> {
        self.steps.iter().map(|step| self.moved(step)).collect()
    }

    /// Learns from each candidate's score, where more is better, and draws the next generation.
    pub fn update(&mut self, scores: &[f64]) {
        let rates = Rates::new(self.mean.len(), scores.len());
        let root = self.root();
        let steps = std::mem::take(&mut self.steps);
        let mut ranked: Vec<(&Vec<f64>, f64)> = steps.iter().zip(scores.iter().copied()).collect();
        ranked.sort_by(|first, second| second.1.total_cmp(&first.1));
        let weighted: Vec<(&[f64], f64)> = ranked
            .iter()
            .zip(&rates.weights)
            .map(|(&(step, _), &weight)| (step.as_slice(), weight))
            .collect();

        // 1. The mean moves towards the better half.
        let parents = &weighted[..scores.len() / 2];
        let shift: Vec<f64> = (0..self.mean.len())
            .map(|axis| {
                parents
                    .iter()
                    .map(|(step, weight)| weight * step[axis])
                    .sum()
            })
            .collect();
        self.mean = self.moved(&shift);
        self.generation = self.generation.saturating_add(1);

        // 2. The step size grows if the mean keeps its direction, and shrinks if it turns back.
        let mu = rates.effective_parents;
        extend_path(
            &mut self.step_path,
            &root.solve(&shift),
            rates.step_path,
            mu,
        );
        let length = dot(&self.step_path, &self.step_path).sqrt() / rates.expected_length;
        self.step_size *= libm::exp(rates.step_path / rates.step_damping * (length - 1.0));

        // 3. The covariance stretches along the mean's path and the good steps. The path waits while
        //    the step size is far too small.
        let filled = 1.0 - libm::pow(1.0 - rates.step_path, 2.0 * f64::from(self.generation));
        let is_waiting = length / filled.sqrt() >= 1.4 + 2.0 / (self.mean.len() as f64 + 1.0);
        let mu = if is_waiting { 0.0 } else { mu };
        extend_path(&mut self.covariance_path, &shift, rates.covariance_path, mu);
        self.adapt_covariance(&rates, &weighted, &root, is_waiting);

        self.sample(scores.len());
    }

    fn adapt_covariance(
        &mut self,
        rates: &Rates,
        weighted: &[(&[f64], f64)],
        root: &Triangle,
        is_waiting: bool,
    ) {
        let mut kept = 1.0 - rates.rank_one - rates.rank_mu * rates.weights.iter().sum::<f64>();
        if is_waiting {
            kept += rates.rank_one * rates.covariance_path * (2.0 - rates.covariance_path);
        }
        let mut next = self.covariance.clone();
        next.iter_mut().flatten().for_each(|entry| *entry *= kept);
        add_outer_product(&mut next, &self.covariance_path, rates.rank_one);
        for &(step, mut weight) in weighted {
            // A long bad step must not shrink the covariance past zero.
            if weight < 0.0 {
                let normal = root.solve(step);
                weight *= step.len() as f64 / dot(&normal, &normal);
            }
            add_outer_product(&mut next, step, rates.rank_mu * weight);
        }

        // The covariance keeps only the shape, and the step size takes its scale.
        let scale = (0..next.len())
            .map(|axis| next[axis][axis])
            .fold(0.0, f64::max);
        next.iter_mut().flatten().for_each(|entry| *entry /= scale);
        // Rounding can leave a very thin distribution with no square root; it then stays as it was.
        if Triangle::cholesky(&next).is_some() {
            self.covariance = next;
            self.step_size *= scale.sqrt();
            self.covariance_path
                .iter_mut()
                .for_each(|x| *x /= scale.sqrt());
        }
        self.step_size = self.step_size.clamp(*STEP_SIZES.start(), *STEP_SIZES.end());
    }

    fn sample(&mut self, population: usize) {
        let root = self.root();
        let mut generator = Xoshiro256PlusPlus::seed_from_u64(self.seed);
        let step = |_| {
            let normal: Vec<f64> = self.mean.iter().map(|_| normal(&mut generator)).collect();
            root.times(&normal)
        };
        self.steps = (0..population).map(step).collect();
        self.seed = generator.next_u64();
    }

    fn moved(&self, step: &[f64]) -> Vec<f64> {
        let pairs = self.mean.iter().zip(step);
        pairs
            .map(|(mean, step)| mean + self.step_size * step)
            .collect()
    }

    fn root(&self) -> Triangle {
        Triangle::cholesky(&self.covariance).expect("only a covariance with a root is kept")
    }
}

/// The factors keep the path's variance at that of one step.
fn extend_path(path: &mut [f64], shift: &[f64], rate: f64, effective_parents: f64) {
    let gain = (rate * (2.0 - rate) * effective_parents).sqrt();
    for (x, shift) in path.iter_mut().zip(shift) {
        *x = (1.0 - rate) * *x + gain * shift;
    }
}

fn add_outer_product(matrix: &mut Matrix, vector: &[f64], factor: f64) {
    for (row, x) in matrix.iter_mut().zip(vector) {
        for (entry, y) in row.iter_mut().zip(vector) {
            *entry += factor * (x * y);
        }
    }
}

/// A standard normal number, by the Box–Muller transform.
fn normal(generator: &mut Xoshiro256PlusPlus) -> f64 {
    let mut uniform = || ((generator.next_u64() >> 11) + 1) as f64 / (1_u64 << 53) as f64;
    (-2.0 * libm::log(uniform())).sqrt() * libm::cos(std::f64::consts::TAU * uniform())
}
