//! One spawn and the moves that reply to it, forwards (`Expand`) and backwards (`Fold`).
//!
//! Spawns in neighbouring empty cells of a line slide to the same board. Such a reply is written
//! once, and its value is copied.

use super::lanes::{Kernel, Lanes, Packed, WIDTH, WayMasks};
use crate::game::bitboard::{Bits, CELL_BITS};

/// Where the replies to one spawn on each of eight boards are.
#[derive(Clone, Copy, Default)]
pub struct Masks {
    /// The reply is the next one in the list.
    written: WayMasks,
    /// The reply is the same as for the empty cell to the left (left, right) or above (up, down).
    copied: WayMasks,
    /// The cell above was the last spawn, or the one before, and so on.
    above: WayMasks,
}

/// Spawns of one tile in an `Expand`: few enough for their replies to stay in the second-level cache.
pub const MOST_SPAWNS: usize = 1024;

/// An item for each reply.
pub type PerReply<T> = [T; 4 * MOST_SPAWNS];

/// The replies to the spawns of one tile.
#[repr(C, align(64))]
pub struct Replies {
    pub boards: PerReply<Bits>,
    /// Each reply has the tag of the board that it came from, if that was asked for.
    pub tags: PerReply<u64>,
    /// One for each cell of every `WIDTH` boards.
    pub masks: [Masks; MOST_SPAWNS / WIDTH],
    pub len: usize,
}

impl Default for Replies {
    fn default() -> Self {
        let masks = [Masks::default(); _];
        Self {
            boards: [0; _],
            tags: [0; _],
            masks,
            len: 0,
        }
    }
}

/// Lists the replies to a 2 and to a 4 in each of the first `cells` empty cells of each board.
pub struct Expand<'a> {
    /// Padded to a multiple of `WIDTH`.
    pub boards: &'a [Bits],
    pub count: usize,
    pub cells: usize,
    /// A word for each board, and the tiles whose replies get it.
    pub tags: &'a [u64],
    pub tagged: [bool; 2],
    pub replies: &'a mut [Replies; 2],
}

impl Kernel for Expand<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) {
        const HORIZONTAL: u64 = 0x0000_0101_0000_0101;
        const VERTICAL: u64 = HORIZONTAL << 16;
        let (mut lengths, mut place) = ([0; 2], 0);
        // For each earlier spawn on the same boards: the cell below it, and its legal replies.
        let (mut below, mut were_legal) = ([lanes.splat(0); 16], [0; 16]);
        let blocks = self
            .boards
            .as_chunks()
            .0
            .iter()
            .zip(self.tags.as_chunks().0);
        for (block, (boards, tags)) in blocks.enumerate() {
            // The masks of both tiles and all directions are handled together, a byte each.
            let live = (0xff_u64 >> (WIDTH - (self.count - block * WIDTH).min(WIDTH)))
                * (HORIZONTAL | VERTICAL);
            let boards = lanes.load(boards);
            let (slid, mut empties) = (lanes.slides(boards), empty_cells(lanes, boards));
            let mut next_in_row = lanes.splat(0);
            for nth in 0..self.cells.min(16) {
                let spawn = lanes.and(empties, lanes.negate(empties));
                empties = lanes.xor(empties, spawn);
                let replies = lanes.spawn_slides(boards, &slid, spawn);
                let two = lanes.unmoved(replies[0], lanes.xor(boards, spawn));
                let four = lanes.unmoved(replies[1], lanes.xor(boards, lanes.shift_up(spawn, 1)));
                let legal = live & !(u64::from(two) | u64::from(four) << 32);

                // Where the neighbouring spawn's reply is legal, and so has a value to copy.
                let (mut known, mut above) = (0, 0);
                if nth > 0 {
                    known = (u64::from(lanes.equal(next_in_row, spawn)) * HORIZONTAL)
                        & were_legal[nth - 1];
                }
                for back in 0..nth.min(4) {
                    let is_above = lanes.equal(below[nth - 1 - back], spawn);
                    above |= u32::from(is_above) << (8 * back);
                    known |= (u64::from(is_above) * VERTICAL) & were_legal[nth - 1 - back];
                }
                for (tile, list) in self.replies.iter_mut().enumerate() {
                    let written = ((legal & !known) >> (32 * tile)) as WayMasks;
                    let copied = ((legal & known) >> (32 * tile)) as WayMasks;
                    list.masks[place] = Masks {
                        written,
                        copied,
                        above,
                    };
                    let length = &mut lengths[tile];
                    lanes.compress(
                        replies[tile],
                        written,
                        window_mut(&mut list.boards, *length),
                    );
                    if self.tagged[tile] {
                        let tags = [lanes.load(tags); 4];
                        lanes.compress(tags, written, window_mut(&mut list.tags, *length));
                    }
                    *length += written.count_ones() as usize;
                }
                next_in_row =
                    lanes.and(lanes.shift_up(spawn, 4), lanes.splat(0x1110_1110_1110_1110));
                (below[nth], were_legal[nth]) = (lanes.shift_up(spawn, 16), legal);
                place += 1;
            }
        }
        [self.replies[0].len, self.replies[1].len] = lengths;
    }
}

