//! Expectimax, layer by layer.
//!
//! A *layer* holds the afterstates (boards that follow a move) that have the same depth left. A
//! *pass* goes forwards through the layers, giving each afterstate its spawns and replies, and then
//! backwards, filling in values. No value depends on the order of visits, so threads and
//! instruction sets cannot change a result. `docs/search.md` works through an example.
//!
//! Each file uses only those below it here:
//!
//! | File | Its job |
//! |---|---|
//! | `slices` | Splits a search that does not fit in memory |
//! | `pass` | **The algorithm's steps. Start here** |
//! | `workspace` | Shares a layer between the threads |
//! | `worker` | One thread's part of a layer |
//! | `expand` | One batch's spawns and replies |
//! | `layer` | What the threads share while they expand a layer |
//! | `scratch`, `wide` | Buffers for the vector code, and the calls to it |
//! | `tape` | What the way back needs to know |
//! | `groups`, `batch` | Sorts afterstates into batches that need the same work |
//! | `duplicates` | Finds equal afterstates |
//! | `outbox` | Queues replies for later layers |
//! | `arena` | Holds every stored afterstate, and later its value |
//! | `context`, `memory`, `pool` | Settings, the shares of the memory cap, and threads |

mod arena;
mod batch;
mod context;
mod duplicates;
#[cfg(test)]
mod example;
mod expand;
mod groups;
mod layer;
mod memory;
mod outbox;
mod pass;
mod pool;
mod scratch;
mod slices;
mod tape;
#[cfg(test)]
mod tests;
mod wide;
mod worker;
mod workspace;

use super::chance::Spawns;
use super::{Iteration, Work};
use crate::error::{Result, error};
use crate::game::{bitboard::ROWS, wide::SplitBoard};
use crate::search::Rules;
use crate::simd::Simd;
use arena::Arena;
use context::{Context, Stop};
use memory::Shares;
use pass::{Job, Root};
use workspace::Workspace;

/// The arena starts this small, so that a player who never searches deeply reserves next to nothing.
const FIRST_SLOTS: usize = 1 << 13;

/// The layered search, with the threads and memory that it keeps from one move to the next.
pub(super) struct Layered {
    rules: Rules,
    simd: Simd,
    spawns: Spawns,
    memory: Shares,
    workspace: Workspace,
}

impl Layered {
    /// `memory_cap` is in bytes.
    pub fn new(rules: Rules, simd: Simd, threads: usize, memory_cap: usize) -> Result<Self> {
        // The first move's clock must not pay for the row tables.
        std::sync::LazyLock::force(&ROWS);
        let memory = Shares::of(memory_cap);
        let arena = Arena::new(FIRST_SLOTS)
            .ok_or_else(|| error!(System, "the system has too little memory for a search"))?;
        let workspace = Workspace::new(arena, threads.min(memory.max_threads))
            .map_err(|why| error!(System, "cannot start the search's threads: {why}"))?;
        Ok(Self {
            rules,
            simd,
            spawns: Spawns::new(rules),
            memory,
            workspace,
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
        afterstates: &[SplitBoard],
        values: &mut [f64],
    ) -> Option<Work> {
        let mut roots: Vec<Root> = afterstates.iter().copied().map(Root::certain).collect();
        let work = loop {
            match self.search_roots(iteration, &mut roots) {
                Err(Stop::ArenaFull) => self.make_room()?,
                outcome => break outcome.ok()?,
            }
        };
        for (value, root) in values.iter_mut().zip(roots) {
            *value = root.value;
        }
        Some(work)
    }

    fn search_roots(&mut self, iteration: &Iteration, roots: &mut [Root]) -> Result<Work, Stop> {
        let context = Context {
            iteration: *iteration,
            simd: self.simd,
            rules: self.rules,
            spawns: &self.spawns,
        };
        let job = Job {
            context: &context,
            plies: iteration.plies,
            capacity: if context.is_wide() {
                self.memory.wide_capacity()
            } else {
                self.memory.capacity
            },
        };
        slices::search(&mut self.workspace, job, roots)
    }

    /// Makes the arena larger. If the system refuses, searches store less from now on.
    fn make_room(&mut self) -> Option<()> {
        let mut slots = self.workspace.arena_slots().saturating_mul(2);
        // Outside WebAssembly, unused slots cost only addresses, so one step can be the last. Twice
        // the capacity leaves plenty for blocks that are not full.
        if !cfg!(target_family = "wasm") {
            slots = slots.max(2 * self.memory.capacity);
        }
        match Arena::new(slots) {
            Some(arena) => self.workspace.replace_arena(arena),
            None if self.memory.capacity > slices::MIN_CAPACITY => self.memory.capacity /= 2,
            None => return None,
        }
        Some(())
    }

    /// Lets the threads sleep and frees spare memory. Call it when the move is chosen.
    pub fn rest(&mut self) {
        self.workspace.rest(self.memory.kept_tape_bytes);
    }
}
