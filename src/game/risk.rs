//! The exact chance of dying within a few new tiles, under the most careful play.

use super::{Board, Direction, Spawn};
use std::collections::HashMap;

/// The most new tiles that a risk may look ahead.
pub const MAX_RISK_TILES: u32 = 30;
/// Keeps the work to seconds, and the memory to about 100 MB.
const MAX_BOARDS: usize = 1_500_000;

/// For each legal move, the least chance, whatever is played after it, of having no legal move
/// after any of the next `tiles` new tiles.
pub fn risks(board: Board, tiles: u32, four_chance: f64) -> Result<[Option<f64>; 4], String> {
    let mut search = Search {
        four_chance,
        known: HashMap::new(),
    };
    let mut risks = [None; 4];
    for direction in Direction::ALL {
        if let Some((after, _)) = board.slide(direction) {
            let risk = search.after_move(after, tiles).ok_or_else(|| {
                format!(
                    "the risk within {tiles} new tiles takes too long on this board; ask for fewer"
                )
            })?;
            risks[direction as usize] = Some(risk);
        }
    }
    Ok(risks)
}

/// Its methods give `None` once it has met too many boards.
struct Search {
    four_chance: f64,
    known: HashMap<(Board, u32), f64>,
}

impl Search {
    fn after_move(&mut self, board: Board, tiles: u32) -> Option<f64> {
        // Only a full board is lost, and a move never fills a cell.
        let empty = board.empty_cells().count();
        if empty > tiles as usize {
            return Some(0.0);
        }
        if let Some(&risk) = self.known.get(&(board, tiles)) {
            return Some(risk);
        }
        if self.known.len() >= MAX_BOARDS {
            return None;
        }
        let mut sum = 0.0;
        for cell in board.empty_cells() {
            for (rank, chance) in [(1, 1.0 - self.four_chance), (2, self.four_chance)] {
                if chance > 0.0 {
                    sum +=
                        chance * self.after_spawn(board.with(Spawn { cell, rank }), tiles - 1)?;
                }
            }
        }
        let risk = sum / empty as f64;
        self.known.insert((board, tiles), risk);
        Some(risk)
    }

    fn after_spawn(&mut self, board: Board, tiles: u32) -> Option<f64> {
        let slide = |direction| Some(board.slide(direction)?.0);
        let mut replies = Direction::ALL.map(slide);
        // The roomiest reply is the likeliest to be safe, which makes the others needless.
        replies.sort_by_key(|reply| reply.map(|after| 16 - after.empty_cells().count()));
        let mut least: f64 = 1.0;
        for after in replies.into_iter().flatten() {
            least = least.min(self.after_move(after, tiles)?);
            if least == 0.0 {
                break;
            }
        }
        Some(least)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Dice;
    use crate::testing::{board, random_board};

    fn slow_risk(after: Board, tiles: u32, four_chance: f64) -> f64 {
        if tiles == 0 {
            return 0.0;
        }
        let mut sum = 0.0;
        for cell in after.empty_cells() {
            for (rank, chance) in [(1, 1.0 - four_chance), (2, four_chance)] {
                let next = after.with(Spawn { cell, rank });
                let replies = Direction::ALL.into_iter().filter_map(|way| next.slide(way));
                let risks = replies.map(|(after, _)| slow_risk(after, tiles - 1, four_chance));
                sum += chance * risks.fold(1.0, f64::min);
            }
        }
        sum / after.empty_cells().count() as f64
    }

    #[test]
    fn risks_equal_plain_recursion() {
        let mut dice = Dice::new(5, 0.1);
        let mut risky = 0;
        for round in 0..60 {
            let mut position = random_board(&mut dice, 9);
            for cell in position.empty_cells().skip(1).collect::<Vec<_>>() {
                position.0[cell] = 1 + (cell * 5 + round) as u8 % 7;
            }
            let tiles = 1 + round as u32 % 3;
            let four_chance = [0.1, 0.0, 0.5, 1.0][round % 4];
            let found = risks(position, tiles, four_chance).unwrap();
            for direction in Direction::ALL {
                let after = position.slide(direction);
                let expected = after.map(|(after, _)| slow_risk(after, tiles, four_chance));
                assert_eq!(found[direction as usize].is_some(), expected.is_some());
                if let Some((found, expected)) = found[direction as usize].zip(expected) {
                    assert!((found - expected).abs() < 1e-12, "{position} {direction}");
                    risky += usize::from(expected > 0.0);
                }
            }
        }
        assert!(risky > 10, "{risky}");
    }

    #[test]
    fn a_move_that_only_a_four_survives_has_the_risk_of_a_two() {
        // Right leaves the top left cell empty, beside a 4.
        let found = risks(board("2340567889abcdef"), 1, 0.1).unwrap();
        assert_eq!(found[Direction::Right as usize], Some(0.9));
    }
}