/// What the player's turn is worth when it goes badly.
#[derive(Clone, Copy)]
pub struct Loss {
    /// With no legal move.
    pub value: f64,
    /// A turn with legal moves is worth at least that too.
    pub is_floor: bool,
}

/// For each board of an `Expand`, adds up the best reply's value over its spawns.
pub struct Fold<'a> {
    pub values: &'a PerReply<f64>,
    pub masks: &'a [Masks],
    pub cells: usize,
    pub loss: Loss,
    pub sums: &'a mut [f64],
}

impl Kernel for Fold<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) {
        let loss = lanes.splat_value(self.loss.value);
        let floor = if self.loss.is_floor {
            loss
        } else {
            lanes.splat_value(f64::NEG_INFINITY)
        };
        let mut used = 0;
        let mut vertical = [[floor; 2]; 16];
        for (sums, masks) in self
            .sums
            .as_chunks_mut::<WIDTH>()
            .0
            .iter_mut()
            .zip(self.masks.chunks_exact(self.cells))
        {
            let mut sum = lanes.splat_value(0.0);
            let mut last = [floor; 2];
            for (nth, masks) in masks.iter().enumerate().take(16) {
                let mut copies = [floor; 4];
                if nth > 0 {
                    let (above, [mut up, mut down]) = (masks.above, [floor; 2]);
                    for (back, earlier) in (0..4).zip((0..nth).rev()) {
                        up = lanes.select(above, back, vertical[earlier][0], up);
                        down = lanes.select(above, back, vertical[earlier][1], down);
                    }
                    // A tile below an empty cell can always move up.
                    copies = [
                        lanes.select(masks.copied, 0, last[0], floor),
                        lanes.select(masks.copied, 1, last[1], floor),
                        up,
                        lanes.select(masks.copied, 3, down, floor),
                    ];
                }
                let [left, right, up, down] =
                    lanes.expand(window(self.values, used), masks.written, copies);
                used += masks.written.count_ones() as usize;
                (last, vertical[nth]) = ([left, right], [up, down]);
                let best = lanes.max(lanes.max(left, right), lanes.max(up, down));
                sum = lanes.add(sum, lanes.max(best, floor));
            }
            // Only a board with one empty cell can be left without a move.
            let legal = masks[0]
                .written
                .to_le_bytes()
                .into_iter()
                .fold(0, |any, way| any | way);
            lanes.store(lanes.select(legal.into(), 0, sum, loss), sums);
        }
    }
}

#[inline(always)]
fn window<T>(items: &PerReply<T>, start: usize) -> &Packed<T> {
    items[start..]
        .first_chunk()
        .expect("a spawn has at most four replies")
}

#[inline(always)]
fn window_mut<T>(items: &mut PerReply<T>, start: usize) -> &mut Packed<T> {
    items[start..]
        .first_chunk_mut()
        .expect("a spawn has at most four replies")
}

#[inline(always)]
fn empty_cells<L: Lanes>(lanes: L, boards: L::Boards) -> L::Boards {
    let zeros = lanes.xor(boards, lanes.splat(Bits::MAX));
    let pairs = lanes.and(zeros, lanes.shift_down(zeros, 2));
    lanes.and(
        lanes.and(pairs, lanes.shift_down(pairs, 1)),
        lanes.splat(CELL_BITS),
    )
}
