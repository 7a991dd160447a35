//! One spawn and the moves that reply to it, forwards (`Expand`) and backwards (`Fold`).
//!
//! Spawns in neighbouring empty cells of a line slide to the same board. Such a reply is written
//! once, and its value is copied.

use super::lanes::{Kernel, Lanes, Mask, WIDTH};
use crate::game::bitboard::{Bits, CELL_BITS};

/// Where the replies to one spawn on each of eight boards are. Directions: left, right, up, down.
#[derive(Clone, Copy, Default)]
pub struct Masks {
    /// The reply is the next one in the list.
    written: [Mask; 4],
    /// The reply is the same as for the empty cell to the left (left, right) or above (up, down).
    copied: [Mask; 4],
    /// The cell above was the last spawn, or the one before, and so on.
    above: [Mask; 4],
}

impl Masks {
    /// How many replies were written.
    pub fn written(&self) -> usize {
        u32::from_le_bytes(self.written).count_ones() as usize
    }
}

/// An `Expand` must have fewer replies than this. A power of two, so that masking an index proves
/// it in bounds.
pub const MOST_REPLIES: usize = 2048;

/// An item for each reply, and room for a vector to overhang.
type PerReply<T> = [T; MOST_REPLIES + WIDTH];

/// Lists the replies to a tile of `rank` in each of the first `cells` empty cells of each board.
/// Gives the number of replies.
pub struct Expand<'a, const TAGGED: bool> {
    /// Padded to a multiple of `WIDTH`.
    pub boards: &'a [Bits],
    pub count: usize,
    pub cells: usize,
    pub rank: u8,
    pub replies: &'a mut PerReply<Bits>,
    /// `cells` for every `WIDTH` boards.
    pub masks: &'a mut [Masks],
    /// A word for each board. If `TAGGED`, each reply gets its board's.
    pub tags: &'a [u64],
    pub reply_tags: &'a mut PerReply<u64>,
}

impl<const TAGGED: bool> Kernel for Expand<'_, TAGGED> {
    type Output = usize;

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) -> usize {
        let (mut length, mut masks) = (0, self.masks.iter_mut());
        let blocks = self.boards.as_chunks().0.iter().zip(self.tags.as_chunks().0);
        for (block, (boards, tags)) in blocks.enumerate() {
            // The masks of the four directions are handled together, a byte each.
            let live =
                (0xff_u32 >> (WIDTH - (self.count - block * WIDTH).min(WIDTH))) * 0x0101_0101;
            let (boards, tags) = (lanes.load(boards), lanes.load(tags));
            let mut empties = empty_cells(lanes, boards);
            // For the last four spawns, latest first: the cell below each, and its legal replies.
            let (mut below, mut were_legal) = ([lanes.splat(0); 4], [0_u32; 4]);
            let mut next_in_row = lanes.splat(0);
            for (nth, masks) in masks.by_ref().take(self.cells).enumerate() {
                let spawn = lanes.and(empties, lanes.negate(empties));
                empties = lanes.xor(empties, spawn);
                let board = lanes.xor(boards, lanes.shift_up(spawn, u32::from(self.rank) - 1));
                let replies = lanes.slides(board);

                // Where the neighbouring spawn's reply is legal, and so has a value to copy.
                let (mut known, mut above) = (0, [0; 4]);
                if nth > 0 {
                    known = (u32::from(lanes.equal(next_in_row, spawn)) * 0x0101) & were_legal[0];
                }
                for back in 0..4 {
                    if back < nth {
                        above[back] = lanes.equal(below[back], spawn);
                        known |= (u32::from(above[back]) * 0x0101_0000) & were_legal[back];
                    }
                }
                let mut legal = live;
                for (way, &reply) in replies.iter().enumerate() {
                    legal &= !(u32::from(lanes.equal(reply, board)) << (8 * way));
                }
                *masks = Masks {
                    written: (legal & !known).to_le_bytes(),
                    copied: (legal & known).to_le_bytes(),
                    above,
                };
                for (&reply, written) in replies.iter().zip(masks.written) {
                    lanes.compress(reply, written, window_mut(self.replies, length));
                    if TAGGED {
                        lanes.compress(tags, written, window_mut(self.reply_tags, length));
                    }
                    length += written.count_ones() as usize;
                }
                next_in_row =
                    lanes.and(lanes.shift_up(spawn, 4), lanes.splat(0x1110_1110_1110_1110));
                below = [lanes.shift_up(spawn, 16), below[0], below[1], below[2]];
                were_legal = [legal, were_legal[0], were_legal[1], were_legal[2]];
            }
        }
        length
    }
}

/// What the player's turn is worth when it goes badly.
#[derive(Clone, Copy)]
pub struct Loss {
    /// With no legal move.
    pub value: f64,
    /// At least.
    pub floor: f64,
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
        let (floor, loss) =
            (lanes.splat_value(self.loss.floor), lanes.splat_value(self.loss.value));
        let mut used = 0;
        let mut vertical = [[floor; 2]; 16];
        for (sums, masks) in
            self.sums.as_chunks_mut::<WIDTH>().0.iter_mut().zip(self.masks.chunks_exact(self.cells))
        {
            let mut sum = lanes.splat_value(0.0);
            let mut horizontal = [floor; 2];
            for (nth, masks) in masks.iter().enumerate().take(16) {
                let (mut values, mut can_move) = ([floor; 4], 0);
                for (way, value) in values.iter_mut().enumerate() {
                    *value = lanes.expand(window(self.values, used), masks.written[way], floor);
                    used += masks.written[way].count_ones() as usize;
                    can_move |= masks.written[way] | masks.copied[way];
                }
                let [left, right, mut up, mut down] = values;
                horizontal = [
                    lanes.select(masks.copied[0], horizontal[0], left),
                    lanes.select(masks.copied[1], horizontal[1], right),
                ];
                for (above, earlier) in masks.above.into_iter().zip((0..nth).rev()) {
                    up = lanes.select(above & masks.copied[2], vertical[earlier][0], up);
                    down = lanes.select(above & masks.copied[3], vertical[earlier][1], down);
                }
                vertical[nth] = [up, down];
                let best = lanes.max(lanes.max(horizontal[0], horizontal[1]), lanes.max(up, down));
                sum = lanes.add(sum, lanes.select(can_move, lanes.max(best, floor), loss));
            }
            lanes.store(sum, sums);
        }
    }
}

#[inline(always)]
fn window<T>(items: &PerReply<T>, start: usize) -> &[T; WIDTH] {
    items[start % MOST_REPLIES..][..WIDTH].try_into().expect("the range is WIDTH long")
}

#[inline(always)]
fn window_mut<T>(items: &mut PerReply<T>, start: usize) -> &mut [T; WIDTH] {
    (&mut items[start % MOST_REPLIES..][..WIDTH]).try_into().expect("the range is WIDTH long")
}

#[inline(always)]
fn empty_cells<L: Lanes>(lanes: L, boards: L::Boards) -> L::Boards {
    let zeros = lanes.xor(boards, lanes.splat(Bits::MAX));
    let pairs = lanes.and(zeros, lanes.shift_down(zeros, 2));
    lanes.and(lanes.and(pairs, lanes.shift_down(pairs, 1)), lanes.splat(CELL_BITS))
}
