//! Tells when the score on show is an earlier game's. Some pages redraw it only at a merge, and
//! some never reset it.

use super::key_press::FRESH_TILE_SUM;
use augur::game::{Board, points_of};

/// The score that a page showed at a game's start, if it was not that game's.
#[derive(Clone, Copy, Default)]
pub struct StaleScore(Option<u64>);

impl StaleScore {
    /// `earlier` are the scores with which the last game on this page ended.
    pub fn at_start(board: Board, shown: Option<u64>, earlier: &[u64]) -> Self {
        let most_points: u32 = board.ranks().into_iter().map(points_of).sum();
        let is_stale = |score: &u64| earlier.contains(score) || *score > most_points.into();
        let is_fresh = board.tile_sum() <= FRESH_TILE_SUM;
        Self(shown.filter(|score| is_fresh && is_stale(score)))
    }

    /// This game's score, given the one on show and the one that augur has counted.
    pub fn correct(self, shown: Option<u64>, counted: u64) -> u64 {
        match (shown, self.0) {
            (Some(shown), Some(stale)) if shown == stale || shown == stale + counted => counted,
            _ => shown.unwrap_or(counted),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::board;

    #[test]
    fn a_game_starts_with_the_score_on_show_only_if_that_can_be_its_own() {
        for (start, shown, earlier, expected) in [
            ("1100000000000000", 900, &[][..], 0),
            ("2100000000000000", 4, &[], 4),
            ("2100000000000000", 4, &[4], 0),
            ("a100000000000000", 99_999, &[], 99_999),
        ] {
            let stale = StaleScore::at_start(board(start), Some(shown), earlier);
            assert_eq!(stale.correct(Some(shown), 0), expected, "{start}");
        }
    }

    #[test]
    fn a_score_that_goes_on_from_the_last_game_is_not_this_ones() {
        let stale = StaleScore::at_start(board("1100000000000000"), Some(900), &[900]);
        assert_eq!(stale.correct(Some(916), 16), 16);
        assert_eq!(stale.correct(Some(20), 16), 20);
    }
}
