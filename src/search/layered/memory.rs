//! How `--memory-mb` is shared out.
//!
//! Memory is judged by the count of stored replies, not by the allocator, so that the same searches
//! fit for any number of threads.

/// What a stored reply is taken to need: 12 bytes in the arena, and its part of the tape.
const REPLY_BYTES: usize = 18;
/// A wide board takes 4 more.
const WIDE_REPLY_BYTES: usize = REPLY_BYTES + 4;
/// What each thread's buffers need, with the blocks that it leaves half full.
const THREAD_BYTES: usize = 512 << 10;

#[derive(Clone, Copy)]
pub struct Shares {
    /// The most replies that a search may store.
    pub capacity: usize,
    pub max_threads: usize,
    /// What the tapes may keep from one move to the next.
    pub kept_tape_bytes: usize,
}

impl Shares {
    /// Replies get 45% of the cap, threads 25% and tapes 20%. The rest covers the hash tables, and
    /// the afterstates that wait for their slice.
    pub fn of(cap: usize) -> Self {
        Self {
            capacity: cap / 20 * 9 / REPLY_BYTES,
            max_threads: (cap / 4 / THREAD_BYTES).max(1),
            kept_tape_bytes: cap / 5,
        }
    }

    /// `capacity`, for wide boards.
    pub fn wide_capacity(self) -> usize {
        self.capacity * REPLY_BYTES / WIDE_REPLY_BYTES
    }
}
