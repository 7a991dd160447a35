//! Forwards: every move after every spawn.

use super::map::{MAX_CELLS, MAX_SPAWNS, MAX_SPAWNS_BACK, PerReply, ReplyMap};
use crate::game::bitboard::{Bits, CELL_BITS};
use crate::simd::lanes::{Kernel, Lanes, Mask, Packed, WIDTH, WayMasks};

/// The `WayMasks` of a 2 and of a 4, so that one operation serves all eight masks.
type TileMasks = u64;

/// Multiplying a `Mask` by these copies it to both tiles' masks for those directions.
const LEFT_AND_RIGHT: TileMasks = TileMasks::from_le_bytes([1, 1, 0, 0, 1, 1, 0, 0]);
const UP_AND_DOWN: TileMasks = TileMasks::from_le_bytes([0, 0, 1, 1, 0, 0, 1, 1]);

/// The lowest bit of every cell that has another to its left.
const NOT_FIRST_COLUMN: Bits = 0x1110_1110_1110_1110;

/// The replies to the spawns of one tile.
#[repr(C, align(64))]
pub struct Replies {
    pub(super) boards: PerReply<Bits>,
    pub(super) tags: PerReply<u64>,
    pub(super) maps: [ReplyMap; MAX_SPAWNS / WIDTH],
    pub(super) board_count: usize,
    pub(super) map_count: usize,
}

impl Default for Replies {
    fn default() -> Self {
        Self {
            boards: [0; _],
            tags: [0; _],
            maps: [ReplyMap::default(); _],
            board_count: 0,
            map_count: 0,
        }
    }
}

impl Replies {
    pub fn boards(&self) -> &[Bits] {
        &self.boards[..self.board_count]
    }

    /// The tag of each reply's parent, if this tile was `tagged`, and else tags from earlier calls.
    pub fn tags(&self) -> &[u64] {
        &self.tags[..self.board_count]
    }

    /// One for each cell of every `WIDTH` parents.
    pub fn maps(&self) -> &[ReplyMap] {
        &self.maps[..self.map_count]
    }
}

/// Lists the replies to a 2 and to a 4 in each of the first `cells` empty cells of each board.
pub struct ListReplies<'a> {
    /// Those after the first `count` only fill up the last vector.
    pub boards: &'a [Bits],
    pub count: usize,
    /// Every board has at least so many empty cells.
    pub cells: usize,
    /// A number for each of `boards`, which its replies get if their tile is `tagged`.
    pub tags: &'a [u64],
    pub tagged: [bool; 2],
    pub replies: &'a mut [Replies; 2],
}

impl Kernel for ListReplies<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) {
        let mut board_counts = [0; 2];
        let mut map_count = 0;
        // For each earlier spawn on the same boards: the cell below it, and its legal replies.
        let mut below = [lanes.splat(0); MAX_CELLS];
        let mut was_legal: [TileMasks; MAX_CELLS] = [0; _];

        let (board_vectors, _) = self.boards.as_chunks();
        let (tag_vectors, _) = self.tags.as_chunks();
        for (vector, (boards, tags)) in board_vectors.iter().zip(tag_vectors).enumerate() {
            let in_use = first_lanes(self.count - vector * WIDTH) * (LEFT_AND_RIGHT | UP_AND_DOWN);
            let boards = lanes.load(boards);
            let slid = lanes.slides(boards);
            let mut empties = empty_cells(lanes, boards);
            let mut right_of_last = lanes.splat(0);

            for nth in 0..self.cells.min(MAX_CELLS) {
                // Step 1. Take each board's next empty cell, and make the moves after each tile.
                let spawn = lanes.and(empties, lanes.negate(empties));
                empties = lanes.xor(empties, spawn);
                let replies = lanes.spawn_slides(boards, &slid, spawn);

                // Step 2. A move is legal if it changes the board.
                let with_two = lanes.xor(boards, spawn);
                let with_four = lanes.xor(boards, lanes.shift_up(spawn, 1));
                let illegal = TileMasks::from(lanes.unmoved(replies[0], with_two))
                    | TileMasks::from(lanes.unmoved(replies[1], with_four)) << WayMasks::BITS;
                let legal = in_use & !illegal;

                // Step 3. A reply is known if the same move was legal with the spawn next door.
                let mut known = 0;
                let mut above = 0;
                if nth > 0 {
                    let is_beside = lanes.equal(right_of_last, spawn);
                    known = (TileMasks::from(is_beside) * LEFT_AND_RIGHT) & was_legal[nth - 1];
                }
                for back in 0..nth.min(MAX_SPAWNS_BACK) {
                    let earlier = nth - 1 - back;
                    let is_under = lanes.equal(below[earlier], spawn);
                    above |= u32::from(is_under) << (WIDTH * back);
                    known |= (TileMasks::from(is_under) * UP_AND_DOWN) & was_legal[earlier];
                }

                // Step 4. List the other legal replies.
                for (tile, list) in self.replies.iter_mut().enumerate() {
                    let listed = of_tile(legal & !known, tile);
                    let copied = of_tile(legal & known, tile);
                    list.maps[map_count] = ReplyMap {
                        listed,
                        copied,
                        above,
                    };
                    let start = board_counts[tile];
                    lanes.compress(replies[tile], listed, window(&mut list.boards, start));
                    if self.tagged[tile] {
                        let tags = [lanes.load(tags); 4];
                        lanes.compress(tags, listed, window(&mut list.tags, start));
                    }
                    board_counts[tile] += listed.count_ones() as usize;
                }
                map_count += 1;

                right_of_last = lanes.and(lanes.shift_up(spawn, 4), lanes.splat(NOT_FIRST_COLUMN));
                below[nth] = lanes.shift_up(spawn, 16);
                was_legal[nth] = legal;
            }
        }
        for (list, board_count) in self.replies.iter_mut().zip(board_counts) {
            list.board_count = board_count;
            list.map_count = map_count;
        }
    }
}

/// A mask of the first `count` lanes, or of all.
#[inline(always)]
fn first_lanes(count: usize) -> TileMasks {
    TileMasks::from(Mask::MAX) >> (WIDTH - count.min(WIDTH))
}

#[inline(always)]
fn of_tile(masks: TileMasks, tile: usize) -> WayMasks {
    (masks >> (WayMasks::BITS as usize * tile)) as WayMasks
}

#[inline(always)]
fn window<T>(items: &mut PerReply<T>, start: usize) -> &mut Packed<T> {
    items[start..]
        .first_chunk_mut()
        .expect("a spawn has at most four replies")
}

/// The lowest bit of every empty cell.
#[inline(always)]
fn empty_cells<L: Lanes>(lanes: L, boards: L::Boards) -> L::Boards {
    let zeros = lanes.xor(boards, lanes.splat(Bits::MAX));
    let two_zeros = lanes.and(zeros, lanes.shift_down(zeros, 2));
    let four_zeros = lanes.and(two_zeros, lanes.shift_down(two_zeros, 1));
    lanes.and(four_zeros, lanes.splat(CELL_BITS))
}
