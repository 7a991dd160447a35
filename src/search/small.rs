//! Searches of depth 2 and 3. They store no board, so setting up layers would cost more than the
//! search itself. The arithmetic is the layered search's, in the same order, so the values are
//! the same to the bit.
//!
//! One vector holds the whole search. Its eight lanes are the four first moves with a new 2, and
//! then the four with a new 4. In round `n`, each lane puts its tile in its `n`th empty cell.

use super::chance::{LogChance, Spawns};
use super::{Evaluate, Work};
use crate::game::FirstMoves;
use crate::game::bitboard::{Bits, CELL_BITS, empties};
use crate::rules::Rules;
use crate::simd::{Kernel, Lanes, Mask, Simd, WIDTH, WayMasks};
use std::hint::select_unpredictable;

/// The deepest search that needs no layers.
pub const SMALL_DEPTH: u32 = 3;

/// The board after a move has a tile, so at most 15 empty cells.
const MOST_ROUNDS: usize = 15;
const MOST_REPLIES: usize = MOST_ROUNDS * 4 * WIDTH;

/// Multiplying a `Mask` by this repeats it for all four directions.
const EVERY_WAY: WayMasks = 0x0101_0101;

pub struct Small {
    rules: Rules,
    simd: Simd,
    spawns: Spawns,
    buffers: Box<Buffers>,
}

#[repr(C, align(64))]
struct Buffers {
    boards: [Bits; MOST_REPLIES],
    scores: [f64; MOST_REPLIES],
    rounds: [Round; MOST_ROUNDS],
}

/// Where the replies to one round's new tiles are. A reply that is in neither mask is illegal.
#[derive(Clone, Copy, Default)]
struct Round {
    /// The lanes that still had a cell to try.
    live: Mask,
    /// The reply is the next one in the list.
    listed: WayMasks,
    /// The reply leaves the same board as in the round before, as when the two cells are
    /// neighbours in the line that slides.
    repeated: WayMasks,
}

/// The new tiles of a search, by lane.
struct NewTiles {
    afterstates: [Bits; WIDTH],
    /// The lane's tile in each of the cells that it tries. A lane that is not searched has none.
    tiles: [Bits; WIDTH],
    rounds: usize,
}

impl Small {
    pub fn new(rules: Rules, simd: Simd) -> Self {
        let buffers = Buffers {
            boards: [0; _],
            scores: [0.0; _],
            rounds: [Round::default(); _],
        };
        Self {
            rules,
            simd,
            spawns: Spawns::new(rules),
            buffers: Box::new(buffers),
        }
    }

    pub fn set_rules(&mut self, rules: Rules) {
        self.rules = rules;
        self.spawns = Spawns::new(rules);
    }

    /// Writes the legal moves' `values`, by `Direction`.
    pub fn search(
        &mut self,
        moves: &FirstMoves,
        evaluate: &Evaluate,
        depth: u32,
        values: &mut [f64; 4],
    ) -> Work {
        let ends_on_spawn = depth == 2;
        let can_spawn = self.spawns.chances(1).map(|chance| chance > 0.0);
        let mut new_tiles = NewTiles {
            afterstates: std::array::from_fn(|lane| moves.afterstates[lane % 4]),
            tiles: [0; WIDTH],
            rounds: 0,
        };
        let mut counts = [0; 4];
        for (way, count) in counts.iter_mut().enumerate() {
            let cells = self.cells_to_try(moves.afterstates[way]);
            let cells = select_unpredictable(moves.is_legal[way], cells, 0);
            *count = (cells.wrapping_mul(CELL_BITS) >> 60) as usize;
            new_tiles.tiles[way] = if can_spawn[0] { cells } else { 0 };
            new_tiles.tiles[4 + way] = if can_spawn[1] { cells << 1 } else { 0 };
            new_tiles.rounds = new_tiles.rounds.max(*count);
        }

        let sums = if ends_on_spawn {
            self.sum_spawned(&new_tiles, evaluate)
        } else {
            self.simd.run(SumBestReplies {
                new_tiles: &new_tiles,
                evaluate,
                rules: &self.rules,
                buffers: &mut self.buffers,
            })
        };

        let mut work = Work {
            nodes: 0,
            met_horizon: ends_on_spawn,
        };
        let nodes_per_spawn = if ends_on_spawn { 1 } else { 4 };
        let tiles = usize::from(can_spawn[0]) + usize::from(can_spawn[1]);
        for (way, cells) in counts.into_iter().enumerate() {
            let chances = self.spawns.chances(cells);
            let twos = if can_spawn[0] { sums[way] } else { 0.0 };
            let fours = if can_spawn[1] { sums[4 + way] } else { 0.0 };
            values[way] = twos * chances[0] + fours * chances[1];
            work.nodes += (cells * tiles * nodes_per_spawn) as u64;
            // Replies that fall below the cutoff would not be searched at any depth.
            for cost in self.spawns.costs(cells) {
                work.met_horizon |= moves.is_legal[way] & LogChance::CERTAIN.can_pay(cost);
            }
        }
        work
    }

