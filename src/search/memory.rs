//! Keeps a search of any depth within its memory: what does not fit is searched in slices.

use super::Stop;
use super::chunk::Work;
use super::layer::Node;
use super::sweep::{Job, Sweep};

/// Slices are not squeezed into less than this.
const LEAST_MEMORY: usize = 128 * 1024;

/// The share of a cap that layers may count on. The rest covers buffers kept from the last search,
/// indexes that have just doubled, and replies on their way.
pub fn layer_share(cap: usize) -> usize {
    cap / 5 * 2
}

/// Turns the chance of each of `roots` into its value.
pub fn solve(sweep: &mut Sweep, job: Job, roots: &mut [Node]) -> Result<Work, Stop> {
    if sweep.reserved_bytes() > job.memory {
        *sweep = Sweep::default();
    }
    let frontier = match whole(sweep, job, roots) {
        Err(Stop::Memory { frontier }) => frontier.max((roots.len() == 1).into()),
        other => return other,
    };
    *sweep = Sweep::default();
    let half = (job.memory / 2).max(LEAST_MEMORY);
    sweep.run(job, roots, frontier, &mut |nodes, plies| {
        in_slices(Job { plies, memory: half, ..job }, nodes)
    })
}

fn whole(sweep: &mut Sweep, job: Job, roots: &mut [Node]) -> Result<Work, Stop> {
    sweep.run(job, roots, usize::MAX, &mut |_, _| Ok(Work::default()))
}

fn in_slices(job: Job, mut nodes: &mut [Node]) -> Result<Work, Stop> {
    let (mut sweep, mut work) = (Sweep::default(), Work::default());
    let mut size = nodes.len().div_ceil(4);
    while !nodes.is_empty() {
        size = size.min(nodes.len());
        let slice = &mut nodes[..size];
        match if size == 1 { solve(&mut sweep, job, slice) } else { whole(&mut sweep, job, slice) }
        {
            Err(Stop::Memory { .. }) => size = size.div_ceil(2),
            done => {
                work += done?;
                nodes = &mut nodes[size..];
            }
        }
    }
    Ok(work)
}
