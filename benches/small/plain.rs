//! The baseline: expectimax as most 2048 bots write it. It is a recursion over a 64-bit board, with
//! row tables for moves and scores, and no cache or pruning.
//!
//! Its heuristic is that of `strategies/macroxue.strat`. It draws new tiles and adds up values as
//! augur does, so both play the very same games. Only the few moves on the `loss` floor are augur's.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

/// Four bits a cell, the first cell lowest.
type Board = u64;
type Table<T> = Box<[T; 65536]>;

const LOSS: f64 = -4_194_304.0;
const FOUR_CHANCE: f64 = 0.1;

pub struct Plain {
    left: Table<u16>,
    right: Table<u16>,
    /// A line slid towards its start and its end, laid out as the first column.
    up: Table<Board>,
    down: Table<Board>,
    scores: Table<f64>,
}

impl Plain {
    pub fn new() -> Self {
        let right = |line| {
            let [a, b, c, d] = line;
            let [d, c, b, a] = slide([d, c, b, a]);
            [a, b, c, d]
        };
        Self {
            left: table(|line| lay_out(slide(line), 4) as u16),
            right: table(|line| lay_out(right(line), 4) as u16),
            up: table(|line| lay_out(slide(line), 16)),
            down: table(|line| lay_out(right(line), 16)),
            scores: table(line_score),
        }
    }

    /// Plays a whole game, and gives the number of moves. Where no move is worth more than a loss,
    /// `on_floor` gives the board after the move to play.
    pub fn play(&self, seed: u64, depth: u32, on_floor: &mut dyn FnMut(Board) -> Board) -> u64 {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let first_tile = spawn(0, &mut random);
        let mut board = spawn(first_tile, &mut random);
        let mut moves = 0;
        loop {
            let mut best = board;
            let mut best_value = f64::NEG_INFINITY;
            for after in self.slides(board) {
                if after != board {
                    let value = self.after_move(after, depth - 1);
                    if value > best_value {
                        (best, best_value) = (after, value);
                    }
                }
            }
            if best == board {
                return moves;
            }
            if depth > 1 && best_value < LOSS + 1e-5 {
                best = on_floor(board);
            }
            board = spawn(best, &mut random);
            moves += 1;
        }
    }

    /// Up, left, right and down: the order in which augur breaks ties.
    #[inline(always)]
    fn slides(&self, board: Board) -> [Board; 4] {
        let columns = transpose(board);
        let mut slid = [0; 4];
        for line in 0..4 {
            let row = usize::from((board >> (16 * line)) as u16);
            let column = usize::from((columns >> (16 * line)) as u16);
            slid[0] |= self.up[column] << (4 * line);
            slid[2] |= Board::from(self.right[row]) << (16 * line);
            slid[3] |= self.down[column] << (4 * line);
            slid[1] |= Board::from(self.left[row]) << (16 * line);
        }
        slid
    }

    #[inline(always)]
    fn score(&self, board: Board) -> f64 {
        let rows = |board: Board| {
            let row = |shift: u32| self.scores[usize::from((board >> shift) as u16)];
            (row(0) + row(16)) + (row(32) + row(48))
        };
        rows(board) + rows(transpose(board))
    }

    #[inline(always)]
    fn after_move(&self, board: Board, plies: u32) -> f64 {
        if plies == 0 {
            self.score(board)
        } else {
            self.expected(board, plies)
        }
    }

    fn expected(&self, board: Board, plies: u32) -> f64 {
        let mut free = empties(board);
        let cells = f64::from(free.count_ones());
        let mut twos = 0.0;
        let mut fours = 0.0;
        while free != 0 {
            let two = free & free.wrapping_neg();
            twos += self.best_reply(board | two, plies - 2);
            fours += self.best_reply(board | two << 1, plies - 2);
            free ^= two;
        }
        twos * ((1.0 - FOUR_CHANCE) / cells) + fours * (FOUR_CHANCE / cells)
    }

    #[inline(always)]
    fn best_reply(&self, board: Board, plies: u32) -> f64 {
        let mut best = LOSS;
        for after in self.slides(board) {
            if after != board {
                let value = self.after_move(after, plies);
                best = if value > best { value } else { best };
            }
        }
        best
    }
}

fn table<T: std::fmt::Debug>(entry: impl Fn([u64; 4]) -> T) -> Table<T> {
    let line = |bits: u64| [0, 4, 8, 12].map(|shift| bits >> shift & 15);
    let entries: Box<[T]> = (0..65536).map(|bits| entry(line(bits))).collect();
    entries.try_into().expect("one entry for each line")
}

fn slide(line: [u64; 4]) -> [u64; 4] {
    let mut tiles = line.into_iter().filter(|&rank| rank > 0).peekable();
    std::array::from_fn(|_| match tiles.next() {
        Some(rank) if tiles.next_if_eq(&rank).is_some() => (rank + 1).min(15),
        Some(rank) => rank,
        None => 0,
    })
}

/// The cells of a line, `step` bits apart.
fn lay_out([a, b, c, d]: [u64; 4], step: u32) -> Board {
    a | b << step | c << (2 * step) | d << (3 * step)
}

fn line_score(line: [u64; 4]) -> f64 {
    let [a, b, c, d] = line.map(|rank| (rank << rank) as f64);
    let pair = |x: f64, y: f64| {
        let order = if x >= y { x + y } else { 12.0 * (x - y) };
        order + if x == y { x } else { 0.0 }
    };
    a + pair(a, b) + pair(b, c) + pair(c, d)
}

#[inline(always)]
fn transpose(board: Board) -> Board {
    let cells = (board ^ board >> 12) & 0x0000_f0f0_0000_f0f0;
    let board = board ^ cells ^ cells << 12;
    let blocks = (board ^ board >> 24) & 0x0000_0000_ff00_ff00;
    board ^ blocks ^ blocks << 24
}

/// The lowest bit of every empty cell.
#[inline(always)]
fn empties(board: Board) -> Board {
    !(board | board >> 1 | board >> 2 | board >> 3) & 0x1111_1111_1111_1111
}

#[inline(always)]
fn spawn(board: Board, random: &mut Xoshiro256PlusPlus) -> Board {
    let mut free = empties(board);
    let nth = (u128::from(random.next_u64()) * u128::from(free.count_ones())) >> 64;
    for _ in 0..nth as u32 {
        free &= free - 1;
    }
    let fraction = (random.next_u64() >> 11) as f64 / (1_u64 << 53) as f64;
    board | (free & free.wrapping_neg()) << u32::from(fraction < FOUR_CHANCE)
}
