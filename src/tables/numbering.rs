//! Gives every board of a formation a place, so that a table needs no keys.
//!
//! A move keeps the sum of the free tiles and a new tile raises it, so boards are grouped by that
//! sum into *layers*. A board is cut into its *head*, the first three rows, and its *tail*, the last
//! row. Within a layer, the boards whose tails have one sum form a *block*: for each such tail in
//! dictionary order, a *strip* of all the heads that complete the sum, in dictionary order too.
//!
//! Sums are counted in 2s here, so a new tile adds 1 or 2.

use crate::game::Board;
use crate::strategy::{Formation, WALL};
use std::array;

/// The first cell of the tail.
pub const TAIL: usize = 12;

/// What a cell adds to a sum.
pub fn worth(rank: u8) -> usize {
    if rank == WALL { 0 } else { (1 << rank) / 2 }
}

pub fn sum_of(ranks: &[u8]) -> usize {
    ranks.iter().map(|&rank| worth(rank)).sum()
}

/// A board's address in a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub layer: usize,
    pub slot: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct Block {
    pub head_sum: usize,
    pub tail_sum: usize,
    /// The slot of its first board.
    pub start: usize,
    pub heads: usize,
    pub tails: usize,
}

pub struct Numbering {
    /// The formation, turned so that the tail is its roomiest edge: the solver shares work among
    /// a block's tails. Every board that this type or the solver handles is turned in the same way.
    pub formation: Formation,
    /// For each turned cell, the cell as it is written.
    written_cells: [usize; 16],
    heads: Fillings,
    tails: Fillings,
    tail_sums: Vec<usize>,
    layer_sizes: Vec<u64>,
}

impl Numbering {
    pub fn new(written: Formation) -> Self {
        let cell_numbers = Board(array::from_fn(|cell| cell as u8));
        let turns = cell_numbers.images().map(|image| image.0.map(usize::from));
        let room = |cells: &[usize; 16]| -> usize {
            let tail = cells[TAIL..].iter();
            tail.map(|&cell| written.choices(cell)).product()
        };
        let mut written_cells = turns[0];
        for cells in turns {
            if room(&cells) > room(&written_cells) {
                written_cells = cells;
            }
        }
        let formation = Formation(written_cells.map(|cell| written.0[cell]));
        let tails = Fillings::new(&formation.0[TAIL..]);
        let tail_sums = (0..tails.ways[0].len()).filter(|&sum| tails.count(sum) > 0);
        Self {
            formation,
            written_cells,
            heads: Fillings::new(&formation.0[..TAIL]),
            tail_sums: tail_sums.collect(),
            tails,
            layer_sizes: Fillings::new(&formation.0).ways.swap_remove(0),
        }
    }

    /// Turns a board from the way in which the formation is written.
    pub fn turn(&self, written: Board) -> Board {
        Board(self.written_cells.map(|cell| written.0[cell]))
    }

    /// Undoes [`turn`](Self::turn), for any kind of cell.
    pub fn turn_back<T: Copy>(&self, turned: [T; 16]) -> [T; 16] {
        let mut written = turned;
        for (cell, value) in self.written_cells.into_iter().zip(turned) {
            written[cell] = value;
        }
        written
    }

    /// How many boards each layer has.
    pub fn layer_sizes(&self) -> &[u64] {
        &self.layer_sizes
    }

    pub fn largest_layer(&self) -> u64 {
        self.layer_sizes.iter().copied().fold(0, u64::max)
    }

    pub fn head_count(&self) -> u64 {
        self.heads.ways[0].iter().sum()
    }

    /// A layer's blocks, in the order of their slots.
    pub fn blocks(&self, layer: usize) -> impl Iterator<Item = Block> {
        let mut start = 0;
        self.tail_sums.iter().filter_map(move |&tail_sum| {
            let head_sum = layer.checked_sub(tail_sum)?;
            let block = Block {
                head_sum,
                tail_sum,
                start,
                heads: self.heads.count(head_sum),
                tails: self.tails.count(tail_sum),
            };
            start += block.heads * block.tails;
            (block.heads > 0).then_some(block)
        })
    }

    /// The place of a board that the formation holds.
    pub fn place(&self, board: Board) -> Place {
        let (head, tail) = board.0.split_at(TAIL);
        let tail_sum = sum_of(tail);
        let layer = sum_of(head) + tail_sum;
        let block = self.blocks(layer).find(|block| block.tail_sum == tail_sum);
        let block = block.expect("the board itself is in such a block");
        let slot = block.start + self.tails.order(tail) * block.heads + self.heads.order(head);
        Place { layer, slot }
    }
}

/// Counts the ways to fill a run of cells.
struct Fillings {
    /// `ways[cell][sum]` fills that cell and the later ones.
    ways: Vec<Vec<u64>>,
}

impl Fillings {
    fn new(limits: &[Option<u8>]) -> Self {
        let mut ways = vec![vec![1]];
        for limit in limits.iter().rev() {
            let limit = limit.unwrap_or(0);
            let later = &ways[0];
            let mut these = vec![0; later.len() + worth(limit)];
            for rank in 0..=limit {
                for (total, count) in these[worth(rank)..].iter_mut().zip(later) {
                    *total += count;
                }
            }
            ways.insert(0, these);
        }
        Self { ways }
    }

    fn count(&self, sum: usize) -> usize {
        self.count_from(0, sum)
    }

    fn count_from(&self, cell: usize, sum: usize) -> usize {
        self.ways[cell].get(sum).map_or(0, |&count| count as usize)
    }

    /// How many fillings with the same sum come before this one in dictionary order.
    fn order(&self, ranks: &[u8]) -> usize {
        let mut remaining = sum_of(ranks);
        let mut earlier = 0;
        for (cell, &rank) in ranks.iter().enumerate() {
            if rank != WALL {
                for lower in 0..rank {
                    earlier += self.count_from(cell + 1, remaining - worth(lower));
                }
                remaining -= worth(rank);
            }
        }
        earlier
    }
}
