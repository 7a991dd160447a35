//! Forwards on wide boards. It goes a board at a time, and makes the same list and the same maps as
//! `ListReplies`, so the way back is the same for both.

use super::list::Replies;
use super::map::{MAX_REPLIES, PerReply, ReplyMap};
use crate::game::Board;
use crate::game::bitboard::{Bits, empties};
use crate::game::wide::{SLID_LINES, Slides, SpawnSlides, SplitBoard};
use crate::simd::lanes::{Kernel, Lanes, WIDTH, WayMasks};

const LEFT_AND_RIGHT: WayMasks = 0x0000_ffff;
const UP_AND_DOWN: WayMasks = 0xffff_0000;

/// What a `Replies` cannot hold of wide boards.
pub struct WideReplies {
    pub boards: PerReply<Board>,
    /// For a tile that is `stored`: what goes with each of the `Replies`' boards.
    pub excess: PerReply<u32>,
}

impl Default for WideReplies {
    fn default() -> Self {
        Self {
            boards: [Board::default(); _],
            excess: [0; _],
        }
    }
}

/// Lists the replies to a 2 and to a 4 in each of the first `cells` empty cells of each board.
pub struct ListWideReplies<'a> {
    pub boards: &'a [SplitBoard],
    /// Every board has at least so many empty cells.
    pub cells: usize,
    /// A number for each of `boards`.
    pub tags: &'a [u64],
    /// By tile: its `replies` get their boards' bits and their parents' tags, and not only maps.
    pub stored: [bool; 2],
    pub replies: &'a mut [Replies; 2],
    pub wide: &'a mut [WideReplies; 2],
}

/// One of eight boards, as its empty cells get their spawns in turn.
#[derive(Clone, Copy, Default)]
struct Parent {
    slides: Slides,
    /// The lowest bit of each empty cell that has had no spawn yet.
    untried: Bits,
    cell: usize,
    /// By tile.
    replies: [SpawnSlides; 2],
    /// By column, the latest spawn there: its cell plus 4, which is the cell below it; its number;
    /// and each tile's legal moves.
    latest: [(usize, usize, [WayMasks; 2]); 4],
}

impl Kernel for ListWideReplies<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, _: L) {
        let table = &**SLID_LINES;
        let mut counts = [0; 2];
        let mut map_count = 0;
        let mut parents = [Parent::default(); WIDTH];
        for (boards, tags) in self.boards.chunks(WIDTH).zip(self.tags.chunks(WIDTH)) {
            for (parent, board) in parents.iter_mut().zip(boards) {
                parent.slides = Slides::of(board.join(), table);
                parent.untried = empties(board.bits);
                parent.latest = Default::default();
            }
            for nth in 0..self.cells {
                // Step 1. Give each board its next spawn, and see which replies are new.
                let mut maps = [ReplyMap::default(); 2];
                for (lane, parent) in parents[..boards.len()].iter_mut().enumerate() {
                    parent.spawn(nth, lane, table, &mut maps);
                }

                // Step 2. List those, in the order of their bits in the map.
                for (tile, map) in maps.into_iter().enumerate() {
                    let (list, wide) = (&mut self.replies[tile], &mut self.wide[tile]);
                    list.maps[map_count] = map;
                    // Rows and columns are written differently, so each has a loop of its own.
                    for (first_way, ways) in [(0, LEFT_AND_RIGHT), (2, UP_AND_DOWN)] {
                        let mut listed = map.listed & ways;
                        while listed != 0 {
                            let bit = listed.trailing_zeros() as usize;
                            listed &= listed - 1;
                            let (way, lane) = (first_way + bit / WIDTH % 2, bit % WIDTH);
                            let parent = &parents[lane];
                            let line = parent.replies[tile].lines[way];
                            let at = counts[tile] % MAX_REPLIES;
                            (parent.slides).write_reply(
                                way,
                                parent.cell,
                                line,
                                &mut wide.boards[at],
                            );
                            if self.stored[tile] {
                                list.tags[at] = tags[lane];
                            }
                            counts[tile] += 1;
                        }
                    }
                }
                map_count += 1;
            }
        }

        // Step 3. Split the replies that will be stored.
        for (tile, count) in counts.into_iter().enumerate() {
            let (list, wide) = (&mut self.replies[tile], &mut self.wide[tile]);
            list.board_count = count;
            list.map_count = map_count;
            if self.stored[tile] {
                let parts = list.boards.iter_mut().zip(&mut wide.excess);
                for ((bits, excess), &board) in parts.zip(&wide.boards[..count]) {
                    let split = SplitBoard::of(board);
                    (*bits, *excess) = (split.bits, split.excess);
                }
            }
        }
    }
}

impl Parent {
    /// Makes the moves after each tile in the next empty cell, and notes them in this lane of `maps`.
    #[inline(always)]
    fn spawn(&mut self, nth: usize, lane: usize, table: &[[u32; 2]], maps: &mut [ReplyMap; 2]) {
        let cell = self.untried.trailing_zeros() as usize / 4;
        self.untried &= self.untried.wrapping_sub(1);
        self.cell = cell;

        // A reply is known if the same move was legal with the spawn next door.
        let (below_beside, _, legal_beside) = self.latest[(cell + 3) % 4];
        let (below_above, nth_above, legal_above) = self.latest[cell % 4];
        let is_beside = (below_beside == cell + 3) & !cell.is_multiple_of(4);
        let is_under = (below_above == cell) & (cell >= 4);
        let beside = LEFT_AND_RIGHT * WayMasks::from(is_beside);
        let under = UP_AND_DOWN * WayMasks::from(is_under);
        let spawns_back = nth.wrapping_sub(1 + nth_above) % 4;
        let above = u32::from(is_under) << (WIDTH * spawns_back);

        let mut legal = [0; 2];
        for (tile, map) in maps.iter_mut().enumerate() {
            self.replies[tile] = self.slides.after_spawn(cell, tile as u32 + 1, table);
            legal[tile] = self.replies[tile].legal;
            let known = legal_beside[tile] & beside | legal_above[tile] & under;
            map.listed |= (legal[tile] & !known) << lane;
            map.copied |= (legal[tile] & known) << lane;
            map.above |= above << lane;
        }
        self.latest[cell % 4] = (cell + 4, nth, legal);
    }
}
