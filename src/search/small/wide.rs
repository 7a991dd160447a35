//! One turn's replies on wide boards, a board at a time.

use super::replies::{MAX_REPLIES, NewTiles};
use crate::game::wide::{SLID_LINES, Slides};
use crate::game::{Board, Spawn, bitboard::Bits};
use crate::search::Evaluate;
use crate::search::Rules;
use crate::simd::WIDTH;
use std::hint::select_unpredictable;

/// A power of two with room for every reply, and for `ILLEGAL`.
const SIZE: usize = (MAX_REPLIES + 2).next_power_of_two();
/// The place in the list that stands for an illegal move.
const ILLEGAL: u16 = 0;

/// The boards that end the turn, and their scores.
pub struct WideList {
    boards: [Board; SIZE],
    scores: [f64; SIZE],
}

impl WideList {
    pub fn new() -> Box<Self> {
        Box::new(Self {
            boards: [Board::default(); _],
            scores: [0.0; _],
        })
    }

    /// For each lane, the sum over its new tiles of the best reply's score.
    pub fn sum_best_replies(
        &mut self,
        afterstates: &[Board; 4],
        new_tiles: &NewTiles,
        rules: &Rules,
        evaluate: &Evaluate<Board>,
    ) -> [f64; WIDTH] {
        // 1. List the replies. By lane, cell and way, `places` says where each is.
        let table = &**SLID_LINES;
        let mut places = [[[ILLEGAL; 4]; 16]; WIDTH];
        let mut count = 1;
        for (nth, &afterstate) in afterstates.iter().enumerate() {
            let slides = Slides::of(afterstate, table);
            for tile in 0..2 {
                let places = &mut places[2 * nth + tile];
                for cell in cells(new_tiles.tiles[2 * nth + tile]) {
                    let replies = slides.after_spawn(cell, tile as u32 + 1, table);
                    // A move gives the same reply as with the spawn next door, if it was legal there.
                    // Both cells are in range, and one that has had no spawn has no legal move.
                    let beside = places[cell - usize::from(!cell.is_multiple_of(4))];
                    let above = places[(cell + 12) % 16];
                    for (way, known) in [beside[0], beside[1], above[2], above[3]]
                        .into_iter()
                        .enumerate()
                    {
                        let reply = &mut self.boards[usize::from(count) % SIZE];
                        slides.write_reply(way, cell, replies.lines[way], reply);
                        let is_legal = replies.legal >> (8 * way) & 1 == 1;
                        let place = select_unpredictable(known == ILLEGAL, count, known);
                        places[cell][way] = select_unpredictable(is_legal, place, ILLEGAL);
                        count += u16::from(is_legal & (known == ILLEGAL));
                    }
                }
            }
        }

        // 2. Score them, and add up the best.
        let listed = 1..usize::from(count);
        evaluate(&self.boards[listed.clone()], &mut self.scores[listed]);
        let floor = rules.loss.unwrap_or(f64::NEG_INFINITY);
        self.scores[usize::from(ILLEGAL)] = floor;
        let max = |x: f64, y: f64| if x > y { x } else { y };
        std::array::from_fn(|lane| {
            let mut sum = 0.0;
            for cell in cells(new_tiles.tiles[lane]) {
                let places = places[lane][cell];
                let [a, b, c, d] = places.map(|place| self.scores[usize::from(place) % SIZE]);
                let best = max(max(max(a, b), max(c, d)), floor);
                sum += if places == [ILLEGAL; 4] {
                    rules.loss_value()
                } else {
                    best
                };
            }
            sum
        })
    }

    /// For each lane, the sum of the scores of its boards with a new tile.
    pub fn sum_new_tiles(
        &mut self,
        afterstates: &[Board; 4],
        new_tiles: &NewTiles,
        evaluate: &Evaluate<Board>,
    ) -> [f64; WIDTH] {
        let mut starts = [0; WIDTH + 1];
        let mut count = 0;
        for lane in 0..WIDTH {
            let rank = lane as u8 % 2 + 1;
            for cell in cells(new_tiles.tiles[lane]) {
                self.boards[count] = afterstates[lane / 2].with(Spawn { cell, rank });
                count += 1;
            }
            starts[lane + 1] = count;
        }
        evaluate(&self.boards[..count], &mut self.scores[..count]);
        std::array::from_fn(|lane| self.scores[starts[lane]..starts[lane + 1]].iter().sum())
    }
}

/// The cells of a bitboard that has one bit in each of its tiles.
#[inline(always)]
fn cells(mut tiles: Bits) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let cell = (tiles != 0).then(|| tiles.trailing_zeros() as usize / 4)?;
        tiles &= tiles - 1;
        Some(cell)
    })
}
