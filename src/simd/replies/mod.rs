//! One spawn and the moves that reply to it: `ListReplies` makes the boards, and `SumBestReplies`
//! turns their values into their parents' sums.
//!
//! Spawns in neighbouring empty cells of a line slide to the same board. Such a reply is listed
//! once, and its value is copied. For the row `8 . . .` and the move left:
//!
//! ```text
//! spawn      reply      in the map
//! 8 2 . .    illegal    neither
//! 8 . 2 .    8 2 . .    listed
//! 8 . . 2    8 2 . .    copied
//! ```

mod list;
mod map;
mod sum;
#[cfg(test)]
mod tests;
mod wide;

pub use list::{ListReplies, Replies};
pub use map::{MAX_CELLS, MAX_REPLIES, MAX_SPAWNS, PerReply, ReplyMap};
pub use sum::{Loss, SumBestReplies};
pub use wide::{ListWideReplies, WideReplies};
