//! Finds the boards of a layer that are worth keeping, by playing every game at once.
//!
//! A board's weight goes to its new tiles, and from each mostly to the move that looks best. A
//! little strays to the other moves, so that the next round knows more about them.

use super::boards::Rules;
use super::guide::{Guide, TRUST_IN_GUESS, scaled};
use super::layer::{BATCH, Known, Layer, Value, positions};
use super::map::BoardMap;
use crate::game::bitboard::Bits;
use rayon::prelude::*;

/// The doubt about any move's estimate, as a share of the best one's.
const DOUBT: f32 = 0.0015;
/// More doubt, as a share of how far a move is below the layer's mean. In danger the guide errs most.
const DOUBT_IN_DANGER: f32 = 0.08;
/// A known move that keeps this much of its parent's guess spares the guide a look at the others.
const GOOD_ENOUGH: f32 = 0.9;

// These are shares of the last layer's least weight. Much less than that seldom adds up to a board
// that is kept, so it is not worth the work.

/// Where straying would move less, a known move takes all.
const WORTH_STRAYING: f32 = 0.3;
/// A lighter position with no good known move is dropped.
const WORTH_GUESSING: f32 = 0.7;
const WORTH_PASSING_ON: f32 = 0.02;
/// Once most games have met the goal, this ends the round: the least weight falls no further than
/// this share of its highest.
const LOWEST_LEAST_WEIGHT: f32 = 1.0 / 30.0;

/// Weight on its way to a board.
pub type Flow = (Bits, f32);

pub struct Forward<'a> {
    pub rules: &'a Rules<'a>,
    pub guide: &'a Guide,
    pub four_chance: f32,
    /// The most boards that a layer keeps.
    pub keep: usize,
    /// The share of a position's weight that goes to a move which looks as good as the best.
    pub straying: f32,
    /// Whether there is no earlier round, so that only the guide knows the way.
    pub is_first: bool,
}

