//! A small neural network that gives a board's chance of survival.
//!
//! A board is first put in a standard form (`image`). Each cell's rank, and each pattern's filling,
//! then names a row of weights (`shape`). The rows are added (`network`, `vector`), and the sum's
//! lanes, once bent, give the log-odds of death (`logit`). `weights` stores all this in a file.
//! `docs/learning.md` tells the same to users.

pub mod envelope;
mod image;
pub mod logit;
pub mod network;
pub mod pages;
mod rice;
pub mod shape;
#[cfg(test)]
mod tests;
pub mod vector;
pub mod weights;
