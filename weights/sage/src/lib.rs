//! The network that augur ships as `weights: sage`. It has a package of its own because the registry
//! takes none over 10 MB.
#![no_std]

/// A file in the `augur-weights` format.
pub static FILE: &[u8] = include_bytes!("../sage.weights");
