//! Play-outs: games that the network plays on from a move, to see whether they last.
//!
//! They choose as `learner` does at depth 3, but look past the new tile only where that matters.
//! The same look tells how lucky the new tile then was: the value after it, minus the mean of that
//! over all new tiles. Luck is 0 on average whatever the network's faults, so taking it off a game's
//! result leaves the mean as it is, and removes most of the noise.

use super::HORIZON;
use crate::eval::{Evaluator, Fault};
use crate::game::bitboard::{self, Bits};
use crate::game::{Board, Dice, FOUR_CHANCE, Spawn, Tiles};
use std::sync::Arc;

/// The games that are stepped together, so that the network scores many boards in a call.
pub const BATCH: usize = 16;

/// With more empty cells, the new tile matters little and looking past it costs most.
const MOST_EMPTY_CELLS: usize = 5;
/// With more empty cells, only new 2s are looked at. A 4 is rare, and seldom fatal there.
const MOST_EMPTY_FOR_FOURS: usize = 2;
/// A board with less *danger* than this, which is 1 minus its value, needs no look ahead.
const CALM: f64 = 0.004;
/// A move is looked into if its danger is at most this many times the best move's.
const CLOSE: f64 = 1.5;
/// A game with less danger than this ends early.
const SAFE: f64 = 0.004;
/// The network can misjudge another player's board, so it plays this many moves before it is believed.
const LEAST_MOVES: u32 = 24;
/// Luck counts less and less over the last moves, since what it brings comes too late.
const FADING_MOVES: f64 = 20.0;
/// On a safe board, the chance of losing within the horizon is about this share of the danger.
const SHARE_OF_DANGER: f64 = 0.3;

/// The network, and the game that it plays.
pub struct Policy {
    pub evaluator: Arc<Evaluator>,
    pub four_chance: f64,
}

/// What a batch of play-outs gave.
pub struct Outcomes {
    /// For each, 1 if it lasted and 0 if not, minus its luck.
    pub results: [f64; BATCH],
    /// How many boards were scored, which measures the work without a clock.
    pub work: u64,
}

impl Policy {
    /// Plays on from the board that a move left, with the seeds from `first_seed` on.
    pub fn play(&self, after: Board, first_seed: u64) -> Outcomes {
        let fault = Fault::new();
        if bitboard::is_exact_for(after, HORIZON) {
            let scorer = self.evaluator.scorer(after, &fault);
            let score = |boards: &[Bits], values: &mut [f64]| scorer.score(boards, values);
            Network::new(&score, self.four_chance).play(bitboard::pack(after), first_seed)
        } else {
            let scorer = self.evaluator.wide_scorer(after, &fault);
            let score = |boards: &[Board], values: &mut [f64]| scorer.score(boards, values);
            let mut outcomes = Network::new(&score, self.four_chance).play(after, first_seed);
            // A wide board takes about twice as long.
            outcomes.work *= 2;
            outcomes
        }
    }

    /// By `Direction`, the network's value of the board that each legal move leaves.
    pub fn values(&self, board: Board) -> [Option<f64>; 4] {
        let fault = Fault::new();
        let afterstates = board.replies();
        let boards = afterstates.map(|after| after.unwrap_or(board));
        let mut values = [0.0; 4];
        if bitboard::is_exact_for(board, 1) {
            let scorer = self.evaluator.scorer(board, &fault);
            scorer.score(&boards.map(bitboard::pack), &mut values);
        } else {
            let scorer = self.evaluator.wide_scorer(board, &fault);
            scorer.score(&boards, &mut values);
        }
        std::array::from_fn(|way| afterstates[way].map(|_| values[way]))
    }
}

/// One play-out, between a move and its new tile.
struct Game<B> {
    /// Its place in the batch.
    number: usize,
    dice: Dice,
    after: B,
    /// The best reply's value, averaged over the new tiles, if the move was looked into.
    expected: Option<f64>,
    luck: f64,
}

