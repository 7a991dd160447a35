//! The exact chance of dying within a few new tiles, under the most careful play.

use super::{Board, Spawn, Tiles, bitboard};
use crate::error::{Result, ensure, error};
use std::collections::HashMap;

/// The most new tiles that a risk may look ahead.
pub const MAX_RISK_TILES: u32 = 30;
/// Keeps the work to seconds, and the memory to about 100 MB.
const MAX_BOARDS: usize = 1_500_000;
/// The same for `lifetimes`, which is part of a move: a few milliseconds at most.
const MAX_LIFETIME_BOARDS: usize = 4000;

/// For each legal move, the least chance, whatever is played after it, of having no legal move
/// after any of the next `tiles` new tiles.
pub fn risks(board: Board, tiles: u32, four_chance: f64) -> Result<[Option<f64>; 4]> {
    ensure!(
        (1..=MAX_RISK_TILES).contains(&tiles),
        InvalidSetting,
        "a risk looks 1 to {MAX_RISK_TILES} new tiles ahead, not {tiles}"
    );
    let risks = if bitboard::is_exact_for(board, tiles + 1) {
        Search::new(four_chance, MAX_BOARDS).risks(bitboard::pack(board).replies(), tiles)
    } else {
        Search::new(four_chance, MAX_BOARDS).risks(board.replies(), tiles)
    };
    risks.ok_or_else(|| {
        error!(
            InvalidSetting,
            "the risk within {tiles} new tiles takes too long on this board; ask for fewer"
        )
    })
}

/// For each move that has an afterstate, how many of the next `tiles` new tiles it survives: the sum
/// of one minus its risk within 1, 2, … tiles. If that takes long, all moves count fewer tiles.
pub fn lifetimes(
    afterstates: [Option<Board>; 4],
    tiles: u32,
    four_chance: f64,
) -> [Option<f64>; 4] {
    let fits = |&after: &Board| bitboard::is_exact_for(after, tiles);
    if afterstates.iter().flatten().all(fits) {
        let afterstates = afterstates.map(|after| after.map(bitboard::pack));
        Search::new(four_chance, MAX_LIFETIME_BOARDS).lifetimes(afterstates, tiles)
    } else {
        Search::new(four_chance, MAX_LIFETIME_BOARDS).lifetimes(afterstates, tiles)
    }
}

/// The risk of the board that a move left, within as many new tiles as can be worked out from
/// `max_boards` boards.
pub fn furthest_risk(after: Board, four_chance: f64, max_boards: usize) -> f64 {
    if bitboard::is_exact_for(after, MAX_RISK_TILES) {
        Search::new(four_chance, max_boards).furthest_risk(bitboard::pack(after))
    } else {
        Search::new(four_chance, max_boards).furthest_risk(after)
    }
}

/// Its methods give `None` once it has met too many boards.
struct Search<T> {
    four_chance: f64,
    max_boards: usize,
    known: HashMap<(T, u32), f64>,
}

impl<T: Tiles> Search<T> {
    fn new(four_chance: f64, max_boards: usize) -> Self {
        Self {
            four_chance,
            max_boards,
            known: HashMap::new(),
        }
    }

    fn risks(&mut self, afterstates: [Option<T>; 4], tiles: u32) -> Option<[Option<f64>; 4]> {
        let mut risks = [None; 4];
        for (risk, reply) in risks.iter_mut().zip(afterstates) {
            if let Some(after) = reply {
                *risk = Some(self.after_move(after, tiles)?);
            }
        }
        Some(risks)
    }

    fn lifetimes(&mut self, afterstates: [Option<T>; 4], tiles: u32) -> [Option<f64>; 4] {
        let mut lifetimes = afterstates.map(|after| after.map(|_| 0.0));
        for risks in (1..=tiles).map_while(|tiles| self.risks(afterstates, tiles)) {
            for (lifetime, risk) in lifetimes.iter_mut().flatten().zip(risks.iter().flatten()) {
                *lifetime += 1.0 - risk;
            }
        }
        lifetimes
    }

    fn furthest_risk(&mut self, after: T) -> f64 {
        let tiles = (2..=MAX_RISK_TILES).step_by(2);
        let risks = tiles.map_while(|tiles| self.after_move(after, tiles));
        risks.last().unwrap_or(0.0)
    }

    fn after_move(&mut self, board: T, tiles: u32) -> Option<f64> {
        // Only a full board is lost, and a move never fills a cell.
        let empty = board.count_empty();
        if empty > tiles as usize {
            return Some(0.0);
        }
        if let Some(&risk) = self.known.get(&(board, tiles)) {
            return Some(risk);
        }
        if self.known.len() >= self.max_boards {
            return None;
        }
        let mut sum = 0.0;
        for cell in (0..16).filter(|&cell| board.is_empty(cell)) {
            for (rank, chance) in [(1, 1.0 - self.four_chance), (2, self.four_chance)] {
                if chance > 0.0 {
                    let next = board.spawned(Spawn { cell, rank });
                    sum += chance * self.after_spawn(next, tiles - 1)?;
                }
            }
        }
        let risk = sum / empty as f64;
        self.known.insert((board, tiles), risk);
        Some(risk)
    }

    fn after_spawn(&mut self, board: T, tiles: u32) -> Option<f64> {
        let mut replies = board.replies();
        // The roomiest reply is the likeliest to be safe, which makes the others needless.
        replies.sort_unstable_by_key(|reply| reply.map(|after| 16 - after.count_empty()));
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
    use crate::game::{Dice, Direction};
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
            if round % 5 == 0 {
                position.0[..2].fill(15 + round as u8 % 3);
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
