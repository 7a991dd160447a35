//! Proves that a table's goal is never met, or always, without listing the table's boards.
//!
//! It is branch and bound: a range of boards is halved until bounds on the goal rule it out.

use crate::game::Board;
use crate::strategy::formula::Bounds;
use crate::strategy::{Formation, Goal, WALL, Word};

/// The proof is given up after about this many operations, so that checking stays quick.
const MAX_OPERATIONS: usize = 20_000_000;
/// What a range costs besides the goal's own operations.
const OPERATIONS_PER_RANGE: usize = 30;

/// True only if the goal holds on no board that a move can leave.
pub fn is_never_met(goal: &Goal, formation: &Formation) -> bool {
    let walls = (0..16).filter(|&cell| formation.is_wall(cell));
    let walls: usize = walls.map(|cell| 1 << cell).sum();
    let empty_masks =
        (0..1 << 16).filter(|&mask| mask & walls == 0 && formation.follows_move(mask));
    let ranges = empty_masks.map(|mask| {
        BoardRange::new(formation, |cell, limit| match mask >> cell & 1 {
            1 => (0, 0),
            _ => (1, limit),
        })
    });
    is_always(false, goal, ranges)
}

/// True only if the goal holds on every board of the formation.
pub fn is_always_met(goal: &Goal, formation: &Formation) -> bool {
    let all = BoardRange::new(formation, |_, limit| (0, limit));
    is_always(true, goal, std::iter::once(all))
}

/// True only if the goal holds on no board of the formation, whether a move can leave it or not.
pub fn is_met_on_no_board(goal: &Goal, formation: &Formation) -> bool {
    let all = BoardRange::new(formation, |_, limit| (0, limit));
    is_always(false, goal, std::iter::once(all))
}

fn is_always(truth: bool, goal: &Goal, mut ranges: impl Iterator<Item = BoardRange>) -> bool {
    let formula = goal.0.formula();
    let reads_whole_board = !goal.0.reads_only_cells();
    let is_read = |&cell: &usize| reads_whole_board || goal.0.cells() >> cell & 1 == 1;
    let mut halves = Vec::new();
    for _ in 0..MAX_OPERATIONS / (formula.cost() + OPERATIONS_PER_RANGE) {
        let Some(range) = halves.pop().or_else(|| ranges.next()) else {
            return true;
        };
        if goal.holds(range.low) != truth || goal.holds(range.high) != truth {
            return false;
        }
        let bounds = |variable| range.bounds(Word::from_variable(variable));
        let widest = (0..16)
            .filter(is_read)
            .max_by_key(|&cell| (range.width(cell) > 0, range.high.0[cell]));
        if let Some(cell) = widest.filter(|&cell| range.width(cell) > 0)
            && formula.truth_within(bounds).is_none()
        {
            halves.extend(range.halves(cell));
        }
    }
    false
}

/// The boards whose every cell lies between that of `low` and that of `high`.
#[derive(Clone, Copy)]
struct BoardRange {
    low: Board,
    high: Board,
}

impl BoardRange {
    /// `ranks` gives the lowest and the highest rank of a free cell, from the cell and its limit.
    fn new(formation: &Formation, ranks: impl Fn(usize, u8) -> (u8, u8)) -> Self {
        let cells: [(u8, u8); 16] = std::array::from_fn(|cell| {
            formation.0[cell].map_or((WALL, WALL), |limit| ranks(cell, limit))
        });
        Self {
            low: Board(cells.map(|(low, _)| low)),
            high: Board(cells.map(|(_, high)| high)),
        }
    }

    fn width(&self, cell: usize) -> u8 {
        self.high.0[cell] - self.low.0[cell]
    }

    fn halves(self, cell: usize) -> [Self; 2] {
        let middle = self.low.0[cell].midpoint(self.high.0[cell]);
        let [mut lower, mut upper] = [self; 2];
        lower.high.0[cell] = middle;
        upper.low.0[cell] = middle + 1;
        [lower, upper]
    }

    fn bounds(&self, word: Word) -> Bounds {
        let [low, high] = [self.low, self.high].map(|board| Goal::read(word, board));
        match word {
            Word::LegalMoves => Bounds::new(0.0, 4.0),
            Word::Distinct => {
                let tiles = self.high.0.iter().filter(|&&rank| 0 < rank && rank < WALL);
                let ranks = Goal::read(Word::MaxRank, self.high);
                Bounds::new(0.0, ranks.min(tiles.count() as f64))
            }
            // The others only rise, or only fall, with each cell's rank.
            _ => Bounds::new(low.min(high), low.max(high)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Dice;
    use crate::strategy::{BoardFormula, check::unchecked_board_formula};
    use crate::testing::pick;

    #[test]
    fn the_proofs_agree_with_trying_every_board() {
        const FREE: [usize; 4] = [10, 11, 14, 15];
        let formation = Formation(std::array::from_fn(|cell| {
            FREE.contains(&cell).then_some(3)
        }));
        let mut boards = vec![Board([WALL; 16]); 256];
        for (number, board) in boards.iter_mut().enumerate() {
            for (digit, cell) in FREE.into_iter().enumerate() {
                board.0[cell] = (number >> (2 * digit) & 3) as u8;
            }
        }
        let follows_move = |board: &&Board| {
            formation.follows_move(board.empty_cells().map(|cell| 1 << cell).sum())
        };
        let words = "cell(2,2) cell(3,3) cell(2,3)*cell(3,2) 1/cell(2,2) tile_sum%5 count distinct \
            max_rank max_value legal_moves tile_sum points if(cell(3,3),count,7)";
        let words: Vec<&str> = words.split_whitespace().collect();
        let mut dice = Dice::new(3, 0.1);
        let (mut never, mut always) = (0, 0);
        for _ in 0..400 {
            let [first, second] = [(); 2].map(|()| {
                let sign = pick(&mut dice, &["==", "!=", "<", "<=", ">", ">="]);
                format!("({} {sign} {})", pick(&mut dice, &words), dice.below(8))
            });
            let joint = pick(&mut dice, &["and", "or", "and not", "*", "-"]);
            let text = format!("{first} {joint} {second}");
            let goal = Goal(BoardFormula::new(unchecked_board_formula(&text)));
            let holds = |board: &Board| goal.holds(*board);
            let is_never = !boards.iter().filter(follows_move).any(holds);
            let is_always = boards.iter().all(holds);
            assert_eq!(is_never_met(&goal, &formation), is_never, "{text}");
            assert_eq!(is_always_met(&goal, &formation), is_always, "{text}");
            never += usize::from(is_never);
            always += usize::from(is_always);
        }
        assert!(never > 20 && always > 20 && never + always < 300);
    }
}