/// Values many boards at a time.
struct Network<'a, B> {
    score: &'a dyn Fn(&[B], &mut [f64]),
    four_chance: f64,
    work: u64,
    /// The legal replies to some positions, one position after another.
    replies: Vec<B>,
    /// How many each position has.
    counts: Vec<usize>,
    /// One for each reply.
    values: Vec<f64>,
}

impl<'a, B: Tiles> Network<'a, B> {
    fn new(score: &'a dyn Fn(&[B], &mut [f64]), four_chance: f64) -> Self {
        Self {
            score,
            four_chance,
            work: 0,
            replies: Vec::new(),
            counts: Vec::new(),
            values: Vec::new(),
        }
    }

    fn play(&mut self, after: B, first_seed: u64) -> Outcomes {
        let expected = Some(self.expected_values(&[after])[0]);
        let start = |number: usize| Game {
            number,
            dice: Dice::new(first_seed.wrapping_add(number as u64), self.four_chance),
            after,
            expected,
            luck: 0.0,
        };
        let mut games: Vec<Game<B>> = (0..BATCH).map(start).collect();
        let mut results = [0.0; BATCH];
        for moves in 1..HORIZON {
            if games.is_empty() {
                break;
            }
            self.step(&mut games, moves, &mut results);
        }
        for game in games {
            results[game.number] = 1.0 - game.luck;
        }
        Outcomes {
            results,
            work: self.work,
        }
    }

    /// Gives each game, which has made this many `moves`, a new tile and its next move. A game that
    /// ends leaves the list.
    fn step(&mut self, games: &mut Vec<Game<B>>, moves: u32, results: &mut [f64; BATCH]) {
        self.clear();
        for game in games.iter_mut() {
            let tile = game.after.new_tile(&mut game.dice);
            // A tile that was not looked at has no mean to be measured against.
            if tile.rank > self.top_rank(game.after) {
                game.expected = None;
            }
            self.add(game.after.spawned(tile));
        }
        self.score_replies();

        let moves_left = f64::from(HORIZON - moves);
        let weight = (moves_left / FADING_MOVES).min(1.0);
        // What the network calls safe is so only in the game that it was trained for.
        let may_end = moves >= LEAST_MOVES && self.four_chance == FOUR_CHANCE;
        let mut candidates: Vec<B> = Vec::with_capacity(self.replies.len());
        let mut candidate_counts = Vec::with_capacity(games.len());
        let mut positions = self.positions();
        games.retain_mut(|game| {
            let (replies, values) = positions.next().expect("each game has a position");
            let best = place_of_best(values);
            let value = best.map_or(0.0, |best| values[best]);
            if let Some(expected) = game.expected.take() {
                game.luck += weight * (value - expected);
            }
            let danger = 1.0 - value;
            let Some(best) = best else {
                results[game.number] = -game.luck;
                return false;
            };
            if may_end && danger < SAFE {
                let risk = SHARE_OF_DANGER * danger * moves_left / f64::from(HORIZON);
                results[game.number] = 1.0 - risk - game.luck;
                return false;
            }
            game.after = replies[best];
            let before = candidates.len();
            if danger >= CALM && game.after.count_empty() <= MOST_EMPTY_CELLS {
                let is_close = |&(_, value): &(&B, &f64)| 1.0 - value <= CLOSE * danger;
                let close = replies.iter().zip(values).filter(is_close);
                candidates.extend(close.map(|(&reply, _)| reply));
            }
            candidate_counts.push(candidates.len() - before);
            true
        });
        drop(positions);

        let expected = self.expected_values(&candidates);
        let mut first = 0;
        for (game, count) in games.iter_mut().zip(candidate_counts) {
            if let Some(best) = place_of_best(&expected[first..first + count]) {
                game.after = candidates[first + best];
                game.expected = Some(expected[first + best]);
            }
            first += count;
        }
    }

