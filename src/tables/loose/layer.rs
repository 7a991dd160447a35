//! What a round knows of one layer, and its bytes in the journal.

use super::boards::{MOVER, Mover};
use super::map::BoardMap;
use crate::game::bitboard::{Bits, count_empty, empties};
use crate::tables::page::Chance;
use bytemuck::{cast_slice, pod_collect_to_vec, pod_read_unaligned};
use std::iter::repeat;

/// What a board takes in the journal, in a [`Layer`] and its [`Values`], if the boards lie far apart.
pub const BYTES_PER_BOARD: u64 = 16;

/// The first three cells are mostly walls, so these bits of a gap between boards are mostly 0.
const WALL_BITS: u32 = 12;

/// The boards of one tile sum that a round keeps.
#[derive(Default)]
pub struct Layer {
    /// Afterstates. Those on which play goes on come first, in order, and then those at the goal.
    pub boards: Vec<Bits>,
    pub unfinished: usize,
    /// The chance that a game passes through each.
    pub weights: Vec<f32>,
    /// The guide's, for each.
    pub guesses: Vec<f32>,
    /// Lighter boards were dropped. It is 0 until a layer has had too many.
    pub least_weight: f32,
    /// The highest `least_weight` of this layer and the earlier ones.
    pub highest_least_weight: f32,
}

impl Layer {
    pub fn to_bytes(&self) -> Vec<u8> {
        // A weight needs its range more than its digits, so it keeps the upper half of its bits.
        let upper_half = |weight: &f32| ((weight.to_bits() + 0x8000) >> 16) as u16;
        let numbers: Vec<[u16; 2]> = (self.weights.iter().zip(&self.guesses))
            .map(|(weight, &guess)| [upper_half(weight), Chance::new(guess).0])
            .collect();
        let head = [
            self.boards.len() as u32,
            self.unfinished as u32,
            self.least_weight.to_bits(),
            self.highest_least_weight.to_bits(),
        ];
        let mut bytes = [cast_slice::<_, u8>(&head), cast_slice(&numbers)].concat();
        // The boards are mostly in order, so the gaps between them take fewer bytes.
        let mut last = 0;
        for &board in &self.boards {
            let gap = board.wrapping_sub(last);
            for part in [gap >> WALL_BITS, gap % (1 << WALL_BITS)] {
                leb128::write::unsigned(&mut bytes, part).expect("a Vec has room");
            }
            last = board;
        }
        bytes
    }

    pub fn from_bytes(bytes: &[u8]) -> Self {
        let (head, rest) = bytes.split_at(size_of::<[u32; 4]>());
        let [count, unfinished, least, highest]: [u32; 4] = pod_read_unaligned(head);
        let (numbers, mut gaps) = rest.split_at(count as usize * size_of::<[u16; 2]>());
        let mut board: Bits = 0;
        let mut part =
            || leb128::read::unsigned(&mut gaps).expect("the journal checks its records");
        let next_board = |_| {
            let (high, low) = (part(), part());
            board = board.wrapping_add(high << WALL_BITS | low);
            board
        };
        let numbers: Vec<[u16; 2]> = pod_collect_to_vec(numbers);
        let widen = |&[weight, guess]: &[u16; 2]| {
            let weight = f32::from_bits(u32::from(weight) << 16);
            (weight, Chance(guess).value() as f32)
        };
        let (weights, guesses) = numbers.iter().map(widen).unzip();
        Self {
            boards: (0..count).map(next_board).collect(),
            unfinished: unfinished as usize,
            weights,
            guesses,
            least_weight: f32::from_bits(least),
            highest_least_weight: f32::from_bits(highest),
        }
    }
}

/// What a board is worth.
#[derive(Clone, Copy, Default)]
pub struct Value {
    /// Its chance, with a guess wherever play leaves the boards that were kept. It chooses moves.
    pub estimate: f32,
    /// Its chance with 0 there, which is a lower bound.
    pub bound: f32,
}

impl Value {
    pub const CERTAIN: Self = Self {
        estimate: 1.0,
        bound: 1.0,
    };

    pub fn rounded(self) -> [u16; 2] {
        [self.estimate, self.bound].map(|chance| Chance::new(chance).0)
    }

    pub fn from_rounded(rounded: [u16; 2]) -> Self {
        let [estimate, bound] = rounded.map(|chance| Chance(chance).value() as f32);
        Self { estimate, bound }
    }
}

/// What the boards of a [`Layer`] are worth.
pub struct Values {
    /// For the unfinished ones. The others are certain.
    pub by_board: Vec<Value>,
    /// The mean of all, by weight.
    pub mean: Value,
    /// What turns the guide's guess into an estimate, on average.
    pub scale: f32,
}

impl Default for Values {
    fn default() -> Self {
        Self {
            by_board: Vec::new(),
            mean: Value::default(),
            scale: 1.0,
        }
    }
}

impl Values {
    pub fn to_bytes(&self) -> Vec<u8> {
        let head = [self.mean.estimate, self.mean.bound, self.scale];
        let rounded: Vec<[u16; 2]> = self.by_board.iter().map(|value| value.rounded()).collect();
        let parts: [&[u8]; 2] = [cast_slice(&head), cast_slice(&rounded)];
        parts.concat()
    }

    pub fn from_bytes(bytes: &[u8]) -> Self {
        let (head, rest) = bytes.split_at(size_of::<[f32; 3]>());
        let [estimate, bound, scale]: [f32; 3] = pod_read_unaligned(head);
        let rounded: Vec<[u16; 2]> = pod_collect_to_vec(rest);
        Self {
            by_board: rounded.into_iter().map(Value::from_rounded).collect(),
            mean: Value { estimate, bound },
            scale,
        }
    }
}

/// A layer's values, ready to be looked up.
pub struct Known {
    pub values: BoardMap<Value>,
    pub mean: Value,
    pub scale: f32,
}

impl Known {
    pub fn new(layer: &Layer, values: Values) -> Self {
        let by_board = values.by_board.into_iter().chain(repeat(Value::CERTAIN));
        Self {
            values: BoardMap::of(&layer.boards, by_board),
            mean: values.mean,
            scale: values.scale,
        }
    }
}

impl Default for Known {
    fn default() -> Self {
        Self::new(&Layer::default(), Values::default())
    }
}

/// Afterstates that are expanded together. Their lookups are fetched ahead, and must fit the cache.
pub const BATCH: usize = 32;

/// An afterstate with a new tile.
pub struct Position {
    /// The afterstate's place in its batch.
    pub parent: usize,
    /// That of this new tile.
    pub chance: f32,
    pub moves: [Bits; 4],
}

/// The positions that a new tile of this rank makes of each board. Their moves are about to be
/// looked up in `known`.
pub fn positions(boards: &[Bits], rank: Bits, four_chance: f32, known: &Known) -> Vec<Position> {
    let rank_chance = if rank == 1 {
        1.0 - four_chance
    } else {
        four_chance
    };
    if rank_chance == 0.0 {
        return Vec::new();
    }
    let mover: &Mover = &MOVER;
    let mut positions = Vec::with_capacity(6 * boards.len());
    for (parent, &board) in boards.iter().enumerate() {
        let chance = rank_chance / count_empty(board) as f32;
        let mut cells = empties(board);
        while cells != 0 {
            let moves = mover.moves(board | rank << cells.trailing_zeros());
            for after in moves {
                known.values.prefetch(after);
            }
            positions.push(Position {
                parent,
                chance,
                moves,
            });
            cells &= cells - 1;
        }
    }
    positions
}
