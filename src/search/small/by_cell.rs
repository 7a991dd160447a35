//! A turn's replies, cell by cell. In round `n`, each lane puts its tile in its `n`th empty cell.
//! Unlike the layered search's lanes, these need not have equally many cells.

use super::replies::{List, NewTiles, Value};
use crate::game::bitboard::Bits;
use crate::search::Rules;
use crate::simd::{Kernel, Lanes, MAX_CELLS, Mask, WIDTH, WayMasks};

/// Multiplying a `Mask` by these copies it to those directions' places in `WayMasks`.
const LEFT_AND_RIGHT: WayMasks = WayMasks::from_le_bytes([1, 1, 0, 0]);
const UP_AND_DOWN: WayMasks = WayMasks::from_le_bytes([0, 0, 1, 1]);

/// Every cell but those of the last column.
const FIRST_THREE_COLUMNS: Bits = 0x0fff_0fff_0fff_0fff;

#[derive(Default)]
pub struct Buffers {
    rounds: [Round; MAX_CELLS],
}

/// Where the replies to one round's tiles are. One that is neither listed nor repeated is illegal.
#[derive(Clone, Copy, Default)]
struct Round {
    /// The lanes that still had a cell to try.
    live: Mask,
    /// The reply is the next one in the list.
    listed: WayMasks,
    /// The reply leaves the same board as it did with the tile one cell to the left (for left and
    /// right), or one cell up (for up and down).
    repeated: WayMasks,
    /// The lanes in which the cell above was tried one round ago, two rounds ago, and so on.
    above: WayMasks,
}

/// For each lane, the sum over its new tiles of the best reply's value.
pub struct SumByCell<'a, 'v> {
    pub new_tiles: &'a NewTiles,
    pub value: &'a mut Value<'v>,
    pub rules: &'a Rules,
    pub list: &'a mut List,
    pub buffers: &'a mut Buffers,
}

impl Kernel for SumByCell<'_, '_> {
    type Output = [f64; WIDTH];

    #[inline(always)]
    fn run<L: Lanes>(mut self, lanes: L) -> Self::Output {
        let count = self.list_replies(lanes);
        self.list.value(count, self.value);
        self.sum_best(lanes)
    }
}

impl SumByCell<'_, '_> {
    /// Lists the boards that the replies leave, and gives their number.
    #[inline(always)]
    fn list_replies<L: Lanes>(&mut self, lanes: L) -> usize {
        let none = lanes.splat(0);
        let afterstates = lanes.load(&self.new_tiles.afterstates);
        let mut tiles = lanes.load(&self.new_tiles.tiles);
        // Of the last four rounds, the latest first. The cell above cannot be further back.
        let mut last_tiles = [none; 4];
        let mut last_legal: [WayMasks; 4] = [0; 4];
        let mut count = 0;
        for round in &mut self.buffers.rounds[..self.new_tiles.most_cells] {
            // 1. Put in each lane's next tile, and make the four moves.
            let tile = lanes.and(tiles, lanes.negate(tiles));
            tiles = lanes.xor(tiles, tile);
            let spawned = lanes.xor(afterstates, tile);
            let replies = lanes.slides(spawned);
            round.live = !lanes.equal(tile, none);
            let live = WayMasks::from(round.live) * (LEFT_AND_RIGHT | UP_AND_DOWN);
            let legal = live & !lanes.unmoved(replies, spawned);

            // 2. A reply is known if the same move was legal with the tile next door.
            let one_left = lanes.and(lanes.shift_down(tile, 4), lanes.splat(FIRST_THREE_COLUMNS));
            let is_beside = lanes.equal(one_left, last_tiles[0]);
            let mut known = (WayMasks::from(is_beside) * LEFT_AND_RIGHT) & last_legal[0];
            round.above = lanes.unmoved(last_tiles, lanes.shift_down(tile, 16));
            for (is_under, legal) in round.above.to_le_bytes().into_iter().zip(last_legal) {
                known |= (WayMasks::from(is_under) * UP_AND_DOWN) & legal;
            }
            round.repeated = legal & known;
            round.listed = legal & !known;

            // 3. List the others.
            let room = self.list.boards[count..].first_chunk_mut();
            lanes.compress(replies, round.listed, room.expect("each round has room"));
            count += round.listed.count_ones() as usize;
            last_tiles = push_front(tile, last_tiles);
            last_legal = push_front(legal, last_legal);
        }
        count
    }

    #[inline(always)]
    fn sum_best<L: Lanes>(&self, lanes: L) -> [f64; WIDTH] {
        // An illegal reply is worth the floor, which no turn with a legal reply falls below.
        let floor = lanes.splat_value(self.rules.loss.unwrap_or(f64::NEG_INFINITY));
        let mut sums = lanes.splat_value(0.0);
        let mut last_values = [[floor; 4]; 4];
        let mut used = 0;
        for round in &self.buffers.rounds[..self.new_tiles.most_cells] {
            // 1. Take each reply's value from an earlier round, or else from the list.
            let [left, right, mut up, mut down] = last_values[0];
            for back in 1..4 {
                let [_, _, earlier_up, earlier_down] = last_values[back as usize];
                up = lanes.select(round.above, back, earlier_up, up);
                down = lanes.select(round.above, back, earlier_down, down);
            }
            let repeated = [
                lanes.select(round.repeated, 0, left, floor),
                lanes.select(round.repeated, 1, right, floor),
                lanes.select(round.repeated, 2, up, floor),
                lanes.select(round.repeated, 3, down, floor),
            ];
            let listed = self.list.values[used..].first_chunk();
            let values = lanes.expand(listed.expect("each round has room"), round.listed, repeated);
            used += round.listed.count_ones() as usize;
            last_values = push_front(values, last_values);

            // 2. The player takes the best.
            let [left, right, up, down] = values;
            let best = lanes.max(lanes.max(left, right), lanes.max(up, down));
            let with_best = lanes.add(sums, lanes.max(best, floor));
            sums = lanes.select(round.live.into(), 0, with_best, sums);
        }
        // 3. Only a board with one empty cell can be left without a reply.
        let [left, right, up, down] = self.buffers.rounds[0].listed.to_le_bytes();
        let can_reply = left | right | up | down;
        let loss = lanes.splat_value(self.rules.loss_value());
        let mut by_lane = [0.0; WIDTH];
        lanes.store(lanes.select(can_reply.into(), 0, sums, loss), &mut by_lane);
        by_lane
    }
}

#[inline(always)]
fn push_front<T: Copy>(latest: T, [first, second, third, _]: [T; 4]) -> [T; 4] {
    [latest, first, second, third]
}
