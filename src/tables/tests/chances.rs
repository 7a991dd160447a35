//! Against reference chances, and against plain recursion.

use super::*;
use crate::game::{Direction, Spawn, Symmetry};
use crate::strategy::WALL;
use crate::testing::board;
use std::collections::HashMap;
use std::path::Path;

/// The rules of `docs/tables.md`, word for word.
struct Twin<'a> {
    table: &'a Table,
    four_chance: f64,
    known: HashMap<Board, f64>,
}

impl Twin<'_> {
    fn chances(&mut self, position: Board) -> Chances {
        Direction::ALL.map(|direction| Some(self.after_move(position.slide(direction)?.0)))
    }

    fn after_move(&mut self, board: Board) -> f64 {
        if !self.table.formation.holds(board) {
            return 0.0;
        }
        if self.table.goal.holds(board) {
            return 1.0;
        }
        if let Some(&chance) = self.known.get(&board) {
            return chance;
        }
        let mut total = 0.0;
        for cell in board.empty_cells() {
            for (rank, chance) in [(1, 1.0 - self.four_chance), (2, self.four_chance)] {
                total += chance * best_of(self.chances(board.with(Spawn { cell, rank })));
            }
        }
        let chance = total / board.empty_cells().count() as f64;
        self.known.insert(board, chance);
        chance
    }
}

pub fn assert_close(found: Chances, expected: Chances, position: Board) {
    let is_close = |(found, expected): (Option<f64>, Option<f64>)| match (found, expected) {
        (Some(found), Some(expected)) => {
            (found - expected).abs() < 1e-4 && (found > 0.0) == (expected > 0.0)
        }
        _ => found == expected,
    };
    assert!(
        found.into_iter().zip(expected).all(is_close),
        "{position}: {found:?}, not {expected:?}"
    );
}

/// Compares a solved table with its twin on random positions. Gives how many had a chance that is
/// neither 0 nor 1.
fn compare_with_twin(open: &OpenTable, four_chance: f64, count: usize, dice: &mut Dice) -> usize {
    let table = &open.table;
    let mut twin = Twin {
        table,
        four_chance,
        known: HashMap::new(),
    };
    let mut uncertain = 0;
    for _ in 0..count {
        let position = random_position(dice, table);
        let fitted = table.formation.fit(position).unwrap();
        let found = open.chances_as_turned(position).unwrap();
        assert_eq!(found.is_none(), table.goal.holds(fitted));
        if let Some(found) = found {
            assert_close(found, twin.chances(fitted), position);
            uncertain += usize::from((0.01..0.99).contains(&best_of(found)));
        }
    }
    uncertain
}

#[test]
fn the_reference_chances_hold_in_every_orientation() {
    let folder = Folder::new();
    let (tables, _) = folder.open(&strategy(LAST_ROWS).tables, 0.1);
    for line in include_str!("../../../tests/tables/last_rows.jsonl").lines() {
        let line: serde_json::Value = serde_json::from_str(line).unwrap();
        let position = board(line["board"].as_str().unwrap());
        let expected = Direction::ALL.map(|direction| line["values"][direction.name()].as_f64());
        for symmetry in Symmetry::ALL {
            let answer = tables.probe(symmetry.board(position)).unwrap().unwrap();
            assert_close(symmetry.turn_back(answer.chances), expected, position);
        }
    }
}

fn random_table(dice: &mut Dice) -> Table {
    // Free cells are mostly a patch, in which tiles can move, and sometimes anywhere.
    let patch = [15, 14, 11, 10, 13, 7, 12, 9];
    let symmetry = Symmetry::ALL[dice.below(8)];
    let mut cells = ["wall"; 16].map(String::from);
    let mut free: Vec<usize> = patch[..4 + dice.below(3)].to_vec();
    free.push(dice.below(16));
    free.iter_mut()
        .for_each(|cell| *cell = symmetry.cell(*cell));
    for &cell in &free {
        cells[cell] = (2 + dice.below(3)).to_string();
    }
    let mut cell = || {
        let cell = free[dice.below(free.len())];
        format!("cell({}, {})", cell / 4, cell % 4)
    };
    let goals = [
        format!("{} == 3", cell()),
        format!("{} == 3 and {} >= 2 or {} == 4", cell(), cell(), cell()),
        format!(
            "if({} > 1, {} == 3, ({} == 3) * ({} == 1))",
            cell(),
            cell(),
            cell(),
            cell()
        ),
        format!("not ({} < 3) and count >= 2", cell()),
        "max_rank == 4 or tile_sum >= 22".into(),
        "distinct == 3 and legal_moves > 1".into(),
    ];
    let rows: Vec<String> = cells
        .chunks(4)
        .map(|row| format!("[{}]", row.join(",")))
        .collect();
    let goal = &goals[dice.below(goals.len())];
    let cells = rows.join(",");
    let text = format!("{REST} TABLE t {{ cells: [{cells}]\n goal: {goal} }}");
    // The checker refuses a goal that these limits rule out.
    match crate::strategy::check(&text, &[]).strategy {
        Some(mut checked) => checked.tables.remove(0),
        None => random_table(dice),
    }
}

