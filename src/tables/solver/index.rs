//! What the solver works out once for a formation, so that its loops only look things up.
//!
//! A head's *order* is its place in any strip that has it.

use super::lines::{self, BROKEN, Code, Filling, fillings, head_number};
use crate::game::{Board, Direction, MAX_RANK};
use crate::strategy::{Formation, Goal, WALL};
use crate::tables::numbering::{Numbering, TAIL, sum_of};
use rayon::prelude::*;
use std::array;

/// How many heads are worked on together. Their working arrays fit the processor's nearest caches.
pub const RUN: usize = 512;

/// How many things a cell can hold, at most.
pub const DIGITS: usize = MAX_RANK as usize + 1;

pub struct Index<'a> {
    pub numbering: &'a Numbering,
    pub digit_values: [Code; 16],
    /// By their sum, the heads in order.
    pub runs: Vec<Vec<HeadRun>>,
    /// By a head's number.
    pub head_orders: Vec<u32>,
    /// By their sum, in dictionary order.
    pub tails: Vec<Vec<Filling>>,
    /// For up and down.
    pub columns: [[Column; 4]; 2],
    /// By a head's empty cells, the tails with which a move can leave it.
    afterstate_shapes: Vec<Shapes>,
}

/// A set of the 16 ways in which a tail's cells can be empty, each a bit. Empty cells alone show that
/// two boards in three follow no move, and that half follow no move and new tile.
pub type Shapes = u16;

/// Up to [`RUN`] neighbouring heads, with an array for each fact about them.
#[derive(Default)]
pub struct HeadRun {
    pub first_order: usize,
    pub numbers: Vec<u32>,
    pub empty_counts: Vec<u8>,
    /// The tails with which the head is an afterstate.
    pub afterstate_shapes: Vec<Shapes>,
    /// The tails with which it is one once a 2 or a 4 is taken out of the head.
    pub position_shapes: Vec<Shapes>,
    /// For left and right.
    pub slides: [Slides; 2],
    /// For each column, the first of its fillings that begins with the head's three cells.
    pub column_starts: [Vec<u32>; 4],
    pub spawns: Vec<Spawn>,
    pub promising: Vec<Promising>,
}

/// What a move to one side does to a run's heads, leaving out those in which it breaks the formation.
#[derive(Default)]
pub struct Slides {
    pub stays: Vec<bool>,
    pub changes: Vec<Slide>,
}

pub struct Slide {
    /// Which head of the run.
    pub head: u32,
    /// Its order after the move.
    pub order: u32,
}

/// An empty cell of a head.
pub struct Spawn {
    /// Which head of the run.
    pub head: u32,
    /// Its order with a 2 there, and with a 4.
    pub orders: [u32; 2],
}

/// A head with which the goal may hold.
pub struct Promising {
    /// Which head of the run.
    pub head: u32,
    /// Its ranks where they are written, and 0 in the tail's cells.
    pub written: [u8; 16],
    /// For each cell of the tail, a bit for each digit that rules the goal out.
    pub hopeless: [u32; 4],
}

pub struct Column {
    /// Each filling's code after the move.
    pub slid: Vec<Code>,
    /// By the tail's digit: the move breaks the formation, whatever the head is.
    pub always_breaks: Vec<bool>,
}

/// A head, as the number of each row's filling.
type Head = [u32; 3];

impl<'a> Index<'a> {
    /// About how much memory each head takes, the lists that are only used here included.
    pub const BYTES_PER_HEAD: u64 = 90;

    pub fn new(numbering: &'a Numbering, goal: &Goal) -> Self {
        let formation = &numbering.formation;
        let row = |row| fillings(formation, Direction::Left.line_cells(row));
        let rows = [row(0), row(1), row(2)];
        let (heads, head_orders) = heads_by_sum(&rows);
        let mut tails: Vec<Vec<Filling>> = Vec::new();
        for tail in row(3) {
            class_of(&mut tails, sum_of(&tail.ranks)).push(tail);
        }
        let afterstate_shapes = |head: usize| {
            let shapes = (0..16).filter(|tail| formation.follows_move(head | tail << TAIL));
            shapes.map(|shape| 1 << shape).sum::<u16>()
        };
        let mut index = Self {
            numbering,
            digit_values: lines::digit_values(formation),
            runs: Vec::new(),
            head_orders,
            tails,
            columns: [0, 1].map(|way| array::from_fn(|at| Column::new(formation, at, way))),
            afterstate_shapes: (0..1 << TAIL).map(afterstate_shapes).collect(),
        };
        let runs_of = |heads: Vec<Head>| {
            let runs = heads.chunks(RUN).enumerate();
            runs.map(|(number, heads)| index.run(&rows, heads, number * RUN, goal))
                .collect()
        };
        index.runs = heads.into_par_iter().map(runs_of).collect();
        index
    }

    pub fn head_order(&self, code: Code) -> u32 {
        self.head_orders[head_number(code) as usize]
    }

    pub fn code(&self, board: Board) -> Code {
        let digits = board.0.map(|rank| digit(rank) as Code);
        (0..16)
            .map(|cell| digits[cell] * self.digit_values[cell])
            .sum()
    }

