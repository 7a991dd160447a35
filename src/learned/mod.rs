//! A small neural network that gives a board's chance of survival.
//!
//! A board is first put in a standard form (`image`). Each cell's rank, and each pattern's filling,
//! then names a row of weights (`shape`, `keys`, `network`). The rows are added (`lookup`, `vector`), and the
//! sum's lanes, once bent, give the log-odds of death (`logit`). Some boards add a number of their own
//! (`corrections`). A search gets the same values with fewer additions (`folded`), and once for each
//! board (`recent`). `weights` stores a network in a file. `docs/learning.md` tells the same to users.

pub mod built_in;
pub mod corrections;
pub mod envelope;
pub mod folded;
pub mod image;
mod keys;
pub mod logit;
pub mod lookup;
pub mod network;
mod recent;
mod rice;
pub mod shape;
#[cfg(test)]
mod tests;
pub mod vector;
pub mod weights;
