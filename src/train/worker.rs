//! One thread's round: play some moves, then go back over them by TD(λ), and choose the boards to learn from.

use super::games::{GAMES, Games};
use super::model::Model;
use super::random::Random;
use super::replies::Replies;
use super::schedule::Phase;
use super::self_play::{SelfPlay, Turn};
use super::update::{BATCH, Example, Updater};
use crate::game::bitboard::Bits;
use crate::learned::network::Row;
use crate::learned::vector::{Kernel, Lanes};
use crate::simd::{Pages, Simd};
use std::io;

/// The moves that each game makes in a round.
const TURNS: usize = 32;
pub const ROUND_MOVES: u64 = (TURNS * GAMES) as u64;

pub struct Worker {
    pub games: Games,
    pub first_cell_row: Row,
    /// For each row, this thread's estimate of the sum of its squared errors on all threads.
    /// The larger it is, the smaller are the row's steps. It is 0 for a place without a row.
    pub squared_errors: Pages<f32>,
    replies: Box<Replies>,
}

impl Worker {
    pub fn new(model: &Model, thread: usize, random: &mut Random) -> io::Result<Self> {
        let first_cell_row = Model::first_cell_row(thread);
        Ok(Self {
            games: Games::new(random),
            first_cell_row,
            squared_errors: Pages::zeroed(model.capacity())?,
            replies: Replies::new(first_cell_row),
        })
    }
}

/// What stays the same for an epoch.
#[derive(Clone, Copy)]
pub struct Settings<'a> {
    pub phase: Phase,
    pub discount: f32,
    pub four_chance: f32,
    pub threads: f32,
    pub starts: &'a [Bits],
    pub simd: Simd,
}

pub struct Round<'a> {
    pub worker: &'a mut Worker,
    pub model: &'a Model,
    pub random: &'a mut Random,
    pub settings: Settings<'a>,
}

impl Kernel for Round<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(mut self, lanes: L) {
        let mut self_play = SelfPlay {
            network: &self.model.network,
            simd: self.settings.simd,
            four_chance: self.settings.four_chance,
            phase: self.settings.phase,
            starts: self.settings.starts,
            games: &mut self.worker.games,
            replies: &mut self.worker.replies,
            random: self.random,
        };
        let mut turns = [Turn::default(); TURNS];
        for turn in &mut turns {
            *turn = self_play.turn(lanes);
        }
        turns[TURNS - 1].next = [None; GAMES];

        let mut examples = [Example::default(); TURNS * GAMES];
        let count = self.choose_examples(&turns, &mut examples);
        let mut updater = Updater::new(
            lanes,
            self.model,
            self.worker.first_cell_row,
            &mut self.worker.squared_errors,
            self.settings.phase,
            self.settings.threads,
        );
        for batch in examples[..count].chunks(BATCH) {
            updater.learn(batch, self.random);
        }
    }
}

impl Round<'_> {
    /// Writes the boards to learn from, the latest first, and gives their number.
    #[inline(always)]
    fn choose_examples(&mut self, turns: &[Turn], examples: &mut [Example]) -> usize {
        let phase = self.settings.phase;
        let lambdas = [phase.lambda, phase.detour_lambda];
        let weights = [1.0, phase.detour_weight];
        let has_corrections = !self.model.network.corrections.is_empty();
        let mut targets = [0.0; GAMES];
        let mut count = 0;
        for turn in turns.iter().rev() {
            for (game, target) in targets.iter_mut().enumerate() {
                let is_detour = turn.is_detour[game];
                // The later moves show how wrong the next board's value was.
                let surprise = turn.next[game].map_or(0.0, |next| *target - next);
                let later = lambdas[usize::from(is_detour)] * surprise;
                *target = self.settings.discount * (turn.expected[game] + later);

                // Most errors are tiny, and learning from such a one only by chance saves most of the work.
                let weight = weights[usize::from(is_detour)];
                let error = weight * (*target - turn.deaths[game]);
                let chance = (error.abs() / phase.small_error).min(1.0);
                let example = Example {
                    board: turn.boards[game],
                    target: *target,
                    death_in_play: turn.deaths[game],
                    weight,
                    chance,
                    teaches_rows: !phase.is_frozen & (chance > self.random.fraction()),
                    // A detour's boards are seldom met again, and one new tile is too noisy a target.
                    teaches_correction: has_corrections & turn.is_averaged[game] & !is_detour,
                };
                examples[count] = example;
                count += usize::from(example.teaches_rows | example.teaches_correction);
            }
        }
        count
    }
}
