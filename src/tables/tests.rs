//! Small tables, against reference chances and against plain recursion.

use super::page::{self, Chance, PAGE_SLOTS};
use super::*;
use crate::game::{Dice, Direction, Spawn, Symmetry};
use crate::strategy::{WALL, check};
use crate::testing::{board, strategy};
use std::collections::HashMap;
use std::fs;
use tempfile::TempDir;

const LAST_ROWS: &str = include_str!("../../tests/tables/last_rows.strat");
const REST: &str = "SEARCH { max_depth: 1 } COMPONENT empty_cells { formula: count }";
const SMALL: &str =
    "cells: [[wall,wall,wall,wall], [wall,wall,wall,wall], [wall,wall,4,3], [3,3,3,3]]
    goal: cell(2, 2) == 4";

fn tables_of(blocks: &str) -> Vec<Table> {
    strategy(&format!("{REST} {blocks}")).tables
}

fn small(more: &str) -> Vec<Table> {
    tables_of(&format!("TABLE small {{ {SMALL}\n{more} }}"))
}

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn options(&self) -> SolveOptions {
        SolveOptions {
            cache: Some(self.0.path().into()),
            ..SolveOptions::default()
        }
    }

    fn cache(&self) -> Cache {
        Cache::locate(Some(self.0.path())).unwrap()
    }

    /// Also gives how many tables it had to solve.
    fn open(&self, tables: &[Table], four_chance: f64) -> (Tables, usize) {
        let mut solved = 0;
        let mut observer = |progress: Progress| {
            solved += usize::from(matches!(progress, Progress::Started { .. }));
        };
        let tables = Tables::open(tables, four_chance, &self.options(), &mut observer);
        (tables.unwrap(), solved)
    }

    fn only_file(&self) -> PathBuf {
        let mut files = self.cache().list().unwrap();
        assert_eq!(files.len(), 1);
        files.remove(0).path
    }
}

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

