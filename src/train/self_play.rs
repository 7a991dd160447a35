//! The first half of a round: play some moves, and note what each board should be worth.

use super::games::{GAMES, Games};
use super::random::Random;
use super::replies::{Replies, Reply};
use super::schedule::Phase;
use crate::game::bitboard::{Bits, count_empty, empties};
use crate::learned::logit::{Logit, ONE};
use crate::learned::network::Network;
use crate::learned::vector::Lanes;
use crate::simd::Simd;

/// The most cells on which a 2 is tried, to average over the new tile.
const MOST_TWOS: usize = 4;
const MOST_POSITIONS: usize = GAMES * (MOST_TWOS + 1);
/// A move is nearly as good as the best if its logit is within this.
const NEARLY: i32 = ONE / 16;

/// One move of each game. All values are chances of death, as the network saw them in play.
#[derive(Clone, Copy, Default)]
pub struct Turn {
    /// The boards before the new tile.
    pub boards: [Bits; GAMES],
    /// Their values, or 1 for a game's first board.
    pub deaths: [f32; GAMES],
    pub is_detour: [bool; GAMES],
    /// Whether several new tiles were tried.
    pub is_averaged: [bool; GAMES],
    /// The mean over those new tiles of the best move's value, or 1 where there is no move.
    pub expected: [f32; GAMES],
    /// The value of the next turn's board, if the game went on to it.
    pub next: [Option<f32>; GAMES],
}

/// The new tiles that are tried on one board. Their positions lie side by side: those with a 2, then
/// one with a 4.
#[derive(Clone, Copy, Default)]
struct Sample {
    first: usize,
    /// If this is 0, there is only the tile that came.
    twos: usize,
    /// The position from which the game goes on, and the rank of its new tile.
    drawn: usize,
    rank: u64,
}

pub struct SelfPlay<'a> {
    pub network: &'a Network,
    pub simd: Simd,
    pub four_chance: f32,
    pub phase: Phase,
    /// Positions that the user gave.
    pub starts: &'a [Bits],
    pub games: &'a mut Games,
    pub replies: &'a mut Replies,
    pub random: &'a mut Random,
}

impl SelfPlay<'_> {
    #[inline(always)]
    pub fn turn<L: Lanes>(&mut self, lanes: L) -> Turn {
        let mut turn = Turn::default();
        let mut positions = [0; MOST_POSITIONS];
        let mut samples = [Sample::default(); GAMES];
        let mut count = 0;
        for (game, sample) in samples.iter_mut().enumerate() {
            turn.boards[game] = self.games.episodes[game].board;
            turn.deaths[game] = self.games.episodes[game].death;
            turn.is_detour[game] = self.games.episodes[game].is_detour;
            *sample = self.sample(game, &mut positions, count);
            turn.is_averaged[game] = sample.twos > 0;
            count += sample.twos + 1;
        }
        let positions = &positions[..count];
        self.replies
            .value(lanes, self.simd, self.network, positions);

        // The chances have a loop of their own, so that it becomes vector code.
        let mut logits = [Logit::BIAS; MOST_POSITIONS];
        for (position, logit) in logits[..count].iter_mut().enumerate() {
            *logit = self.replies.best_logit(position);
        }
        let mut deaths = [0.0; MOST_POSITIONS];
        for (death, logit) in deaths
            .iter_mut()
            .zip(&logits[..count.next_multiple_of(GAMES)])
        {
            *death = logit.death() as f32;
        }

        let mut has_ended = [true; GAMES];
        for (game, sample) in samples.iter().enumerate() {
            turn.expected[game] = self.mean(sample, &deaths);
            let Some(best) = self.replies.best(sample.drawn) else {
                self.games.record_death(game);
                continue;
            };
            let (board, death) = match self.explored_move(game, sample.drawn, best) {
                Some(other) => (other.board, other.logit.death() as f32),
                None => (best.board, deaths[sample.drawn]),
            };
            let new_tile = 1 << sample.rank;
            if self
                .games
                .advance(game, new_tile, board, death, self.random)
            {
                has_ended[game] = false;
                turn.next[game] = Some(death);
            }
        }
        self.games.count_moves(self.phase.detour_share);
        for game in (0..GAMES).filter(|&game| has_ended[game]) {
            self.restart(lanes, game);
        }
        turn
    }

    /// The move to make in place of the best, now and then.
    #[inline(always)]
    fn explored_move(&mut self, game: usize, position: usize, best: Reply) -> Option<Reply> {
        // A detour learns from its later moves, so those must be the best.
        if self.games.episodes[game].is_detour || self.random.fraction() >= self.phase.exploration {
            return None;
        }
        let is_rival =
            |other: &Reply| other.board != best.board && other.logit.0 - best.logit.0 < NEARLY;
        let rivals = self.replies.all(position).filter(is_rival);
        rivals.min_by_key(|rival| rival.logit)
    }

    /// Writes a game's positions from `first` on. Each empty cell is as likely as any other to be
    /// among them, so their mean is right on average.
    #[inline(always)]
    fn sample(&mut self, game: usize, positions: &mut [Bits], first: usize) -> Sample {
        let episode = &self.games.episodes[game];
        let board = episode.board;
        let cell = self.random.empty_cell(board);
        let rank = self.random.rank();
        if episode.death < self.phase.averages_from {
            positions[first] = board | (rank * cell);
            return Sample {
                first,
                twos: 0,
                drawn: first,
                rank,
            };
        }
        let twos = count_empty(board).min(MOST_TWOS);
        // The cells follow each other in a circle, from a random one.
        let start = cell.trailing_zeros();
        let mut cells = empties(board).rotate_right(start);
        for position in &mut positions[first..first + twos] {
            *position = board | (cells & cells.wrapping_neg()).rotate_left(start);
            cells &= cells - 1;
        }
        positions[first + twos] = board | (2 * cell);
        let drawn = first
            + if rank == 1 {
                self.random.below(twos)
            } else {
                twos
            };
        Sample {
            first,
            twos,
            drawn,
            rank,
        }
    }

    #[inline(always)]
    fn mean(&self, &Sample { first, twos, .. }: &Sample, deaths: &[f32]) -> f32 {
        if twos == 0 {
            return deaths[first];
        }
        let after_a_two = deaths[first..first + twos].iter().sum::<f32>() / twos as f32;
        after_a_two + self.four_chance * (deaths[first + twos] - after_a_two)
    }

    #[inline(always)]
    fn restart<L: Lanes>(&mut self, lanes: L, game: usize) {
        if !self.games.is_detour_due() {
            return self.games.start_own(game, self.random);
        }
        let candidates = self.games.candidates(self.starts, self.random);
        self.replies
            .value(lanes, self.simd, self.network, &candidates);
        self.games.start_detour(game, self.replies, self.random);
    }
}
