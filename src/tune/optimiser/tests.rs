use super::*;

fn advance(optimiser: &mut Optimiser, generations: usize, cost: impl Fn(&[f64]) -> f64) {
    for _ in 0..generations {
        let candidates = optimiser.candidates();
        let scores: Vec<f64> = candidates.iter().map(|point| -cost(point)).collect();
        optimiser.update(&scores);
    }
}

fn sphere(point: &[f64]) -> f64 {
    point.iter().map(|x| (x - 1.0).powi(2)).sum()
}

/// Its axes are not the coordinates', and their lengths differ by a factor of 1,000.
fn ellipsoid(point: &[f64]) -> f64 {
    let term = |axis: usize| {
        let along: f64 = point[..=axis].iter().map(|x| x - 1.0).sum();
        1e6_f64.powf(axis as f64 / (point.len() - 1) as f64) * along * along
    };
    (0..point.len()).map(term).sum()
}

fn rosenbrock(point: &[f64]) -> f64 {
    let term = |x: &[f64]| 100.0 * (x[1] - x[0] * x[0]).powi(2) + (1.0 - x[0]).powi(2);
    point.windows(2).map(term).sum()
}

#[test]
fn it_finds_the_optimum_of_known_functions() {
    type Cost = fn(&[f64]) -> f64;
    let cases: [(Cost, usize, usize); 4] = [
        (sphere, 1, 60),
        (sphere, 10, 150),
        (ellipsoid, 8, 300),
        (rosenbrock, 8, 400),
    ];
    for (cost, dimension, generations) in cases {
        for seed in 1..=3 {
            let population = default_population(dimension);
            let mut optimiser = Optimiser::new(&vec![0.0; dimension], 0.15, population, seed);
            advance(&mut optimiser, generations, cost);
            let left = cost(optimiser.mean());
            assert!(left < 1e-10, "{dimension} dimensions, seed {seed}: {left}");
        }
    }
}

#[test]
fn a_stored_state_goes_on_exactly() {
    let mut optimiser = Optimiser::new(&[0.0; 3], 0.15, 9, 1);
    advance(&mut optimiser, 7, rosenbrock);
    let json = serde_json::to_string(&optimiser).unwrap();
    let mut restored: Optimiser = serde_json::from_str(&json).unwrap();
    restored.check(3, 9).unwrap();
    assert!(restored.check(4, 9).is_err() && restored.check(3, 8).is_err());
    advance(&mut optimiser, 7, rosenbrock);
    advance(&mut restored, 7, rosenbrock);
    assert_eq!(restored, optimiser);
}

#[test]
fn the_state_stays_sound_when_there_is_nothing_more_to_find() {
    let costs: [fn(&[f64]) -> f64; 3] = [|_| 0.0, |point| point[0], |point| point[0].abs()];
    for cost in costs {
        for (population, generations) in [(4, 20_000), (200, 300)] {
            let mut optimiser = Optimiser::new(&[0.5; 3], 0.15, population, 1);
            advance(&mut optimiser, generations, cost);
            let json = serde_json::to_string(&optimiser).unwrap();
            let restored: Optimiser = serde_json::from_str(&json).unwrap();
            restored.check(3, population).unwrap();
        }
    }
}
