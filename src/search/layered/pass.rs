//! One pass over the layers: forwards to expand them, then backwards to fill in values.

use super::arena::Slot;
use super::context::{Context, Stop};
use super::layer::Quota;
use super::outbox::Ahead;
use super::workspace::{Checkpoint, Workspace};
use crate::game::wide::SplitBoard;
use crate::search::Work;
use crate::search::chance::LogChance;

/// An afterstate that a pass starts from.
#[derive(Clone, Copy)]
pub struct Root {
    pub board: SplitBoard,
    pub chance: LogChance,
    /// What the pass finds.
    pub value: f64,
}

impl Root {
    /// The board after a first move.
    pub fn certain(board: SplitBoard) -> Self {
        Self {
            board,
            chance: LogChance::CERTAIN,
            value: 0.0,
        }
    }
}

/// What a pass is asked to do with its roots.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub context: &'a Context<'a>,
    /// The depth that the roots have left.
    pub plies: u32,
    /// The most afterstates that it may store.
    pub capacity: usize,
}

/// A layer that a pass leaves to other passes.
pub struct Frontier {
    /// The depth that its afterstates have left.
    pub plies: u32,
    pub roots: Vec<Root>,
    /// Where each root's value belongs.
    slots: Vec<Slot>,
}

/// Dropping a pass frees all that it stored, whether or not it finished.
pub struct Pass<'a> {
    workspace: &'a mut Workspace,
    before: Checkpoint,
    job: Job<'a>,
    root_slots: Vec<Slot>,
    /// The size of each expanded layer, duplicates included.
    layer_sizes: Vec<usize>,
    layers_in_half_capacity: usize,
    work: Work,
}

impl<'a> Pass<'a> {
    pub fn new(workspace: &'a mut Workspace, job: Job<'a>) -> Self {
        Self {
            before: workspace.checkpoint(),
            workspace,
            job,
            root_slots: Vec::new(),
            layer_sizes: Vec::new(),
            layers_in_half_capacity: 0,
            work: Work::default(),
        }
    }

    /// The whole search, if it fits: fills in the values of `roots`.
    pub fn run(&mut self, roots: &mut [Root]) -> Result<Work, Stop> {
        // Step 1. The roots are the first layer.
        self.start(roots)?;

        // Step 2. Forwards. A layer's leaves are scored, and its other replies form later layers.
        while self.queued() > 0 {
            self.expand_next_layer()?;
        }

        // Step 3. Backwards. Each layer gets the rest of its values from the layers after it.
        self.back_up(roots)
    }

    pub fn start(&mut self, roots: &[Root]) -> Result<(), Stop> {
        let boards: Vec<SplitBoard> = roots.iter().map(|root| root.board).collect();
        let chances = roots.iter().map(|root| root.chance);
        self.root_slots = self
            .workspace
            .queue_first_layer(&boards, chances, self.job.context)?;
        Ok(())
    }

    pub fn expand_next_layer(&mut self) -> Result<(), Stop> {
        let layer = self.layer_sizes.len();
        let size = self.workspace.queued(Ahead::Next);
        let stored = self.layer_sizes.iter().sum::<usize>() + self.queued();
        if stored <= self.job.capacity / 2 {
            self.layers_in_half_capacity = layer;
        }
        // A lone root cannot be split, so it is expanded however little memory is left.
        let quota = if layer == 0 && self.root_slots.len() == 1 {
            Quota::Unlimited
        } else {
            Quota::Limited {
                stored: stored.into(),
                capacity: self.job.capacity,
            }
        };
        let plies = self.plies_at(layer);
        self.work += self
            .workspace
            .expand_next_layer(self.job.context, plies, quota)?;
        self.layer_sizes.push(size);
        Ok(())
    }

    /// Fills in the values of the `roots` that the pass started with. All that was queued must
    /// have been expanded or settled.
    pub fn back_up(&mut self, roots: &mut [Root]) -> Result<Work, Stop> {
        while let Some(size) = self.layer_sizes.pop() {
            self.workspace.back_up_last_layer(self.job.context, size)?;
        }
        for (root, &slot) in roots.iter_mut().zip(&self.root_slots) {
            root.value = self.workspace.values().get(slot);
        }
        Ok(self.work)
    }

    /// The most layers that could be expanded with half of the capacity still free.
    pub fn layers_in_half_capacity(&self) -> usize {
        self.layers_in_half_capacity
    }

    /// Takes both queued layers, for the caller to search and then `settle`.
    pub fn take_frontiers(&mut self) -> Result<[Frontier; 2], Stop> {
        let next = self.layer_sizes.len();
        Ok([self.take_frontier(next)?, self.take_frontier(next + 1)?])
    }

    /// For a pass inside this one, once the frontiers are taken.
    pub fn workspace(&mut self) -> &mut Workspace {
        self.workspace
    }

    /// Takes in the values of a frontier's roots, and the work that they took.
    pub fn settle(&mut self, frontier: Frontier, work: Work) {
        for (slot, root) in frontier.slots.into_iter().zip(frontier.roots) {
            self.workspace.afterstates().settle(slot, root.value);
        }
        self.work += work;
    }

    fn take_frontier(&mut self, layer: usize) -> Result<Frontier, Stop> {
        let slots = self.workspace.take_next_layer(self.job.context)?;
        let afterstates = self.workspace.afterstates();
        let root = |&slot| Root {
            board: afterstates.split_board(slot, self.job.context.is_wide()),
            chance: afterstates.chance(slot),
            value: 0.0,
        };
        Ok(Frontier {
            plies: self.plies_at(layer),
            roots: slots.iter().map(root).collect(),
            slots,
        })
    }

    fn queued(&self) -> usize {
        self.workspace.queued(Ahead::Next) + self.workspace.queued(Ahead::AfterNext)
    }

    /// Each layer is a spawn and a move deeper than the one before.
    fn plies_at(&self, layer: usize) -> u32 {
        self.job.plies.saturating_sub(2 * layer as u32)
    }
}

impl Drop for Pass<'_> {
    fn drop(&mut self) {
        self.workspace.restore(self.before);
    }
}