impl Forward<'_> {
    /// `parents` are the two layers before it, the nearer first. `known` has its values from the last
    /// round, and `flows` the games that start here.
    pub fn layer(&self, parents: &[Layer; 2], known: &Known, mut flows: Vec<Flow>) -> Layer {
        let least_weight = parents[0].least_weight;
        for (rank, parent) in (1..).zip(parents) {
            let firsts = (0..parent.unfinished).into_par_iter().step_by(BATCH);
            let follow = |first| self.follow(parent, first, rank, known, least_weight);
            flows.par_extend(firsts.flat_map_iter(follow));
        }
        self.keep_heaviest(added_up(&flows), parents[0].highest_least_weight)
    }

    /// Where the weight of a batch of parents goes, after new tiles of one rank.
    fn follow(
        &self,
        parents: &Layer,
        first: usize,
        rank: Bits,
        known: &Known,
        least_weight: f32,
    ) -> Vec<Flow> {
        let boards = &parents.boards[first..parents.unfinished.min(first + BATCH)];
        let positions = positions(boards, rank, self.four_chance, known);
        let mut flows = Vec::with_capacity(2 * positions.len());
        let mut undecided = Vec::with_capacity(positions.len());
        let mut unknown = Vec::with_capacity(2 * positions.len());
        for position in &positions {
            let parent = first + position.parent;
            let weight = parents.weights[parent] * position.chance;
            let mut moves = position.moves.map(|board| Move::new(board, known));
            let best = best_of(&moves);
            let needed = GOOD_ENOUGH * known.scale * parents.guesses[parent];
            let is_good = best.is_some_and(|best| moves[best].worth() >= Some(needed));
            let may_stray = weight * self.straying >= WORTH_STRAYING * least_weight;
            let may_guess = self.is_first || weight >= WORTH_GUESSING * least_weight;
            if may_stray || (may_guess && !is_good) {
                for one in &mut moves {
                    one.is_guess = one.estimate.is_none() && self.rules.holds(one.board);
                    if one.is_guess {
                        unknown.push(one.board);
                    }
                }
                undecided.push((weight, moves));
            } else if let Some(best) = best {
                flows.push((moves[best].board, weight));
            }
        }
        let mut guesses = self.guide.guesses(&unknown).into_iter();
        for (weight, mut moves) in undecided {
            for one in moves.iter_mut().filter(|one| one.is_guess) {
                one.estimate = guesses.next().map(|guess| scaled(guess, known.scale));
            }
            self.share(weight, &moves, known.mean, least_weight, &mut flows);
        }
        flows
    }

    /// Shares a position's weight among its moves.
    fn share(
        &self,
        weight: f32,
        moves: &[Move; 4],
        mean: Value,
        least_weight: f32,
        flows: &mut Vec<Flow>,
    ) {
        let Some(best) = best_of(moves) else { return };
        let highest = moves[best].estimate.unwrap_or(0.0);
        let mut rest = weight;
        for (number, other) in moves.iter().enumerate() {
            if let Some(estimate) = other.estimate
                && number != best
            {
                let danger = (mean.estimate - estimate).max(0.0);
                let doubt = DOUBT * highest + DOUBT_IN_DANGER * danger + 1e-9;
                let shortfall = ((highest - estimate) / doubt).max(0.0);
                let strayed = weight * self.straying / (1.0 + shortfall + shortfall * shortfall);
                if strayed >= WORTH_PASSING_ON * least_weight {
                    flows.push((other.board, strayed));
                    rest -= strayed;
                }
            }
        }
        flows.push((moves[best].board, rest));
    }

    fn keep_heaviest(&self, mut boards: Vec<Flow>, highest_least_weight: f32) -> Layer {
        let total = total_weight(&boards);
        let mut least_weight = LOWEST_LEAST_WEIGHT * highest_least_weight;
        if boards.len() > self.keep {
            let (_, heaviest_dropped, _) =
                boards.select_nth_unstable_by(self.keep, |one, other| other.1.total_cmp(&one.1));
            least_weight = least_weight.max(heaviest_dropped.1);
            boards.truncate(self.keep);
        }
        boards.retain(|&(_, weight)| weight >= least_weight);
        boards.par_sort_unstable_by_key(|&(board, _)| board);
        // A game that leaves the kept boards goes on, so its weight is shared among them.
        let growth = (total / total_weight(&boards).max(f64::MIN_POSITIVE)) as f32;

        let (mut kept, finished): (Vec<Flow>, Vec<Flow>) =
            (boards.into_par_iter()).partition(|&(board, _)| !self.rules.meets_goal(board));
        let unfinished = kept.len();
        kept.extend(finished);
        let boards: Vec<Bits> = kept.iter().map(|&(board, _)| board).collect();
        let guesses = (boards.par_chunks(256)).flat_map_iter(|boards| self.guide.guesses(boards));
        Layer {
            guesses: guesses.collect(),
            boards,
            unfinished,
            weights: kept.iter().map(|&(_, weight)| weight * growth).collect(),
            least_weight,
            highest_least_weight: highest_least_weight.max(least_weight),
        }
    }
}

#[derive(Clone, Copy)]
struct Move {
    board: Bits,
    /// `None` if the move is illegal, leaves the table, or is not known.
    estimate: Option<f32>,
    is_guess: bool,
}

impl Move {
    #[inline(always)]
    fn new(board: Bits, known: &Known) -> Self {
        Self {
            board,
            estimate: known.values.get(board).map(|value| value.estimate),
            is_guess: false,
        }
    }

    #[inline(always)]
    fn worth(self) -> Option<f32> {
        let trust = if self.is_guess { TRUST_IN_GUESS } else { 1.0 };
        self.estimate.map(|estimate| trust * estimate)
    }
}

#[inline(always)]
fn best_of(moves: &[Move; 4]) -> Option<usize> {
    let (mut best, mut highest) = (0, -1.0);
    for (number, one) in moves.iter().enumerate() {
        let worth = one.worth().unwrap_or(-1.0);
        if worth > highest {
            (best, highest) = (number, worth);
        }
    }
    (highest >= 0.0).then_some(best)
}

/// One flow for each board. They are added in one order, so any number of threads gives the same sums.
fn added_up(flows: &[Flow]) -> Vec<Flow> {
    const AHEAD: usize = 12;
    let mut places = BoardMap::with_room_for(flows.len());
    let mut sums: Vec<Flow> = Vec::new();
    for (number, &(board, weight)) in flows.iter().enumerate() {
        if let Some(&(later, _)) = flows.get(number + AHEAD) {
            places.prefetch(later);
        }
        let place = places.get_or_insert(board, sums.len());
        match sums.get_mut(place) {
            Some((_, sum)) => *sum += weight,
            None => sums.push((board, weight)),
        }
    }
    sums
}

fn total_weight(flows: &[Flow]) -> f64 {
    flows.iter().map(|&(_, weight)| f64::from(weight)).sum()
}
