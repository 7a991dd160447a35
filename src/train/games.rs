//! The games that one thread plays in step, and where each new one starts.
//!
//! Most go on from boards of self-play's own (`stages`). A *detour* starts from a position that
//! self-play did not reach: one of the user's, or a variation of a current game (`vary`).

use super::random::Random;
use super::replies::{Replies, Reply};
use super::stages::{STAGES, Stages, can_start, stage_of, would_overflow};
use super::vary::{in_a_main_formation, varied};
use crate::game::bitboard::{Bits, unpack};
use serde::{Deserialize, Serialize};
use std::array;

/// Games that a thread plays in step, so that their cache misses overlap. A checkpoint stores this
/// many.
pub const GAMES: usize = 8;
/// A detour starts from one of this many positions, more likely the less certain its outcome is.
pub const CANDIDATES: usize = 8;
/// The share of detours that start from the user's positions or, if there are none, from the main
/// formations.
const GIVEN_SHARE: f32 = 0.7;
/// The share of detours that start with any move, and not with the best. A move that the network
/// underrates would otherwise never be tried.
const ANY_MOVE_SHARE: f32 = 0.3;
/// The mean length of a detour whose outcome is clear, and how much longer it is at even odds.
const DETOUR_MOVES: [f32; 2] = [25.0, 175.0];
/// A stage is hardest where the next one begins, with its last merges. So self-play goes on for this
/// much tile sum past the end of its last stage.
const OVERRUN: u32 = 128;

/// A game in progress.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Episode {
    /// The board that the last move left.
    pub board: Bits,
    tile_sum: u32,
    last_stage: usize,
    /// A detour adds no boards to the stages, and ends soon after its outcome is clear.
    #[serde(default)]
    pub is_detour: bool,
    /// The network's view of the board, or 1 before it has one.
    #[serde(default = "certain")]
    pub death: f32,
}

fn certain() -> f32 {
    1.0
}

impl Episode {
    /// A stage or two of self-play.
    fn own(stages: &Stages, random: &mut Random) -> Self {
        let board = stages.pick(random);
        let tile_sum = unpack(board).tile_sum();
        Self {
            board,
            tile_sum,
            last_stage: (stage_of(tile_sum) + random.below(2)).min(STAGES - 1),
            is_detour: false,
            death: certain(),
        }
    }

    fn stage(&self) -> usize {
        stage_of(self.tile_sum)
    }

    fn is_in_its_stages(&self) -> bool {
        stage_of(self.tile_sum.saturating_sub(OVERRUN)) <= self.last_stage
    }

    fn can_resume(&self) -> bool {
        self.is_in_its_stages() && self.last_stage < STAGES && can_start(self.board, self.stage())
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Games {
    #[serde(rename = "starts")]
    stages: Stages,
    pub episodes: [Episode; GAMES],
    /// How many more moves detours may make. Self-play's moves add to it.
    #[serde(default)]
    detour_moves: f32,
}

impl Games {
    pub fn new(random: &mut Random) -> Self {
        let stages = Stages::new();
        let episodes = array::from_fn(|_| Episode::own(&stages, random));
        Self {
            stages,
            episodes,
            detour_moves: 0.0,
        }
    }

    /// Whether play can go on from games that come from a file.
    pub fn can_resume(&self) -> bool {
        self.stages.can_resume() && self.episodes.iter().all(Episode::can_resume)
    }

    /// Takes a game on by a new tile and a move, and says whether it goes on. `death` is the
    /// network's view of the new board.
    #[inline(always)]
    pub fn advance(
        &mut self,
        game: usize,
        new_tile: u32,
        board: Bits,
        death: f32,
        random: &mut Random,
    ) -> bool {
        let episode = &mut self.episodes[game];
        let stage = episode.stage();
        episode.tile_sum += new_tile;
        episode.board = board;
        episode.death = death;
        if episode.is_detour {
            let mean_length = DETOUR_MOVES[0] + DETOUR_MOVES[1] * 4.0 * death * (1.0 - death);
            return episode.stage() < STAGES && random.fraction() * mean_length > 1.0;
        }
        if episode.stage() != stage {
            self.stages.record_passage(stage, board);
        }
        episode.is_in_its_stages() && !would_overflow(board)
    }

    pub fn record_death(&mut self, game: usize) {
        let episode = &self.episodes[game];
        if !episode.is_detour {
            self.stages
                .record_death(episode.stage().min(episode.last_stage));
        }
    }

    /// Counts a move of each game, so that detours get their share.
    #[inline(always)]
    pub fn count_moves(&mut self, detour_share: f32) {
        let detours = self.episodes.iter().filter(|episode| episode.is_detour);
        self.detour_moves += detour_share * GAMES as f32 - detours.count() as f32;
    }

    pub fn is_detour_due(&self) -> bool {
        self.detour_moves > 0.0
    }

    pub fn start_own(&mut self, game: usize, random: &mut Random) {
        self.episodes[game] = Episode::own(&self.stages, random);
    }

    /// Positions from which a detour could start: some of `starts`, or variations of current games.
    pub fn candidates(&self, starts: &[Bits], random: &mut Random) -> [Bits; CANDIDATES] {
        let vary = match random.fraction() < GIVEN_SHARE {
            true if !starts.is_empty() => return array::from_fn(|_| random.one_of(starts)),
            true => in_a_main_formation,
            false => varied,
        };
        array::from_fn(|_| vary(random.one_of(&self.episodes).board, random))
    }

    /// Starts a detour with a move from one of the candidates, which `replies` has valued. If none
    /// has a move, it starts a game of self-play.
    pub fn start_detour(&mut self, game: usize, replies: &Replies, random: &mut Random) {
        let uncertainty = |reply: Reply| (reply.logit.death() * reply.logit.survival()) as f32;
        let weights: [f32; CANDIDATES] =
            array::from_fn(|position| replies.best(position).map_or(0.0, uncertainty));
        let position = random.weighted(&weights);
        let Some(mut reply) = replies.best(position) else {
            return self.start_own(game, random);
        };
        if random.fraction() < ANY_MOVE_SHARE {
            reply = random.one_of(&replies.all(position).collect::<Vec<_>>());
        }
        let episode = Episode {
            board: reply.board,
            tile_sum: unpack(reply.board).tile_sum(),
            last_stage: STAGES - 1,
            is_detour: true,
            death: certain(),
        };
        if episode.stage() < STAGES {
            self.episodes[game] = episode;
        } else {
            self.start_own(game, random);
        }
    }
}
