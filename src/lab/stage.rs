//! How far a game got, in the terms that players use: "2048 + 1024".

use crate::game::Board;
use std::fmt;

/// A board's largest tile, and how far the next one of that size has been built. Stages are in the
/// order that a game goes through them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stage {
    largest_rank: u8,
    next: Next,
}

/// The second largest tile, as a share of the largest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Next {
    Less,
    Quarter,
    HalfOrMore,
}

impl Stage {
    pub(super) fn of(board: Board) -> Self {
        let mut ranks = board.0;
        ranks.sort_unstable();
        let [.., second, largest_rank] = ranks;
        let next = match largest_rank - second {
            _ if second == 0 || largest_rank == 1 => Next::Less,
            0 | 1 => Next::HalfOrMore,
            2 => Next::Quarter,
            _ => Next::Less,
        };
        Self { largest_rank, next }
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let largest = 1_u32 << self.largest_rank;
        match self.next {
            Next::Less => write!(f, "{largest}"),
            Next::Quarter => write!(f, "{largest} + {}", largest / 4),
            Next::HalfOrMore => write!(f, "{largest} + {}", largest / 2),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stages_are_named_by_their_tiles_and_come_in_the_order_of_a_game() {
        let stages =
            [(10, 9), (10, 10), (11, 8), (11, 9), (11, 10), (12, 3)].map(|(first, second)| {
                let mut ranks = [1; 16];
                ranks[5] = first;
                ranks[2] = second;
                Stage::of(Board(ranks))
            });
        assert!(stages.is_sorted());
        assert_eq!(
            stages.map(|stage| stage.to_string()),
            [
                "1024 + 512",
                "1024 + 512",
                "2048",
                "2048 + 512",
                "2048 + 1024",
                "4096"
            ]
        );
    }
}
