/// The middle sample, or the mean of the middle two. It is 0 if there are none.
pub fn median(samples: &[f64]) -> f64 {
    let mut sorted = samples.to_vec();
    sorted.sort_by(f64::total_cmp);
    if sorted.is_empty() {
        0.0
    } else {
        sorted[(sorted.len() - 1) / 2].midpoint(sorted[sorted.len() / 2])
    }
}
