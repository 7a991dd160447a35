//! What the way forwards tells the way back, and the limits that both keep.

use crate::simd::lanes::WayMasks;

/// The most empty cells of a board that has a tile.
pub const MAX_CELLS: usize = 15;

/// The most spawns of one tile in one call: few enough for their replies to stay in the
/// second-level cache.
pub const MAX_SPAWNS: usize = 1024;

pub const MAX_REPLIES: usize = 4 * MAX_SPAWNS;

/// An item for each reply.
pub type PerReply<T> = [T; MAX_REPLIES];

/// Spawns go in reading order, so the cell above one was at most this many spawns earlier.
pub(super) const MAX_SPAWNS_BACK: usize = 4;

/// Where the replies to one spawn on each of eight boards are. An illegal move is in neither of the
/// first two masks.
#[derive(Clone, Copy, Default)]
pub struct ReplyMap {
    /// The reply is the next one in the list.
    pub(super) listed: WayMasks,
    /// The reply is the same as for the empty cell to the left (left, right) or above (up, down).
    pub(super) copied: WayMasks,
    /// Four masks, not by direction: the cell above had the last spawn, the one before, and so on.
    pub(super) above: u32,
}
