//! Tables whose walls may move, against plain recursion.

use super::*;
use crate::game::{Direction, Spawn, Symmetry};
use crate::strategy::WALL;
use crate::testing::board;
use std::collections::HashMap;

const SIX_FREE: &str = "[[wall,wall,wall,wall], [wall,wall,wall,wall], [wall,wall,4,3], [3,3,3,3]]";
const FIVE_FREE: &str =
    "[[wall,wall,wall,wall], [wall,wall,wall,wall], [wall,wall,wall,3], [3,3,3,3]]";
const FOUR_FREE: &str =
    "[[wall,wall,wall,wall], [wall,wall,wall,wall], [wall,wall,3,3], [wall,wall,3,3]]";

fn table(cells: &str, more: &str) -> Vec<Table> {
    tables_of(&format!("TABLE t {{ cells: {cells}\n{more} }}"))
}

/// The rules of `docs/tables.md`, word for word.
struct Twin<'a> {
    table: &'a Table,
    four_chance: f64,
    known: HashMap<Board, f64>,
}

impl<'a> Twin<'a> {
    fn new(table: &'a Table, four_chance: f64) -> Self {
        Self {
            table,
            four_chance,
            known: HashMap::new(),
        }
    }

    fn walls_away(&self, board: Board) -> usize {
        let is_away = |&cell: &usize| board.0[cell] == WALL && !self.table.formation.is_wall(cell);
        (0..16).filter(is_away).count()
    }

    fn holds(&self, board: Board) -> bool {
        let limit = self.table.formation.highest_limit();
        let is_layout = |image| self.walls_away(image) <= self.table.loose;
        board.0.iter().all(|&rank| rank == WALL || rank <= limit)
            && board.images().into_iter().any(is_layout)
    }

    fn meets_goal(&self, board: Board) -> bool {
        let goal = &self.table.goal;
        let counts = |image| goal.0.cells() == 0 || self.walls_away(image) == 0;
        (board.images().into_iter()).any(|image| counts(image) && goal.holds(image))
    }

    fn chances(&mut self, position: Board) -> Chances {
        Direction::ALL.map(|direction| Some(self.after_move(position.slide(direction)?.0)))
    }

    fn after_move(&mut self, board: Board) -> f64 {
        if let Some(&chance) = self.known.get(&board) {
            return chance;
        }
        if !self.holds(board) {
            return 0.0;
        }
        if self.meets_goal(board) {
            return 1.0;
        }
        let mut total = 0.0;
        for cell in board.empty_cells() {
            for (rank, chance) in [(1, 1.0 - self.four_chance), (2, self.four_chance)] {
                total += chance * best_of(self.chances(board.with(Spawn { cell, rank })));
            }
        }
        let chance = total / board.empty_cells().count() as f64;
        self.known
            .extend(board.images().map(|image| (image, chance)));
        chance
    }

    /// The positions of games that start from the empty board and stay within the table, turned at
    /// random. Their moves are the best ones, or random ones.
    fn positions(&mut self, games: usize, is_best: bool) -> Vec<Board> {
        let mut dice = Dice::new(5, 0.1);
        let mut positions = Vec::new();
        for _ in 0..games {
            let mut after = Some(self.table.formation.empty_board());
            while let Some(board) = after.filter(|&board| !self.meets_goal(board)) {
                let cells: Vec<usize> = board.empty_cells().collect();
                let is_four = (dice.below(100) as f64) < 100.0 * self.four_chance;
                let position = board.with(Spawn {
                    cell: cells[dice.below(cells.len())],
                    rank: 1 + u8::from(is_four),
                });
                positions.push(Symmetry::ALL[dice.below(8)].board(position));
                let best = best_of(self.chances(position));
                let mut moves: Vec<Board> = position.moves().map(|(_, after)| after).collect();
                moves.retain(|&after| {
                    self.holds(after) && (!is_best || self.after_move(after) == best)
                });
                after = moves.get(dice.below(moves.len().max(1))).copied();
            }
        }
        positions.retain(|&position| !self.meets_goal(position));
        positions
    }
}

/// With a different large tile for each wall.
fn real(marked: Board) -> Board {
    let mut ranks = 6..;
    Board(marked.0.map(|rank| match rank {
        WALL => ranks.next().unwrap(),
        _ => rank,
    }))
}

fn chances(tables: &OpenTables, position: Board) -> Option<Chances> {
    tables.0[0].chances(position, &position.images()).unwrap()
}

