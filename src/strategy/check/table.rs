//! Checks TABLE blocks. It never solves them.

use super::Checker;
use super::goal::{is_always_met, is_met_on_no_board, is_never_met};
use crate::diagnostic::{Code, Finding, Span};
use crate::game::{MAX_RANK, rank_of};
use crate::strategy::key::{Key, KeyKind, KeySpec};
use crate::strategy::{BoardFormula, Formation, Goal, Table};
use crate::syntax::{Block, Expr, ExprKind, Name};
use crate::text::{compact, counted};

pub const MAX_TABLES: usize = 32;
/// The ways to fill one table's free cells.
pub const MAX_TABLE_BOARDS: u128 = 25_000_000_000;
/// Operations in a goal, which is computed for many of those boards.
pub const MAX_GOAL_OPERATIONS: usize = 500;
/// With loose walls a cell has four bits, and must hold a wall and a tile past the limit.
const MAX_LOOSE_LIMIT: u8 = 13;
const MAX_KEEP: f64 = 1e7;

const CELLS: Key<Formation> = Key::custom(
    "cells",
    "4 rows of 4 cells, each `wall` or the highest rank allowed there",
    |checker, _, expr| checker.formation(expr),
)
.of_kind(KeyKind::Grid)
.with_words(&["wall"]);
const GOAL: Key<BoardFormula> = Key::condition("goal", "what the free cells are to reach");
const WHEN: Key<BoardFormula> = Key::condition(
    "when",
    "what the real position must satisfy, once it is turned to fit",
);
const TRUST: Key<f64> = Key::custom(
    "trust",
    "the table moves only if its best chance is above this; the default is 0",
    |checker, _, expr| checker.trust(expr),
)
.of_kind(KeyKind::Number);
const KEEP: Key<Option<usize>> = Key::custom(
    "keep",
    "store only this many boards of each tile sum, those that good play meets most; the default is `all`",
    |checker, _, expr| checker.keep(expr),
)
.of_kind(KeyKind::Number)
.with_words(&["all"]);

const LOOSE: Key<usize> = Key::custom(
    "loose",
    "how many walls may be out of their cells at once, or `all`; the default is 0",
    |checker, _, expr| checker.loose(expr),
)
.of_kind(KeyKind::Number)
.with_words(&["all"]);
const BONUS: Key<f64> = Key::custom(
    "bonus",
    "with `loose`, the search adds this times a board's chance in the table to its score; the default is 0",
    |checker, _, expr| checker.bonus(expr),
)
.of_kind(KeyKind::Number);

pub const TABLE_KEYS: &[KeySpec] = &[
    CELLS.spec, GOAL.spec, WHEN.spec, TRUST.spec, KEEP.spec, LOOSE.spec, BONUS.spec,
];

