//! How well predicted chances of survival match what happens in games.

use crate::learned::logit::Logit;

/// Predictions are grouped between these chances.
const EDGES: [f64; 9] = [0.0, 0.2, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99, 1.0];

#[derive(Default)]
pub struct Calibration([Totals; EDGES.len() - 1]);

#[derive(Clone, Copy, Default)]
struct Totals {
    moves: u64,
    predicted: f64,
    observed: f64,
}

/// The moves whose predicted chances of survival lay in one range.
#[derive(Debug)]
pub struct Band {
    /// Its lower end.
    pub from: f64,
    /// Its upper end.
    pub to: f64,
    /// How many there were.
    pub moves: u64,
    /// The mean prediction.
    pub predicted: f64,
    /// The mean outcome.
    pub observed: f64,
}

impl Calibration {
    /// Takes the prediction after each move of a game that was lost after the last.
    pub fn add_game(&mut self, predictions: &[Logit], horizon: usize) {
        let discount = 1.0 - 1.0 / horizon as f64;
        let mut death = 1.0;
        for logit in predictions.iter().rev() {
            let predicted = logit.survival();
            let totals = &mut self.0[EDGES[1..].partition_point(|&edge| edge < predicted)];
            totals.moves += 1;
            totals.predicted += predicted;
            totals.observed += 1.0 - death;
            death *= discount;
        }
    }

    pub fn merge(&mut self, other: &Self) {
        for (own, other) in self.0.iter_mut().zip(other.0) {
            own.moves += other.moves;
            own.predicted += other.predicted;
            own.observed += other.observed;
        }
    }

    /// Those that have a move.
    pub fn bands(&self) -> Vec<Band> {
        let mut bands = Vec::new();
        for (totals, edges) in self.0.iter().zip(EDGES.windows(2)) {
            if totals.moves > 0 {
                bands.push(Band {
                    from: edges[0],
                    to: edges[1],
                    moves: totals.moves,
                    predicted: totals.predicted / totals.moves as f64,
                    observed: totals.observed / totals.moves as f64,
                });
            }
        }
        bands
    }
}
