//! Part 2 of the network that augur ships as `weights: learner`. The registry takes no package over 10 MB.
#![no_std]

/// Joined in order, the parts are a file in the `augur-weights` format.
pub static PART: &[u8] = include_bytes!("../learner.part");
