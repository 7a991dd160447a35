//! Plain play-outs, which the adviser is checked against.

use crate::games::player;
use anyhow::Result;
use augur::advice::HORIZON;
use augur::play::Chooser;
use augur::{Board, Direction, Game, Player};
use std::collections::hash_map::{Entry, HashMap};
use xxhash_rust::xxh3::xxh3_64;

/// How many of a move's play-outs lasted.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub games: u64,
    pub lasted: u64,
}

impl Tally {
    pub fn share(self) -> f64 {
        self.lasted as f64 / self.games as f64
    }

    /// Of the share, with one more game of each kind so that it is never 0.
    pub fn variance(self) -> f64 {
        let share = (self.lasted + 1) as f64 / (self.games + 2) as f64;
        share * (1.0 - share) / self.games as f64
    }
}

/// It searches no board twice, since play-outs of a crowded board meet many of the same.
pub struct Learner {
    player: Player,
    moves: HashMap<Board, Option<Direction>>,
}

impl Learner {
    pub fn at_depth(depth: u32) -> Result<Self> {
        Ok(Self {
            player: player("learner", Some(depth))?.build()?,
            moves: HashMap::new(),
        })
    }

    pub fn best(&mut self, board: Board) -> Result<Option<Direction>> {
        Ok(match self.moves.entry(board) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => *new.insert(self.player.next_move(board)?.best()),
        })
    }
}

pub struct Plain {
    learner: Learner,
    /// No two play-outs share a seed.
    played: u64,
}

impl Plain {
    pub fn new() -> Result<Self> {
        Ok(Self {
            learner: Learner::at_depth(3)?,
            played: 0,
        })
    }

    /// Adds this many play-outs of a move to its tally.
    pub fn add(
        &mut self,
        board: Board,
        first: Direction,
        games: u64,
        tally: &mut Tally,
    ) -> Result<()> {
        for _ in 0..games {
            self.played += 1;
            let mut game = Game::from_board(board, xxh3_64(&board.ranks()) ^ self.played);
            game.play(first)?;
            while game.moves() < HORIZON.into()
                && let Some(direction) = self.learner.best(game.board())?
            {
                game.play(direction)?;
            }
            tally.games += 1;
            tally.lasted += u64::from(game.moves() == u64::from(HORIZON));
        }
        Ok(())
    }

    /// Plays a move out until its share has at most this standard error.
    pub fn measure(&mut self, board: Board, first: Direction, error: f64) -> Result<Tally> {
        let mut tally = Tally::default();
        while tally.games == 0 || tally.variance() > error * error {
            self.add(board, first, 50, &mut tally)?;
        }
        Ok(tally)
    }
}
