//! A turn's replies, gap by gap. In round `n`, each lane moves left and right with its tile in the
//! `n`th gap of its rows, and up and down with it in the `n`th gap of its columns. Then each cell
//! looks up the replies of its two gaps.

use super::gaps::{Gaps, MAX_GAPS, places};
use super::replies::{List, NewTiles, Value};
use crate::game::bitboard::Bits;
use crate::search::Rules;
use crate::simd::{Kernel, Lanes, Mask, WIDTH, WayMasks};
use std::hint::select_unpredictable;

#[derive(Default)]
#[repr(C, align(64))]
pub struct Buffers {
    /// By direction, by one of the `places`, and by lane: what that reply is worth.
    worth: [[[f64; WIDTH]; 2 * MAX_GAPS]; 4],
    rounds: [Round; MAX_GAPS],
}

#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
struct Round {
    /// By direction and lane: the board that the reply leaves.
    replies: [[Bits; WIDTH]; 4],
    /// The reply is legal with the tile somewhere in the gap, and so is in the list.
    listed: WayMasks,
    /// The reply is illegal with the tile at the gap's front. Anywhere else, the tile can move.
    stuck: WayMasks,
}

/// For each lane, the sum over its new tiles of the best reply's value.
pub struct SumByGap<'a, 'v> {
    pub new_tiles: &'a NewTiles,
    pub value: &'a mut Value<'v>,
    pub rules: &'a Rules,
    pub list: &'a mut List,
    pub buffers: &'a mut Buffers,
}

impl Kernel for SumByGap<'_, '_> {
    type Output = [f64; WIDTH];

    #[inline(always)]
    fn run<L: Lanes>(mut self, lanes: L) -> Self::Output {
        // 1. Make the replies, and list those that are legal.
        let rounds = self.make_replies(lanes);
        let (count, can_reply) = self.list_replies(lanes, rounds);

        // 2. Value them. An illegal one is worth the floor, which no turn with a reply falls below.
        self.list.value(count, self.value);
        let floor = self.rules.loss.unwrap_or(f64::NEG_INFINITY);
        self.spread_values(lanes, rounds, floor);

        // 3. Add up the best ones.
        let mut sums = [0.0; WIDTH];
        for (board, sums) in sums.as_chunks_mut().0.iter_mut().enumerate() {
            *sums = self.sum_best(board, floor);
        }
        let loss = self.rules.loss_value();
        for (lane, sum) in sums.iter_mut().enumerate() {
            *sum = select_unpredictable(can_reply >> lane & 1 == 1, *sum, loss);
        }
        sums
    }
}

impl SumByGap<'_, '_> {
    /// Gives the number of rounds.
    #[inline(always)]
    fn make_replies<L: Lanes>(&mut self, lanes: L) -> usize {
        let none = lanes.splat(0);
        let boards = lanes.load(&self.new_tiles.afterstates);
        let tiles = lanes.load(&self.new_tiles.tiles);
        let mut rows = Gaps::new(lanes, boards, tiles);
        let mut columns = Gaps::new(lanes, lanes.transpose(boards), lanes.transpose(tiles));
        for (nth, round) in self.buffers.rounds.iter_mut().enumerate() {
            let row = rows.next(lanes);
            let column = columns.next(lanes);
            let row_width = lanes.xor(row.with_first, row.with_last);
            let column_width = lanes.xor(column.with_first, column.with_last);
            let [no_row, no_column, narrow_row, narrow_column] = lanes
                .unmoved([row.tile, column.tile, row_width, column_width], none)
                .to_le_bytes();

            let [left, right, _, _] = lanes.slides(row.with_first);
            lanes.store_boards(left, &mut round.replies[0]);
            lanes.store_boards(right, &mut round.replies[1]);
            let [up, down, _, _] = lanes.slides(column.with_first);
            lanes.store_boards(lanes.transpose(up), &mut round.replies[2]);
            lanes.store_boards(lanes.transpose(down), &mut round.replies[3]);

            let changes_from_front = [
                lanes.xor(left, row.with_first),
                lanes.xor(right, row.with_last),
                lanes.xor(up, column.with_first),
                lanes.xor(down, column.with_last),
            ];
            round.stuck = lanes.unmoved(changes_from_front, none);
            let has_no_gap = by_direction(no_row, no_column);
            let has_one_cell = by_direction(narrow_row, narrow_column);
            round.listed = !(has_no_gap | (has_one_cell & round.stuck));

            if rows.finished(lanes) & columns.finished(lanes) == Mask::MAX {
                return nth + 1;
            }
        }
        MAX_GAPS
    }

    /// Gives the length of the list, and the lanes that have a reply in it.
    #[inline(always)]
    fn list_replies<L: Lanes>(&mut self, lanes: L, rounds: usize) -> (usize, Mask) {
        let mut count = 0;
        let mut ever_listed = 0;
        for round in &self.buffers.rounds[..rounds] {
            let mut replies = [lanes.splat(0); 4];
            for (vector, boards) in replies.iter_mut().zip(&round.replies) {
                *vector = lanes.load(boards);
            }
            let room = self.list.boards[count..].first_chunk_mut();
            lanes.compress(replies, round.listed, room.expect("each round has room"));
            count += round.listed.count_ones() as usize;
            ever_listed |= round.listed;
        }
        let [left, right, up, down] = ever_listed.to_le_bytes();
        (count, left | right | up | down)
    }

    /// Fills `worth` from the list's values.
    #[inline(always)]
    fn spread_values<L: Lanes>(&mut self, lanes: L, rounds: usize, floor: f64) {
        let floor = lanes.splat_value(floor);
        let mut used = 0;
        for (gap, round) in self.buffers.rounds[..rounds].iter().enumerate() {
            let listed = self.list.values[used..].first_chunk();
            let listed = listed.expect("each round has room");
            let values = lanes.expand(listed, round.listed, [floor; 4]);
            used += round.listed.count_ones() as usize;
            for (way, worth) in self.buffers.worth.iter_mut().enumerate() {
                let at_front = lanes.select(round.stuck, way as u32, floor, values[way]);
                lanes.store(values[way], &mut worth[gap]);
                lanes.store(at_front, &mut worth[MAX_GAPS + gap]);
            }
        }
    }

    /// The sums of one board's two lanes. Cells go in reading order, as in the layered search.
    #[inline(always)]
    fn sum_best(&self, board: usize, floor: f64) -> [f64; 2] {
        let mut sums = [0.0; 2];
        let mut cells = self.new_tiles.cells[board];
        let places = places(cells);
        while cells != 0 {
            let cell_start = cells.trailing_zeros();
            cells &= cells - 1;
            let mut best = [floor; 2];
            for (worth, places) in self.buffers.worth.iter().zip(places) {
                let by_lane = &worth[(places >> cell_start & 15) as usize];
                for (best, &value) in best.iter_mut().zip(&by_lane[2 * board..]) {
                    *best = if *best > value { *best } else { value };
                }
            }
            sums = [sums[0] + best[0], sums[1] + best[1]];
        }
        sums
    }
}

/// The rows' mask for left and right, and the columns' for up and down.
#[inline(always)]
fn by_direction(rows: Mask, columns: Mask) -> WayMasks {
    WayMasks::from_le_bytes([rows, rows, columns, columns])
}