    /// The highest rank of the new tiles that are looked at on this board.
    fn top_rank(&self, after: B) -> u8 {
        let has_fours =
            after.count_empty() <= MOST_EMPTY_FOR_FOURS || self.four_chance > FOUR_CHANCE;
        1 + u8::from(has_fours)
    }

    /// For each board that a move left, the best reply's value, averaged over those new tiles.
    fn expected_values(&mut self, afterstates: &[B]) -> Vec<f64> {
        self.clear();
        for &after in afterstates {
            for rank in 1..=self.top_rank(after) {
                for cell in (0..16).filter(|&cell| after.is_empty(cell)) {
                    self.add(after.spawned(Spawn { cell, rank }));
                }
            }
        }
        self.score_replies();
        let best = |(_, values): (&[B], &[f64])| values.iter().copied().fold(0.0, f64::max);
        let mut best_values = self.positions().map(best);
        let mean = |&after: &B| {
            let cells = after.count_empty();
            let mut over_cells = || best_values.by_ref().take(cells).sum::<f64>() / cells as f64;
            let after_two = over_cells();
            match self.top_rank(after) {
                1 => after_two,
                _ => after_two + self.four_chance * (over_cells() - after_two),
            }
        };
        afterstates.iter().map(mean).collect()
    }

    fn clear(&mut self) {
        self.replies.clear();
        self.counts.clear();
    }

    fn add(&mut self, position: B) {
        let before = self.replies.len();
        self.replies
            .extend(position.replies().into_iter().flatten());
        self.counts.push(self.replies.len() - before);
    }

    fn score_replies(&mut self) {
        self.values.resize(self.replies.len(), 0.0);
        (self.score)(&self.replies, &mut self.values);
        self.work += self.replies.len() as u64;
    }

    /// The replies to each position that was added, with their values.
    fn positions(&self) -> impl Iterator<Item = (&[B], &[f64])> {
        let mut first = 0;
        self.counts.iter().map(move |&count| {
            let own = first..first + count;
            first += count;
            (&self.replies[own.clone()], &self.values[own])
        })
    }
}

fn place_of_best(values: &[f64]) -> Option<usize> {
    (0..values.len()).reduce(|best, next| {
        if values[next] > values[best] {
            next
        } else {
            best
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Direction;
    use crate::statistics::estimate;
    use crate::testing::board;

    /// A poor guide, with chances that are far from true.
    fn room<B: Tiles>(boards: &[B], values: &mut [f64]) {
        for (value, board) in values.iter_mut().zip(boards) {
            *value = 0.9 - 0.8 / (1 + board.count_empty()) as f64;
        }
    }

    fn start() -> Board {
        let position = board("8654432132101100");
        position.slide(Direction::Right).unwrap().0
    }

    #[test]
    fn wide_boards_play_out_as_bitboards_do() {
        let wide = Network::new(&room, FOUR_CHANCE).play(start(), 7);
        let packed = Network::new(&room, FOUR_CHANCE).play(bitboard::pack(start()), 7);
        assert_eq!((wide.results, wide.work), (packed.results, packed.work));
        assert!(wide.work > 1000);
    }

    #[test]
    fn luck_is_zero_on_average_however_poor_the_network() {
        // Five cells cannot hold 200 new tiles, so every game is lost and a result is only its luck.
        let after = bitboard::pack(board("c9b87a6d5eb00000"));
        for four_chance in [0.0, FOUR_CHANCE, 0.5] {
            let mut network = Network::new(&room, four_chance);
            let batches = (0..200).map(|batch| network.play(after, batch * BATCH as u64));
            let results: Vec<f64> = batches.flat_map(|outcomes| outcomes.results).collect();
            let found = estimate(&results);
            let error = found.deviation / (results.len() as f64).sqrt();
            assert!(found.deviation > 0.01, "{found:?}");
            assert!(found.mean.abs() < 3.0 * error, "{four_chance}: {found:?}");
        }
    }
}