#[test]
fn a_table_that_drops_nothing_matches_plain_recursion() {
    let folder = Folder::new();
    let cases = [
        (SIX_FREE, "loose: 1\n goal: cell(2, 2) == 4", 0.1),
        (
            FIVE_FREE,
            "loose: 1\n goal: cell(2, 3) == 3 and cell(3, 3) == 2",
            0.5,
        ),
        (FIVE_FREE, "loose: 2\n goal: tile_sum >= 22", 0.0),
        (
            FOUR_FREE,
            "loose: 1\n goal: tile_sum >= 20 and legal_moves > 2",
            1.0,
        ),
        (
            FOUR_FREE,
            "loose: all\n goal: distinct == 3\n keep: 1e6",
            0.1,
        ),
    ];
    for (cells, more, four_chance) in cases {
        let wanted = table(cells, more);
        let (tables, _) = folder.open(&wanted, four_chance);
        assert!(tables.0[0].solved.size() <= Needs::of(&wanted[0]).disk);
        let mut twin = Twin::new(&wanted[0], four_chance);
        let (mut uncertain, mut shifted) = (0, 0);
        for position in twin.positions(100, false) {
            let expected = twin.chances(position);
            let found = chances(&tables, real(position)).expect("it is within the table");
            chances::assert_close(found, expected, position);
            uncertain += usize::from((0.01..0.99).contains(&best_of(found)));
            shifted += usize::from(
                position
                    .images()
                    .iter()
                    .all(|&image| twin.walls_away(image) > 0),
            );
        }
        assert!(
            uncertain > 20 && shifted > 20,
            "{more}: {uncertain}, {shifted}"
        );
    }
}

#[test]
fn a_table_that_drops_boards_gives_close_lower_bounds() {
    let folder = Folder::new();
    let keys = "loose: 1\n goal: max_rank == 4";
    let whole = table(SIX_FREE, keys);
    let kept = table(SIX_FREE, &format!("{keys}\n keep: 300"));
    let (tables, _) = folder.open(&kept, 0.1);
    let size = tables.0[0].solved.size();
    assert!(size < folder.open(&whole, 0.1).0.0[0].solved.size() / 2);
    assert!(size <= Needs::of(&kept[0]).disk);

    let mut twin = Twin::new(&whole[0], 0.1);
    for position in twin.positions(100, false) {
        let found = chances(&tables, real(position)).unwrap_or_default();
        for (bound, exact) in found.into_iter().zip(twin.chances(position)) {
            assert!(bound <= exact.map(|exact| exact + 1e-4), "{position}");
        }
    }
    let positions = twin.positions(100, true);
    let gaps = positions.iter().filter_map(|&position| {
        Some(best_of(twin.chances(position)) - best_of(chances(&tables, real(position))?))
    });
    let gaps: Vec<f64> = gaps.collect();
    let mean = gaps.iter().sum::<f64>() / gaps.len() as f64;
    assert!(
        gaps.len() * 10 > positions.len() * 8,
        "{} of {}",
        gaps.len(),
        positions.len()
    );
    assert!((1e-4..0.05).contains(&mean), "{mean}");
}

#[test]
fn the_walls_are_the_largest_tiles_and_none_has_an_equal() {
    let folder = Folder::new();
    let keys = "loose: 1\n goal: max_rank == 4";
    let fits = |more: &str, position| {
        let (tables, _) = folder.open(&table(SIX_FREE, &format!("{keys}\n{more}")), 0.1);
        chances(&tables, board(position)).is_some()
    };
    assert!(fits("", "fedc89ab76211000"));
    assert!(!fits("", "fedc89ab77211000"), "two walls are equal");
    assert!(!fits("", "fedc89ab72211000"), "a free tile equals a wall");
    assert!(
        !fits("", "fedc89ab76511000"),
        "a free tile is past the limit"
    );
    assert!(!fits("", "fedc89ab76411000"), "the goal is met");
    assert!(!fits("", "fe0c89ab26011d07"), "two walls are away");
    assert!(fits("when: cell(0, 0) == 15", "fedc89ab76211000"));
    assert!(!fits("when: cell(3, 3) == 15", "fedc89ab76211000"));
}

#[test]
fn a_bonus_is_a_share_of_the_chance_or_all_of_it_once_a_wall_can_merge() {
    let folder = Folder::new();
    let wanted = table(SIX_FREE, "loose: 1\n goal: cell(2, 2) == 4\n bonus: 2");
    let (tables, _) = folder.open(&wanted, 0.1);
    let position = board("fedc89ab74211000");
    let after = position.slide(Direction::Right).unwrap().0;
    let chance = chances(&tables, position).unwrap()[Direction::Right as usize].unwrap();
    assert!(chance > 0.0 && chance < 1.0, "{chance}");

    let leaves = [after, board("fedc89ab74410000"), board("fe0c89ab24011d07")];
    let mut scores = [10.0; 3];
    let fitted = tables.with_bonus(position).unwrap();
    fitted.add_bonuses(leaves.into_iter(), &mut scores);
    assert_eq!(scores, [10.0 + 2.0 * chance, 12.0, 10.0]);
    assert!(tables.with_bonus(board("fedc89ab77211000")).is_none());
}
