//! The weights that are built in. `docs/learning.md` says how each was trained.

use super::weights::Weights;
use std::io::{self, Read};
use std::sync::{Arc, OnceLock};

pub const NAMES: [&str; 2] = ["learner", "sage"];
/// Its place in `NAMES`.
pub const LEARNER: usize = 0;

/// Each is decoded when it is first wanted.
pub static DECODED: [OnceLock<Arc<Weights>>; NAMES.len()] = [const { OnceLock::new() }; _];

/// By their place in `NAMES`. `None` if the host is to supply them, and has not.
pub fn weights(number: usize) -> Option<&'static Arc<Weights>> {
    if FILES.is_empty() {
        return DECODED[number].get();
    }
    Some(DECODED[number].get_or_init(|| {
        let (file, size) = open(number).expect("each name has a file");
        Weights::read(file, size).expect("the tests read these weights")
    }))
}

/// The file of those weights and its size, if it is linked in.
pub fn open(number: usize) -> Option<(impl Read, u64)> {
    let mut file: Box<dyn Read> = Box::new(io::empty());
    let mut size = 0;
    for &part in *FILES.get(number)? {
        file = Box::new(file.chain(part));
        size += part.len() as u64;
    }
    Some((file, size))
}

/// By their places in `NAMES`, each in its parts.
#[cfg(not(target_family = "wasm"))]
static FILES: &[&[&[u8]]] = &[
    &[
        augur_2048_weights_learner_1::PART,
        augur_2048_weights_learner_2::PART,
        augur_2048_weights_learner_3::PART,
    ],
    &[augur_2048_weights_sage::FILE],
];

/// A page should not download megabytes that it may never use, so here the host supplies them.
#[cfg(target_family = "wasm")]
static FILES: &[&[&[u8]]] = &[];
