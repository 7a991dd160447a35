//! A table's goal, in words for a player.

use crate::game::{Board, Dice, face_value};
use crate::strategy::{Table, WALL};

/// How many random boards are tried for one on which the goal holds.
const TRIES: usize = 50_000;

/// Words that follow "the chance of", such as "building a 32 without moving the 8 tiles that …".
///
/// A goal is any formula, so they come from the smallest tiles that were found to meet it.
pub fn goal_in_words(table: &Table) -> String {
    let tiles: Vec<u32> = least_example(table).map_or(Vec::new(), |board| {
        let free = board.0.into_iter().filter(|&rank| rank != WALL && rank > 0);
        free.map(face_value).collect()
    });
    let sum: u32 = tiles.iter().sum();
    let aim = match tiles.len() {
        1 => format!("building the next {sum}"),
        2.. if sum.is_power_of_two() => format!("lining up the tiles for the next {sum}"),
        _ => "reaching the table's goal".into(),
    };
    match table.formation.walls() {
        0 => aim,
        1 if table.loose > 0 => format!("{aim} beside the large tile"),
        walls if table.loose > 0 => format!("{aim} beside the {walls} large tiles"),
        1 => format!("{aim} while the large tile stays in place"),
        walls => format!("{aim} while the {walls} large tiles stay in place"),
    }
}

/// A board on which the goal holds, and on which it does not if any one tile is made smaller.
fn least_example(table: &Table) -> Option<Board> {
    let mut dice = Dice::new(1, 0.0);
    let mut fill =
        |limit: Option<u8>| limit.map_or(WALL, |top| dice.below(usize::from(top) + 1) as u8);
    let mut boards = (0..TRIES).map(|_| Board(table.formation.0.map(&mut fill)));
    let mut board = boards.find(|&board| table.goal.holds(board))?;
    while let Some(smaller) = smaller_example(table, board) {
        board = smaller;
    }
    Some(board)
}

fn smaller_example(table: &Table, board: Board) -> Option<Board> {
    let free = (0..16).filter(|&cell| !table.formation.is_wall(cell));
    let changes = free.flat_map(|cell| (0..board.0[cell]).map(move |rank| (cell, rank)));
    let mut boards = changes.map(|(cell, rank)| {
        let mut smaller = board;
        smaller.0[cell] = rank;
        smaller
    });
    boards.find(|&board| table.goal.holds(board))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::strategy;

    fn words(goal: &str) -> String {
        let cells = "[[wall, wall, wall, wall], [wall, wall, 5, 5], [5, 5, 5, 5], [3, 3, 3, 3]]";
        let text = format!(
            "SEARCH {{ max_depth: 1 }} COMPONENT empty_cells {{ formula: count }}
             TABLE t {{ cells: {cells} goal: {goal} }}"
        );
        goal_in_words(&strategy(&text).tables[0])
    }

    #[test]
    fn a_goal_names_the_tile_that_it_leads_to() {
        let ending = "while the 6 large tiles stay in place";
        for (goal, aim) in [
            ("cell(2, 0) >= 4", "building the next 16"),
            ("max_rank == 5", "building the next 32"),
            (
                "cell(2, 0) == 5 and cell(2, 1) == 4 and cell(2, 2) == 4",
                "lining up the tiles for the next 64",
            ),
            (
                "cell(2, 0) == 5 and cell(2, 1) == 3",
                "reaching the table's goal",
            ),
            ("count >= 3", "reaching the table's goal"),
        ] {
            assert_eq!(words(goal), format!("{aim} {ending}"));
        }
    }
}
