//! Only small tables are solved here.

mod caching;
mod chances;
mod loose;
mod resuming;

use super::page::{self, Chance, PAGE_SLOTS};
use super::*;
use crate::game::Dice;
use crate::strategy::check;
use crate::testing::strategy;
use tempfile::TempDir;

const LAST_ROWS: &str = include_str!("../../../tests/tables/last_rows.strat");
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
    fn open(&self, tables: &[Table], four_chance: f64) -> (OpenTables, usize) {
        let mut solved = 0;
        let mut observer = |progress: Preparing| {
            solved += usize::from(matches!(progress, Preparing::Solving { .. }));
        };
        let tables = OpenTables::open(tables, four_chance, &self.options(), &mut observer);
        (tables.unwrap(), solved)
    }

    fn only_file(&self) -> PathBuf {
        let mut files = self.cache().list().unwrap();
        assert_eq!(files.len(), 1);
        files.remove(0).path
    }
}

/// Its walls differ from their neighbours and from every free tile.
fn random_position(dice: &mut Dice, table: &Table) -> Board {
    Board(std::array::from_fn(|cell| match table.formation.0[cell] {
        Some(limit) => dice.below(usize::from(limit) + 1) as u8,
        None => 8 + (cell % 8) as u8,
    }))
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
        let page = page::encode_nonzero(crate::simd::Simd::Scalar, &chances);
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
    let with = |keys: &str| table.replace("goal", &format!("{keys}\n goal"));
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
        (with("trust: 90"), "from 0 to 1"),
        (with("keep: 0"), "`keep` cannot be 0"),
        (huge.into(), "1e16 boards"),
        (with("loose: 1.5"), "`loose` cannot be 1.5"),
        (with("loose: 11"), "only 10 walls"),
        (with("loose: 1").replace("4,3]", "4,14]"), "above 13"),
        (with("loose: 1").replace("== 4", "== 5"), "cannot be met"),
        (with("loose: 1").replace("== 4", "< 2"), "no free tile"),
        (with("loose: all").replace("4,3]", "4,13]"), "try `keep"),
        (with("bonus: 1"), "add `loose: 1`"),
        (with("loose: 1\n bonus: -1"), "`bonus` cannot be -1"),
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
