//! Fixed positions from real games.

use super::Board;

fn read(text: &str) -> Vec<Board> {
    text.lines()
        .filter(|line| !line.starts_with('#'))
        .map(|line| Board::from_digits(line).expect("the built-in positions are valid"))
        .collect()
}

/// From a strong player's games, with tiles up to 16384.
pub fn for_speed() -> Vec<Board> {
    read(include_str!("../../data/positions.txt"))
}

pub fn for_sweeps() -> Vec<Board> {
    for_speed().into_iter().step_by(8).collect()
}

/// Mostly from games that end near 2048, as an author's do, and a few from stronger ones.
pub fn for_lint() -> Vec<Board> {
    [read(include_str!("../../data/sample.txt")), for_sweeps()].concat()
}
