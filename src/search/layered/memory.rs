//! Keeps a search of any depth within its memory: what does not fit is searched in slices.

use super::Stop;
use super::Work;
use super::sweep::{Job, Node, Sweep};

/// What a stored reply is taken to need. Memory is judged by their count, not by the allocator, so that
/// the same searches fit for any number of threads.
const REPLY_BYTES: usize = 18;
/// Slices are not squeezed into less room than this.
const LEAST_ROOM: usize = 4096;
/// What each thread's buffers need, with the blocks that it leaves half full.
const THREAD_BYTES: usize = 512 << 10;

/// How a cap is shared out.
#[derive(Clone, Copy)]
pub struct Shares {
    /// Stored replies.
    pub room: usize,
    pub most_threads: usize,
    /// What plans may keep from one search to the next.
    pub kept_bytes: usize,
}

impl Shares {
    /// The rest of the cap covers the hash tables, and the boards that wait for their slice.
    pub fn of(cap: usize) -> Self {
        Self {
            room: cap / 20 * 9 / REPLY_BYTES,
            most_threads: (cap / 4 / THREAD_BYTES).max(1),
            kept_bytes: cap / 5,
        }
    }
}

/// Fills in the values of `roots`.
pub fn solve(sweep: &mut Sweep, job: Job, roots: &mut [Node]) -> Result<Work, Stop> {
    let frontier = match whole(sweep, job, roots) {
        Err(Stop::Memory { frontier }) => frontier.max((roots.len() == 1).into()),
        other => return other,
    };
    let room = (job.room / 2).max(LEAST_ROOM);
    sweep.run(job, roots, frontier, &|sweep, nodes, plies| {
        in_slices(sweep, Job { plies, room, ..job }, nodes)
    })
}

fn whole(sweep: &mut Sweep, job: Job, roots: &mut [Node]) -> Result<Work, Stop> {
    sweep.run(job, roots, usize::MAX, &|_, _, _| Ok(Work::default()))
}

fn in_slices(sweep: &mut Sweep, job: Job, mut nodes: &mut [Node]) -> Result<Work, Stop> {
    let (mut work, mut size) = (Work::default(), nodes.len().div_ceil(4));
    while !nodes.is_empty() {
        size = size.min(nodes.len());
        let slice = &mut nodes[..size];
        match if size == 1 {
            solve(sweep, job, slice)
        } else {
            whole(sweep, job, slice)
        } {
            Err(Stop::Memory { .. }) if size > 1 => size = size.div_ceil(2),
            done => {
                work += done?;
                nodes = &mut nodes[size..];
            }
        }
    }
    Ok(work)
}
