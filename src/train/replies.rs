//! Values every move of many positions at once, with no search.

use crate::game::bitboard::Bits;
use crate::learned::image::FILLER;
use crate::learned::logit::Logit;
use crate::learned::lookup::Lookup;
use crate::learned::network::{Network, Row};
use crate::learned::vector::Lanes;
use crate::simd::{Simd, WIDTH, for_each_moves};
use std::hint::select_unpredictable;

pub const MAX_POSITIONS: usize = 5 * WIDTH;
/// Enough for all moves. With an odd number of cache lines to a term, the terms spread over the
/// cache's sets.
const MAX_BOARDS: usize = 176;
/// The place of an illegal move. No logit is worse than the one there.
const ILLEGAL: u8 = u8::MAX;
const HASH_BITS: u32 = 10;

/// A move, by the board that it leaves.
#[derive(Clone, Copy)]
pub struct Reply {
    pub board: Bits,
    pub logit: Logit,
}

pub struct Replies {
    /// The distinct boards that the moves leave, and their logits.
    boards: [Bits; 256],
    logits: [Logit; 256],
    /// For each position and move, its place among those.
    places: [[u8; 4]; MAX_POSITIONS],
    /// The place of the latest board with each hash.
    seen: [u8; 1 << HASH_BITS],
    lookup: Lookup<MAX_BOARDS>,
    first_cell_row: Row,
}

impl Replies {
    pub fn new(first_cell_row: Row) -> Box<Self> {
        Box::new(Self {
            boards: [FILLER; _],
            logits: [Logit(i32::MAX); _],
            places: [[ILLEGAL; 4]; _],
            seen: [ILLEGAL; _],
            lookup: Lookup::new(),
            first_cell_row,
        })
    }

    /// Values the moves of up to `MAX_POSITIONS` positions.
    #[inline(always)]
    pub fn value<L: Lanes>(&mut self, lanes: L, simd: Simd, network: &Network, positions: &[Bits]) {
        let count = self.list(simd, positions);
        self.lookup.find(network, &self.boards[..count]);
        for (board, logit) in self.logits[..count].iter_mut().enumerate() {
            *logit = self
                .lookup
                .logit(lanes, network, self.first_cell_row, board, |_, _| {});
        }
    }

    /// Fills in the boards and their places, and gives their number.
    #[inline(always)]
    fn list(&mut self, simd: Simd, positions: &[Bits]) -> usize {
        let mut count: u8 = 0;
        let mut all_places = self.places.iter_mut();
        for_each_moves(
            simd,
            positions,
            #[inline(always)]
            |position, moves| {
                let places = all_places.next().expect("there is room for each position");
                for (board, place) in moves.into_iter().zip(places) {
                    let hash = board.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - HASH_BITS);
                    let seen = &mut self.seen[hash as usize];
                    let is_new = (*seen >= count) | (self.boards[usize::from(*seen)] != board);
                    let is_legal = board != position;
                    self.boards[usize::from(count)] = board;
                    *seen = select_unpredictable(is_new, count, *seen);
                    *place = select_unpredictable(is_legal, *seen, ILLEGAL);
                    count += u8::from(is_legal & is_new);
                }
            },
        );
        count.into()
    }

    /// The safest move of a position, or `None` if the game is lost.
    #[inline(always)]
    pub fn best(&self, position: usize) -> Option<Reply> {
        self.at(self.best_place(position))
    }

    /// That move's logit, or certain death.
    #[inline(always)]
    pub fn best_logit(&self, position: usize) -> Logit {
        self.logits[usize::from(self.best_place(position))]
    }

    #[inline(always)]
    fn best_place(&self, position: usize) -> u8 {
        let logit = |place: u8| self.logits[usize::from(place)];
        let [mut best, others @ ..] = self.places[position];
        for place in others {
            best = select_unpredictable(logit(place) < logit(best), place, best);
        }
        best
    }

    /// The legal moves of a position.
    #[inline(always)]
    pub fn all(&self, position: usize) -> impl Iterator<Item = Reply> {
        let places = self.places[position].into_iter();
        places.filter_map(|place| self.at(place))
    }

    #[inline(always)]
    fn at(&self, place: u8) -> Option<Reply> {
        (place != ILLEGAL).then_some(Reply {
            board: self.boards[usize::from(place)],
            logit: self.logits[usize::from(place)],
        })
    }
}
