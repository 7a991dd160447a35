//! Keeps a search of any depth within its memory.
//!
//! If one pass does not fit, the first layers are kept in half of the memory. The afterstates where
//! they end (the *frontier*) are then searched in the other half, a *slice* at a time.

use super::context::Stop;
use super::pass::{Job, Pass, Root};
use super::workspace::Workspace;
use crate::search::Work;

/// No slice gets a smaller capacity than this.
pub const MIN_CAPACITY: usize = 4096;
/// A frontier is first tried in this many slices.
const FIRST_SLICES: usize = 4;

/// Fills in the values of `roots`.
pub fn search(workspace: &mut Workspace, job: Job, roots: &mut [Root]) -> Result<Work, Stop> {
    let mut pass = Pass::new(workspace, job);
    match pass.run(roots) {
        Err(Stop::OutOfMemory) => {}
        finished => return finished,
    }
    let mut kept_layers = pass.layers_in_half_capacity();
    drop(pass);
    // A lone root must be expanded, or its frontier would be the same search again.
    if roots.len() == 1 {
        kept_layers = kept_layers.max(1);
    }

    let mut pass = Pass::new(workspace, job);
    pass.start(roots)?;
    for _ in 0..kept_layers {
        pass.expand_next_layer()?;
    }
    for mut frontier in pass.take_frontiers()? {
        let inner_job = Job {
            context: job.context,
            plies: frontier.plies,
            capacity: (job.capacity / 2).max(MIN_CAPACITY),
        };
        let work = search_in_slices(pass.workspace(), inner_job, &mut frontier.roots)?;
        pass.settle(frontier, work);
    }
    pass.back_up(roots)
}

/// Halves the slices whenever one does not fit. A single afterstate is split in its own turn.
fn search_in_slices(
    workspace: &mut Workspace,
    job: Job,
    mut roots: &mut [Root],
) -> Result<Work, Stop> {
    let mut work = Work::default();
    let mut size = roots.len().div_ceil(FIRST_SLICES);
    while !roots.is_empty() {
        size = size.min(roots.len());
        let slice = &mut roots[..size];
        let outcome = if size == 1 {
            search(workspace, job, slice)
        } else {
            Pass::new(workspace, job).run(slice)
        };
        if size > 1 && outcome == Err(Stop::OutOfMemory) {
            size = size.div_ceil(2);
            continue;
        }
        work += outcome?;
        roots = &mut roots[size..];
    }
    Ok(work)
}
