//! How far a game got, in the terms that players use: "building 512 beside 2048 + 1024".

use crate::game::{Board, face_value};
use serde::Serialize;
use std::fmt;

/// A tile is big from 256 up, or if it is at least a quarter of the largest.
const BIG_RANK: u8 = 8;
/// A stage's name lists no more tiles than this one by one.
const TILES_NAMED: usize = 3;

/// The big tiles that stand on a board, from the largest down with none missing, and so the tile that
/// is being built. Stages are in the order that a game goes through them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stage {
    largest_rank: u8,
    task: Task,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Task {
    /// This many big tiles stand, each half of the one before.
    Building { standing: u8 },
    /// The big tiles add up to twice the largest, but have not merged yet.
    Merging,
}

impl Stage {
    pub(super) fn of(board: Board) -> Self {
        let mut ranks = board.0;
        ranks.sort_unstable();
        ranks.reverse();
        let largest_rank = ranks[0];
        let least = least_big_rank(largest_rank);
        let halves = ranks.windows(2);
        let halves = halves.take_while(|pair| pair[1] + 1 == pair[0] && pair[1] >= least);
        let standing = 1 + halves.count();
        let task = if ranks[standing] == ranks[standing - 1] {
            Task::Merging
        } else {
            let standing = standing as u8;
            Task::Building { standing }
        };
        Self { largest_rank, task }
    }

    /// The big tiles that stand, largest first. While they merge, it is the largest alone.
    pub fn tiles(self) -> Vec<u32> {
        let standing = match self.task {
            Task::Building { standing } => standing,
            Task::Merging => 1,
        };
        let ranks = (0..standing).map(|place| self.largest_rank - place);
        ranks.map(face_value).collect()
    }

    /// The tile that ends the stage: half the smallest that stands or, when every big tile stands,
    /// a second of the smallest. While they merge, it is twice the largest.
    pub fn building(self) -> u32 {
        match self.task {
            Task::Building { standing } => {
                let next = self.largest_rank - standing;
                face_value(next.max(least_big_rank(self.largest_rank)))
            }
            Task::Merging => 2 * face_value(self.largest_rank),
        }
    }
}

fn least_big_rank(largest_rank: u8) -> u8 {
    largest_rank.saturating_sub(2).clamp(1, BIG_RANK)
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let building = self.building();
        if self.task == Task::Merging {
            return write!(f, "merging into {building}");
        }
        let mut tiles: Vec<String> = self.tiles().iter().map(u32::to_string).collect();
        if tiles.len() > TILES_NAMED {
            tiles.drain(2..tiles.len() - 1);
            tiles[1] = "…".into();
        }
        write!(f, "building {building} beside {}", tiles.join(" + "))
    }
}

/// Its words as `stage`, with its `tiles` and the one that it is `building`.
impl Serialize for Stage {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let fields = serde_json::json!({
            "stage": self.to_string(),
            "tiles": self.tiles(),
            "building": self.building(),
        });
        fields.serialize(serializer)
    }
}

/// How an entrant's games went at one stage.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Losses {
    /// Which.
    #[serde(flatten)]
    pub stage: Stage,
    /// How many games got there.
    pub games: usize,
    /// How many of them were lost there.
    pub lost: usize,
    /// The share that was.
    pub share: f64,
    /// That share's 95% interval.
    pub ci95: [f64; 2],
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::play::{GameSettings, play_game};
    use crate::{Player, Strategy};

    #[test]
    fn stages_are_named_by_their_tiles_and_come_in_the_order_of_a_game() {
        let named = [
            ("0000000000000000", "merging into 0"),
            ("1000000000000000", "building 2 beside 2"),
            ("2100000000000000", "building 2 beside 4 + 2"),
            ("1217612121212125", "building 32 beside 128 + 64 + 32"),
            ("a912121212121212", "building 256 beside 1024 + 512"),
            ("a12a212112122121", "merging into 2048"),
            ("b998765412122121", "building 1024 beside 2048"),
            ("edcb876512122121", "building 1024 beside 16384 + … + 2048"),
            ("edcba97712122121", "building 256 beside 16384 + … + 512"),
            ("edcba98765432121", "building 256 beside 16384 + … + 256"),
            ("edcbb12112122121", "merging into 32768"),
            ("hgfedcba98765432", "building 256 beside 131072 + … + 256"),
        ];
        let stages = named.map(|(board, _)| Stage::of(Board::from_digits(board).unwrap()));
        assert!(stages.is_sorted());
        assert_eq!(
            stages.map(|stage| stage.to_string()),
            named.map(|(_, name)| name)
        );
    }

    /// Only so does a game's last board tell which stages it got to.
    #[test]
    fn a_game_never_goes_back_to_an_earlier_stage() {
        let strategy = Strategy::shipped("snake").unwrap();
        let mut player = Player::builder(&strategy).depth(3).build().unwrap();
        for seed in 1..=5 {
            let mut stages = Vec::new();
            play_game(&mut player, seed, GameSettings::default(), |frame| {
                let board = frame.position.board;
                let stage = Stage::of(board);
                let on_board = board.0.map(face_value);
                assert!(stage.tiles().iter().all(|tile| on_board.contains(tile)));
                stages.push(stage);
                true
            })
            .unwrap();
            assert!(stages.is_sorted());
        }
    }
}
