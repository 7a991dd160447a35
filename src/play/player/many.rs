//! A player's decisions for many positions at once. Each is the one that it would make alone.

use super::{Player, Wanted};
use crate::error::Result;
use crate::eval::Fault;
use crate::game::bitboard::{self, Bits};
use crate::game::{Board, Direction};
use crate::play::lockstep::BatchChooser;
use crate::play::{Decision, Game};
use crate::search::{Analysis, POSITIONS};

impl Player {
    /// Appends what [`choose`](Self::choose) gives for each board. At depth 1 that is quicker than
    /// one by one, from some dozens of boards on.
    ///
    /// # Errors
    /// As for [`choose`](Self::choose). The boards before the one that failed have their decisions.
    pub fn choose_each(&mut self, boards: &[Board], decisions: &mut Vec<Decision>) -> Result<()> {
        let seed = self.seed;
        self.decide_each(boards, |_| seed, Wanted::Values, decisions)
    }

    /// `seed_of` gives the seed of a board's game, by the board's place.
    pub(super) fn decide_each(
        &mut self,
        boards: &[Board],
        seed_of: impl Fn(usize) -> u64,
        wanted: Wanted,
        decisions: &mut Vec<Decision>,
    ) -> Result<()> {
        for (number, boards) in boards.chunks(POSITIONS).enumerate() {
            let is_scored = self.score_batch(boards, |&board| bitboard::pack_exactly(board));
            for (place, &board) in boards.iter().enumerate() {
                let seed = seed_of(number * POSITIONS + place);
                decisions.push(self.decide_in_batch(is_scored, place, board, seed, wanted)?);
            }
        }
        Ok(())
    }

    /// Fills the batch, and gives a bit for each position that it has scored. The others must be
    /// decided alone: those that fit no bitboard, and all if any score is not finite.
    #[inline]
    fn score_batch<T>(&mut self, items: &[T], bits_of: impl Fn(&T) -> Option<Bits>) -> u64 {
        let Some(batch) = &mut self.batch else {
            return 0;
        };
        let mut positions = [0; POSITIONS];
        let mut is_scored = u64::MAX;
        for (place, (position, item)) in positions.iter_mut().zip(items).enumerate() {
            match bits_of(item) {
                Some(bits) => *position = bits,
                None => is_scored ^= 1 << place,
            }
        }
        let fault = Fault::new();
        let scorer = self.evaluator.scorer(Board::default(), &fault);
        batch.fill(&positions[..items.len()], |boards, scores| {
            scorer.score(boards, scores)
        });
        if fault.get().is_some() { 0 } else { is_scored }
    }

    /// The decision for the board in this place of the batch that `score_batch` has just filled.
    #[inline]
    fn decide_in_batch(
        &mut self,
        is_scored: u64,
        place: usize,
        board: Board,
        seed: u64,
        wanted: Wanted,
    ) -> Result<Decision> {
        let Some(batch) = self.batch.as_ref().filter(|_| is_scored >> place & 1 == 1) else {
            return self.decide_alone(board, seed, wanted);
        };
        let analysis = Analysis::of_first_moves(batch.of(place));
        let best = self.preference.pick(&analysis.values, board, seed);
        if wanted == Wanted::Move && analysis.values.iter().flatten().count() <= 1 {
            return Ok(Decision::of(best));
        }
        Ok(Decision {
            best,
            analysis,
            table: None,
        })
    }

    fn decide_alone(&mut self, board: Board, seed: u64, wanted: Wanted) -> Result<Decision> {
        let own_seed = std::mem::replace(&mut self.seed, seed);
        let decision = self.decide(board, wanted);
        self.seed = own_seed;
        decision
    }
}

/// It makes no [`Decision`]s, which would take as long as all the rest of a move by line formulas.
impl BatchChooser for Player {
    fn choose_moves(&mut self, games: &[Game], moves: &mut Vec<Option<Direction>>) -> Result<()> {
        let is_by_order_alone = self.preference.is_by_order_alone();
        for games in games.chunks(POSITIONS) {
            let is_scored = self.score_batch(games, Game::bits);
            if let Some(batch) = &self.batch
                && is_scored == u64::MAX
                && is_by_order_alone
            {
                let best = |place| Some(self.preference.first_highest(batch.of(place)));
                moves.extend((0..games.len()).map(best));
                continue;
            }
            for (place, game) in games.iter().enumerate() {
                let (board, seed) = (game.board(), game.seed());
                let decision = self.decide_in_batch(is_scored, place, board, seed, Wanted::Move)?;
                moves.push(decision.best);
            }
        }
        Ok(())
    }
}