    fn run(
        &self,
        rows: &[Vec<Filling>; 3],
        heads: &[Head],
        first_order: usize,
        goal: &Goal,
    ) -> HeadRun {
        let mut run = HeadRun {
            first_order,
            ..HeadRun::default()
        };
        for (at, head) in (0..).zip(heads) {
            let rows: [&Filling; 3] = array::from_fn(|row| &rows[row][head[row] as usize]);
            let ranks: [u8; TAIL] = bytemuck::cast(rows.map(|row| row.ranks));
            let code: Code = rows.iter().map(|row| row.code).sum();
            let empty_mask = lines::empty_mask(&ranks);
            let shapes = self.afterstate_shapes[empty_mask];
            let shapes_without = |cell: usize| self.afterstate_shapes[empty_mask | 1 << cell];
            run.numbers.push(head_number(code));
            run.empty_counts.push(empty_mask.count_ones() as u8);
            run.afterstate_shapes.push(shapes);
            let before_spawns = lines::new_cells(&ranks).map(shapes_without);
            run.position_shapes
                .push(before_spawns.fold(0, |all, shapes| all | shapes));
            for (way, slides) in run.slides.iter_mut().enumerate() {
                let slid: Code = rows.iter().map(|row| row.slid[way]).sum();
                slides.stays.push(slid == code);
                if slid != code && slid < BROKEN {
                    let order = self.head_order(slid);
                    slides.changes.push(Slide { head: at, order });
                }
            }
            for (column, starts) in run.column_starts.iter_mut().enumerate() {
                starts.push(column_start(&self.numbering.formation, &ranks, column));
            }
            if shapes != 0 {
                run.spawns
                    .extend(lines::empty_cells(&ranks).map(|cell| {
                        Spawn {
                            head: at,
                            orders: [1, 2]
                                .map(|rank| self.head_order(code + rank * self.digit_values[cell])),
                        }
                    }));
                run.promising.extend(self.promising(at, &ranks, goal));
            }
        }
        run
    }

    /// Rules out most boards a head at a time, since computing the goal costs more than all else.
    fn promising(&self, head: u32, ranks: &[u8; TAIL], goal: &Goal) -> Option<Promising> {
        let known = array::from_fn(|cell| ranks.get(cell).copied());
        if !goal.may_hold(self.numbering.turn_back(known)) {
            return None;
        }
        let mut hopeless = [0; 4];
        for cell in TAIL..16 {
            let Some(limit) = self.numbering.formation.0[cell] else {
                continue;
            };
            let mut known = known;
            for rank in 0..=limit {
                known[cell] = Some(rank);
                if !goal.may_hold(self.numbering.turn_back(known)) {
                    hopeless[cell - TAIL] |= 1 << rank;
                }
            }
        }
        Some(Promising {
            head,
            written: self
                .numbering
                .turn_back(known.map(|rank| rank.unwrap_or(0))),
            hopeless,
        })
    }
}

/// The heads of each sum in order, and each head's order by its number.
fn heads_by_sum([firsts, seconds, thirds]: &[Vec<Filling>; 3]) -> (Vec<Vec<Head>>, Vec<u32>) {
    let mut heads: Vec<Vec<Head>> = Vec::new();
    let mut orders = Vec::with_capacity(firsts.len() * seconds.len() * thirds.len());
    for (a, first) in (0..).zip(firsts) {
        for (b, second) in (0..).zip(seconds) {
            let sum = sum_of(&first.ranks) + sum_of(&second.ranks);
            for (c, third) in (0..).zip(thirds) {
                let class = class_of(&mut heads, sum + sum_of(&third.ranks));
                orders.push(class.len() as u32);
                class.push([a, b, c]);
            }
        }
    }
    (heads, orders)
}

fn class_of<T>(by_sum: &mut Vec<Vec<T>>, sum: usize) -> &mut Vec<T> {
    if by_sum.len() <= sum {
        by_sum.resize_with(sum + 1, Vec::new);
    }
    &mut by_sum[sum]
}

/// A rank as a digit of a code.
pub fn digit(rank: u8) -> usize {
    if rank == WALL { 0 } else { rank.into() }
}

fn column_start(formation: &Formation, head: &[u8; TAIL], column: usize) -> u32 {
    let mut number = 0;
    for cell in [column, column + 4, column + 8] {
        number = (number + digit(head[cell])) * formation.choices(cell + 4);
    }
    number as u32
}

impl Column {
    fn new(formation: &Formation, column: usize, way: usize) -> Self {
        let all = fillings(formation, Direction::Up.line_cells(column));
        let slid = || all.iter().map(|filling| filling.slid[way]);
        let digits = formation.choices(TAIL + column);
        let always_breaks = |digit| {
            slid()
                .skip(digit)
                .step_by(digits)
                .all(|code| code == BROKEN)
        };
        Self {
            slid: slid().collect(),
            always_breaks: (0..digits).map(always_breaks).collect(),
        }
    }
}
