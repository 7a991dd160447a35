//! The weights that are built in. Each has the name of the strategy that it was trained for.

pub const NAMES: [&str; 2] = ["learner", "sage"];

/// By their places in `NAMES`.
#[cfg(not(target_family = "wasm"))]
pub static FILES: &[&[u8]] = &[
    augur_2048_weights_learner::FILE,
    augur_2048_weights_sage::FILE,
];

/// A page should not download megabytes that it may never use, so here the host supplies them.
#[cfg(target_family = "wasm")]
pub static FILES: &[&[u8]] = &[];
