//! Expectimax, layer by layer.
//!
//! A layer holds the distinct boards that follow a move. Going forwards, each layer's boards get
//! their spawns and replies; replies at the horizon are scored at once and never stored, and the
//! others form later layers. Going backwards, values are filled in. No value depends on the order
//! of visits, so threads and instruction sets cannot change a result.

mod crew;
mod distinct;
mod groups;
mod memory;
mod outbox;
mod plan;
mod step;
mod store;
mod sweep;
#[cfg(test)]
mod tests;
mod worker;

use super::chance::{LogChance, Spawns};
use super::{Evaluate, Iteration, Work};
use crate::game::bitboard::{Bits, ROWS};
use crate::rules::Rules;
use crate::simd::Simd;
use anyhow::{Context as _, Result};
use memory::Shares;
use step::Context;
use store::Store;
use sweep::{Job, Node, Sweep};

type Odds = u32;

/// The layered search, with the threads and memory that it keeps from one move to the next.
pub(super) struct Layered {
    rules: Rules,
    simd: Simd,
    spawns: Spawns,
    memory: Shares,
    sweep: Sweep,
}

impl Layered {
    /// `memory_cap` is in bytes.
    pub fn new(rules: Rules, simd: Simd, threads: usize, memory_cap: usize) -> Result<Self> {
        // The first move's clock must not pay for the row tables.
        std::sync::LazyLock::force(&ROWS);
        let memory = Shares::of(memory_cap);
        // Twice the room leaves plenty for blocks that are not full.
        let store =
            Store::new(2 * memory.room).context("the system has too little memory for a search")?;
        let sweep = Sweep::new(store, threads.min(memory.most_threads))
            .context("cannot start the search's threads")?;
        Ok(Self {
            rules,
            simd,
            spawns: Spawns::new(rules),
            memory,
            sweep,
        })
    }

    pub fn set_rules(&mut self, rules: Rules) {
        self.rules = rules;
        self.spawns = Spawns::new(rules);
    }

    /// Writes the value of each of the first moves' `afterstates`. If it runs late, it gives `None`
    /// and leaves `values` as they were.
    pub fn search(
        &mut self,
        iteration: &Iteration,
        afterstates: &[Bits],
        values: &mut [f64],
    ) -> Option<Work> {
        let root = |&board| Node {
            board,
            odds: LogChance::CERTAIN.to_bits(),
            value: 0.0,
        };
        let mut roots: Vec<Node> = afterstates.iter().map(root).collect();
        let context = Context {
            evaluate: iteration.evaluate,
            simd: self.simd,
            rules: self.rules,
            spawns: &self.spawns,
            is_late: iteration.is_late,
            least_score: iteration.least_score,
            plies: iteration.plies,
        };
        let job = Job {
            context: &context,
            plies: iteration.plies,
            room: self.memory.room,
        };
        let work = memory::solve(&mut self.sweep, job, &mut roots).ok()?;
        for (value, root) in values.iter_mut().zip(roots) {
            *value = root.value;
        }
        Some(work)
    }

    /// Lets the threads sleep and frees spare memory. Call it when the move is chosen.
    pub fn rest(&mut self) {
        self.sweep.rest(self.memory.kept_bytes);
    }
}

/// Why a step of the search has no result.
#[derive(Debug, PartialEq)]
enum Stop {
    Time,
    /// It needs too much memory. Its layers before this one fit in half of it.
    Memory {
        frontier: usize,
    },
}

impl Stop {
    /// Out of memory, from code that does not know the layers.
    const FULL: Self = Self::Memory { frontier: 0 };

    fn with_frontier(self, frontier: usize) -> Self {
        if self == Self::Time {
            self
        } else {
            Self::Memory { frontier }
        }
    }
}
