//! Finds the boards that good play meets, which are all that a table with `keep` stores.
//!
//! It plays every game at once, from the empty board up, a layer at a time. Each board carries its
//! *weight*: the chance that a game passes through it. The lightest are dropped.

use super::index::Index;
use super::layer::Slots;
use crate::error::Result;
use crate::game::Board;
use crate::strategy::Goal;
use crate::tables::numbering::Place;
use crate::tables::page::Chance;
use rayon::prelude::*;
use std::mem;

/// How often a move that is not the best is followed too. The search hands a table positions that
/// the table would not have played into.
const STRAYING: f32 = 0.02;

/// About how much memory the walk takes for each board that a layer keeps.
pub const BYTES_PER_KEPT_BOARD: u64 = 1000;

#[derive(Clone, Copy)]
struct Position {
    board: Board,
    weight: f32,
}

#[derive(Clone, Copy)]
struct Afterstate {
    board: Board,
    slot: u32,
    chance: Chance,
    /// The weight of the positions that need its chance to choose their move.
    asked: f32,
    /// The weight of those that choose it.
    played: f32,
}

/// Hands each layer's kept slots, in order, and their chances to `kept`, which may stop the work.
pub fn follow_good_play(
    index: &Index,
    goal: &Goal,
    four_chance: f64,
    keep: usize,
    chance_at: impl Fn(Place) -> Chance + Sync,
    mut kept: impl FnMut(usize, &[(usize, Chance)]) -> Result<()>,
) -> Result<()> {
    let numbering = index.numbering;
    let mut slots = Slots::new(index);
    let empty = numbering.formation.empty_board();
    // The positions of this layer and of the next two.
    let mut waiting: [Vec<Position>; 3] = Default::default();
    spawn(&mut waiting, empty, 1.0, four_chance as f32);
    for (layer, &size) in numbering.layer_sizes().iter().enumerate() {
        if size > 0 {
            slots.move_to(index, layer);
            let positions = heaviest_positions(mem::take(&mut waiting[0]), keep);
            let locate = |board: Board| {
                let code = index.code(board);
                let slot = slots.strip_start(code) + index.head_order(code) as usize;
                (slot as u32, chance_at(Place { layer, slot }))
            };
            let moves = positions
                .par_iter()
                .flat_map_iter(|&position| moves_of(index, position, locate));
            let mut afterstates = heaviest_afterstates(moves.collect(), keep);
            let entries: Vec<_> = afterstates
                .iter()
                .map(|after| (after.slot as usize, after.chance))
                .collect();
            kept(layer, &entries)?;

            afterstates.retain(|after| after.played > 0.0);
            let written = |after: &Afterstate| Board(numbering.turn_back(after.board.0));
            let boards: Vec<Board> = afterstates.iter().map(written).collect();
            goal.find(&boards, |found| afterstates[found].played = 0.0);
            for after in afterstates {
                spawn(&mut waiting, after.board, after.played, four_chance as f32);
            }
        }
        waiting.rotate_left(1);
    }
    Ok(())
}

fn spawn(waiting: &mut [Vec<Position>; 3], board: Board, weight: f32, four_chance: f32) {
    let share = weight / board.empty_cells().count() as f32;
    for (rank, chance) in [(1, 1.0 - four_chance), (2, four_chance)] {
        let weight = share * chance;
        if weight > 0.0 {
            for cell in board.empty_cells() {
                let mut board = board;
                board.0[cell] = rank;
                waiting[usize::from(rank)].push(Position { board, weight });
            }
        }
    }
}

/// The boards that a position's moves leave, if they keep the formation.
fn moves_of(
    index: &Index,
    position: Position,
    locate: impl Fn(Board) -> (u32, Chance),
) -> Vec<Afterstate> {
    let mut moves = Vec::with_capacity(4);
    for (_, board) in position.board.moves() {
        if index.numbering.formation.holds(board) {
            let (slot, chance) = locate(board);
            moves.push(Afterstate {
                board,
                slot,
                chance,
                asked: position.weight,
                played: 0.0,
            });
        }
    }
    let best = moves
        .iter()
        .map(|after| after.chance)
        .max()
        .unwrap_or_default();
    let ties = moves.iter().filter(|after| after.chance == best).count();
    for after in &mut moves {
        if after.chance == best {
            after.played = position.weight / ties as f32;
        } else {
            let merit = (after.chance.value() / best.value()) as f32;
            after.played = position.weight * STRAYING * merit;
        }
    }
    moves
}

// The sorts below are stable, so weights are added in one order on any number of threads.

fn heaviest_positions(mut positions: Vec<Position>, keep: usize) -> Vec<Position> {
    positions.par_sort_by_key(|position| u128::from_be_bytes(position.board.0));
    positions.dedup_by(|copy, first| {
        let is_copy = copy.board == first.board;
        if is_copy {
            first.weight += copy.weight;
        }
        is_copy
    });
    retain_heaviest(&mut positions, keep, |position| position.weight);
    positions
}

fn heaviest_afterstates(mut afterstates: Vec<Afterstate>, keep: usize) -> Vec<Afterstate> {
    afterstates.par_sort_by_key(|after| after.slot);
    afterstates.dedup_by(|copy, first| {
        let is_copy = copy.slot == first.slot;
        if is_copy {
            first.asked += copy.asked;
            first.played += copy.played;
        }
        is_copy
    });
    retain_heaviest(&mut afterstates, keep, |after| after.asked);
    afterstates
}

/// Leaves at most `keep` items, in their order.
fn retain_heaviest<T>(items: &mut Vec<T>, keep: usize, weight: impl Fn(&T) -> f32) {
    if items.len() > keep {
        let mut weights: Vec<f32> = items.iter().map(&weight).collect();
        let heaviest_dropped = *weights
            .select_nth_unstable_by(keep, |x, y| y.total_cmp(x))
            .1;
        items.retain(|item| weight(item) > heaviest_dropped);
    }
}