fn assert_close(found: Chances, expected: Chances, position: Board) {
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

/// Its walls differ from their neighbours and from every free tile.
fn random_position(dice: &mut Dice, table: &Table) -> Board {
    Board(std::array::from_fn(|cell| match table.formation.0[cell] {
        Some(limit) => dice.below(usize::from(limit) + 1) as u8,
        None => 8 + (cell % 8) as u8,
    }))
}

#[test]
fn the_reference_chances_hold_in_every_orientation() {
    let folder = Folder::new();
    let (tables, _) = folder.open(&strategy(LAST_ROWS).tables, 0.1);
    for line in include_str!("../../tests/tables/last_rows.jsonl").lines() {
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
    tables_of(&format!(
        "TABLE t {{ cells: [{}]\n goal: {goal} }}",
        rows.join(",")
    ))
    .remove(0)
}

#[test]
fn generated_tables_match_plain_recursion() {
    let mut dice = Dice::new(1, 0.1);
    let folder = Folder::new();
    let mut uncertain = 0;
    for round in 0..24 {
        let table = random_table(&mut dice);
        let four_chance = [0.1, 0.0, 0.5, 1.0][round % 4];
        let (tables, _) = folder.open(std::slice::from_ref(&table), four_chance);
        let mut twin = Twin {
            table: &table,
            four_chance,
            known: HashMap::new(),
        };
        for _ in 0..150 {
            let position = random_position(&mut dice, &table);
            let fitted = table.formation.fit(position).unwrap();
            let found = tables.0[0].chances_as_turned(position).unwrap();
            assert_eq!(found.is_none(), table.goal.holds(fitted));
            if let Some(found) = found {
                assert_close(found, twin.chances(fitted), position);
                uncertain += usize::from((0.01..0.99).contains(&best_of(found)));
            }
        }
    }
    assert!(
        uncertain > 300,
        "only {uncertain} chances were neither 0 nor 1"
    );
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
    let position = board("fedc89abfe210000");
    let ask = |first: &str| {
        let blocks = format!("TABLE first {{ {SMALL}\n {first} }} TABLE second {{ {SMALL} }}");
        let (tables, _) = folder.open(&tables_of(&blocks), 0.1);
        tables.probe(position).unwrap().unwrap()
    };
    let best = best_of(ask("").chances);
    assert!((0.01..0.99).contains(&best), "{best}");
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
            let cell = after
                .empty_cells()
                .nth(dice.below(after.empty_cells().count()))
                .unwrap();
            position = after.with(Spawn {
                cell,
                rank: 1 + u8::from(dice.below(10) == 0),
            });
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
fn any_number_of_threads_gives_the_same_bytes() {
    for tables in [small(""), small("keep: 30")] {
        let bytes = |threads| {
            let folder = Folder::new();
            let options = SolveOptions {
                threads,
                ..folder.options()
            };
            Tables::open(&tables, 0.1, &options, &mut |_| {}).unwrap();
            fs::read(folder.only_file()).unwrap()
        };
        assert_eq!(bytes(1), bytes(3));
    }
}

#[test]
fn only_a_change_of_meaning_solves_a_table_again() {
    let folder = Folder::new();
    assert_eq!(folder.open(&small(""), 0.1).1, 1);
    let reworded = format!(
        "PARAMS {{ top: 4 }} DEFINE {{ built(r): cell(2,2) == r }} // a comment
        TABLE renamed {{ {}\n goal: built(top)\n trust: 0.5\n when: count > 0 }}",
        SMALL.lines().next().unwrap()
    );
    assert_eq!(folder.open(&tables_of(&reworded), 0.1).1, 0);
    assert_eq!(folder.open(&small(""), 0.2).1, 1);
    assert_eq!(folder.open(&small("keep: 10"), 0.1).1, 1);
    assert_eq!(
        folder
            .open(&tables_of(&reworded.replace("top: 4", "top: 3")), 0.1)
            .1,
        1
    );
    assert_eq!(
        folder
            .open(&tables_of(&reworded.replace("4,3]", "4,4]")), 0.1)
            .1,
        1
    );
}

#[test]
fn a_cut_or_damaged_file_is_solved_again() {
    let folder = Folder::new();
    let tables = small("");
    folder.open(&tables, 0.1);
    let path = folder.only_file();
    let whole = fs::read(&path).unwrap();
    for at in [0, 40, whole.len() / 2, whole.len() - 20, whole.len() - 1] {
        let mut flipped = whole.clone();
        flipped[at] ^= 1;
        for damaged in [&whole[..at], &flipped] {
            fs::write(&path, damaged).unwrap();
            assert_eq!(folder.open(&tables, 0.1).1, 1);
            assert_eq!(fs::read(&path).unwrap(), whole);
        }
    }
}

#[test]
fn a_damaged_page_of_a_file_that_is_checked_lazily_gives_an_error() {
    let folder = Folder::new();
    let table = small("").remove(0);
    let (sound, _) = folder.open(std::slice::from_ref(&table), 0.1);
    let mut bytes = fs::read(folder.only_file()).unwrap();
    let middle = bytes.len() / 2;
    bytes[middle] ^= 1;
    let path = folder.0.path().join("copy");
    fs::write(&path, bytes).unwrap();
    let meaning = file::Meaning::new(&table, 0.1);
    let layout = layout::Layout::new(table.formation);
    let solved =
        file::Solved::open(&fs::File::open(&path).unwrap(), &path, &meaning, layout).unwrap();
    let damaged = Tables(Arc::new([OpenTable {
        table: table.clone(),
        solved,
    }]));

    let mut dice = Dice::new(3, 0.1);
    let mut errors = 0;
    for _ in 0..500 {
        let position = random_position(&mut dice, &table);
        match damaged.probe(position) {
            Ok(answer) => assert_eq!(answer, sound.probe(position).unwrap()),
            Err(error) => errors += usize::from(error.to_string().contains("is damaged")),
        }
    }
    assert!(errors > 0);
}

#[test]
fn two_solvers_at_once_solve_a_table_once() {
    let folder = Folder::new();
    let tables = small("");
    let solved: usize = std::thread::scope(|scope| {
        let solvers = [(); 3].map(|()| scope.spawn(|| folder.open(&tables, 0.1).1));
        solvers.map(|solver| solver.join().unwrap()).iter().sum()
    });
    assert_eq!(solved, 1);
    folder.only_file();
}

#[test]
fn a_stopped_solve_leaves_nothing_that_is_used() {
    let folder = Folder::new();
    let options = folder.options();
    options.cancel.cancel();
    let error = Tables::open(&small(""), 0.1, &options, &mut |_| {})
        .err()
        .unwrap();
    assert!(format!("{error:#}").contains("cancelled"));
    assert!(folder.cache().list().unwrap().is_empty());

    // What a kill leaves behind.
    folder.open(&small(""), 0.1);
    let path = folder.only_file();
    let whole = fs::read(&path).unwrap();
    fs::remove_file(&path).unwrap();
    fs::write(path.with_extension("part"), whole.repeat(2)).unwrap();
    assert_eq!(folder.open(&small(""), 0.1).1, 1);
    assert_eq!(fs::read(folder.only_file()).unwrap(), whole);
}

#[test]
fn a_full_disk_and_a_cache_that_cannot_be_written_are_errors() {
    let mut disk = [0; 1000];
    assert!(build::build(&small("")[0], 0.1, &mut disk[..], |_| Ok(())).is_err());

    let folder = Folder::new();
    let file = folder.0.path().join("a file");
    fs::write(&file, "").unwrap();
    let options = SolveOptions {
        cache: Some(file),
        ..SolveOptions::default()
    };
    let error = Tables::open(&small(""), 0.1, &options, &mut |_| {})
        .err()
        .unwrap();
    assert!(error.to_string().contains("AUGUR_CACHE"), "{error}");
}

#[test]
fn clearing_spares_other_files() {
    let folder = Folder::new();
    folder.open(&small(""), 0.1);
    let other = folder.0.path().join("times.table");
    fs::write(&other, "mine").unwrap();
    assert_eq!(folder.cache().clear().unwrap().len(), 1);
    assert!(other.exists());
    assert_eq!(folder.open(&small(""), 0.1).1, 1);
}

#[test]
fn both_forms_of_a_page_give_back_what_was_stored() {
    let mut dice = Dice::new(4, 0.1);
    for one_in in [1, 3, 15, 16, 1000] {
        let mut chance = |_| match dice.below(one_in) {
            0 => (1 + dice.below(1000)) as f32 / 1000.0,
            _ => 0.0,
        };
        let chances: Vec<f32> = (0..PAGE_SLOTS).map(&mut chance).collect();
        let page = page::encode_nonzero(&chances);
        for (slot, &chance) in chances.iter().enumerate() {
            let found = page::find(&page, slot).map_or(0.0, Chance::value);
            assert!((found - f64::from(chance)).abs() < 2e-5);
        }
    }
    assert_eq!(Chance::new(1.0).value(), 1.0);
    assert!((1e-9..4e-5).contains(&Chance::new(1e-20).value()));
}

#[test]
fn each_mistake_in_a_table_gets_one_message() {
    let table = format!("TABLE t {{ {SMALL} }}");
    let huge = "TABLE t { cells: [[9,9,9,9], [9,9,9,9], [9,9,9,9], [9,9,9,9]]\n goal: count }";
    let cases = [
        (table.replace("t {", "{"), "has no name"),
        (table.repeat(2), "appears twice"),
        (table.replace("[3,3,3,3]", "[3,3,3]"), "3 cells, not 4"),
        (table.replace(", [3,3,3,3]", ""), "found 3"),
        (table.replace("4,3]", "4,1]"), "cannot be 1"),
        (table.replace("4,3]", "4,2.5]"), "cannot be 2.5"),
        (table.replace("4,3]", "4,64]"), "has rank 6"),
        (table.replace("cell(2, 2)", "cell(2, 1)"), "which is a wall"),
        (table.replace("goal", "when"), "needs `goal`"),
        (table.replace("goal", "trust: 90\n goal"), "from 0 to 1"),
        (
            table.replace("goal", "keep: 0\n goal"),
            "`keep` cannot be 0",
        ),
        (huge.into(), "1e16 boards"),
    ];
    for (block, expected) in cases {
        let diagnostics = check(&format!("{REST} {block}"), &[]).diagnostics;
        let [only] = &diagnostics[..] else {
            panic!("{block}: {diagnostics:?}")
        };
        assert!(
            format!("{} {}", only.message, only.help).contains(expected),
            "{only:?}"
        );
    }
}