    /// The lowest bit of each cell in which a new tile is tried.
    fn cells_to_try(&self, afterstate: Bits) -> Bits {
        let cells = empties(afterstate);
        if !self.rules.pruning.top_3_cells {
            return cells;
        }
        let mut later = cells;
        for _ in 0..3 {
            later &= later.wrapping_sub(1);
        }
        cells ^ later
    }

    /// Depth 2: for each lane, the sum of the scores of its boards with a new tile.
    fn sum_spawned(&mut self, new_tiles: &NewTiles, evaluate: &Evaluate) -> [f64; WIDTH] {
        let Buffers { boards, scores, .. } = &mut *self.buffers;
        let mut starts = [0; WIDTH + 1];
        let mut count = 0;
        for lane in 0..WIDTH {
            let mut tiles = new_tiles.tiles[lane];
            while tiles != 0 {
                let tile = tiles & tiles.wrapping_neg();
                boards[count] = new_tiles.afterstates[lane] | tile;
                tiles ^= tile;
                count += 1;
            }
            starts[lane + 1] = count;
        }
        evaluate(&boards[..count], &mut scores[..count]);
        std::array::from_fn(|lane| scores[starts[lane]..starts[lane + 1]].iter().sum())
    }
}

/// Depth 3: for each lane, the sum over its new tiles of the best reply's score.
struct SumBestReplies<'a> {
    new_tiles: &'a NewTiles,
    evaluate: &'a Evaluate<'a>,
    rules: &'a Rules,
    buffers: &'a mut Buffers,
}

impl Kernel for SumBestReplies<'_> {
    type Output = [f64; WIDTH];

    #[inline(always)]
    fn run<L: Lanes>(mut self, lanes: L) -> Self::Output {
        let count = self.list_replies(lanes);
        let Buffers { boards, scores, .. } = self.buffers;
        (self.evaluate)(&boards[..count], &mut scores[..count]);
        self.sum_best(lanes)
    }
}