impl Checker<'_> {
    pub(super) fn tables(&mut self, blocks: &[&Block]) -> Option<Vec<Table>> {
        if let Some(extra) = blocks.get(MAX_TABLES) {
            let message = format!("more tables than the limit of {MAX_TABLES}");
            let help = "one table can serve several stages, if its `when` allows them";
            return self.error(Code::Limit, extra.header(), message, help);
        }
        let labels: Vec<&Name> = blocks.iter().filter_map(|block| block.label()).collect();
        for (number, label) in labels.iter().enumerate() {
            if let Some(first) = labels[..number]
                .iter()
                .find(|first| first.text == label.text)
            {
                let what = format!("the table `{}`", label.text);
                self.repeated(
                    &what,
                    label.span,
                    first.span,
                    "give each table its own name",
                );
            }
        }
        let tables: Vec<_> = blocks.iter().map(|block| self.table(block)).collect();
        tables.into_iter().collect()
    }

    fn table(&mut self, block: &Block) -> Option<Table> {
        let label = self.table_label(block);
        let mut entries = self.entries(Some(block), TABLE_KEYS);
        let formation = entries.required(&CELLS);
        let goal = entries.required(&GOAL);
        let when = entries.optional(&WHEN);
        let trust = entries.or(&TRUST, 0.0);
        let keep = entries.or(&KEEP, None);
        let loose = entries.or(&LOOSE, 0);
        let bonus = entries.or(&BONUS, 0.0);
        let span_of = |key: KeySpec| Some(block.expr(key.name)?.span);
        let (mut formation, mut loose) = (formation?, loose?);
        if loose > 0 {
            loose = self.loose_walls(&formation, loose, span_of(LOOSE.spec)?)?;
            formation = formation.levelled();
        }
        // The goal and the size are checked even if another key is wrong.
        let table = Table {
            label: label.clone().unwrap_or_default(),
            header: block.header(),
            formation,
            goal: Goal(goal?),
            when: when.clone().flatten(),
            trust: trust.unwrap_or_default(),
            keep: keep.unwrap_or(Some(1)),
            loose,
            bonus: bonus.unwrap_or_default(),
        };
        self.check_size(&table, span_of(CELLS.spec)?)?;
        self.check_goal(&table, span_of(GOAL.spec)?)?;
        if table.bonus > 0.0 && loose == 0 {
            let message = "only a table with `loose` walls can have a `bonus`";
            let help = "add `loose: 1`, or remove `bonus`";
            return self.error(Code::BadTable, span_of(BONUS.spec)?, message, help);
        }
        let are_keys_right = label.and(when).and(trust).and(keep).and(bonus).is_some();
        are_keys_right.then_some(table)
    }

    /// How many of a formation's walls are loose, if `loose` asks for some.
    fn loose_walls(&mut self, formation: &Formation, asked: usize, span: Span) -> Option<usize> {
        let walls = formation.walls();
        if walls == 0 || (asked > walls && asked != usize::MAX) {
            let message = format!("this table has only {}", counted(walls, "wall"));
            let help = "`loose` is how many of the cells' walls may be out of place at once";
            return self.error(Code::BadTable, span, message, help);
        }
        if formation.highest_limit() > MAX_LOOSE_LIMIT {
            let message = format!("with `loose` walls, no limit can be above {MAX_LOOSE_LIMIT}");
            return self.error(Code::Limit, span, message, "lower the cells' limits");
        }
        Some(asked.min(walls))
    }

    fn table_label(&mut self, block: &Block) -> Option<String> {
        let message = match &block.words[..] {
            [name] => return Some(name.text.clone()),
            [] => "this table has no name",
            _ => "a table takes one name",
        };
        let help = "write `TABLE name {`";
        self.error(Code::BadHeader, block.header(), message, help)
    }

    fn formation(&mut self, expr: &Expr) -> Option<Formation> {
        let help = "write 4 rows such as `[wall, wall, 5, 4]`, in one more pair of brackets";
        let limits = self.four_by_four(expr, Code::BadTable, "cell", help, Self::limit)?;
        let formation = Formation(limits);
        if formation.walls() == 16 {
            let help = "give a rank to each cell in which tiles may move";
            return self.error(Code::BadTable, expr.span, "every cell is a wall", help);
        }
        Some(formation)
    }

    /// The inner `None` is a wall.
    fn limit(&mut self, expr: &Expr) -> Option<Option<u8>> {
        if expr.is_word("wall") {
            return Some(None);
        }
        let number = self.constant(expr)?;
        if let Some(rank) = (2..=MAX_RANK).find(|&rank| f64::from(rank) == number) {
            return Some(Some(rank));
        }
        let message = format!("a cell's limit cannot be {}", compact(number, 6));
        let help =
            format!("write `wall`, or a whole rank from 2 to {MAX_RANK}, so that a new 4 fits");
        let mut diagnostic = Finding::new(Code::BadTable, expr.span, message, help);
        if let ExprKind::Number(_) = expr.kind
            && number.fract() == 0.0
            && let Some(rank @ 2..) = rank_of(number as u64)
        {
            diagnostic.help = format!("a limit is a rank: the tile {number} has rank {rank}");
            diagnostic = diagnostic.fix(expr.span, rank.to_string());
        }
        self.report(diagnostic)
    }

    fn check_size(&mut self, table: &Table, span: Span) -> Option<()> {
        let boards = table.boards();
        if boards > MAX_TABLE_BOARDS {
            let message = format!(
                "this table has {} boards, and the limit is {}",
                compact(boards as f64, 3),
                compact(MAX_TABLE_BOARDS as f64, 3)
            );
            let help = match table.loose {
                0 => {
                    "each free cell multiplies the boards by its limit plus 1: \
                    make another cell a `wall`, or lower the limits"
                }
                _ => "with `loose` walls, `keep` bounds the boards: try `keep: 10000`",
            };
            return self.error(Code::Limit, span, message, help);
        }
        Some(())
    }

    fn check_goal(&mut self, table: &Table, span: Span) -> Option<()> {
        let Table {
            goal, formation, ..
        } = table;
        let is_read = |cell: usize| goal.0.cells() >> cell & 1 == 1;
        if let Some(wall) = (0..16).find(|&cell| is_read(cell) && formation.is_wall(cell)) {
            let message = format!(
                "the goal reads `cell({}, {})`, which is a wall",
                wall / 4,
                wall % 4
            );
            let help = "a table is solved for walls of any size; test the real ones in `when`";
            return self.error(Code::BadTable, span, message, help);
        }
        let operations = goal.0.formula().operations();
        if operations > MAX_GOAL_OPERATIONS {
            let message = format!(
                "this goal has {operations} operations, and the limit is {MAX_GOAL_OPERATIONS}"
            );
            return self.error(Code::Limit, span, message, "write a simpler goal");
        }
        let cannot_be_met = match table.loose {
            0 => is_never_met(goal, formation),
            _ => is_met_on_no_board(goal, formation),
        };
        if cannot_be_met {
            let message = "this goal cannot be met, so the table would never move";
            let help = "no move leaves such a board with the walls in place and each cell within \
                its limit; limits and `cell` are ranks, such as 5 for the tile 32";
            return self.error(Code::BadTable, span, message, help);
        }
        if is_always_met(goal, formation) {
            let message = "this goal is always met, so the table would never move";
            let help = "a table moves only until its goal holds; ask for what is still to be built";
            return self.error(Code::BadTable, span, message, help);
        }
        if table.loose > 0 && goal.holds(formation.empty_board()) {
            let message = "this goal is met with no free tile, so the table would never move";
            let help = "a table with `loose` walls is solved from the empty board up to its goal; \
                ask for what is still to be built";
            return self.error(Code::BadTable, span, message, help);
        }
        Some(())
    }

    /// `all` is more than any table has.
    fn loose(&mut self, expr: &Expr) -> Option<usize> {
        if expr.is_word("all") {
            return Some(usize::MAX);
        }
        let help = "write `all`, or how many walls may be out of their cells at once";
        let is_valid = |walls: f64| (0.0..16.0).contains(&walls) && walls.fract() == 0.0;
        Some(self.valid_number(expr, "loose", is_valid, help)? as usize)
    }

    fn bonus(&mut self, expr: &Expr) -> Option<f64> {
        let help = "write a number from 0 up, which is small beside the strategy's scores";
        self.valid_number(expr, "bonus", |bonus| (0.0..=1e100).contains(&bonus), help)
    }

    fn trust(&mut self, expr: &Expr) -> Option<f64> {
        let help = "it is a chance from 0 to 1: write 90% as 0.9";
        self.valid_number(expr, "trust", |trust| (0.0..=1.0).contains(&trust), help)
    }

    fn keep(&mut self, expr: &Expr) -> Option<Option<usize>> {
        if expr.is_word("all") {
            return Some(None);
        }
        let help = format!("write `all`, or a whole number of boards from 1 to {MAX_KEEP:e}");
        let is_valid = |boards: f64| (1.0..=MAX_KEEP).contains(&boards) && boards.fract() == 0.0;
        let boards = self.valid_number(expr, "keep", is_valid, &help)?;
        Some(Some(boards as usize))
    }

    fn valid_number(
        &mut self,
        expr: &Expr,
        key: &str,
        is_valid: fn(f64) -> bool,
        help: &str,
    ) -> Option<f64> {
        let number = self.constant(expr)?;
        if !is_valid(number) {
            let message = format!("`{key}` cannot be {}", compact(number, 6));
            return self.error(Code::OutOfRange, expr.span, message, help);
        }
        Some(number)
    }
}