#[test]
fn generated_tables_match_plain_recursion() {
    let mut dice = Dice::new(1, 0.1);
    let folder = Folder::new();
    let mut uncertain = 0;
    for round in 0..24 {
        let table = random_table(&mut dice);
        let four_chance = [0.1, 0.0, 0.5, 1.0][round % 4];
        let (tables, _) = folder.open(&[table], four_chance);
        uncertain += compare_with_twin(&tables.0[0], four_chance, 150, &mut dice);
    }
    assert!(uncertain > 300, "only {uncertain} were neither 0 nor 1");
}

#[test]
fn a_goal_sees_only_the_free_cells() {
    let goal = |text: &str| {
        let cells = SMALL.lines().next().unwrap();
        tables_of(&format!("TABLE t {{ {cells}\n goal: {text} }}"))
            .remove(0)
            .goal
    };
    let mut fitted = board("0000000000302100");
    fitted.0[..10].fill(WALL);
    assert!(
        goal("max_rank == 3 and tile_sum == 14 and count == 3 and distinct == 3").holds(fitted)
    );
    assert!(!goal("max_value > 8").holds(fitted));
}

#[test]
fn tables_are_asked_in_order_and_obey_when_and_trust() {
    let folder = Folder::new();
    let position = board("fedc89abfe211000");
    let ask = |first: &str| {
        let blocks = format!("TABLE first {{ {SMALL}\n {first} }} TABLE second {{ {SMALL} }}");
        let (tables, _) = folder.open(&tables_of(&blocks), 0.1);
        tables.probe(position).unwrap().unwrap()
    };
    let best = best_of(ask("").chances);
    assert!((0.001..0.999).contains(&best), "{best}");
    assert_eq!(ask("when: cell(0, 0) == 15").table, 0);
    assert_eq!(ask("when: cell(0, 0) == 14").table, 1);
    assert_eq!(ask(&format!("trust: {}", best - 0.001)).table, 0);
    assert_eq!(ask(&format!("trust: {}", best + 0.001)).table, 1);
}

#[test]
fn a_move_that_merges_a_real_wall_has_no_chance() {
    let folder = Folder::new();
    let (tables, _) = folder.open(&small(""), 0.1);
    let left = |position| {
        let chances = tables.0[0].chances_as_turned(board(position)).unwrap();
        chances.unwrap()[Direction::Left as usize].unwrap()
    };
    assert!(left("fedc89abfe300001") > 0.0);
    assert_eq!(left("fedc89abf3300001"), 0.0);
}

#[test]
fn keep_stores_less_and_answers_alike_or_not_at_all() {
    let folder = Folder::new();
    let whole = strategy(LAST_ROWS).tables;
    let mut kept = whole.clone();
    kept[0].keep = Some(400);
    let (whole, _) = folder.open(&whole, 0.1);
    let (tables, _) = folder.open(&kept, 0.1);
    let size = tables.0[0].solved.size();
    assert!(size < whole.0[0].solved.size() / 4);
    assert!(size <= Needs::of(&kept[0]).disk);
    assert!(whole.0[0].solved.size() <= Needs::of(&whole.0[0].table).disk);

    let mut dice = Dice::new(2, 0.1);
    let mut asked = 0;
    let mut answered = 0;
    for _ in 0..50 {
        let mut position = board("fedc89ab10000000");
        while let Some(answer) = whole.probe(position).unwrap() {
            asked += 1;
            if let Some(own) = tables.probe(position).unwrap() {
                assert_eq!(own, answer);
                answered += 1;
            }
            let is_best = |&(way, _): &(Direction, Board)| {
                answer.chances[way as usize] == Some(best_of(answer.chances))
            };
            let after = position.moves().find(is_best).unwrap().1;
            position = after.with(dice.spawn(after).unwrap());
        }
    }
    assert!(
        asked > 500 && answered * 100 > asked * 95,
        "{answered} of {asked}"
    );
    let odd = (0..200).map(|_| random_position(&mut dice, &kept[0]));
    assert!(
        odd.filter(|&odd| tables.probe(odd).unwrap() != whole.probe(odd).unwrap())
            .count()
            > 0
    );
}

#[test]
fn a_stored_table_of_version_1_opens_and_gives_its_chances() {
    let name = "c1b2dab71f74d74aaf075bd1221f63f3.table";
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/v1");
    let folder = Folder::new();
    std::fs::copy(stored.join(name), folder.0.path().join(name)).unwrap();
    let wanted = strategy(include_str!("../../../tests/stored/v1/table.strat")).tables;
    let (tables, solved) = folder.open(&wanted, 0.1);
    assert_eq!(solved, 0);
    let uncertain = compare_with_twin(&tables.0[0], 0.1, 500, &mut Dice::new(1, 0.1));
    assert!(uncertain > 20, "only {uncertain} were neither 0 nor 1");
}