impl SumBestReplies<'_> {
    /// Lists the boards that the replies leave, and gives their number.
    #[inline(always)]
    fn list_replies<L: Lanes>(&mut self, lanes: L) -> usize {
        let none = lanes.splat(0);
        let afterstates = lanes.load(&self.new_tiles.afterstates);
        let mut tiles = lanes.load(&self.new_tiles.tiles);
        let mut last_replies = [none; 4];
        let mut last_legal = 0;
        let mut count = 0;
        for round in &mut self.buffers.rounds[..self.new_tiles.rounds] {
            let tile = lanes.and(tiles, lanes.negate(tiles));
            tiles = lanes.xor(tiles, tile);
            let spawned = lanes.xor(afterstates, tile);
            let replies = lanes.slides(spawned);

            round.live = !lanes.equal(tile, none);
            let legal = !lanes.unmoved(replies, spawned) & (WayMasks::from(round.live) * EVERY_WAY);
            let same = WayMasks::from_le_bytes([
                lanes.equal(replies[0], last_replies[0]),
                lanes.equal(replies[1], last_replies[1]),
                lanes.equal(replies[2], last_replies[2]),
                lanes.equal(replies[3], last_replies[3]),
            ]);
            round.repeated = legal & last_legal & same;
            round.listed = legal & !round.repeated;

            let room = self.buffers.boards[count..].first_chunk_mut();
            lanes.compress(replies, round.listed, room.expect("each round has room"));
            count += round.listed.count_ones() as usize;
            last_replies = replies;
            last_legal = legal;
        }
        count
    }

    #[inline(always)]
    fn sum_best<L: Lanes>(&self, lanes: L) -> [f64; WIDTH] {
        // An illegal reply is worth the floor, which no turn with a legal reply falls below.
        let floor = lanes.splat_value(self.rules.loss.unwrap_or(f64::NEG_INFINITY));
        let mut sums = lanes.splat_value(0.0);
        let mut scores = [floor; 4];
        let mut used = 0;
        for round in &self.buffers.rounds[..self.new_tiles.rounds] {
            let repeated = [
                lanes.select(round.repeated, 0, scores[0], floor),
                lanes.select(round.repeated, 1, scores[1], floor),
                lanes.select(round.repeated, 2, scores[2], floor),
                lanes.select(round.repeated, 3, scores[3], floor),
            ];
            let listed = self.buffers.scores[used..].first_chunk();
            scores = lanes.expand(listed.expect("each round has room"), round.listed, repeated);
            used += round.listed.count_ones() as usize;

            let [left, right, up, down] = scores;
            let best = lanes.max(lanes.max(left, right), lanes.max(up, down));
            let with_best = lanes.add(sums, lanes.max(best, floor));
            sums = lanes.select(round.live.into(), 0, with_best, sums);
        }
        // Only a board with one empty cell can be left without a reply.
        let [left, right, up, down] = self.buffers.rounds[0].listed.to_le_bytes();
        let can_reply = left | right | up | down;
        let loss = lanes.splat_value(self.rules.loss_value());
        let mut by_lane = [0.0; WIDTH];
        lanes.store(lanes.select(can_reply.into(), 0, sums, loss), &mut by_lane);
        by_lane
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Dice;
    use crate::rules::Pruning;
    use crate::search::{Iteration, layered::Layered};
    use crate::testing::random_board;

    fn random_rules(dice: &mut Dice) -> Rules {
        Rules {
            pruning: Pruning {
                top_3_cells: dice.below(3) == 0,
                probability: [0.0, 0.002, 0.3, 0.95][dice.below(4)],
                tile_sum: dice.below(2) == 0,
            },
            loss: [None, Some(0.0), Some(-1e7)][dice.below(3)],
            four_chance: [0.1, 0.1, 0.0, 0.7, 1.0][dice.below(5)],
        }
    }

    /// Scores with no pattern and many digits, so that adding in another order shows.
    fn evaluate(boards: &[Bits], scores: &mut [f64]) {
        for (score, board) in scores.iter_mut().zip(boards) {
            *score = (board.wrapping_mul(0x2545_f491_4f6c_dd1d) >> 11) as f64 / 7e9 - 4e5;
        }
    }

    #[test]
    fn values_and_work_equal_the_layered_search_to_the_bit() {
        let mut dice = Dice::new(1, 0.1);
        let mut layered = Layered::new(random_rules(&mut dice), Simd::Scalar, 1, 8 << 20).unwrap();
        for case in 0..600 {
            let rules = random_rules(&mut dice);
            let board = random_board(&mut dice, 17);
            let moves = FirstMoves::of(board);
            let legal: Vec<usize> = moves.legal().map(|way| way as usize).collect();
            if legal.is_empty() {
                continue;
            }
            let iteration = Iteration {
                evaluate: &evaluate,
                is_late: &|| false,
                plies: if case % 3 == 0 { 1 } else { 2 },
                least_score: [f64::NEG_INFINITY, 0.0][dice.below(2)],
            };
            let afterstates: Vec<Bits> = legal.iter().map(|&way| moves.afterstates[way]).collect();
            let mut expected = vec![0.0; legal.len()];
            layered.set_rules(rules);
            let expected_work = layered.search(&iteration, &afterstates, &mut expected);
            for simd in Simd::available() {
                let mut values = [0.0; 4];
                let work = Small::new(rules, simd).search(
                    &moves,
                    &evaluate,
                    iteration.plies + 1,
                    &mut values,
                );
                assert_eq!(Some(work), expected_work, "{board} {rules:?} {simd:?}");
                for (&way, expected) in legal.iter().zip(&expected) {
                    let found = values[way].to_bits();
                    assert_eq!(found, expected.to_bits(), "{board} {rules:?} {simd:?}");
                }
            }
        }
    }
}
