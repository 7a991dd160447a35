use super::Board;
use super::bitboard::{self, Bits};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

/// The original game's chance that a new tile is a 4.
pub const FOUR_CHANCE: f64 = 0.1;

/// A new tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spawn {
    /// In reading order, from 0 to 15.
    pub cell: usize,
    /// 1 for a 2, and 2 for a 4.
    pub rank: u8,
}

impl Spawn {
    /// The one new tile that turns `before` into `after`, if that is all that differs.
    pub fn between(before: Board, after: Board) -> Option<Self> {
        let cell = before.empty_cells().find(|&cell| after.0[cell] != 0)?;
        let spawn = Self {
            cell,
            rank: after.0[cell],
        };
        (spawn.rank <= 2 && before.with(spawn) == after).then_some(spawn)
    }
}

/// The seeded source of new tiles. Its stream is a promise, pinned by a test.
#[derive(Clone, Debug)]
pub struct Dice {
    generator: Xoshiro256PlusPlus,
    four_chance: f64,
}

impl Dice {
    pub fn new(seed: u64, four_chance: f64) -> Self {
        Self {
            generator: Xoshiro256PlusPlus::seed_from_u64(seed),
            four_chance,
        }
    }

    /// A number from 0 to `count - 1`.
    #[inline]
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.generator.next_u64()) * count as u128) >> 64) as usize
    }

    /// A new tile for a board, unless it is full.
    pub fn spawn(&mut self, board: Board) -> Option<Spawn> {
        let nth = self.below(board.empty_cells().count());
        let rank = self.rank();
        let cell = board.empty_cells().nth(nth)?;
        Some(Spawn { cell, rank })
    }

    /// The tile that `spawn` would give, for a bitboard that a legal move has left.
    #[inline(always)]
    pub fn spawn_after_move(&mut self, board: Bits) -> Spawn {
        let nth = self.below(bitboard::count_empty(board));
        Spawn {
            cell: bitboard::nth_empty(board, nth),
            rank: self.rank(),
        }
    }

    /// Passes over this many new tiles. Each takes two draws, whatever the board.
    pub fn skip_spawns(&mut self, count: u64) {
        for _ in 0..count {
            self.below(1);
            self.rank();
        }
    }

    #[inline]
    fn rank(&mut self) -> u8 {
        let fraction = (self.generator.next_u64() >> 11) as f64 / (1_u64 << 53) as f64;
        1 + u8::from(fraction < self.four_chance)
    }

    /// The two tiles that a game starts with.
    pub fn opening(&mut self) -> Board {
        let mut board = Board::default();
        for _ in 0..2 {
            let spawn = self.spawn(board).expect("the board is not full");
            board = board.with(spawn);
        }
        board
    }
}
