//! One turn on four boards at once.

use super::by_cell::{self, SumByCell};
use super::by_gap::{self, SumByGap};
use super::replies::{List, NewTiles, Value};
use crate::game::bitboard::{Bits, CELL_BITS, empties};
use crate::search::Rules;
use crate::search::Work;
use crate::search::chance::{LogChance, Spawns};
use crate::simd::{Simd, WIDTH};
use std::hint::select_unpredictable;

/// Which boards of a turn are given a value.
#[derive(Clone, Copy, PartialEq)]
pub enum Leaves {
    /// Those with the new tile, as at an even depth.
    NewTiles,
    Replies,
}

impl Leaves {
    #[inline]
    pub fn at(depth: u32) -> Self {
        if depth.is_multiple_of(2) {
            Self::NewTiles
        } else {
            Self::Replies
        }
    }
}

/// How replies are made, with the memory for it. Both ways give the same sums.
pub enum Method {
    ByCell(Box<by_cell::Buffers>),
    ByGap(Box<by_gap::Buffers>),
}

impl Method {
    /// Going by gaps takes a third fewer slides, but then adds up outside the vectors. That pays
    /// unless a vector is a single register, which makes slides cheap.
    pub fn quickest_with(simd: Simd) -> Self {
        if simd.has_vector_in_one_register() {
            Self::ByCell(Box::default())
        } else {
            Self::ByGap(Box::default())
        }
    }
}

pub struct TurnSearch {
    rules: Rules,
    simd: Simd,
    spawns: Spawns,
    method: Method,
    list: Box<List>,
}

impl TurnSearch {
    pub fn new(rules: Rules, simd: Simd, method: Method) -> Self {
        Self {
            rules,
            simd,
            spawns: Spawns::new(rules),
            method,
            list: List::new(),
        }
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    pub fn set_rules(&mut self, rules: Rules) {
        self.rules = rules;
        self.spawns = Spawns::new(rules);
    }

    /// Writes the `values` of the afterstates that are in use. It calls `value` once.
    pub fn search(
        &mut self,
        afterstates: &[Bits; 4],
        is_used: [bool; 4],
        leaves: Leaves,
        value: &mut Value,
        values: &mut [f64; 4],
    ) -> Work {
        let (new_tiles, counts) = self.new_tiles(afterstates, is_used);
        let sums = match leaves {
            Leaves::NewTiles => self.sum_new_tiles(&new_tiles, value),
            Leaves::Replies => self.sum_best_replies(&new_tiles, value),
        };
        self.weigh(sums, counts, is_used, leaves, values)
    }

    /// Whether a 2, and a 4, ever comes.
    #[inline(always)]
    fn can_spawn(&self) -> [bool; 2] {
        let [two_chance, four_chance] = self.spawns.chances(1);
        [two_chance > 0.0, four_chance > 0.0]
    }

    /// Chooses the cells to try, and counts them for each afterstate.
    #[inline(always)]
    pub fn new_tiles(&self, afterstates: &[Bits; 4], is_used: [bool; 4]) -> (NewTiles, [usize; 4]) {
        let can_spawn = self.can_spawn();
        let mut new_tiles = NewTiles::default();
        let mut counts = [0; 4];
        for (nth, count) in counts.iter_mut().enumerate() {
            let cells = self.cells_to_try(afterstates[nth]);
            let cells = select_unpredictable(is_used[nth], cells, 0);
            *count = (cells.wrapping_mul(CELL_BITS) >> 60) as usize;
            for (tile, can_spawn) in can_spawn.into_iter().enumerate() {
                let lane = 2 * nth + tile;
                new_tiles.afterstates[lane] = afterstates[nth];
                new_tiles.tiles[lane] = if can_spawn { cells << tile } else { 0 };
            }
            new_tiles.cells[nth] = cells;
            new_tiles.most_cells = new_tiles.most_cells.max(*count);
        }
        (new_tiles, counts)
    }

    /// Weighs each lane's sum over its cells by its chance, and counts the work.
    #[inline(always)]
    pub fn weigh(
        &self,
        sums: [f64; WIDTH],
        counts: [usize; 4],
        is_used: [bool; 4],
        leaves: Leaves,
        values: &mut [f64; 4],
    ) -> Work {
        let can_spawn = self.can_spawn();
        let mut work = Work {
            nodes: 0,
            met_horizon: leaves == Leaves::NewTiles,
        };
        let nodes_per_tile = if leaves == Leaves::Replies { 4 } else { 1 };
        let tiles = usize::from(can_spawn[0]) + usize::from(can_spawn[1]);
        for (nth, cells) in counts.into_iter().enumerate() {
            let chances = self.spawns.chances(cells);
            let twos = if can_spawn[0] { sums[2 * nth] } else { 0.0 };
            let fours = if can_spawn[1] { sums[2 * nth + 1] } else { 0.0 };
            values[nth] = twos * chances[0] + fours * chances[1];
            work.nodes += (cells * tiles * nodes_per_tile) as u64;
            // Replies that fall below the cutoff would not be searched at any depth.
            for cost in self.spawns.costs(cells) {
                work.met_horizon |= is_used[nth] & LogChance::CERTAIN.can_pay(cost);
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

    /// For each lane, the sum over its new tiles of the best reply's value.
    #[inline(always)]
    fn sum_best_replies(&mut self, new_tiles: &NewTiles, value: &mut Value) -> [f64; WIDTH] {
        let rules = &self.rules;
        let list = &mut *self.list;
        match &mut self.method {
            Method::ByCell(buffers) => self.simd.run(SumByCell {
                new_tiles,
                value,
                rules,
                list,
                buffers,
            }),
            Method::ByGap(buffers) => self.simd.run(SumByGap {
                new_tiles,
                value,
                rules,
                list,
                buffers,
            }),
        }
    }

    /// For each lane, the sum of the values of its boards with a new tile.
    fn sum_new_tiles(&mut self, new_tiles: &NewTiles, value: &mut Value) -> [f64; WIDTH] {
        let List { boards, values } = &mut *self.list;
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
        value(&boards[..count], &mut values[..count]);
        std::array::from_fn(|lane| values[starts[lane]..starts[lane + 1]].iter().sum())
    }
}
