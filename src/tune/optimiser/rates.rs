//! CMA-ES's weights and learning rates, which follow from the dimension and the population.

pub struct Rates {
    /// By rank, the best first. The better half is positive and sums to 1; the rest is negative.
    pub weights: Vec<f64>,
    /// μ_eff: how many equal weights the positive ones amount to.
    pub effective_parents: f64,
    /// c_σ
    pub step_path: f64,
    /// d_σ
    pub step_damping: f64,
    /// c_c
    pub covariance_path: f64,
    /// c_1
    pub rank_one: f64,
    /// c_μ
    pub rank_mu: f64,
    /// The mean length of a standard normal vector.
    pub expected_length: f64,
}

impl Rates {
    /// The population is at least 4.
    pub fn new(dimension: usize, population: usize) -> Self {
        let n = dimension as f64;
        let middle = (population as f64 + 1.0) / 2.0;
        let raw: Vec<f64> = (1..=population)
            .map(|rank| libm::log(middle / rank as f64))
            .collect();
        let (better, worse) = raw.split_at(population / 2);
        let sum = |weights: &[f64]| weights.iter().sum::<f64>();
        let effective = |weights: &[f64]| {
            sum(weights) * sum(weights) / weights.iter().map(|w| w * w).sum::<f64>()
        };
        let mu = effective(better);

        let rank_one = 2.0 / ((n + 1.3) * (n + 1.3) + mu);
        let rank_mu = 2.0 * (mu - 2.0 + 1.0 / mu) / ((n + 2.0) * (n + 2.0) + mu);
        let rank_mu = rank_mu.min(1.0 - rank_one);
        let step_path = (mu + 2.0) / (n + mu + 5.0);
        // The last bound keeps the covariance positive definite.
        let negative_total = (1.0 + rank_one / rank_mu)
            .min(1.0 + 2.0 * effective(worse) / (mu + 2.0))
            .min((1.0 - rank_one - rank_mu) / (n * rank_mu));
        let positive = better.iter().map(|w| w / sum(better));
        let negative = worse.iter().map(|w| -negative_total * w / sum(worse));
        Self {
            weights: positive.chain(negative).collect(),
            effective_parents: mu,
            step_path,
            step_damping: 1.0 + step_path + 2.0 * (((mu - 1.0) / (n + 1.0)).sqrt() - 1.0).max(0.0),
            covariance_path: (4.0 + mu / n) / (n + 4.0 + 2.0 * mu / n),
            rank_one,
            rank_mu,
            expected_length: n.sqrt() * (1.0 - 1.0 / (4.0 * n) + 1.0 / (21.0 * n * n)),
        }
    }
}
