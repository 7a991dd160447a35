//! The weights that are built in. Each has the name of the strategy that it was trained for.

use super::weights::Weights;
use std::sync::{Arc, OnceLock};

pub const NAMES: [&str; 2] = ["learner", "sage"];
/// Its place in `NAMES`.
pub const LEARNER: usize = 0;

/// Each is decoded when it is first wanted.
pub static DECODED: [OnceLock<Arc<Weights>>; NAMES.len()] = [const { OnceLock::new() }; _];

/// By their place in `NAMES`. `None` if the host is to supply them, and has not.
pub fn weights(number: usize) -> Option<&'static Arc<Weights>> {
    let decode = |file| Arc::new(Weights::from_bytes(file).expect("the tests read these weights"));
    match FILES.get(number) {
        Some(&file) => Some(DECODED[number].get_or_init(|| decode(file))),
        None => DECODED[number].get(),
    }
}

/// By their places in `NAMES`.
#[cfg(not(target_family = "wasm"))]
pub static FILES: &[&[u8]] = &[
    augur_2048_weights_learner::FILE,
    augur_2048_weights_sage::FILE,
];

/// A page should not download megabytes that it may never use, so here the host supplies them.
#[cfg(target_family = "wasm")]
pub static FILES: &[&[u8]] = &[];
